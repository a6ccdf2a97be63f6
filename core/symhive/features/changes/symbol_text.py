"""A symbol's text in the forms that are compared. Indentation and line ends make no difference to them."""

import re
from collections.abc import Iterable

from rapidfuzz.distance import Levenshtein

from symhive.base.text import decode
from symhive.model.facts import Span
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.files import syntax_of
from symhive.snapshot.symbol import Symbol

CONTEXT_LINES = 2
MAX_LINE_BYTES = 300
_WORD = re.compile(rb"\w+|\S")
_INDENT = re.compile(rb"[ \t]*")


def written(symbol: Symbol) -> bytes:
    """Its exact bytes, with the comment above it."""
    return symbol.file.content.source[slice(*extent_of(symbol))]


def extent_of(symbol: Symbol) -> Span:
    found = symbol.definition
    return min(found.start, found.doc_start) if found.doc_end else found.start, found.end


def lines_of(symbol: Symbol) -> list[bytes]:
    return _lines(symbol, ())


def own_lines(symbol: Symbol) -> list[bytes]:
    """Its lines with the comment above. A class's members are left out, so that it does not change with them."""
    found = symbol.definition
    above = symbol.file.content.source[found.doc_start : min(found.doc_end, found.start)]
    members = _members(symbol)
    lines = _lines(symbol, members)
    return [*map(bytes.strip, above.splitlines()), *(_filled(lines) if members else lines)]


def code_lines(symbol: Symbol) -> list[bytes]:
    """Its own lines without comments, its docstring and blank lines."""
    found, syntax = symbol.definition, syntax_of(symbol.file)
    comments = [fact.span for fact in syntax.within("comment", (found.start, found.end))]
    return _filled(_lines(symbol, [*_members(symbol), *comments, (found.doc_start, found.doc_end)]))


def head_of(symbol: Symbol) -> bytes:
    """The whole signature, without its name and its layout."""
    head = _nameless(symbol, symbol.definition.head_start, symbol.definition.body_start)
    return re.sub(rb",(?=[)\]>])", b"", b"".join(head.split()))


def words_of(symbol: Symbol) -> tuple[bytes, ...]:
    """Its words and signs, by which it is recognised under another name."""
    return tuple(_WORD.findall(_nameless(symbol, symbol.definition.start, symbol.definition.end)))


def patch_between(before: Symbol | None, after: Symbol) -> list[str]:
    """The lines that were removed (`-`) and added (`+`), with a few around them."""
    old, new = own_lines(before) if before else [], own_lines(after)
    patch: list[bytes] = []
    for step in Levenshtein.opcodes(old, new):
        came = new[step.dest_start : step.dest_end]
        if step.tag != "equal":
            patch += [b"-" + line for line in old[step.src_start : step.src_end]] + [b"+" + line for line in came]
            continue
        lead = came[:CONTEXT_LINES] if patch else []
        tail = came[-CONTEXT_LINES:] if step.dest_end < len(new) or step.src_end < len(old) else []
        kept = came if len(came) <= len(lead) + len(tail) else [*lead, *[b"..."] * bool(lead and tail), *tail]
        patch += [b" " + line for line in kept if line]
    return [decode(line[:MAX_LINE_BYTES]) for line in patch]


def _nameless(symbol: Symbol, start: int, end: int) -> bytes:
    found, source = symbol.definition, symbol.file.content.source
    return source[start : found.name_start] + b" " + source[found.name_start + len(found.name.encode()) : end]


def _members(symbol: Symbol) -> list[Span]:
    return [] if symbol.kind in CALLABLE_KINDS else list(map(extent_of, symbol.children))


def _filled(lines: list[bytes]) -> list[bytes]:
    """Drops blank lines, and those with only the comma or semicolon that followed a member."""
    return [line.rstrip() for line in lines if line.strip(b" \t,;")]


def _lines(symbol: Symbol, holes: Iterable[Span]) -> list[bytes]:
    found, content = symbol.definition, symbol.file.content
    source, position, pieces = content.source, found.start, []
    for start, end in sorted(holes):
        if end > position:
            pieces.append(source[position:start])
            position = end
    pieces.append(source[position : found.end])
    indent = _INDENT.match(source, content.line_starts[found.start_line - 1])
    return [line.removeprefix(indent[0] if indent else b"") for line in b"".join(pieces).rstrip().splitlines()]
