"""A call or an annotation, read as a name with arguments."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator

from symhive.base.lazy import lazy
from symhive.extract.routes.source import Defined, SourceFile, syntax_in
from symhive.model.facts import Fact, Span
from symhive.model.identifiers import compact
from symhive.model.parsed.reading import MAX_CHAIN, arguments_of, items, labelled, receiver_end, receiver_word
from symhive.model.parsed.syntax import call_end

_ARROW_KEY = re.compile(rb"""(?::|["'])(\w+)["']?\s*=>\s*""")
_ANNOTATION = re.compile(rb"[@\[,]\s*(?:\w+\s*[.\\]\s*)*(\w+)\s*(\()?")
_LINK = re.compile(rb"\s*(?:\.|->)\s*")
_BRACKET = re.compile(rb"[()]")


class FrameworkCall:
    def __init__(self, file: SourceFile, call: Fact) -> None:
        self.file = file
        self.call = call
        self.syntax = syntax_in(file)
        self.name = self.syntax.text(call.span)
        self.start = call.span[0]
        self.end = call_end(call)

    @property
    def receiver_end(self) -> int | None:
        return receiver_end(self.syntax, self.start)

    @property
    def arguments(self) -> list[Span]:
        return arguments_of(self.syntax, self.call)

    @lazy
    def _arguments(self) -> tuple[list[Span], dict[str, Span]]:
        """An argument such as `{prefix: "/a"}` counts as the labelled ones that it holds."""
        positional, by_label = [], {}
        for argument in self.arguments:
            inner = list_items(self.file, argument) if argument != self.call.body else []
            for label, value in map(self._keyed, inner if inner and self._keyed(inner[0])[0] else [argument]):
                if label:
                    by_label[label] = value
                elif argument != self.call.body:
                    positional.append(value)
        return positional, by_label

    def _keyed(self, item: Span) -> tuple[str, Span]:
        key = _ARROW_KEY.match(self.syntax.code, *item)
        return (key[1].decode(), (key.end(), item[1])) if key else labelled(self.syntax, item)

    @property
    def positional(self) -> list[Span]:
        return self._arguments[0]

    def labelled(self, *labels: str) -> Span | None:
        return next(filter(None, map(self._arguments[1].get, labels)), None)

    def argument(self, position: int, label: str) -> Span | None:
        """One that may be given either way."""
        return self.labelled(label) or next(iter(self.positional[position:]), None)

    @property
    def callee(self) -> str:
        """Its name after that of its receiver, joined by a dot in any language."""
        return ".".join(filter(None, (receiver_word(self.syntax, self.start), self.name)))

    def tight(self, span: Span | None) -> str:
        return compact(self.text(span))

    def text(self, span: Span | None) -> str:
        return self.syntax.text(span) if span else ""


def list_items(file: SourceFile, span: Span) -> list[Span]:
    """The items of a literal in any brackets; none for anything else."""
    source, (start, end) = file.content.source, span
    is_list = source[start : start + 1] + source[end - 1 : end] in (b"[]", b"{}", b"()")
    return items(syntax_in(file), (start + 1, end - 1)) if is_list else []


def site_at(file: SourceFile, start: int) -> FrameworkCall | None:
    call = syntax_in(file).calls.get(start)
    return FrameworkCall(file, call) if call else None


def site_ending(file: SourceFile, end: int | None) -> FrameworkCall | None:
    fact = syntax_in(file).postfixes.get(end or -1)
    return FrameworkCall(file, fact) if fact and fact.form == "call" else None


def following(site: FrameworkCall) -> FrameworkCall | None:
    """The next call of the chain."""
    link = _LINK.match(site.syntax.code, site.end)
    return site_at(site.file, link.end()) if link else None


def chain_of(site: FrameworkCall) -> list[FrameworkCall]:
    """All the calls of the chain that it is in, in their order."""
    chain = [site]
    while len(chain) < MAX_CHAIN and (earlier := site_ending(site.file, chain[0].receiver_end)):
        chain.insert(0, earlier)
    while len(chain) < MAX_CHAIN and (later := following(chain[-1])):
        chain.append(later)
    return chain


def sites_named(file: SourceFile, names: Collection[str]) -> list[FrameworkCall]:
    """In the order of the source."""
    syntax = syntax_in(file)
    return [FrameworkCall(file, call) for _, call in sorted(syntax.calls.items()) if syntax.text(call.span) in names]


class Blocks:
    """Calls whose arguments or trailing block hold other calls. It tells which of them lie around a place."""

    def __init__(self, sites: list[FrameworkCall]) -> None:
        self._starts = [each.start for each in sites]
        self._nestings: list[list[FrameworkCall]] = [[]]
        for site in sites:
            self._nestings.append([*self.around(site.start), site])

    def around(self, at: int) -> list[FrameworkCall]:
        """Outermost first."""
        return [each for each in self._nestings[bisect_left(self._starts, at)] if at < each.end]


def annotations_of(symbol: Defined) -> Iterator[FrameworkCall]:
    """The symbol's annotations, each shaped like a call. They are read from the text, since no query captures them."""
    file, syntax = symbol.file, syntax_in(symbol.file)
    at, limit = symbol.definition.start, symbol.definition.head_start
    while found := _ANNOTATION.search(syntax.code, at, limit):
        at = found.end()
        if not syntax.prose.covering(found.start()):
            arguments = (at - 1, _closed_at(file, at - 1, limit)) if found[2] else None
            at = arguments[1] if arguments else at
            yield FrameworkCall(file, Fact("call", {}, found.span(1), None, None, None, arguments, None, None, None))


def _closed_at(file: SourceFile, opener: int, limit: int) -> int:
    syntax, depth = syntax_in(file), 0
    for bracket in _BRACKET.finditer(syntax.code, opener, limit):
        if not syntax.prose.covering(bracket.start()):
            depth += 1 if bracket[0] == b"(" else -1
            if depth == 0:
                return bracket.end()
    return limit
