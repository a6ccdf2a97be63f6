"""Text as the ranker sees it: the stemmed parts of its identifiers."""

import re
import string
from functools import lru_cache

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from symhive.base.text import decode
from symhive.indexes.korean import with_stems

MAX_WORD_BYTES = 80
MAX_REMEMBERED = 60_000
_WORD_BYTES = (string.ascii_letters + string.digits + "_").encode() + bytes(range(128, 256))
_ONLY_WORDS = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))
# Chinese and Japanese have no spaces, so each character is a part.
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![^\WA-Z\d_])|[\u3040-\u9fff]|[^\W\d_][^\WA-Z\d_\u3040-\u9fff]*|\d+")
_STEMMER = (
    TextAnalyzerBuilder(Tokenizer.whitespace())
    .filter(Filter.lowercase())
    .filter(Filter.ascii_fold())
    .filter(Filter.stemmer("english"))
    .build()
)


def split_name(name: str) -> list[str]:
    return _PART.findall(name)


@lru_cache(maxsize=20_000)
def parts_of(text: str) -> list[str]:
    stems = text if text.isascii() else " ".join(map(with_stems, text.split()))
    return _STEMMER.analyze(" ".join(split_name(stems)))


class _Terms(dict[bytes, str]):
    """A word's parts, then the whole of it, so that `get_user` matches `getUser` better than `get` does."""

    def __missing__(self, word: bytes) -> str:
        if len(self) > MAX_REMEMBERED:
            self.clear()
        parts = parts_of(decode(word)) if len(word) <= MAX_WORD_BYTES else []
        terms = self[word] = " ".join([*parts, "".join(parts)] if len(parts) > 1 else parts)
        return terms


_terms = _Terms()


def terms_in(text: bytes | str) -> str:
    """The text's terms, separated by spaces."""
    data = text.encode() if isinstance(text, str) else text
    return " ".join(map(_terms.__getitem__, words_in(data)))


def words_in(data: bytes) -> list[bytes]:
    return data.translate(_ONLY_WORDS).split()


def whole_of(word: str) -> str:
    """The one term that stands for a whole identifier: `getuser` for `getUsers`."""
    return "".join(parts_of(word))
