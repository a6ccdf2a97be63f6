"""The uses that a change breaks: those of what is gone or no longer served, and calls that no longer fit."""

import re
from collections.abc import Iterator, Mapping

from msgspec import structs

from symhive.base.deadline import checked
from symhive.base.lazy import lazy
from symhive.features.changes.before import view_before
from symhive.features.changes.construction import misbuilt, slots_of
from symhive.features.changes.contracts import Contracts
from symhive.features.changes.dangling import Dangling
from symhive.features.changes.diff import Diff, twin_in
from symhive.features.changes.misfits import misfit
from symhive.features.changes.stranded import Left, Stranded
from symhive.features.changes.symbol_diff import SymbolChange
from symhive.features.links.boundaries import Links
from symhive.model.parsed.reading import arguments_of, receiver_word
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.edit_rules import edit_rules
from symhive.resolve.files import syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Reference
from symhive.snapshot.symbol import Symbol

_PACKED = re.compile(r"[(\[]|(?:kw)?args\s*=")  # the arguments as one value


class Breakage:
    def __init__(self, graph: Graph, diff: Diff, elsewhere: Mapping[str, Left] | None = None) -> None:
        """`elsewhere` has what breaks in other repositories."""
        self._graph, self._diff, self._elsewhere = graph, diff, elsewhere or {}

    @lazy
    def old(self) -> Graph:
        """The repository before the change. Only there does a name still resolve to what is gone."""
        return view_before(self._graph.view, self._diff).derived(Graph)

    @lazy
    def stranded(self) -> Stranded:
        return Stranded(self.old.view, self._graph.view, self._diff.paths)

    @lazy
    def unserved(self) -> list[SymbolChange]:
        """A change for each thing that is no longer served. Its own code may be the same, as under a new prefix."""
        listed = {each.before.id: each for each in self._diff.changes if each.before}
        owners = self.stranded.owners.items()
        return [
            listed.get(key) or SymbolChange(old, twin_in(self._graph.view.files, old), "body") for key, old in owners
        ]

    def elsewhere_by(self, change: SymbolChange) -> list[tuple[str, Reference]]:
        return [(repo, each) for repo, left in self._elsewhere.items() for each in left.get(change.id, ())]

    def broken_by(self, change: SymbolChange) -> list[Reference]:
        broken = self.in_code(change)
        lines = {(each.file, each.line) for each in broken}
        clients = self.stranded.here.get(change.id, ()) if change.before and change.id in self.stranded.owners else ()
        return broken + [each for each in clients if (each.file, each.line) not in lines]

    def in_code(self, change: SymbolChange) -> list[Reference]:
        """The uses that name it, unlike the clients of a route."""
        found = [*self._misbuilt.get(change, ())]
        if change.before and change.can_break:
            found += Dangling(self.old, self._graph, self._diff, change).uses()
            found += self._misfits(change)
            found += self._contracts.broken_by(change)
        surest_last = sorted(found, key=lambda each: each.confidence == "high")
        by_line = {(each.file.path, each.line): each for each in surest_last}
        return [self._weighed(change, each) for _, each in sorted(by_line.items())]

    @lazy
    def _contracts(self) -> Contracts:
        return Contracts(self.old, self._graph, self._diff)

    def _weighed(self, change: SymbolChange, use: Reference) -> Reference:
        """No build checks a heading or a key. A file that has stopped parsing may only seem to have lost a symbol."""
        path = (change.before or change.symbol).path
        before, after = (
            each and each.content.shard.problem for each in (self._diff.before.get(path), self._diff.after.get(path))
        )
        is_doubtful = change.symbol.kind in ("heading", "key") or (after and not before) or _is_excused(use)
        return structs.replace(use, confidence="medium") if is_doubtful and use.confidence == "high" else use

    def _misfits(self, change: SymbolChange) -> Iterator[Reference]:
        before, after, edit, _ = change
        if not (before and after and edit == "signature" and after.kind in CALLABLE_KINDS):
            return
        if not edit_rules(after.file.content.language).takes_any_arguments:
            for use in (*self._graph.calls_to(after), *self._enqueues(after)):
                if confidence := misfit(self.old, self._graph, before, after, use):
                    yield structs.replace(use, confidence=confidence)

    def _enqueues(self, task: Symbol) -> Iterator[Reference]:
        """Those that pass their arguments on, as `send_mail.delay(order)` does. That is only likely."""
        for link in self._graph.view.derived(Links).into(task):
            syntax = syntax_of(link.file)
            if link.via == "task" and (call := syntax.calls.get(link.start)):
                is_packed = any(_PACKED.match(syntax.text(each)) for each in arguments_of(syntax, call))
                if receiver_word(syntax, link.start) in task.qualified_name.split(".") and not is_packed:
                    yield structs.replace(link, confidence="medium")

    @lazy
    def _misbuilt(self) -> dict[SymbolChange, list[Reference]]:
        """Each type's broken constructions, under the change that is most to blame: a new field, if it has one."""
        blamed: dict[Symbol, SymbolChange] = {}
        for change in sorted(self._diff.changes, key=lambda each: (each.symbol.kind != "field", bool(each.before))):
            built = change.after and (change.after.parent if change.after.kind == "field" else change.after)
            if built and built.kind == "class" and change.edit != "comments":
                blamed.setdefault(built, change)
        return {change: list(self._misbuilt_of(built)) for built, change in checked(blamed.items())}

    def _misbuilt_of(self, changed: Symbol) -> Iterator[Reference]:
        if not self._diff.before.get(changed.path) or slots_of(self._graph, changed) is None:
            return
        for built in (changed, *self._graph.hierarchy.descendants(changed)):
            old = twin_in(self.old.view.files, built)
            before, after = slots_of(self.old, old) if old else None, slots_of(self._graph, built)
            if before is not None and after is not None and before != after:
                yield from misbuilt(self._graph, built, before, after)


def _is_excused(use: Reference) -> bool:
    excuse, above = edit_rules(use.file.content.language).excuse, use.line - 1
    return bool(excuse and above and excuse.match(use.file.content.lines(above, above)))
