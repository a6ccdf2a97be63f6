"""The full-text index of symbols. It proposes candidates; `by_words` scores them."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import accumulate, chain
from typing import NamedTuple

from tantivy import Document, Query

from symhive.base.text import decompress
from symhive.features.search.filters import Filters
from symhive.features.search.hit import is_secondary, kind_cost
from symhive.features.search.texts import rarity
from symhive.indexes.file_index import FileIndex, all_of, any_of, schema_with_file
from symhive.indexes.terms import terms_in
from symhive.model.shard import CALLABLE_KINDS, TYPE_KINDS
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import Change, View

MAX_BODY_BYTES = 20_000
HEAD_WEIGHT = 0.6
SYMBOLS_A_QUESTION = 400_000  # some seconds' work; all of the kernel would hold its view for minutes
TABLE_SYMBOLS = 1000  # a file with more lists registers or opcodes, which are found by name


class Fields(NamedTuple):
    """A symbol's terms, by where they stand."""

    name: str
    owner: str
    path: str
    doc: str
    body: str

    @classmethod
    def of(cls, symbol: Symbol) -> "Fields":
        found, source = symbol.definition, symbol.file.content.source
        return cls(
            terms_in(found.name),
            terms_in(symbol.qualified_name.removesuffix(found.name)),
            terms_in(" ".join(symbol.path.rsplit(".", 1)[0].split("/")[-2:])),
            terms_in(source[found.doc_start : min(found.doc_end, found.doc_start + MAX_BODY_BYTES)]),
            terms_in(b" ".join(_own_source(symbol))),
        )


def _own_source(symbol: Symbol) -> Iterator[bytes]:
    """Without the doc, and without the members, which answer for themselves."""
    found, content = symbol.definition, symbol.file.content
    end = min(found.end, found.start + MAX_BODY_BYTES)
    following = content.definitions[symbol.index + 1 : symbol.index + 2]
    if found.kind not in CALLABLE_KINDS and following and following[0].parent == symbol.index:
        end = min(end, following[0].start)
    if found.start < found.doc_start < end:
        yield content.source[found.start : found.doc_start]
        yield content.source[found.doc_end : end]
    else:
        yield content.source[found.start : end]


def _is_more_than_a_row(symbol: Symbol) -> bool:
    found = symbol.definition
    return found.kind in ("function", "method") or found.kind in TYPE_KINDS or found.doc_end > found.doc_start


def _likeliest(files: list[File], terms: Collection[str]) -> list[File]:
    """By the terms that stand in a file's path, or in the names that it defines and calls."""
    spelt = {term: term.encode() for term in terms}
    texts = (f"{file.path} ".encode().lower() + decompress(file.content.shard.summary).lower() for file in files)
    held = [[term for term in spelt if spelt[term] in text] for text in texts]
    rarities = {term: rarity(count, len(files)) for term, count in Counter(chain.from_iterable(held)).items()}
    scores = {file: sum(map(rarities.__getitem__, each)) for file, each in zip(files, held, strict=True)}
    ordered = sorted(files, key=lambda file: (-scores[file], file.content.shard.symbols, file.path))
    sizes = list(accumulate(file.content.shard.symbols for file in ordered))
    return ordered[: max(bisect_right(sizes, SYMBOLS_A_QUESTION), 1)]


class Words(FileIndex):
    SCHEMA = (
        schema_with_file()
        .add_text_field("head", tokenizer_name="whitespace", index_option="freq")
        .add_text_field("all", tokenizer_name="whitespace", index_option="freq")
        .add_text_field("kind", tokenizer_name="raw", index_option="basic")
        .add_integer_field("index", fast=True)
        .add_float_field("prior", fast=True)
        .build()
    )

    def __init__(self, view: View) -> None:
        super().__init__([])
        self._waiting = {path: file for path, file in view.files.items() if file.content.shard.symbols}
        self._gone: list[Change] = []

    def advance(self, changes: list[Change]) -> None:
        for before, after in changes:
            if before and before.content.shard.symbols and not self._waiting.pop(before.path, None):
                self._gone.append(Change(before, None))
            if after and after.content.shard.symbols:
                self._waiting[after.path] = after

    def catch_up(self, terms: Collection[str]) -> tuple[str, ...]:
        """Comes before each question, which indexes its share, likeliest files first. Returns what to tell of it."""
        files = list(self._waiting.values())
        if sum(file.content.shard.symbols for file in files) > SYMBOLS_A_QUESTION:
            files = _likeliest(files, terms)
        if files or self._gone:
            self._write([*self._gone, *(Change(None, file) for file in files)])
        self._gone = []
        for file in files:
            del self._waiting[file.path]
        left = len(self._waiting)
        return (f"{left} less likely files were not searched by words; each such question adds more.",) if left else ()

    def _documents(self, file: File) -> Iterator[Document]:
        is_table = file.content.shard.symbols > TABLE_SYMBOLS
        for symbol in filter(_is_more_than_a_row, file.symbols()) if is_table else file.symbols():
            fields, document = Fields.of(symbol), Document()
            document.add_text("head", f"{fields.name} {fields.owner} {fields.path}")
            document.add_text("all", " ".join(fields))
            document.add_text("kind", symbol.kind)
            document.add_integer("index", symbol.index)
            standing = 0.6 if is_secondary(symbol) else 1
            lines = symbol.definition.end_line - symbol.definition.line
            document.add_float("prior", standing * (1 - kind_cost(symbol) / 2) * min(lines + 2, 100) ** 0.1)
            yield document

    def rarity(self, term: str) -> float:
        """0 for a term that no symbol has. Counted by a search, since `doc_freq` counts deleted symbols."""
        _, holding = self._search(self._term("all", term), 1)
        return rarity(holding, self._searcher.num_docs) if holding else 0

    def best(self, weights: Mapping[str, float], scope: Filters, limit: int) -> tuple[list[Symbol], int]:
        """Roughly the best symbols for the terms, and how many have any of them."""
        query = any_of(
            Query.boost_query(self._term(field, term), weight * boost)
            for term, weight in weights.items()
            for field, boost in (("all", 1), ("head", HEAD_WEIGHT))
        )
        filters = (Query.const_score_query(each, 0) for each in self._filters(scope))
        addresses, total = self._search(all_of([query, *filters]), limit, "prior")
        places = zip(self._values("file", addresses), self._values("index", addresses), strict=True)
        return [Symbol(self._files[number], index) for number, index in places], total

    def _filters(self, scope: Filters) -> Iterator[Query]:
        if scope.kinds:
            yield Query.term_set_query(self.SCHEMA, "kind", list(scope.kinds))
        if scope.languages or scope.paths:
            numbers = [number for number, file in self._files.items() if scope.has_file(file)]
            yield Query.term_set_query(self.SCHEMA, "file", numbers)

    def _term(self, field: str, term: str) -> Query:
        return Query.term_query(self.SCHEMA, field, term, "freq")
