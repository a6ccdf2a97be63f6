"""The names of a `.env` file. Its values were masked before it was stored."""

import re
from collections.abc import Iterator

from symhive.languages.language import Entry

_NAME = re.compile(rb"(?:^|(?<=^\xef\xbb\xbf))[\w.-]+(?==)", re.MULTILINE)


def scan(source: bytes) -> Iterator[Entry]:
    for name in _NAME.finditer(source):
        yield Entry(name[0], "key", name.start(), name.start(), name.end(), name.end() + 1)
