"""Headings, elements with an id, and a template's blocks. Most HTML is a template, which no grammar can read."""

import re
from collections.abc import Iterator

from symhive.model.language import ScannedDefinition, words

MAX_OPEN_TAGS = 256

_TOKEN = re.compile(
    rb"""<!--.*?(?:-->|\Z)
    | <(?P<closes>/)?(?P<tag>[a-z][\w:-]*+)(?P<attributes>(?:[^<>"']++|"[^"]*+"|'[^']*+'|<[%?][^<>]*+>)*+)>
    | \{%[-\s]*+(?P<ends>end)?(?P<keyword>block|macro)\b\s*+(?P<label>[\w.-]*+)[^%]*+%\}""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_ID = re.compile(rb"""\sid\s*=\s*["']?([\w:.-]++)(?![^\s"'/])(?!\s*[{<])""", re.IGNORECASE)
_NOT_WORDS = re.compile(rb"<[^<>]*+>|\{%[^%]*+%\}")
_RAW_TEXT_ENDS = {tag: re.compile(rb"(?i)</%b|\Z" % tag) for tag in (b"script", b"style", b"textarea")}
_VOID = frozenset(map(str.encode, words("area base br col embed hr img input link meta source track wbr")))
_HEADINGS = frozenset(map(str.encode, words("title h1 h2 h3 h4 h5 h6")))

Token = re.Match[bytes]


def scan(source: bytes) -> Iterator[ScannedDefinition]:
    for opener, inner_end, end in _pairs(source):
        start, head_end = opener.span()
        if opener["keyword"]:
            yield ScannedDefinition(opener["label"], "key", start, opener.start("label"), head_end, end)
        elif opener["tag"].lower() in _HEADINGS:
            title = _NOT_WORDS.sub(b"", source[head_end:inner_end])
            yield ScannedDefinition(title, "heading", start, head_end, end, end)
        elif named := _ID.search(source, *opener.span("attributes")):
            yield ScannedDefinition(b"#" + named[1], "key", start, named.start(1), head_end, end)


def _pairs(source: bytes) -> Iterator[tuple[Token, int, int]]:
    """Each opening tag, with the ends of its content and of its closing tag. An unclosed tag has no content."""
    names: list[bytes] = []
    openers: list[Token] = []
    at = 0
    while token := _TOKEN.search(source, at):
        at, name = token.end(), (token["tag"] or token["keyword"] or b"").lower()
        if token["closes"] or token["ends"]:
            if name in names:
                depth = len(names) - 1 - names[::-1].index(name)
                del names[depth]
                yield openers.pop(depth), token.start(), at
        elif name in _VOID or token[0].endswith(b"/>"):
            yield token, at, at
        elif name:
            names.append(name)
            openers.append(token)
            if name in _RAW_TEXT_ENDS and (closer := _RAW_TEXT_ENDS[name].search(source, at)):
                at = closer.start()
            if len(names) > MAX_OPEN_TAGS:
                del names[0]
                yield _unclosed(openers.pop(0))
    yield from map(_unclosed, openers)


def _unclosed(opener: Token) -> tuple[Token, int, int]:
    return opener, opener.end(), opener.end()
