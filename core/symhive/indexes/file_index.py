"""What the full-text indexes share: documents that come and go with their file."""

from collections.abc import Iterable, Iterator
from itertools import count
from threading import Thread
from typing import Any, cast

from tantivy import DocAddress, Document, Index, Occur, Query, Schema, SchemaBuilder

from symhive.snapshot.symbol import File
from symhive.snapshot.view import Change

MIN_WRITER_BYTES, MAX_WRITER_BYTES = 15_000_000, 100_000_000  # tantivy takes no less; more spares it merges


def schema_with_file() -> SchemaBuilder:
    return SchemaBuilder().add_integer_field("file", indexed=True, fast=True)


def any_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, each) for each in queries])


def all_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Must, each) for each in queries])


class FileIndex:
    SCHEMA: Schema

    def __init__(self, files: Iterable[File]) -> None:
        self._index = Index(self.SCHEMA)
        self._index.config_reader("manual")
        self._merging: Thread | None = None
        self._next_number = count()
        self._numbers: dict[str, int] = {}
        self._files: dict[int, File] = {}
        self._write([Change(None, file) for file in files])

    def _documents(self, file: File) -> Iterator[Document]:
        raise NotImplementedError

    def advance(self, changes: list[Change]) -> None:
        self._write(changes)

    def _write(self, changes: list[Change]) -> None:
        if self._merging:
            self._merging.join()
        size = sum(after.content.size for _, after in changes if after)
        writer = self._index.writer(min(max(size // 4, MIN_WRITER_BYTES), MAX_WRITER_BYTES), 1)
        for before, after in changes:
            if before is not None:
                number = self._numbers.pop(before.path)
                del self._files[number]
                writer.delete_documents_by_term("file", number)
            if after is not None:
                number = self._numbers[after.path] = next(self._next_number)
                self._files[number] = after
                for document in self._documents(after):
                    document.add_integer("file", number)
                    writer.add_document(document)
        writer.commit()
        # A writer holds threads and memory, so it ends once it has merged. No answer waits for that.
        self._merging = Thread(target=writer.wait_merging_threads)
        self._merging.start()
        self._index.reload()
        self._searcher = self._index.searcher()

    def _search(self, query: Query, limit: int, weight: str | None = None) -> tuple[list[DocAddress], int]:
        """The best documents, and the number of all that match."""
        found: Any = self._searcher.search(query, max(limit, 1), weight_by_field=weight)
        return [address for _, address in found.hits], found.count

    def _values(self, field: str, addresses: list[DocAddress]) -> list[int]:
        return cast(list[int], self._searcher.fast_field_values(field, addresses))
