"""Which files may hold a text, told by the words that each has. It errs only towards too many."""

import string
from collections.abc import Collection, Iterator
from typing import NamedTuple

from tantivy import Document, Query

from symhive.search.file_index import FileIndex, all_of, any_of, schema_with_file
from symhive.text import decompress
from symhive.view.symbol import File
from symhive.view.view import Change, View

MAX_CLAUSES = 4  # more would narrow no further
MAX_SPELLINGS = 1500  # a part of more words than this says too little
MAX_WORD = 65_000  # tantivy drops longer ones, so a file with one is marked, and always passes
_UNREADABLE = "?"
# Digits part words, so that hashes and numbers do not swell the vocabulary.
_WORD_BYTES = (string.ascii_letters + "_").encode()
_LOWER_WORDS = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256)).lower()


class Needs(NamedTuple):
    """What every match contains: all of `texts`, and one alternative of each of `choices`."""

    texts: tuple[str, ...] = ()
    choices: tuple[tuple["Needs", ...], ...] = ()


def _spaced(data: bytes) -> str:
    return data.translate(_LOWER_WORDS).decode()


def _fragments(text: str) -> Iterator[str]:
    """The text's words, each with a space on the sides where it is known to end."""
    words = _spaced(text.encode()).split(" ")
    for at, word in enumerate(words):
        if word:
            yield " " * (at > 0) + word + " " * (at < len(words) - 1)


class Sieve(FileIndex):
    SCHEMA = (
        schema_with_file().add_text_field("words", tokenizer_name="whitespace", index_option="basic").build()
    )

    def __init__(self, view: View) -> None:
        self._vocabulary: list[str] = []  # words between spaces; one that no file has any more may linger
        self._arriving: set[str] = set()
        super().__init__(view)

    def advance(self, changes: list[Change]) -> None:
        before = self._index.searcher()
        super().advance(changes)
        unseen = self._arriving
        if before.num_docs:
            unseen = {word for word in unseen if not before.doc_freq("words", word)}
        if unseen:
            self._vocabulary.append(f" {' '.join(unseen)} ")
        self._arriving = set()

    def _documents(self, file: File) -> Iterator[Document]:
        words = set(_spaced(decompress(file.content.compressed)).split())
        self._arriving |= words
        document = Document()
        document.add_text("words", " ".join(words))
        document.add_text("words", _UNREADABLE * (max(map(len, words), default=0) > MAX_WORD))
        yield document

    def holding(self, needs: Needs) -> Collection[File]:
        query = self._query(needs)
        if query is None:
            return self._files.values()
        query = Query.const_score_query(any_of([query, self._any_word([_UNREADABLE])]), 1)
        addresses, _ = self._search(query, len(self._files))
        return [self._files[number] for number in self._values("file", addresses)]

    def _query(self, needs: Needs) -> Query | None:
        """`None` where any file may match."""
        fragments = sorted((each for text in needs.texts for each in _fragments(text)), key=len, reverse=True)
        spellings = map(self._words_with, fragments[:MAX_CLAUSES])
        clauses = [self._any_word(words) for words in spellings if len(words) <= MAX_SPELLINGS]
        for choice in needs.choices:
            alternatives = [query for each in choice if (query := self._query(each)) is not None]
            if len(alternatives) == len(choice):
                clauses.append(any_of(alternatives))
        return all_of(clauses) if clauses else None

    def _words_with(self, fragment: str) -> list[str]:
        if fragment[0] == fragment[-1] == " ":
            return [fragment.strip()]
        found: list[str] = []
        for words in self._vocabulary:
            end = 0
            while len(found) <= MAX_SPELLINGS and (at := words.find(fragment, end)) >= 0:
                end = words.find(" ", at + 1)
                found.append(words[words.rfind(" ", 0, at + 1) + 1 : end])
        return found

    def _any_word(self, words: list[str]) -> Query:
        return Query.term_set_query(self.SCHEMA, "words", words)
