"""What an expression can stand for. Every answer of the resolver is one of these values.

They are immutable and hashable, so that answers can be remembered and shared between threads. Each says whether it is
`sure`. The invariant is that doubt is never lost: whatever is read from a doubtful value, or merged with an unknown
one, is in doubt too, so no call at the end of such a chain is `high`. The functions at the end of this file keep to
that.
"""

from collections.abc import Iterable
from enum import Enum
from itertools import islice

from msgspec import Struct, structs

from symhive.model.facts import Span
from symhive.resolve.limits import MAX_OPTIONS
from symhive.snapshot.symbol import File, Symbol


class Want(Enum):
    """How a name is used. It decides between a field, a method and a type that share it."""

    VALUE = 1
    CALL = 2
    TYPE = 3


class Value(Struct, frozen=True, gc=False, kw_only=True):
    sure: bool = True  # if False, it is a guess, or only one of the things that the expression may be
    is_optional: bool = False  # as `int?` is; only kept where `Typing.optional_differs` says so

    @property
    def options(self) -> tuple["Value", ...]:
        return (self,)


class Instance(Value, frozen=True):
    """An object of one of the repository's types."""

    symbol: Symbol
    arguments: tuple[Value, ...] = ()  # of its generic parameters


class Named(Value, frozen=True):
    """Definitions themselves: a class, a variable, or all overloads of a function."""

    symbols: tuple[Symbol, ...]
    subject: Value | None = None  # what it was read from
    indirect: bool = False  # reached through a local variable
    tied: bool = False  # the only doubt is which of the symbols it is, so what they agree on is certain
    arguments: tuple[Value, ...] = ()  # of a generic class whose static members are read, as in `Cache<Order>.Empty`


class Foreign(Value, frozen=True):
    """Builtin or third party. Its arguments may be ours, as in a list of our class.

    One that is not `sure` could be ours, as when foreign code returned it.
    """

    name: str
    arguments: tuple[Value, ...] = ()
    subject: "Foreign | None" = None
    module: str = ""  # the import that it came from


class TypeParameter(Value, frozen=True):
    """The `T` of a generic function, while a call is compared with that function. No expression has this value."""

    name: str
    bounds: tuple[Value, ...] = ()
    constraints: frozenset[str] = frozenset()  # the bounds as they are written, and words such as `struct`
    taken: Value | None = None  # what the receiver has already made it


class Module(Value, frozen=True):
    """The files that an import names."""

    paths: frozenset[str]


class Namespace(Value, frozen=True):
    """A package or namespace, to which any file in a family of languages can add."""

    kin: str
    path: tuple[str, ...]


class Super(Value, frozen=True):
    """`super`: the same object, whose members are looked for from its bases on."""

    of: Instance


class Lambda(Value, frozen=True):
    file: File
    span: Span


class InlineType(Value, frozen=True):
    """An object type written in place."""

    fields: tuple[tuple[str, Value], ...]


class Literal(Value, frozen=True):
    """An object written in place, between the braces around `span`."""

    file: File
    span: Span


class Either(Value, frozen=True):
    """One of several values. Make it with `either`."""

    choices: tuple[Value, ...]

    @property
    def options(self) -> tuple[Value, ...]:
        return self.choices


_OURS = (Instance, Named, Module, Literal)

UNKNOWN = Value()  # nothing is known, so a method called on it may be guessed by its name
NULL = Foreign("null")
OPAQUE = Foreign("", sure=False)  # it may be ours, but nothing is guessed for it


def either(values: Iterable[Value], limit: int | None = None) -> Value:
    """One of several values. If one is unknown, or there are more than `limit`, the others are in doubt."""
    listed = list(values if limit is None else islice(values, limit + 1))
    if len(listed) == 1:
        return listed[0]
    options = dict.fromkeys(option for value in listed[:limit] for option in value.options)
    known = [each for each in options if each is not UNKNOWN and each is not NULL]
    is_cut = len(known) > MAX_OPTIONS or (limit is not None and len(listed) > limit)
    if not known:
        return NULL if options.keys() == {NULL} and not is_cut else UNKNOWN
    if is_cut or UNKNOWN in options:
        known = list(dict.fromkeys(map(doubted, known[:MAX_OPTIONS])))
    elif not all(each.sure for each in known):
        known = [each for each in known if not (each.sure and doubted(each) in options)]
    return Either(tuple(known)) if len(known) > 1 else known[0]


def gathered(clues: Iterable[Value]) -> Value:
    """What several sources say of one value. A source that says nothing casts no doubt on the others."""
    return either(each for each in clues if each is not UNKNOWN)


def doubted(value: Value) -> Value:
    """The same value as a mere possibility."""
    match value:
        case Either():
            return either(map(doubted, value.choices))
        case Named():
            return structs.replace(value, sure=False, tied=False)
    return value if value is UNKNOWN or value is NULL else structs.replace(value, sure=False)


def following(source: Value, found: Value) -> Value:
    """What was found in `source`, put in doubt if `source` is."""
    return found if source.sure or (isinstance(source, Named) and source.tied) else doubted(found)


def one_of(named: Named, symbols: Iterable[Symbol]) -> Named:
    """Narrows a name to these definitions, without knowing which of them is meant."""
    return structs.replace(named, symbols=tuple(symbols), sure=False, tied=named.sure or named.tied)


def is_ours(value: Value) -> bool:
    """Whether it may be an object, class or module of the repository, or a container of such."""
    return any(
        any(map(is_ours, each.arguments)) if isinstance(each, Foreign) else isinstance(each, _OURS)
        for each in value.options
    )


def symbols_of(value: Value | None) -> list[Symbol]:
    """The definitions that a value names."""
    options = () if value is None else value.options
    return [symbol for each in options if isinstance(each, Named) for symbol in each.symbols]
