import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from symhive.languages.javascript.editing import TYPESCRIPT
from symhive.resolve.edit_rules import Rewrite, Spelling
from symhive.resolve.limits import NEARBY_BYTES
from symhive.resolve.questions import Questions
from symhive.snapshot.symbol import File, Symbol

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
    if source.endswith(tuple(each + key for each in _BINDS), 0, first):  # a rename that restores the shorthand
        return Rewrite(first - len(key), last, new)
    if source.endswith(key, 0, first) and source[first - len(key) - 1 : first - len(key)].isspace():
        return Rewrite(first - len(key), last, f"{{{new}}}")
    return None if source[:first].rstrip().endswith(b"=") else Rewrite(first, last, f"{old}={{{new}}}")


def svelte_spellings(symbol: Symbol, name: str) -> Iterator[Spelling]:
    """An exported variable is a prop, which another component may pass as `{title}`."""

    def passes_it(file: File, start: int) -> bool:
        is_other = file is not symbol.file and file.content.language == "svelte"
        return is_other and keeping_the_attribute(file, start, name, "") is not None

    yield from TYPESCRIPT.spellings(symbol, name)
    if "export" in symbol.modifiers and symbol.kind == "variable":
        yield Spelling(name, passes_it, is_only_listed=True)


def closes_its_tag(ask: Questions, family: Sequence[Symbol], file: File, start: int) -> bool:
    """Only a component's opening tag is read as code."""
    source, name = file.content.source, family[0].name.encode()
    if not (name[:1].isupper() and source.endswith(b"</", 0, start) and source.startswith(name + b">", start)):
        return False
    opening = source.rfind(b"<" + name, 0, start) + 1
    return not set(family).isdisjoint(ask.surely_bound_to(file, (opening, opening + len(name))))


def _is_in_tag(source: bytes, at: int) -> bool:
    """Among a tag's attributes, and inside none of their values."""
    tag = at
    while (tag := source.rfind(b"<", max(at - _LONGEST_TAG, 0), tag)) >= 0:
        if _TAG_SO_FAR.fullmatch(source, tag, at):
            return source.rfind(b"<script", 0, tag) <= source.rfind(b"</script", 0, tag)
    return False


VUE = replace(TYPESCRIPT, languages=("vue",), declares=closes_its_tag)
SVELTE = replace(VUE, languages=("svelte",), spellings=svelte_spellings, rewrite=keeping_the_attribute)
