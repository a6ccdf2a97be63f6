"""The blocks of a template, which say how far a loop's variable holds."""

from collections.abc import Callable
from typing import NamedTuple

from symhive.features.links.templates.patterns import compiled

_TAG = r"""<(?P<closes>/)?(?P<tag>[A-Za-z][\w:.-]*+)(?:[^<>"']++|"[^"]*+"|'[^']*+')*+>"""
_VOID = frozenset({"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track"})
MAX_UNCLOSED = 50  # elements that one end tag closes


class Block(NamedTuple):
    head_end: int  # where its opening tag or bracket ends
    start: int
    end: int


Blocks = Callable[[str], list[Block]]


def paired(opener: str, closer: str) -> Blocks:
    """Blocks that run from one mark to another. One that is never closed runs to the end of the file."""

    def find(text: str) -> list[Block]:
        found, opened = [], []
        for mark in compiled(f"(?P<closer>{closer})|{opener}").finditer(text):
            if mark["closer"] is None:
                opened.append(mark)
            elif opened:
                head = opened.pop()
                found.append(Block(head.end(), head.start(), mark.end()))
        return sorted([*found, *(Block(each.end(), each.start(), len(text)) for each in opened)])

    return find


def elements(text: str) -> list[Block]:
    """HTML's elements. An end tag also closes those inside it that lack their own, as `<li>` may."""
    found: list[Block] = []
    opened: list[tuple[str, int, int]] = []
    for tag in compiled(_TAG).finditer(text):
        name = tag["tag"].lower()
        if not tag["closes"]:
            if name in _VOID or tag[0].endswith("/>"):
                found.append(Block(tag.end(), tag.start(), tag.end()))
            else:
                opened.append((name, tag.end(), tag.start()))
        elif any(each[0] == name for each in opened[-MAX_UNCLOSED:]):
            closed = ""
            while closed != name:
                closed, head_end, start = opened.pop()
                found.append(Block(head_end, start, tag.end()))
    return sorted([*found, *(Block(head_end, start, len(text)) for _, head_end, start in opened)])


braces = paired(r"\{", r"\}")
