"""Headings, each spanning its section. The grammar is slow, and gives an underlined heading no section."""

import re
from collections.abc import Iterator

from symhive.model.language import ScannedDefinition

_BLOCK = re.compile(
    rb"""(?:^|(?<=\A\xef\xbb\xbf))(?:
        (?:\A|(?<=\A...))---\r?\n (?s:.*?) ^(?:---|\.\.\.)\r?$  # front matter
      | [ \t]*+ (?:[-*+][ ]++|\d++\.[ ]++)? (?P<fence>`{3,}+(?!.*`)|~{3,}+)
        (?s:.*?) (?:^[ \t]*+(?P=fence)[`~]*+[ \t\r]*+$|\Z)
      | [ ]{0,3} <!-- (?s:.*?) (?:-->|\Z)
      | [ ]{0,3} (?P<marks>\#{1,6}) [ \t]++ (?P<title>.*+)
      | [ ]{0,3} (?!\xef\xbb\xbf|[-*+][ ]|\d++\.[ ]) (?P<underlined>[^\s>|<=-].*+)
        \n [ ]{0,3} (?P<rule>=++|-++) [ \t\r]*+$
    )""",
    re.VERBOSE | re.MULTILINE,
)
_CLOSING_MARKS = re.compile(rb"[ \t](?:#++|\{#[\w-]++\})$")
_INLINE_MARKUP = re.compile(rb"!?\[([^\[\]]*+)\]\([^()]*+\)|`|\*\*")


def scan(source: bytes) -> Iterator[ScannedDefinition]:
    sections: list[tuple[int, re.Match[bytes]]] = []
    for block in _BLOCK.finditer(source):
        if block["marks"] or block["rule"]:
            level = len(block["marks"]) if block["marks"] else 1 + block["rule"].startswith(b"-")
            while sections and sections[-1][0] >= level:
                yield _section(sections.pop()[1], block.start())
            sections.append((level, block))
    for _, heading in sections:
        yield _section(heading, len(source))


def _section(heading: re.Match[bytes], until: int) -> ScannedDefinition:
    part, start = "title" if heading["marks"] else "underlined", heading.start()
    title = _INLINE_MARKUP.sub(rb"\1", _CLOSING_MARKS.sub(b"", heading[part].rstrip()))
    end = start + len(heading.string[start:until].rstrip())
    return ScannedDefinition(title, "heading", start, heading.start(part), min(heading.end(part), end), end)
