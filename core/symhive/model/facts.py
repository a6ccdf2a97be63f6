"""What a language's query captured, kept as byte ranges and interpreted only when somebody asks.

A pattern has one form capture, such as `@call`, and any of the role captures that are fields of `Fact`.
Storing ranges keeps indexing close to the cost of parsing. docs/adding-a-language.md lists the vocabulary.
"""

from collections.abc import Iterator
from itertools import repeat
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from symhive.base.text import decompress

Span = tuple[int, int]
GLOBAL = "global"  # the tag of a project-wide import; `Summary.imported` lists it too
ROLES = ("name", "type", "value", "arguments", "body", "owner", "generics")


class _Piece(NamedTuple):
    start_byte: int
    end_byte: int
    byte_range: Span


def piece(start: int, end: int) -> list[Any]:
    """Makes a capture for a range of text that is not a node of the tree."""
    return [_Piece(start, end, (start, end))]


class Fact(Struct, eq=False, gc=False):
    form: str
    settings: dict[str, str]
    span: Span
    name: Span | None
    type: Span | None
    value: Span | None
    arguments: Span | None
    body: Span | None
    owner: Span | None
    generics: Span | None


class Table(Struct, array_like=True, gc=False):
    """The matches of one pattern: a column of spans for the form, and one for each role."""

    form: str
    settings: dict[str, str]
    columns: msgspec.Raw

    def facts(self) -> Iterator[Fact]:
        columns = _columns_decoder.decode(self.columns)
        roles = [columns.get(role) or repeat(None) for role in ROLES]
        return map(Fact, repeat(self.form), repeat(self.settings), columns["span"], *roles)

    def spans(self) -> list[Span]:
        """Those of the form alone, at a fraction of the cost."""
        return _spans_decoder.decode(self.columns).span


class _Spans(Struct, gc=False):
    span: list[Span]


class Import(Struct, array_like=True, gc=False):
    """Binds `alias` to `name` in `module`, or to the module itself where there is no name.

    Without a module it renames something of this file, as `export { a as b }` does.
    """

    module: str
    name: str
    alias: str  # empty if it binds nothing, and `*` if it binds every name of the module
    start: int
    end: int
    name_start: int  # where the name, or else the module, is written
    alias_start: int
    tags: tuple[str, ...] = ()


class Facts(Struct, array_like=True, gc=False):
    tables: list[Table] = []
    imports: list[Import] = []
    package: str = ""


_columns_decoder = msgspec.msgpack.Decoder(dict[str, list[Span | None]])
_spans_decoder = msgspec.msgpack.Decoder(_Spans)
_facts_decoder = msgspec.msgpack.Decoder(Facts)


def unpack_facts(packed: bytes) -> Facts:
    return _facts_decoder.decode(decompress(packed)) if packed else Facts()
