"""One file's facts, indexed as they are needed. It knows no other file."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from operator import attrgetter, itemgetter
from typing import Any, Protocol, TypeVar

from symhive.base.allowance import Share
from symhive.base.lazy import lazy
from symhive.base.text import blanked, decode
from symhive.model.facts import Fact, Span, unpack_facts
from symhive.model.identifiers import container_paths
from symhive.model.registry import language_of
from symhive.model.shard import Definition, Shard

T = TypeVar("T")

_SPAN = attrgetter("span")
# Measured averages. The figure for a fact includes its share of the indexes, scopes and regions built from it.
_BYTES_PER_FACT = 400
_BYTES_PER_SPAN = 150
_BYTES_PER_IMPORT = 450
_BYTES_PER_TABLE = 500


class Parsed(Protocol):
    """A file's bytes with its shard. In a view, that is a `Content`."""

    @property
    def language(self) -> str: ...
    @property
    def source(self) -> bytes: ...
    @property
    def shard(self) -> Shard: ...
    @property
    def definitions(self) -> list[Definition]: ...
    @property
    def indexes_by_name(self) -> dict[str, list[int]]: ...
    @property
    def share(self) -> Share | None: ...  # the memory budget that decoded data is charged to
    def derived(self, compute: Callable[[Any], T]) -> T: ...


class Ranges:
    """Spans that do not overlap."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self.spans = sorted(spans)
        self._starts = list(map(itemgetter(0), self.spans))

    @classmethod
    def outermost(cls, spans: Iterable[Span]) -> "Ranges":
        """Without the spans that lie inside another, which would hide the rest of that one."""
        kept: list[Span] = []
        for span in sorted(spans):
            if not kept or span[1] > kept[-1][1]:
                kept.append(span)
        return cls(kept)

    def covering(self, offset: int) -> Span | None:
        index = bisect_right(self._starts, offset) - 1
        return self.spans[index] if index >= 0 and offset < self.spans[index][1] else None


def holds(span: Span | None, offset: int) -> bool:
    return span is not None and span[0] <= offset < span[1]


def call_end(call: Fact) -> int:
    return (call.body or call.arguments or call.generics or call.span)[1]


class Syntax:
    def __init__(self, content: Parsed) -> None:
        stored = unpack_facts(content.shard.syntax)
        self.language = language_of(content.language)
        self.source = content.source
        self.definitions = content.definitions
        self.imports = stored.imports
        self.package = stored.package
        self._tables = stored.tables
        self.forms = frozenset(table.form for table in stored.tables)
        self._facts: dict[str, list[Fact]] = {}
        self._share = content.share
        tables = sum(len(table.columns) + _BYTES_PER_TABLE for table in stored.tables)
        self._charge(len(self.source) + tables + len(self.imports) * _BYTES_PER_IMPORT)  # the source counts for `code`

    def _charge(self, size: int) -> None:
        if self._share:
            self._share.charge(size)

    def text(self, span: Span) -> str:
        return decode(self.written(span))

    def written(self, span: Span) -> bytes:
        """The span's text without its comments.

        A span inside a comment, such as a documented type, is kept as it is.
        """
        start, end = span
        code = self.code[start:end]
        if code.isspace() and (prose := self.prose.covering(start)) and prose[0] != start:
            return self.source[start:end]
        return code

    @lazy
    def code(self) -> bytes:
        """The source with spaces for its comments and line continuations. Whatever reads syntax reads this."""
        code = blanked(self.source, self.comments) if self.comments else self.source
        return code.replace(b"\\\n", b"  ").replace(b"\\\r\n", b"   ")

    def facts(self, form: str) -> list[Fact]:
        """In the order of the query's patterns."""
        if form not in self._facts:
            tables = [table.facts() for table in self._tables if table.form == form]
            # Facts are compared by identity, so if two threads decode them at once, both must get the same objects.
            self._charge(len(self._facts.setdefault(form, list(chain.from_iterable(tables)))) * _BYTES_PER_FACT)
        return self._facts[form]

    def _spans(self, form: str) -> list[Span]:
        spans = [span for table in self._tables if table.form == form for span in table.spans()]
        self._charge(len(spans) * _BYTES_PER_SPAN)
        return spans

    @lazy
    def comments(self) -> frozenset[Span]:
        return frozenset(self._spans("comment"))

    def within(self, form: str, span: Span) -> list[Fact]:
        """The facts that start inside `span`, in the order of the source."""
        key = f"{form} in order"
        if key not in self._facts:
            self._facts[key] = sorted(self.facts(form), key=_SPAN)
        ordered = self._facts[key]
        first, last = (bisect_right(ordered, (offset, -1), key=_SPAN) for offset in span)
        return ordered[first:last]

    # The dictionaries are filled backwards, so that the earlier pattern wins.

    @lazy
    def calls(self) -> dict[int, Fact]:
        """The calls, by the offset where the called name starts."""
        calls = {call.span[0]: call for call in reversed(self.facts("call")) if call.span[0] < call.span[1]}
        if not self.facts("uncalled"):
            return calls
        uncalled = Ranges(map(_SPAN, self.facts("uncalled")))
        return {start: call for start, call in calls.items() if not uncalled.covering(start)}

    @lazy
    def function_names(self) -> Ranges:
        """The spans of called or defined function names.

        These may hold marks that other names cannot, as `a-b?` does.
        """
        defined = [each for each in self.definitions if each.kind in ("function", "method", "macro")]
        spans = [(each.name_start, each.name_start + len(each.name.encode())) for each in defined]
        starts_with = self.source.startswith
        written = [span for span, each in zip(spans, defined, strict=True) if starts_with(each.name.encode(), span[0])]
        return Ranges([*written, *map(_SPAN, self.calls.values())])

    def calls_named(self, name: str) -> Iterator[Fact]:
        written, start = name.encode(), -1
        while written and (start := self.source.find(written, start + 1)) >= 0:
            if (call := self.calls.get(start)) is not None and call.span[1] == start + len(written):
                yield call

    @lazy
    def postfixes(self) -> dict[int, Fact]:
        """The calls, and the casts and literals that a separator can follow, by where they end."""
        closed = [each for each in self.facts("typed") if "prefix" not in each.settings]
        innermost_last = [call for _, call in sorted(self.calls.items()) if "prefix" not in call.settings]
        return {call_end(call): call for call in innermost_last} | {each.span[1]: each for each in closed}

    @lazy
    def expressions(self) -> dict[Span, Fact]:
        return {each.span: each for form in ("either", "lambda", "typed") for each in reversed(self.facts(form))}

    @lazy
    def headers(self) -> dict[int, Fact]:
        """The fact behind each definition, by where its name starts."""
        return {self.name_start(each): each for each in reversed(self.facts("definition"))}

    def header_of(self, definition: Definition) -> Fact:
        found = self.headers.get(definition.name_start)
        return found or Fact("definition", {}, (definition.start, definition.end), *[None] * 7)

    @lazy
    def assigned(self) -> dict[str, list[Fact]]:
        """Every defining fact of each name, including repeated assignments that are not in the outline."""
        found: dict[str, list[Fact]] = {}
        for _, fact in sorted(self.headers.items()):
            found.setdefault(self.text(fact.name or fact.span), []).append(fact)
        return found

    def name_start(self, fact: Fact) -> int:
        start = (fact.name or fact.span)[0]
        return start + (self.source[start : start + 1] in (b'"', b"'", b"`"))

    @lazy
    def comment_starts(self) -> dict[int, int]:
        """The start of each comment, by the offset where its text ends."""
        source = self.source
        return {start + len(source[start:end].rstrip()): start for start, end in sorted(self.comments)}

    @lazy
    def cascade_starts(self) -> dict[int, int]:
        """The start of each `..section` of a cascade, by the offset where it ends."""
        return {end: start for start, end in map(_SPAN, self.facts("cascade"))}

    @lazy
    def prose(self) -> Ranges:
        """Comments and the text of strings, where words are not code."""
        return Ranges.outermost([*self.comments, *self._spans("string")])

    @lazy
    def applied(self) -> dict[int, Fact]:
        """The brackets that index or call what stands before them, by where they open."""
        return {each.span[0]: each for each in reversed(self.facts("applied"))}

    @lazy
    def roots(self) -> frozenset[int]:
        """The offsets where a separator starts a path, as in `::name`."""
        return frozenset(each.span[0] for each in self.facts("root"))

    @lazy
    def groups(self) -> list[Span]:
        """The sorted spans whose commas do not separate list items, such as `Map<K, V>` and `|a, b| a`."""
        return sorted(each.span for form in ("group", "lambda", "typed") for each in self.facts(form))

    @lazy
    def types(self) -> Ranges:
        """The spans in which names are types."""
        forms = ("definition", "parameter", "local", "generic", "typed", "lambda", "narrow")
        spans = [span for form in forms for each in self.facts(form) for span in (each.type, each.owner) if span]
        spans += [each.generics for each in self.facts("call") if each.generics]
        return Ranges(
            [*spans, *map(_SPAN, self.facts("base")), *(each.owner for each in self.facts("extension") if each.owner)]
        )

    @lazy
    def paths(self) -> dict[int, tuple[str, ...]]:
        return container_paths(self.package, self.definitions)
