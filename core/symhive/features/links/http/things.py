"""What an expression can stand for while a URL is worked out. An expression gives `Things`: each is a possibility."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice, product
from typing import NamedTuple, TypeAlias

from symhive.extract.routes.constants import MAX_LENGTH
from symhive.features.links.http.request import hole
from symhive.model.facts import Fact, Span
from symhive.resolve.values import Value
from symhive.snapshot.symbol import File

MAX_POSSIBILITIES = 24


@dataclass(frozen=True, eq=False)
class Frame:
    """The calls that were followed to get to a place."""

    # By each parameter's path and start. `None`: the call leaves it out.
    arguments: Mapping[tuple[str, int], "Expression | None"] = field(default_factory=dict)
    this: "Ours | None" = None  # the receiver, which may be of a subclass of the class that the place is in
    rests: Mapping[str, "Rest"] = field(default_factory=dict)  # what each variadic parameter holds, by its name


UNCALLED = Frame()


class Expression(NamedTuple):
    file: File
    span: Span
    frame: Frame = UNCALLED

    def at(self, span: Span) -> "Expression":
        """Another one of the same function."""
        return Expression(self.file, span, self.frame)


class Rest(NamedTuple):
    positional: list[Expression]
    labelled: dict[str, Expression]


class Function(NamedTuple):
    body: Expression
    parameters: tuple[Fact, ...]


class Record(NamedTuple):
    """An object or a list that is written in place."""

    brackets: Expression


class Ours(NamedTuple):
    """A module, a class or an object of this repository."""

    value: Value
    frame: Frame = UNCALLED  # has the arguments that it was constructed with


class Outside(NamedTuple):
    """Something from a library. `Client` says how its origin is spelled."""

    origin: str
    bases: tuple[str, ...] = ()  # the base URLs that it was given on the way

    @property
    def name(self) -> str:
        return ".".join(self.origin.split(".")[-2:])


Thing: TypeAlias = str | Function | Record | Ours | Outside  # an unknown thing is a text of one hole
Things: TypeAlias = tuple[Thing, ...]  # empty for what is absent, such as an option that is not given

UNKNOWN: Things = (hole(),)


def merged(branches: Iterable[Iterable[Thing]]) -> Things:
    return tuple(islice(dict.fromkeys(each for branch in branches for each in branch), MAX_POSSIBILITIES))


def texts_in(things: Things) -> list[str]:
    return [each if isinstance(each, str) else hole(each.name if isinstance(each, Outside) else "") for each in things]


def concatenated(parts: Iterable[Things]) -> Things:
    choices = product(*(dict.fromkeys(texts_in(part or UNKNOWN)) for part in parts))
    return merged([("".join(each)[:MAX_LENGTH] for each in islice(choices, MAX_POSSIBILITIES))])
