"""The definitions that a symbol or a file uses, as rows and as text."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Self

from symhive.features.analysis.uses import uses_in
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Confidence, Reference, Via
from symhive.runtime.answer import Detail, SymbolRow
from symhive.snapshot.symbol import File, Symbol
from symhive.tools.sites import MARKS, short_name


class UsedRow(SymbolRow, kw_only=True):
    usage: str
    confidence: Confidence
    depth: int = 1
    via: Via | None = None

    @classmethod
    def of_use(cls, symbol: Symbol, use: Reference, depth: int = 1) -> Self:
        return cls.of(symbol, usage=use.usage, confidence=use.confidence, depth=depth, via=use.via)

    @property
    def place(self) -> str:
        return f"{self.line}{MARKS[self.confidence]}" + f" via {self.via}" * bool(self.via)


def used_by(graph: Graph, place: File | Symbol) -> dict[Symbol, Reference]:
    """Each definition from outside `place` with its first use there. A call comes before a mere import."""
    found: dict[Symbol, Reference] = {}
    for use in sorted(uses_in(graph, place), key=lambda each: each.usage == "import"):
        for target in use.targets:
            if not _is_inside(target, place):
                found.setdefault(target, use)
    return found


def _is_inside(symbol: Symbol, place: File | Symbol) -> bool:
    if isinstance(place, File):
        return symbol.file is place
    return symbol.file is place.file and place.definition.start <= symbol.definition.start < place.definition.end


def used_lines(rows: Sequence[UsedRow], detail: Detail) -> Iterator[str]:
    for path, in_file in groupby(sorted(rows, key=lambda row: (row.path, row.line)), lambda row: row.path):
        labels = [(short_name(row.id), row.place, row) for row in in_file]
        if detail is Detail.NAME:
            yield f"{path}: {'; '.join(f'{name} {line}' for name, line, _ in labels)}"
            continue
        yield path
        for name, line, row in labels:
            owner = name.removesuffix(row.name).rstrip(".")
            yield f" {line} {f'{owner}: ' if owner else ''}{row.signature}"
