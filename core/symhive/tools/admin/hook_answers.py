"""What an agent's hooks add to its conversation: before an edit, after one, and after a grep."""

from collections.abc import Iterator, Sequence

from symhive.features.changes.breakage import Breakage
from symhive.features.changes.diff import Diff
from symhive.features.lookup import find_file
from symhive.model.shard import CALLABLE_KINDS, Definition
from symhive.resolve.files import language_in
from symhive.resolve.graph import Graph
from symhive.runtime.answer import Answer, Detail, Page, SymbolRow
from symhive.snapshot.origin import is_test
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View
from symhive.tools.core.callers import Callers, get_callers
from symhive.tools.sites import Site, site_lines

SYMBOLS_SHOWN, DEFINITIONS_SHOWN, CALLS_SHOWN = 5, 3, 12


def _callers(view: View, symbol: Symbol) -> Callers:
    return get_callers(view, Page(CALLS_SHOWN, 0, 0), symbol.id)


def _caller_lines(found: Callers, detail: Detail) -> Iterator[str]:
    yield from found.render(detail)
    yield from found.notes
    if found.total > len(found.callers):
        yield f"{found.total - len(found.callers)} more in get_callers."


class AffectedCallers(Answer, kw_only=True):
    path: str
    callers: dict[str, Callers]  # by the symbol's qualified name
    unchecked: int

    def render(self, detail: Detail) -> Iterator[str]:
        for name, found in self.callers.items():
            yield f"symhive: this edit touches {self.path}::{name}, which has"
            yield from _caller_lines(found, detail)
        if self.unchecked:
            yield f"symhive: {self.unchecked} more symbols are touched; get_review_context covers them."


def touched_by(view: View, file_path: str, lines: Sequence[tuple[int, int]]) -> list[Symbol]:
    """What is defined on those lines. A type counts only where its own heading changes."""

    def is_touched(found: Definition) -> bool:
        end = found.end_line if found.kind in CALLABLE_KINDS else found.line if found.is_type else 0
        return bool(end) and any(first <= end and found.start_line <= last for first, last in lines)

    return [symbol for symbol in find_file(view, file_path).symbols() if is_touched(symbol.definition)]


def affected(view: View, file_path: str, lines: Sequence[tuple[int, int]]) -> AffectedCallers:
    file, touched = find_file(view, file_path), touched_by(view, file_path, lines)
    found = {symbol.qualified_name: _callers(view, symbol) for symbol in touched[:SYMBOLS_SHOWN]}
    return AffectedCallers(
        path=file.path,
        callers={name: each for name, each in found.items() if _may_be_called(each)},
        unchecked=len(touched[SYMBOLS_SHOWN:]),
    )


def _may_be_called(found: Callers) -> bool:
    return bool(found.total or found.leftovers.counts.keys() - {"mention"})


class Broken(Answer, kw_only=True):
    changed: list[str]  # the ids of the symbols that the edit changed, or the path of a file where it changed none
    breaks: dict[str, list[Site]]  # by what was changed, and how
    unparsed: dict[str, str]  # files that had no syntax error before

    def render(self, detail: Detail) -> Iterator[str]:
        for path, problem in self.unparsed.items():
            yield f"symhive: after this edit, {path} no longer parses. {problem}"
        for what, sites in self.breaks.items():
            yield f"symhive: this edit BREAKS {len(sites)} uses of {what}"
            yield from site_lines(sites[:CALLS_SHOWN], detail)
        if self.breaks:
            yield "get_review_context lists them all, with the unsure ones."


def broken_by(view: View, diff: Diff) -> Broken:
    """A file that has just stopped parsing only seems to have lost its symbols, so nothing else is said of it."""
    unparsed = {
        path: file.content.shard.problem
        for path, before in diff.before.items()
        if (file := view.files.get(path)) and file.content.shard.problem
        if not (before and before.content.shard.problem)
    }
    breakage, changes = Breakage(view.derived(Graph), diff), [each for each in diff.changes if not each.is_carried]
    breaks = {
        f"{change.before.path}::{change.before.qualified_name} ({change.label})": list(map(Site.of, uses))
        for change in dict.fromkeys([*changes, *breakage.unserved])
        if change.before and change.before.path not in unparsed and (uses := breakage.broken_by(change))
    }
    changed = [*(each.symbol.id for each in changes), *diff.paths_without_changes()]
    return Broken(changed=changed, breaks=breaks, unparsed=unparsed)


class Defined(Answer, kw_only=True):
    symbols: list[SymbolRow]
    callers: list[Callers]  # of each
    total: int

    def render(self, detail: Detail) -> Iterator[str]:
        for row, found in zip(self.symbols, self.callers, strict=True):
            yield f"symhive: {row.id} is defined at line {row.line}: {row.signature}"
            yield from _caller_lines(found, detail)
        if more := self.total - len(self.symbols):
            yield f"symhive: {more} more definitions have this name; search_symbols lists them."


def defined(view: View, name: str) -> Defined:
    """The definitions of a name in code, those outside tests first."""
    found = sorted((each for each in view.named(name) if language_in(each.file).is_code), key=is_test)
    shown = found[:DEFINITIONS_SHOWN]
    return Defined(
        symbols=list(map(SymbolRow.of, shown)), callers=[_callers(view, each) for each in shown], total=len(found)
    )
