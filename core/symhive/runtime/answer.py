"""What a tool returns. The fields are the JSON; `render` only words them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, ClassVar, Self, TypeVar

from msgspec import Struct, structs

from symhive.snapshot.symbol import Symbol

T = TypeVar("T")


class Detail(IntEnum):
    """The steps by which text shrinks to fit a budget, before any row is dropped."""

    NAME = 1
    SIGNATURE = 2
    SOURCE = 3


class Answer(Struct, kw_only=True):
    notes: list[str] = []  # doubts and omissions, which no budget cuts
    stale: bool = False

    def render(self, detail: Detail) -> Iterator[str]:
        raise NotImplementedError

    def within(self, max_tokens: int) -> Self:
        """For JSON, whose source is whole unless the caller set a budget."""
        return self


class Listing(Answer, kw_only=True):
    """An answer with one main list, in the field that `ROWS` names, best rows first."""

    ROWS: ClassVar[str]
    total: int
    next_offset: int | None = None  # filled in by the budget
    unsearched: list[str] = []  # repositories, in an answer across them
    uncounted: list[str] = []  # repositories that may have rows after this page, which `total` leaves out

    @property
    def rows(self) -> list[Any]:
        rows: list[Any] = getattr(self, self.ROWS)
        return rows

    def with_rows(self, rows: list[Any]) -> Self:
        return structs.replace(self, **{self.ROWS: rows})


@dataclass(frozen=True, slots=True)
class Page:
    """A tool that takes a `Page` gains the arguments `max_results` and `offset`."""

    max_results: int
    offset: int
    max_tokens: int

    def cut(self, rows: Sequence[T]) -> list[T]:
        return list(rows[self.offset : self.offset + self.max_results])


class SymbolRow(Struct, omit_defaults=True):
    id: str
    name: str
    kind: str
    path: str
    line: int
    start_line: int
    end_line: int
    signature: str
    repo: str | None = None  # only in answers across repositories

    @classmethod
    def of(cls, symbol: Symbol, **more: Any) -> Self:
        found = symbol.definition
        return cls(
            symbol.id, found.name, found.kind, symbol.path,
            found.line, found.start_line, found.end_line, symbol.signature, **more,
        )  # fmt: skip
