"""A shard is all that can be known from one blob alone. It holds no path."""

from typing import Literal

import msgspec
from msgspec import Struct

from symhive.base.text import compress, decompress

Kind = Literal[
    "function", "method", "class", "interface", "enum", "type", "module",
    "macro", "constant", "variable", "field", "route", "key", "heading",
]  # fmt: skip
CALLABLE_KINDS = frozenset({"function", "method", "macro"})
TYPE_KINDS = frozenset({"class", "interface", "enum", "type"})
VALUE_KINDS = frozenset({"constant", "variable", "field"})
TEST = "test"  # the tag of a definition that a decorator marks as a test
NO_PARENT = -1


class Definition(Struct, array_like=True, gc=False):
    """Offsets count bytes, and lines count from 1."""

    name: str
    kind: Kind
    start: int  # decorators, attributes and `export` included
    head_start: int  # after the decorators
    name_start: int
    body_start: int  # `end` where there is no body
    end: int
    start_line: int
    line: int
    end_line: int
    parent: int = NO_PARENT  # the index of the enclosing definition
    owner: str = ""  # the type that a member written outside it belongs to, such as a Go receiver
    doc_start: int = 0  # a comment above `start`, or a docstring in the body
    doc_end: int = 0
    tags: tuple[str, ...] = ()  # set by the language's query, such as `static` or `declaration`

    @property
    def is_type(self) -> bool:
        return self.kind in TYPE_KINDS or "mixin" in self.tags


class SyntaxProblem(Struct, array_like=True, gc=False):
    line: int
    column: int
    message: str


class Summary(Struct, array_like=True, gc=False):
    """The names in a file, by role. This small part is all that is needed to index the file's names."""

    defined: list[str] = []  # the name of each definition, in order
    called: list[str] = []
    imported: list[str] = []  # names that this file imports under another name
    extended: list[str] = []  # types that it inherits from, or adds members to from outside
    namespaces: list[str] = []  # dotted paths that it declares, where names are global
    problems: list[SyntaxProblem] = []
    kinds: list[str] = []  # of its definitions
    only_inherited: list[str] = []  # those of `extended` to which it adds no members


class Shard(Struct, frozen=True, gc=False):
    """The stored form: each field is one field of a Redis hash."""

    symbols: int = 0
    problem: str = ""  # why the outline may be incomplete, in words for the user
    summary: bytes = b""
    outline: bytes = b""
    syntax: bytes = b""


_summary_decoder = msgspec.msgpack.Decoder(Summary)
_outline_decoder = msgspec.msgpack.Decoder(list[Definition])


def pack(part: object) -> bytes:
    return compress(msgspec.msgpack.encode(part))


def summary_of(shard: Shard) -> Summary:
    return _summary_decoder.decode(decompress(shard.summary)) if shard.summary else Summary()


def definitions_of(shard: Shard) -> list[Definition]:
    return _outline_decoder.decode(decompress(shard.outline)) if shard.outline else []
