"""Tells tests and generated files from source."""

import re
from functools import lru_cache

from symhive.model.shard import TEST
from symhive.snapshot.content import Content
from symhive.snapshot.symbol import File, Symbol

_TEST_PATH = re.compile(
    r"(?:^|/)(?:tests?|specs?|__tests__|testdata|t|e2e|\w+\.Tests?|Tests)/"
    r"|(?:^|/)(?:test_[^/]*|conftest\.py|tests?\.\w+)$"
    r"|[._-](?:test|tests|spec|unittest)\.\w+$"
    r"|[a-z0-9](?:Tests?|Spec|IT)\.\w+$"
)
_GENERATED_PATH = re.compile(
    r"(?:^|/)(?:vendor|third_party|node_modules|generated)/|[._](?:min|pb|pb2|pb2_grpc|g|gen|generated)\.\w+$"
    r"|-min\.js$"
)
_DOCUMENTS = (".md", ".rst", ".adoc", ".po", ".pot", ".xlf", ".lock", ".css", ".scss", ".svg", ".csv", ".map")
_GENERATED_MARK = re.compile(rb"(?i:do not edit|@generated|auto-?generated)")


@lru_cache(maxsize=200_000)
def is_test_path(path: str) -> bool:
    return _TEST_PATH.search(path) is not None


def is_generated(file: File) -> bool:
    """Vendored code counts too: nobody here edits it."""
    return is_vendored(file.path) or file.content.noted(_is_marked_as_generated)


@lru_cache(maxsize=1024)
def is_vendored(path: str) -> bool:
    return _GENERATED_PATH.search(path) is not None


def is_document(path: str) -> bool:
    """Prose, translations and the like, which name code without running it."""
    return path.endswith(_DOCUMENTS)


def _is_marked_as_generated(content: Content) -> bool:
    return _GENERATED_MARK.search(content.source, 0, 600) is not None


def is_test(symbol: Symbol) -> bool:
    """Whether it is in a test file, or marked as a test beside the source, as Rust's are."""
    if is_test_path(symbol.path) or TEST in symbol.definition.tags:
        return True
    return symbol.parent is not None and is_test(symbol.parent)
