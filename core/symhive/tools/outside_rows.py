"""What a symbol or a file calls in libraries, as rows and as text."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from symhive.libraries.ecosystem import Package
from symhive.libraries.lookup import module_file
from symhive.libraries.outside import Outside, OutsideCode
from symhive.resolve.reference import Confidence
from symhive.runtime.answer import Detail, SymbolRow
from symhive.snapshot.symbol import File
from symhive.tools.sites import MARKS


class OutsideRow(Struct, omit_defaults=True):
    name: str  # in a form that `symbol_id` takes
    lines: list[int]  # of the calls
    confidence: Confidence
    package: str = ""
    version: str = ""  # the installed one, or else the one that the repository asks for
    installed: bool = False
    definition: SymbolRow | None = None


def outside_rows(libraries: OutsideCode, file: File, calls: Sequence[tuple[int, Outside]]) -> list[OutsideRow]:
    """One for each thing that is called. Packages come before the standard library."""
    rows: dict[tuple[str, bool], OutsideRow] = {}
    for start, each in calls:
        if (key := (each.written, each.sure)) not in rows:
            rows[key] = _row(libraries, each)
        rows[key].lines.append(file.content.line_at(start))
    for row in rows.values():
        row.lines = sorted(set(row.lines))
    return sorted(rows.values(), key=lambda row: (not row.package, row.package, row.version, row.lines))


def _row(libraries: OutsideCode, outside: Outside) -> OutsideRow:
    row = OutsideRow(outside.written, [], "high" if outside.sure else "medium")
    package = outside.package or (libraries.package_of(file) if (file := module_file(libraries, outside)) else None)
    row.installed = package is not None
    if package is None and (locked := libraries.locked(outside)):
        package = locked.package
    if package:
        row.package, row.version = package.name, package.version
    row.definition = SymbolRow.of(outside.symbols[0]) if outside.symbols else None
    return row


def outside_lines(rows: Sequence[OutsideRow], total: int, detail: Detail) -> Iterator[str]:
    """One line for each package, with the lines of the calls."""
    for (package, version, installed), group in groupby(rows, lambda row: (row.package, row.version, row.installed)):
        calls = [f"{row.name} {','.join(f'{line}{MARKS[row.confidence]}' for line in row.lines)}" for row in group]
        title = f"in {Package(package, version)}{'' if installed else ' (not installed)'}" if package else "outside"
        yield f"{title}: {'; '.join(calls) if detail > Detail.NAME else len(calls)}"
    if rows and total > len(rows):
        yield f"{total - len(rows)} more outside; raise max_results."
