"""What an expression can stand for."""

from collections.abc import Iterable
from enum import Enum

from msgspec import Struct

from symhive.graph.limits import MAX_OPTIONS
from symhive.parsing.facts import Span
from symhive.view.symbol import File, Symbol

# How well a value suits a parameter.
EXACT, CONVERTS, PLAUSIBLE, UNTOLD, IMPOSSIBLE = 100, 60, 10, 5, -10_000


class Want(Enum):
    """How a name is used. It decides between a field, a method and a type that share it."""

    VALUE = 1
    CALL = 2
    TYPE = 3


class Value(Struct, frozen=True, gc=False):
    @property
    def options(self) -> tuple["Value", ...]:
        return (self,)


class Instance(Value, frozen=True):
    symbol: Symbol
    arguments: tuple[Value, ...] = ()  # of its generic parameters


class Named(Value, frozen=True):
    """Definitions themselves: a class, a variable, or all overloads of a function."""

    symbols: tuple[Symbol, ...]
    subject: Value | None = None  # what it was read from
    sure: bool = True
    indirect: bool = False  # reached through a local variable


class Foreign(Value, frozen=True):
    """Builtin or third party. Its arguments may be ours, as in a list of our class."""

    name: str
    arguments: tuple[Value, ...] = ()
    sure: bool = True  # otherwise foreign code returned it, and it could be one of ours
    subject: "Foreign | None" = None
    module: str = ""  # the import that it came from


class Module(Value, frozen=True):
    paths: frozenset[str]


class Namespace(Value, frozen=True):
    kin: str
    path: tuple[str, ...]


class Super(Value, frozen=True):
    of: Instance


class Lambda(Value, frozen=True):
    file: File
    span: Span


class Record(Value, frozen=True):
    """An object type written in place."""

    fields: tuple[tuple[str, Value], ...]


class Literal(Value, frozen=True):
    """An object written in place, between the braces around `span`."""

    file: File
    span: Span


class Either(Value, frozen=True):
    choices: tuple[Value, ...]

    @property
    def options(self) -> tuple[Value, ...]:
        return self.choices


UNKNOWN = Value()
NULL = Foreign("null")
OPAQUE = Foreign("", sure=False)


def either(values: Iterable[Value]) -> Value:
    listed = list(values)
    if len(listed) == 1:
        return listed[0]
    options = dict.fromkeys(option for value in listed for option in value.options)
    known = [each for each in options if each is not UNKNOWN and each is not NULL]
    if len(known) > 1:
        return Either(tuple(known[:MAX_OPTIONS]))
    return known[0] if known else NULL if options.keys() == {NULL} else UNKNOWN


def symbols_of(value: Value | None) -> list[Symbol]:
    """The definitions that a value names."""
    options = () if value is None else value.options
    return [symbol for each in options if isinstance(each, Named) for symbol in each.symbols]
