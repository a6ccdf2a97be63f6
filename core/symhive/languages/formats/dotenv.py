"""The names of a `.env` file. Its values were masked before it was stored."""

import re
from collections.abc import Iterator

from symhive.model.language import ScannedDefinition

_ASSIGNMENT = re.compile(rb"(?:^|(?<=^\xef\xbb\xbf))([\w.-]+)=[^\r\n]*", re.MULTILINE)


def scan(source: bytes) -> Iterator[ScannedDefinition]:
    for line in _ASSIGNMENT.finditer(source):
        yield ScannedDefinition(line[1], "key", line.start(), line.start(), line.end(1), line.end())
