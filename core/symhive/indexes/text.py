"""Which parts of which files may hold a text, told by their words. It errs only towards too many."""

import string
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from tantivy import Document, Query

from symhive.base.text import BOM, compress, decompress
from symhive.indexes.file_index import FileIndex, all_of, any_of, schema_with_file
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File
from symhive.snapshot.view import Change, View

BLOCK_BYTES = 4096
MAX_CLAUSES = 3  # more would narrow no further
MAX_SPELLINGS = 1500  # a part of more words than this says too little
MAX_WORD = 65_000  # tantivy drops longer ones, so a block that may have one is marked, and always passes
_UNREADABLE = "?"
# Digits part words, so that hashes and numbers do not swell the vocabulary.
_WORD_BYTES = (string.ascii_letters + "_").encode()
_ONLY_WORDS = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))


class Needs(NamedTuple):
    """What each matching line contains: all of `texts`, and one alternative of each of `choices`."""

    texts: tuple[str, ...] = ()
    choices: tuple[tuple["Needs", ...], ...] = ()


class Block(NamedTuple):
    """Whole lines, compressed apart, so that a search need not unpack the rest of a large file."""

    order: tuple[bool, bool, str]  # source, then tests, then what has no syntax
    line: int
    file: File
    compressed: bytes


def _spaced(data: bytes) -> str:
    return data.translate(_ONLY_WORDS).decode()


def _words_of(file: File | None) -> set[str]:
    return set(_spaced(decompress(file.content.compressed)).split()) if file else set()


def _fragments(text: str) -> Iterator[str]:
    """The text's words, each with a space on the sides where it is known to end."""
    words = _spaced(text.encode()).split(" ")
    for at, word in enumerate(words):
        if word:
            yield " " * (at > 0) + word + " " * (at < len(words) - 1)


def _cut(text: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(text):
        end = text.find(b"\n", start + BLOCK_BYTES) + 1 or len(text)
        yield text[start:end]
        start = end


class Sieve(FileIndex):
    SCHEMA = (
        schema_with_file()
        .add_text_field("words", tokenizer_name="whitespace", index_option="basic")
        .add_integer_field("block", fast=True)
        .build()
    )

    def __init__(self, view: View) -> None:
        self._blocks: dict[str, list[Block]] = {}
        self._vocabulary: list[tuple[str, str]] = []  # words between spaces, as written and in lower case
        super().__init__(view.files.values())
        for letter in _WORD_BYTES.decode():  # a list of all words at once takes ten times their size
            self._learn(self._starting(letter))

    def advance(self, changes: list[Change]) -> None:
        """A word that no file has any more lingers in the vocabulary, and finds nothing."""
        words = {word for before, after in changes for word in _words_of(after) - _words_of(before)}
        self._learn([word for word in words if not self._searcher.doc_freq("words", word)])
        super().advance(changes)
        for before, _ in changes:
            if before and before.path not in self._numbers:
                self._blocks.pop(before.path, None)

    def _learn(self, words: list[str]) -> None:
        if words:
            joined = f" {' '.join(words)} "
            self._vocabulary.append((joined, joined.lower()))

    def _documents(self, file: File) -> Iterator[Document]:
        order = not file.content.shard.syntax, is_test_path(file.path), file.path
        blocks = self._blocks[file.path] = []
        line = 1
        for text in _cut(decompress(file.content.compressed).removeprefix(BOM)):
            document = Document()
            document.add_text("words", _UNREADABLE if len(text) > MAX_WORD else _spaced(text))
            document.add_integer("block", len(blocks))
            yield document
            is_whole = len(text) == file.content.size
            blocks.append(Block(order, line, file, file.content.compressed if is_whole else compress(text)))
            line += text.count(b"\n")

    def blocks(self, needs: Needs, ignore_case: bool = False) -> list[Block]:
        """In no order."""
        query = self._query(needs, ignore_case)
        if query is None:
            return list(chain.from_iterable(self._blocks.values()))
        query = Query.const_score_query(any_of([query, self._any_word([_UNREADABLE])]), 1)
        addresses, _ = self._search(query, self._searcher.num_docs)
        places = zip(self._values("file", addresses), self._values("block", addresses), strict=True)
        return [self._blocks[self._files[number].path][block] for number, block in places]

    def holding(self, needs: Needs) -> list[File]:
        """The files that may hold each of the texts, on whichever lines. Source comes first."""
        longest = sorted(set(needs.texts), key=lambda text: (-len(text), text))[:MAX_CLAUSES] or [""]
        found = [{(block.order, block.file) for block in self.blocks(Needs((text,)))} for text in longest]
        return [file for _, file in sorted(set.intersection(*found))]

    def _query(self, needs: Needs, ignore_case: bool) -> Query | None:
        """`None` where any block may match."""
        fragments = sorted((each for text in needs.texts for each in _fragments(text)), key=len, reverse=True)
        spellings = (self._words_with(each, ignore_case) for each in fragments[:MAX_CLAUSES] if len(each) > 2)
        clauses = [self._any_word(words) for words in spellings if len(words) <= MAX_SPELLINGS]
        for choice in needs.choices:
            alternatives = [query for each in choice if (query := self._query(each, ignore_case)) is not None]
            if len(alternatives) == len(choice):
                clauses.append(any_of(alternatives))
        return all_of(clauses) if clauses else None

    def _words_with(self, fragment: str, ignore_case: bool) -> list[str]:
        if fragment[0] == " " and not ignore_case:
            return [fragment.strip()] if fragment[-1] == " " else self._starting(fragment[1:])
        found: list[str] = []
        for written, lower in self._vocabulary:
            words, sought = (lower, fragment.lower()) if ignore_case else (written, fragment)
            end = 0
            while len(found) <= MAX_SPELLINGS and (at := words.find(sought, end)) >= 0:
                end = words.find(" ", at + 1)
                found.append(written[words.rfind(" ", 0, at + 1) + 1 : end])
        return found

    def _starting(self, prefix: str) -> list[str]:
        return [word for word, _ in self._searcher.terms_with_prefix("words", prefix)]

    def _any_word(self, words: list[str]) -> Query:
        return Query.term_set_query(self.SCHEMA, "words", words)
