"""Which code files may hold a word. It errs only towards too many."""

import re
import string

from symhive.view.content import Content
from symhive.view.view import Change, View

_WORD_BYTES = (string.ascii_letters + string.digits + "_").encode()
_ONLY_WORDS = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))
_WORD = re.compile(rb"\w+")


def _words_of(content: Content) -> bytes:
    return b" %b " % b" ".join(set(content.source.translate(_ONLY_WORDS).split()))


class Mentions:
    def __init__(self, view: View) -> None:
        self._words: dict[str, bytes] = {}
        self.advance([Change(None, file) for file in view.files.values()])

    def advance(self, changes: list[Change]) -> None:
        for before, after in changes:
            if before is not None:
                self._words.pop(before.path, None)
            if after is not None and after.content.shard.syntax:
                self._words[after.path] = _words_of(after.content)

    def of(self, name: str) -> list[str]:
        needle = b" %b " % max(_WORD.findall(name.encode()), key=len, default=b"")
        return [path for path, words in self._words.items() if needle in words or needle == b"  "]
