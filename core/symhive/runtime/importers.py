"""The code in other repositories that imports this one's, and that a change breaks.

Each is judged as in one repository: the change is applied to a view that holds both, as `packages.py` makes it.
"""

import posixpath

from symhive.base.deadline import checked
from symhive.base.lazy import lazy
from symhive.features.changes.breakage import Breakage
from symhive.features.changes.diff import Diff, files_of, twin_in
from symhive.features.changes.stranded import Left
from symhive.features.changes.symbol_diff import SymbolChange
from symhive.indexes.cover import cover_of
from symhive.indexes.text import Needs
from symhive.resolve.files import language_in
from symhive.resolve.graph import Graph
from symhive.resolve.project import folders_above
from symhive.runtime.packages import Consumer, Published, names_for
from symhive.snapshot.origin import is_test
from symhive.snapshot.symbol import Symbol, summaries_of
from symhive.snapshot.view import View

_UNSPELLED_FOLDERS = ("src", "lib", "include")  # an import leaves these out


class Importers:
    def __init__(self, breakage: Breakage, diff: Diff) -> None:
        self._breakage, self._diff = breakage, diff
        self.changes = [each for each in diff.changes if each.can_break]

    @lazy
    def _at_stake(self) -> dict[SymbolChange, Symbol]:
        """The changes that could break an importer, each with the symbol that it would use, as that was."""
        used = {each: self._used(each) for each in self.changes}
        return {change: symbol for change, symbol in used.items() if symbol and _is_importable(symbol)}

    def may_be_in(self, other: View) -> bool:
        """A quick look at its text index: it has to spell both a changed name and our package."""
        return bool(self._at_stake) and all(any(cover_of(other).holding(each)) for each in self._needs)

    def broken_in(self, other: View) -> Left:
        if not self.may_be_in(other):
            return {}
        foreign = {change.id: used for change, used in self._at_stake.items() if not _has_its_own(other, used)}
        left: Left = {}
        for kin in {language_in(each.file).kin for each in foreign.values()}:
            published = self._published[kin]
            if joined := other.derived(Consumer).joined_with(published):
                view, diff = self._applied(joined, published.prefix)
                breakage = Breakage(view.derived(Graph), diff)
                for change in checked(diff.changes):
                    if (changed := change.id.removeprefix(published.prefix)) in foreign:
                        left[changed] = [each for each in breakage.in_code(change) if each.file.path in other.files]
        return {changed: uses for changed, uses in left.items() if uses}

    def _used(self, change: SymbolChange) -> Symbol | None:
        if change.before:
            return twin_in(self._breakage.old.view.files, change.before)
        holder = change.symbol.parent  # of a new field
        return twin_in(self._breakage.old.view.files, holder) if holder else None

    def _applied(self, joined: View, prefix: str) -> tuple[View, Diff]:
        before, after = (
            {prefix + path: file.content if (file := side.get(path)) else None for path in self._diff.paths}
            for side in (self._diff.before, self._diff.after)
        )
        view = joined.overlaid(after)
        return view, Diff("", "", files_of(before), {path: view.files.get(path) for path in after})

    @lazy
    def _published(self) -> dict[str, Published]:
        by_kin = {language_in(each.file).kin: each for each in self._at_stake.values()}
        return {kin: Published.of(self._breakage.old.view, each.id) for kin, each in by_kin.items()}

    @lazy
    def _needs(self) -> list[Needs]:
        graph, symbols = self._breakage.old, self._at_stake.values()
        names = {name for each in checked(symbols) for name in names_for(graph, each)}
        packages = {word for each in {each.file: each for each in symbols}.values() for word in _packages(graph, each)}
        return [Needs(choices=(tuple(Needs((f" {each} ",)) for each in words),)) for words in (packages, names)]


def _has_its_own(other: View, symbol: Symbol) -> bool:
    """A branch, a worktree or a fork has the symbol itself, if only in a part that was not read."""
    places = (symbol.path, *(f"{folder}/" for folder in folders_above(symbol.path)))
    return twin_in(other.files, symbol) is not None or any(each in other.unread for each in places)


def _is_importable(symbol: Symbol) -> bool:
    rules = language_in(symbol.file)
    return rules.is_code and rules.visibility(symbol) != "private" and not is_test(symbol)


def _packages(graph: Graph, symbol: Symbol) -> list[str]:
    """An importer spells one of these: what a manifest calls it, else its namespace, else a part of its path."""
    named = [*language_in(symbol.file).importing.package_names(graph.project)]
    named = named or summaries_of([symbol.file])[0].namespaces
    *folders, stem = posixpath.splitext(symbol.path)[0].split("/")
    return named or [graph.project.name, *([each for each in folders if each not in _UNSPELLED_FOLDERS] or [stem])]
