"""`#if` may stand between any two tokens, and grammars expect it in only a few places."""

import re

_BLANKS = bytes(byte if byte in b"\r\n" else ord(" ") for byte in range(256))
# A directive, up to its line's end or to a comment that goes on past that.
_DIRECTIVE = re.compile(
    rb"\n[ \t]*+#[ \t]*+(if|el|endif)(?:n?def|if(?:n?def)?|se)?\b"
    rb"((?:[^\n/\\]++|\\\r?\n|/\*.*?\*/|//.*|/(?!\*))*+)"
)
_NEVER = re.compile(rb"\s*#\s*(?:if\s+(?:0|false)\s*(?:/|\Z)|ifdef\s+__ASSEMBL)")
_GOES_ON = re.compile(rb"\s*(?:[{.:;]|=>)")


def blank(text: bytes) -> bytes:
    return text.translate(_BLANKS)


def join_branches(source: bytes) -> bytes:
    """Blanks the directives, so that all branches are read in turn. It keeps every offset.

    `#if 0` and assembly are dropped. Of branches that are only parts of one construct, the first is kept.
    """
    text = bytearray(source)
    groups: list[list[re.Match[bytes]]] = []
    for directive in _DIRECTIVE.finditer(source):
        text[directive.start() : directive.end()] = blank(directive[0])
        if directive[1] == b"if":
            groups.append([])
        if groups:
            groups[-1].append(directive)
            if directive[1] == b"endif":
                start, end = _dropped(text, groups.pop())
                text[start:end] = text[start:end].translate(_BLANKS)
    return bytes(text)


def _dropped(text: bytearray, group: list[re.Match[bytes]]) -> tuple[int, int]:
    opening, second, last = group[0], group[1], group[-1]
    first_branch = opening.end(), second.start()
    if _NEVER.match(opening[0]):
        return first_branch
    is_partial = second is not last and (
        opening[0].rstrip().endswith((b"ndef __ASSEMBLY__", b"ndef __ASSEMBLER__"))
        or any(_GOES_ON.match(text, each.end()) for each in group)
        or any(text.count(a, *first_branch) != text.count(b, *first_branch) for a, b in (b"{}", b"()"))
        or _ends_alike(text[slice(*first_branch)], text[second.end() : group[2].start()])
    )
    return (second.start(), last.start()) if is_partial else (0, 0)


def _ends_alike(one: bytearray, other: bytearray) -> bool:
    """As two ways to declare one parameter do: `Span<char> text,` and `string text,`."""
    last = one.rsplit(None, 1)[1:]
    return bool(last) and last[0].endswith(b",") and last == other.rsplit(None, 1)[1:]
