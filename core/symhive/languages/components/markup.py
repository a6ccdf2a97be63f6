"""Rewrites a component as a script, byte for byte in place.

Scripts stay. The markup becomes a block whose statements are its expressions, and all else becomes strings.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from symhive.model.facts import Span

Piece = tuple[int, bytes]  # code, and where it stands

_BLANK = bytes(byte if byte in b"\r\n" else ord(" ") for byte in range(256))
_ATTRIBUTES = rb"""(?:[^<>"']++|"[^"]*+"|'[^']*+')*+"""
_COMMENT = rb"<!--(?s:.*?)(?:-->|\Z)"
_BLOCK = re.compile(
    rb"%b|<(?P<tag>script|style|docs|i18n|svelte:head)(?P<attributes>(?:\s%b)?)(?<!/)>(?P<code>(?s:.*?))(?:</(?P=tag)\s*>|\Z)"
    % (_COMMENT, _ATTRIBUTES)
)
_NOT_OURS = re.compile(rb"""\btype=["'](?!module|\w+/(?:java|type)script)|\blang=["']coffee""")
_COMPONENT = rb"<(?P<component>[A-Z][\w.]*+)(?![:-])"
_ANY_TAG = rb"<(?P<component>[A-Za-z][\w.-]*+)(?!:)"
# Vue takes any other tag for a component.
_ELEMENTS = frozenset(
    b"""
    a abbr address area article aside audio b base bdi bdo blockquote body br button canvas caption circle cite code
    col colgroup component data datalist dd defs del details dfn dialog div dl dt ellipse em embed fieldset figcaption
    figure filter footer form g h1 h2 h3 h4 h5 h6 head header hr html i iframe image img input ins kbd label legend li
    line link main map mark marker mask menu meta meter nav object ol optgroup option output p path pattern picture
    polygon polyline pre progress q rect s samp section select slot small source span stop strong sub summary sup svg
    switch symbol table tbody td template text textarea tfoot th thead time title tr track transition u ul use var
    video view wbr
    """.split()
)
_VUE = re.compile(
    rb"""%b | %b | \{\{(?P<shown>(?:[^{}]|\{[^{}]*+\})++)\}\}
    | \s(?P<directive>(?:v-|[:@\#])[^\s=<>"']*+)="(?P<value>[^"]++)" """
    % (_COMMENT, _ANY_TAG),
    re.VERBOSE,
)
_SVELTE = re.compile(
    rb"""%b | <(?P<block>script|style)[\s>](?s:.*?)</(?P=block)> | %b
    | \s(?:use|transition|in|out|animate):(?P<action>[A-Za-z_$][\w$]*+)(?=[=|/>\s])
    | \s(?:bind|class|style):(?P<bound>[A-Za-z_$][\w$]*+)(?=[/>\s])
    | (?P<event>\son:?[a-z][\w|]*+="?)?\{"""
    % (_COMMENT, _COMPONENT),
    re.VERBOSE,
)
_SVELTE_DECLARATION = re.compile(rb"\s*(?:@const\s([^=]*+)=|#snippet\s(?s:(.*))|:(?:then|catch)\s(.*))")
_BRACE = re.compile(rb"""[{}]|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`|//.*+""")
_SVELTE_KEYWORD = re.compile(rb"\s*(?:[#@](?!snippet|const)\w+|:else if)\s")
_SVELTE_BINDING = re.compile(rb"\s(?:as|then|catch)\s(?!const\b)")
_VUE_LOOP = re.compile(rb"\s(?:in|of)\s")
_NAME = re.compile(rb"[\w$]+")
_CALLED = re.compile(rb"(?<![\w$.])[\w$]++(?=\(|$)")
_HANDLER = re.compile(rb"\s*[\w$]+\s*")


def vue_as_script(source: bytes) -> bytes:
    scripts, stretches = _split(source)
    for start, end in stretches:
        start, end = source.find(b"<template", start, end), source.rfind(b"</template>", start, end)
        if 0 <= start < end:
            markup = start, end + len(b"</template>")
            return _assembled(source, scripts + _block(markup, _vue_expressions(source, markup)))
    return _assembled(source, scripts)


def svelte_as_script(source: bytes) -> bytes:
    scripts, stretches = _split(source)
    start, end = max(stretches, key=lambda span: len(source[span[0] : span[1]].strip()))
    text = source[start:end]
    markup = end - len(text.lstrip()), start + len(text.rstrip())
    if markup[1] - markup[0] < len(b"{}"):  # no room for a block, so the closing tag is used
        ends = [at + len(code) for at, code in scripts if source.startswith(b"</script>", at + len(code))]
        return _assembled(source, scripts + (_block((ends[0] + 1, ends[0] + len(b"</script>")), ()) if ends else []))
    return _assembled(source, scripts + _block(markup, _svelte_expressions(source, markup)))


def _split(source: bytes) -> tuple[list[Piece], list[Span]]:
    """The scripts, and the stretches between top-level blocks."""
    blocks = [each for each in _BLOCK.finditer(source) if each["tag"] not in (None, b"svelte:head")]
    scripts = [
        (each.start("code"), each["code"])
        for each in blocks
        if each["tag"] == b"script" and not _NOT_OURS.search(each["attributes"])
    ]
    edges = [0, *(at for each in blocks for at in each.span()), len(source)]
    return scripts, list(zip(edges[::2], edges[1::2], strict=True))


def _vue_expressions(source: bytes, markup: Span) -> Iterator[Piece]:
    local_names: set[bytes] = set()
    for found in _VUE.finditer(source, *markup):
        directive, part = found["directive"] or b"", found.lastgroup
        if part is None or found["component"] in _ELEMENTS:
            continue
        start, end = found.span(part)
        if part == "component" and found[part] not in local_names:
            yield start, found[part][:1].upper() + found[part][1:].replace(b"-", b"_")  # a name, and no keyword
            continue
        if directive.startswith((b"#", b"v-slot")):
            local_names.update(_NAME.findall(source, start, end))
            continue
        if directive == b"v-for" and (loop := _VUE_LOOP.search(source, start, end)):
            local_names.update(_NAME.findall(source, start, loop.start()))
            start = loop.end()
        is_statement = part == "component" or directive.startswith((b"@", b"v-on:"))
        yield from _expression(source, (start, end), is_statement, local_names)


def _svelte_expressions(source: bytes, markup: Span) -> Iterator[Piece]:
    local_names: set[bytes] = set()
    at, limit = markup
    while found := _SVELTE.search(source, at, limit):
        at = start = found.end()
        if found.lastgroup in ("component", "action", "bound"):
            yield from _expression(source, found.span(found.lastgroup), True, local_names)
        elif found[0].endswith(b"{"):
            at = end = _closing_brace(source, start, limit)
            if keyword := _SVELTE_KEYWORD.match(source, start, end):
                start = keyword.end()
                if binding := _SVELTE_BINDING.search(source, start, end) if b"#" in keyword[0] else None:
                    local_names.update(_NAME.findall(source, binding.end(), end))
                    end = binding.start()
            elif declared := _SVELTE_DECLARATION.match(source, start, end):
                local_names.update(_NAME.findall(b"".join(declared.groups(b""))))
                if (start := declared.end()) == end:
                    continue
            elif source[start:end].lstrip().startswith((b"#", b":", b"/", b"@")):
                continue
            is_handler = bool(found["event"] and _HANDLER.fullmatch(source, start, end))
            yield from _expression(source, (start, end), is_handler, local_names)


def _closing_brace(source: bytes, start: int, limit: int) -> int:
    depth = 1
    for token in _BRACE.finditer(source, start, limit):
        depth += (token[0] == b"{") - (token[0] == b"}")
        if depth == 0:
            return token.start()
    return limit


def _expression(source: bytes, span: Span, is_statement: bool, local_names: set[bytes]) -> Iterator[Piece]:
    """An expression of the markup, as code.

    One that may call a template's local is left as text, since it would bind to a namesake in the script.
    """
    start, end = span
    code = source[start:end]
    if local_names.intersection(_CALLED.findall(code)):
        return
    if is_statement:
        yield start, code
    elif b"\n" not in (source[start - 1 : start], source[end : end + 1]):
        yield start - 1, b"[%b]" % code


def _block(markup: Span, expressions: Iterable[Piece]) -> list[Piece]:
    start, end = markup
    inside = [(at, code) for at, code in expressions if start < at and at + len(code) < end]
    return [(start, b"{"), *inside, (end - 1, b"}")]


def _assembled(source: bytes, pieces: list[Piece]) -> bytes:
    parts = []
    for (at, code), (following, _) in pairwise([(0, b""), *sorted(pieces), (len(source), b"")]):
        parts += [code, _as_string(source[at + len(code) : following])]
    return b"".join(parts)


def _as_string(prose: bytes) -> bytes:
    """A statement of its own, with the same length and line ends."""
    blank = bytearray(prose.translate(_BLANK))
    if blank.count(b" ") < len(b";``;"):
        return bytes(blank.replace(b" ", b";"))
    for mark in b";`":
        blank[blank.find(b" ")] = blank[blank.rfind(b" ")] = mark
    return bytes(blank)
