"""One segment's full-text index of symbols, in tantivy.

Each symbol is one document. It names its symbol by two numbers, the file's in the segment and the definition's in the
file, so the index stays valid for every view that uses the segment.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import NamedTuple
from weakref import WeakKeyDictionary

from tantivy import Document, Index, SchemaBuilder, Searcher

from symhive.base.deadline import checked
from symhive.indexes.packs import Pack
from symhive.indexes.segment import Segment
from symhive.indexes.standing import is_secondary, kind_cost
from symhive.indexes.terms import terms_in
from symhive.model.shard import CALLABLE_KINDS, TYPE_KINDS
from symhive.snapshot.symbol import File, Symbol, fetched

FOLDER = "words"
MAX_BODY_BYTES = 20_000
TABLE_SYMBOLS = 1000  # a file with more is a table, of registers say, whose plain rows are found only by name
MIN_WRITER_BYTES, MAX_WRITER_BYTES = 15_000_000, 100_000_000  # the least that tantivy takes; with more, it merges less
MAX_OPEN = 128  # on disk. tantivy keeps a thread for each, which watches it for changes

SCHEMA = (
    SchemaBuilder()
    .add_integer_field("file", indexed=True, fast=True)
    .add_text_field("head", tokenizer_name="whitespace", index_option="freq")
    .add_text_field("all", tokenizer_name="whitespace", index_option="freq")
    .add_text_field("kind", tokenizer_name="raw", index_option="basic")
    .add_boolean_field("secondary", indexed=True)
    .add_integer_field("index", fast=True)
    .add_float_field("prior", fast=True)
    .build()
)

_open: WeakKeyDictionary[Pack, Searcher] = WeakKeyDictionary()  # least recently used first
_open_lock = Lock()


class Fields(NamedTuple):
    """A symbol's terms, by where they stand."""

    name: str
    owner: str
    path: str
    doc: str
    body: str

    @classmethod
    def of(cls, symbol: Symbol) -> "Fields":
        name = symbol.name
        owner, path = _shared_terms(symbol.qualified_name.removesuffix(name), symbol.path)
        return cls(terms_in(name), owner, path, doc_terms(symbol), terms_in(b" ".join(own_source(symbol))))


@lru_cache(maxsize=256)  # neighbouring symbols have the same
def _shared_terms(owner: str, path: str) -> tuple[str, str]:
    return terms_in(owner), terms_in(" ".join(path.rsplit(".", 1)[0].split("/")[-2:]))


def doc_terms(symbol: Symbol) -> str:
    found = symbol.definition
    if found.doc_start == found.doc_end:
        return ""
    return terms_in(symbol.file.content.source[found.doc_start : min(found.doc_end, found.doc_start + MAX_BODY_BYTES)])


def own_source(symbol: Symbol) -> Iterator[bytes]:
    """The symbol's text without its doc, and without its members, which are documents of their own."""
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


def searcher_of(segment: Segment) -> Searcher:
    if not isinstance(segment, Pack):
        return segment.once(FOLDER, lambda: write(segment.files).searcher())
    searcher = _open.get(segment) or _opened(segment)
    with _open_lock:
        _open.pop(segment, None)
        _open[segment] = searcher
        if len(_open) > MAX_OPEN:
            del _open[next(iter(_open))]
    return searcher


def _opened(pack: Pack) -> Searcher:
    index = Index.open(str(pack.checked(FOLDER)))
    index.config_reader("manual")
    return index.searcher()


def write(files: Sequence[File], folder: Path | None = None) -> Index:
    """Without a folder, it stays in memory."""
    index = Index(SCHEMA, str(folder) if folder else None)
    index.config_reader("manual")
    size = sum(file.content.size for file in files)
    writer = index.writer(min(max(size, MIN_WRITER_BYTES), MAX_WRITER_BYTES), 1)
    for number, file in enumerate(checked(fetched(files))):
        for document in _documents(file):
            document.add_integer("file", number)
            writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    return index


def _documents(file: File) -> Iterator[Document]:
    is_table = file.content.symbols > TABLE_SYMBOLS
    for symbol in filter(_is_more_than_a_row, file.symbols()) if is_table else file.symbols():
        fields, document = Fields.of(symbol), Document()
        document.add_text("head", f"{fields.name} {fields.owner} {fields.path}")
        document.add_text("all", " ".join(fields))
        document.add_text("kind", symbol.kind)
        document.add_integer("index", symbol.index)
        if secondary := is_secondary(symbol):
            document.add_boolean("secondary", True)
        standing = 0.6 if secondary else 1
        lines = symbol.definition.end_line - symbol.definition.line
        # Multiplies the text's score, so that the few candidates that are fetched are mostly sizeable source.
        document.add_float("prior", standing * (1 - kind_cost(symbol) / 2) * min(lines + 2, 100) ** 0.1)
        yield document
