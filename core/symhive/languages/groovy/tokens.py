"""Cuts Groovy into tokens, nested by their brackets.

Each token has a shape of one letter, so that a regular expression can read a row of tokens:

    n a name        N a type's name     s a string      0 `1`, `++`     m a modifier    d `def`, `var`
    c `class`, ...  x `extends`, ...    t `throws`      w `new`         p `package`     I `import`
    f `if`, ...     F `for`, `catch`    e `else`, ...   K `case`        r `return`      i `in`
    a `as`          k another keyword   A `->`          & `.&`, `::`    o another operator

Brackets with all that they hold are one token, whose shape is the opening one. `@ . , ; : < > = ? *` are their own.
"""

import re
from functools import cache, lru_cache

from msgspec import Struct, field

from symhive.model.facts import Span
from symhive.model.language import giving

MAX_DEPTH = 100  # deeper brackets are left flat, which bounds the recursion of whoever reads the tokens

_SHAPES = giving({
    "N": "void boolean byte char short int long float double",
    "m": "public protected private static final abstract native transient volatile synchronized strictfp sealed",
    "d": "def var",
    "c": "class interface @interface enum trait record",
    "x": "extends implements", "t": "throws", "w": "new", "p": "package", "I": "import",
    "f": "if while switch", "F": "for catch", "e": "else try finally do", "K": "case default", "r": "return",
    "i": "in", "a": "as", "k": "assert throw instanceof break continue",
    "0": "++ --", "A": "->", "&": ".& ::", ".": ". ?. *. .@",
}) | {each: each for each in "@,;:<>=?*"}  # fmt: skip
_TOKEN = rb"""(?xs)(?P<space>(?:\s|\\\r?\n|\xef\xbb\xbf)*+)(?:
    (?P<comment>//[^\r\n]*|/\*.*?(?:\*/|\Z)|\#![^\r\n]*)
    |(?P<quote>'{3}|"{3}|['"]|\$/)
    |(?P<word>(?:@(?=interface\b))?[A-Za-z_$\x80-\xff][\w$\x80-\xff]*)
    |(?P<number>\d\w*(?:\.\d\w*)?)
    |(?P<mark>[?*]\.(?!\.)|\.[&@]|\.\.[.<]?|->|::|\?:|<=>|[-+*/%&|^<>=!?]=[=~]?|=~|&&|\|\||\+\+|--|<<|.))"""
# What may stand inside a string, up to its end or to an interpolation.
_TEXTS = {
    b"'": rb"(?:\\[\s\S]|[^'\\\n])*+",
    b"'''": rb"(?:\\[\s\S]|[^'\\]|'(?!''))*+",
    b'"': rb'(?:\\[\s\S]|[^"\\\n$]|\$(?!\{))*+',
    b'"""': rb'(?:\\[\s\S]|[^"\\$]|\$(?!\{)|"(?!""))*+',
    b"/": rb"(?:\\/|[^/$]|\$(?!\{))*+",
    b"$/": rb"(?:\$[$/]|[^/$]|\$(?!\{)|/(?!\$))*+",
}
_compiled = cache(re.compile)


class Token(Struct):
    shape: str
    start: int
    end: int
    starts_line: bool
    inside: list["Token"] = field(default_factory=list)  # what its brackets hold, or a string's interpolations


class Tokens:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self.comments: list[Span] = []
        self.strings: list[Span] = []  # without their interpolations
        self.brackets: list[int] = []  # where each one of the code stands
        self.quotes: list[int] = []  # the first and last byte of each string that is not inside another
        self.top, _ = self._row(0, 0)

    def _row(self, at: int, depth: int) -> tuple[list[Token], int]:
        """The tokens up to the next closing bracket, and the offset after that."""
        row: list[Token] = []
        starts_line, match = False, _compiled(_TOKEN).match
        while found := match(self._source, at):
            kind = found.lastgroup or ""
            start, at, text = found.end("space"), found.end(), found[kind]
            starts_line = starts_line or (b"\n" in found["space"] and b"\\" not in found["space"])
            if kind == "comment":
                self.comments.append((start, at))
                continue
            before = row[-1].shape if row else ";"
            token = Token(_shape(kind, text, before), start, at, starts_line)
            if kind == "quote" or (text == b"/" and before not in "nNs0([{"):
                token.shape, token.end = "s", self._string(token, text, depth)
            elif text in (b"(", b"[", b"{") and depth < MAX_DEPTH:
                self.brackets.append(start)
                token.shape, (token.inside, token.end) = text.decode(), self._row(at, depth + 1)
            elif text in (b")", b"]", b"}"):
                self.brackets.append(start)
                if depth:
                    return row, at
            row.append(token)
            at, starts_line = token.end, False
        return row, len(self._source)

    def _string(self, token: Token, quote: bytes, depth: int) -> int:
        source, start, at = self._source, token.start, token.end
        earlier = len(self.quotes)
        while True:
            text = _compiled(_TEXTS[quote]).match(source, at)
            at = text.end() if text else at
            if not source.startswith(b"${", at) or depth >= MAX_DEPTH:
                end = at + len(quote) * source.startswith(quote[::-1], at)
                self.strings.append((start, end))
                self.quotes[earlier:] = [token.start, end - 1] if end > at else [token.start]
                return end
            self.strings.append((start, at + 1))
            self.brackets.append(at + 1)
            inside, start = self._row(at + 2, depth + 1)
            token.inside.append(Token("(", at + 1, start, False, inside))
            at = start


def _shape(kind: str, text: bytes, before: str) -> str:
    shape = _SHAPES.get(text.decode("latin-1"))
    if kind != "word":
        return shape or ("0" if kind == "number" else "o")
    return shape if shape and before not in ".&" else "N" if text[:1].isupper() else "n"


@lru_cache(maxsize=1)
def tokens_of(source: bytes) -> Tokens:
    return Tokens(source)
