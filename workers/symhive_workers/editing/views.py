"""Views and outlines of bytes that are in no snapshot. They run grammars, so only a parser child may call them."""

from collections.abc import Iterable

from symhive.base.limits import MAX_PARSED_BYTES
from symhive.base.text import blob_id_of, compress
from symhive.extract.shards import extract
from symhive.indexes.cover import view_in_memory
from symhive.model.registry import detect_language
from symhive.model.shard import Shard
from symhive.snapshot.content import Content
from symhive.snapshot.symbol import File
from symhive.snapshot.view import View
from symhive.store.contents import NO_SHARD

Parsed = tuple[str, bytes, Shard | None]  # a path, its bytes, and their shard if one is stored


def view_of(repo: str, files: Iterable[Parsed]) -> View:
    return view_in_memory(
        repo, {path: _content(data, detect_language(path, data), shard) for path, data, shard in files}
    )


def outlined(path: str, data: bytes, language: str) -> File:
    return File(path, _content(data, language, None))


def _content(data: bytes, language: str, shard: Shard | None) -> Content:
    if shard is None:
        shard = extract(data, language) if language and len(data) <= MAX_PARSED_BYTES else NO_SHARD
    return Content.held(blob_id_of(data), language, len(data), compress(data), shard)
