"""Files and symbols. A `File` is a `Content` at a path, and a `Symbol` is one of its definitions."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from symhive.base.limits import MB
from symhive.base.text import decode, decompress
from symhive.model.shard import Definition, Kind, Summary
from symhive.snapshot.content import Content, Origin, allowance
from symhive.snapshot.prose import prose_of

MAX_SIGNATURE_LENGTH = 240
BATCH_BYTES = 4 * MB  # how much source is fetched at once
LONG_LOOP_SHARE = 0.25  # of the cache of decoded files
_COMMENT_OR_WORD = re.compile(r"/\*[\s\S]*?\*/|//.*|(\w+)")
_PADDING_IN_BRACKETS = re.compile(r"(?<=[(\[]) |,? (?=[)\]])")


class File(Struct, frozen=True, eq=False, gc=False):
    path: str
    content: Content

    def symbols(self) -> list["Symbol"]:
        return [Symbol(self, index) for index in range(self.content.symbols)]

    def named(self, name: str) -> list["Symbol"]:
        return [Symbol(self, index) for index in self.content.indexes_by_name.get(name, ())]

    def symbol_at(self, offset: int) -> "Symbol | None":
        index = self.content.definition_at(offset)
        return Symbol(self, index) if index >= 0 else None


def fetched(files: Iterable[File]) -> Iterator[File]:
    """Yields the files, fetching their blobs and shards in batches. Use it in a loop that reads most of them."""
    return in_passing(_prefetched(files))


def in_passing(files: Iterable[File]) -> Iterator[File]:
    """Yields the files to a loop that decodes each in turn, and keeps a long loop from flushing the cache.

    Otherwise, a loop over more than the cache holds would push out each file before its next use, and with them the
    few files that all the others depend on. So once the loop has filled much of the cache, what it decodes further is
    forgotten as soon as it moves on. That is also quicker, since the same memory is used again and again.
    """
    decoded = 0
    for file in files:
        was_decoded = file.content.decoded_bytes
        yield file
        if not was_decoded:
            decoded += file.content.decoded_bytes
            if decoded > allowance.limit * LONG_LOOP_SHARE and allowance.is_nearly_full:
                allowance.release(file.content.share)


def _prefetched(files: Iterable[File]) -> Iterator[File]:
    for origin, batch in _batches(files):
        contents = [file.content for file in batch]
        origin.blobs(contents)
        origin.shards(contents)
        yield from batch


def fetch_shards(files: Iterable[File]) -> None:
    for origin, batch in _batches(files):
        origin.shards([file.content for file in batch])


def texts_of(files: Iterable[File]) -> Iterator[tuple[File, bytes]]:
    """Yields each file with its source. The text is not cached, so a scan does not evict what questions use."""
    for origin, batch in _batches(files):
        yield from zip(batch, map(decompress, origin.blobs([file.content for file in batch])), strict=True)


def summaries_of(files: Iterable[File]) -> list[Summary]:
    return [each for origin, batch in _batches(files) for each in origin.summaries([file.content for file in batch])]


def _batches(files: Iterable[File]) -> Iterator[tuple[Origin, list[File]]]:
    batch: list[File] = []
    size = 0
    for file in files:
        if batch and (size > BATCH_BYTES or file.content.origin is not batch[0].content.origin):
            yield batch[0].content.origin, batch
            batch, size = [], 0
        batch.append(file)
        size += file.content.size
    if batch:
        yield batch[0].content.origin, batch


class Symbol(Struct, frozen=True, gc=False):
    file: File
    index: int

    @property
    def definition(self) -> Definition:
        return self.file.content.definitions[self.index]

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def kind(self) -> Kind:
        return self.definition.kind

    @property
    def path(self) -> str:
        return self.file.path

    @property
    def qualified_name(self) -> str:
        return self.file.content.qualified_names[self.index]

    @property
    def id(self) -> str:
        return f"{self.file.path}::{self.file.content.local_ids[self.index]}"

    @property
    def parent(self) -> "Symbol | None":
        index = self.definition.parent
        return Symbol(self.file, index) if index >= 0 else None

    @property
    def children(self) -> list["Symbol"]:
        definitions, found = self.file.content.definitions, []
        for index in range(self.index + 1, len(definitions)):
            if definitions[index].start >= definitions[self.index].end:
                break
            if definitions[index].parent == self.index:
                found.append(Symbol(self.file, index))
        return found

    @property
    def source(self) -> bytes:
        definition = self.definition
        return self.file.content.source[definition.start : definition.end]

    @property
    def decorators(self) -> str:
        definition = self.definition
        return decode(self.file.content.source[definition.start : definition.head_start]).strip()

    @property
    def modifiers(self) -> list[str]:
        """The words before the name, such as `public` and `static`."""
        definition = self.definition
        head = decode(self.file.content.source[definition.head_start : definition.name_start])
        return list(filter(None, _COMMENT_OR_WORD.findall(head)))

    @property
    def signature(self) -> str:
        definition = self.definition
        end = min(definition.body_start, definition.head_start + 8 * MAX_SIGNATURE_LENGTH)
        head = " ".join(decode(self.file.content.source[definition.head_start : end]).split())
        head = _PADDING_IN_BRACKETS.sub("", head).rstrip(" {:;=,")
        return head if len(head) <= MAX_SIGNATURE_LENGTH else head[: MAX_SIGNATURE_LENGTH - 1] + "…"

    @property
    def doc(self) -> str:
        definition = self.definition
        return prose_of(decode(self.file.content.source[definition.doc_start : definition.doc_end]))
