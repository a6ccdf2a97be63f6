import re
from dataclasses import replace

from symhive.graph.limits import NEARBY_BYTES
from symhive.languages.editing import Rewrite
from symhive.languages.javascript.editing import TYPESCRIPT
from symhive.view.symbol import File

_LONGEST_TAG = 20_000
_BRACES = rb"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+\}"
_TAG_SO_FAR = re.compile(rb"""<[A-Za-z](?:[^<>"'{}]|"[^"]*+"|'[^']*+'|%b)*+""" % _BRACES)
_BINDS = (b"bind:", b"class:", b"style:")


def keeping_the_attribute(file: File, start: int, old: str, new: str) -> Rewrite | None:
    """`{title}` and `bind:title` in a tag name an attribute and a variable at once. Only the variable changes."""
    source, end = file.content.source, start + len(old.encode())
    if source.endswith(_BINDS, 0, start) and _is_in_tag(source, start):
        return Rewrite(start, end, f"{old}={{{new}}}")
    before, after = source[max(start - NEARBY_BYTES, 0) : start], source[end : end + NEARBY_BYTES]
    opening, closing = re.search(rb"\{\s*\Z", before), re.match(rb"\s*\}", after)
    if not (opening and closing and _is_in_tag(source, first := start - len(opening[0]))):
        return None
    last, key = end + len(closing[0]), f"{new}=".encode()
    if source.endswith(tuple(each + key for each in _BINDS), 0, first):  # the way back
        return Rewrite(first - len(key), last, new)
    if source.endswith(key, 0, first) and source[first - len(key) - 1 : first - len(key)].isspace():
        return Rewrite(first - len(key), last, f"{{{new}}}")
    return None if source[:first].rstrip().endswith(b"=") else Rewrite(first, last, f"{old}={{{new}}}")


def _is_in_tag(source: bytes, at: int) -> bool:
    """Among a tag's attributes, and inside none of their values."""
    tag = at
    while (tag := source.rfind(b"<", max(at - _LONGEST_TAG, 0), tag)) >= 0:
        if _TAG_SO_FAR.fullmatch(source, tag, at):
            return source.rfind(b"<script", 0, tag) <= source.rfind(b"</script", 0, tag)
    return False


SVELTE = replace(TYPESCRIPT, languages=("svelte",), rewrite=keeping_the_attribute)
VUE = replace(TYPESCRIPT, languages=("vue",))
