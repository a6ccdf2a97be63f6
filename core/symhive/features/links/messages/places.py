"""The kinds of place at which a framework writes an end: a call, an annotation, a base, a method or a pattern.

Each is found from one file alone, and is read as if it were a call: a name with arguments.
"""

import re
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from symhive.extract.routes.source import Defined
from symhive.extract.routes.written import annotations_of
from symhive.features.links.http.reading import closer_after
from symhive.features.links.messages.search import holding_any
from symhive.model.facts import Fact, Span
from symhive.model.parsed.reading import BRACKET_BYTES, chain_start, receiver_end
from symhive.model.parsed.syntax import Syntax
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.files import syntax_of
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

_BASE = re.compile(rb"(?:[\w\\]+(?:\.|::|\\))*(\w+)\s*(?:[<\[](.*)[>\]])?", re.DOTALL)


class Found(NamedTuple):
    call: Fact
    subject: int = -1  # the number of the definition that it marks


class Place(Protocol):
    @property
    def words(self) -> list[str]:
        """Those that `paths` looks for in the text, in lower case."""

    def find(self, file: File) -> Iterable[Found]: ...

    def may_be_in(self, source: bytes, called: Set[str]) -> bool:
        """A quick look, which spares decoding the facts of most files."""

    def paths(self, view: View) -> Iterable[str]:
        """Of the files that may hold one."""


@dataclass(frozen=True)
class _ByName:
    names: str  # separated by spaces

    @property
    def words(self) -> list[str]:
        return [] if isinstance(self, Call | Base | Method) else self.names.lower().split()

    def may_be_in(self, source: bytes, called: Set[str]) -> bool:
        return self.is_named_in(source)

    def is_named_in(self, source: bytes) -> bool:
        return any(name in source for name in self.names.encode().split())


@dataclass(frozen=True)
class Call(_ByName):
    on: str = ""  # must be found in the text of the receiver, which is empty where there is none

    def find(self, file: File) -> Iterator[Found]:
        syntax = syntax_of(file)
        for call in (call for name in self.names.split() for call in syntax.calls_named(name)):
            if not self.on or re.search(self.on, receiver_text(syntax, call.span[0])):
                yield Found(call)

    def may_be_in(self, source: bytes, called: Set[str]) -> bool:
        return not called.isdisjoint(self.names.split())

    def paths(self, view: View) -> Iterable[str]:
        return (path for name in self.names.split() for path in view.calling[name])


@dataclass(frozen=True)
class Calls(_ByName):
    """Those whose name has a certain shape, with one of the `names` in it."""

    pattern: str

    def find(self, file: File) -> Iterator[Found]:
        syntax = syntax_of(file)
        return (Found(each) for each in syntax.calls.values() if re.fullmatch(self.pattern, syntax.text(each.span)))

    def paths(self, view: View) -> Iterable[str]:
        return holding_any(view, self.names.lower().split())


@dataclass(frozen=True)
class Annotation(_ByName):
    ends_name: bool = False  # the project's own wrappers count too, such as `retried_task` for `task`

    def find(self, file: File) -> Iterator[Found]:
        names = tuple(self.names.split())
        for number, each in enumerate(file.content.definitions):
            if each.start < each.head_start and self.is_named_in(file.content.source[each.start : each.head_start]):
                for written in annotations_of(Defined(file, number)):
                    if written.name.endswith(names) if self.ends_name else written.name in names:
                        yield Found(written.call, number)

    def paths(self, view: View) -> Iterable[str]:
        return holding_any(view, self.names.lower().split()) if self.ends_name else _naming(view, self.names)


@dataclass(frozen=True)
class Base(_ByName):
    """A class's base or interface. Its type arguments count as its arguments."""

    def find(self, file: File) -> Iterator[Found]:
        syntax = syntax_of(file)
        for base in syntax.facts("base"):
            written = _BASE.fullmatch(syntax.code, base.span[0], (base.generics or base.span)[1])
            if written and syntax.text(written.span(1)) in self.names.split():
                arguments = written.span(2) if written[2] else None
                yield Found(as_call(written.span(1), arguments, bare=True), file.content.definition_at(base.span[0]))

    def paths(self, view: View) -> Iterable[str]:
        return (path for name in self.names.split() for path in view.extending[name])


@dataclass(frozen=True)
class Method(_ByName):
    """A method that is a handler by its name."""

    def find(self, file: File) -> Iterator[Found]:
        return (
            _defined(each) for name in self.names.split() for each in file.named(name) if each.kind in CALLABLE_KINDS
        )

    def paths(self, view: View) -> Iterable[str]:
        return (path for name in self.names.split() for path in view.defining[name])


@dataclass(frozen=True)
class Methods(_ByName):
    """Those that are handlers by the shape of their name or their class's, in a file that has one of the `names`."""

    pattern: str  # is found in the qualified name

    def find(self, file: File) -> Iterator[Found]:
        return (
            _defined(each)
            for each in file.symbols()
            if each.kind == "method" and re.search(self.pattern, each.qualified_name)
        )

    def paths(self, view: View) -> Iterable[str]:
        return holding_any(view, self.names.lower().split())


def _defined(method: Symbol) -> Found:
    start = method.definition.name_start
    return Found(as_call((start, start + len(method.name.encode())), None), method.index)


@dataclass(frozen=True)
class Pattern(_ByName):
    """Any other shape, in a file that has one of the `names`.

    The first group is the name. If the match ends with a bracket that opens, that holds the arguments.
    """

    pattern: bytes

    def find(self, file: File) -> Iterator[Found]:
        syntax = syntax_of(file)
        for found in re.finditer(self.pattern, syntax.code):
            if not syntax.prose.covering(found.start()):
                inner = bracketed(syntax, found.end() - 1) if found[0].endswith((b"(", b"[", b"{")) else None
                call = None if inner else syntax.calls.get(found.start(1))
                yield Found(
                    call or as_call(found.span(1), inner, bare=True), file.content.definition_at(found.start(1))
                )

    def paths(self, view: View) -> Iterable[str]:
        return _naming(view, self.names)


def as_call(name: Span, arguments: Span | None, bare: bool = False) -> Fact:
    return Fact("call", {"bare": "1"} if bare else {}, name, None, None, None, arguments, None, None, None)


def bracketed(syntax: Syntax, opener: int) -> Span | None:
    """What lies between the bracket that opens here and the one that closes it."""
    limit = min(opener + BRACKET_BYTES, len(syntax.code))
    closer = closer_after(syntax, opener + 1, limit)
    return (opener + 1, closer) if closer < limit else None


def receiver_text(syntax: Syntax, name_start: int) -> str:
    end = receiver_end(syntax, name_start)
    if end is None or end < 0:
        return ""
    start = chain_start(syntax, end)
    return syntax.text((start, end)) if start >= 0 else "?"


def _naming(view: View, names: str) -> Iterable[str]:
    return (file.path for name in names.split() for file in view.index.naming(name))
