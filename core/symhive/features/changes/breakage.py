"""The uses that a change breaks: those of what is gone or no longer served, and calls that no longer fit."""

import re
from collections.abc import Iterator, Mapping

from msgspec import structs

from symhive.base.deadline import checked
from symhive.base.lazy import lazy
from symhive.features.changes.construction import misbuilt, slots_of
from symhive.features.changes.diff import Diff, twin_in
from symhive.features.changes.stranded import Left, Stranded
from symhive.features.changes.symbol_diff import SymbolChange
from symhive.features.links.boundaries import Links
from symhive.model.facts import Fact
from symhive.model.parsed.reading import arguments_of, receiver_word
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.arguments import fits_in_number, is_variadic, label_at
from symhive.resolve.edit_rules import edit_rules
from symhive.resolve.files import language_in, scopes_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Reference
from symhive.resolve.values import Instance, symbols_of
from symhive.snapshot.symbol import File, Symbol

_SPREAD = re.compile(r"\*|\.\.\.|.*\.\.\.$")
_PACKED = re.compile(r"[(\[]|(?:kw)?args\s*=")  # the arguments as one value


class Breakage:
    def __init__(self, graph: Graph, diff: Diff, elsewhere: Mapping[str, Left] | None = None) -> None:
        """`elsewhere` has what breaks in other repositories."""
        self._graph, self._diff, self._elsewhere = graph, diff, elsewhere or {}

    @lazy
    def old(self) -> Graph:
        """The repository before the change. Only there does a name still resolve to what is gone."""
        before = {path: file.content if file else None for path, file in self._diff.before.items()}
        return Graph(self._graph.view.overlaid(before))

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
        before, after, edit, _ = change
        broken = self.dangling(before) if before and change.fate != "modified" else []
        if before and after and edit == "signature":
            broken += self.misfits(before, after, [*self._graph.calls_to(after), *self._enqueues(after)])
        broken += self._misbuilt.get(change, ())
        return broken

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

    def dangling(self, gone: Symbol) -> list[Reference]:
        """The names that meant `gone` and now mean nothing, and the calls of a class that has lost its constructor."""
        if not _is_constructor(gone) and not any(self._mentions(gone.name, gone)):
            return []
        meanings = self.old.meanings
        symbol = Symbol(self.old.view.files[gone.path], gone.index)
        found: list[Reference] = []
        for name, paths in meanings.spellings(symbol).items():
            for file in self._mentions(name, gone):
                old_file = self.old.view.files.get(file.path) if paths is None or file.path in paths else None
                uses = meanings.references_named(old_file, name) if old_file else ()
                old_uses = [each for each in uses if symbol in each.targets and each.usage != "definition"]
                found += self._left_in(file, name, old_uses, gone)
        return sorted(found, key=lambda each: (each.file.path, each.start))

    def _mentions(self, name: str, symbol: Symbol) -> Iterator[File]:
        kin, written = language_in(symbol.file).kin, name.encode()
        files = self._graph.view.naming(name)
        return (each for each in files if language_in(each).kin == kin and written in each.content.source)

    def _left_in(self, file: File, name: str, old_uses: list[Reference], gone: Symbol) -> Iterator[Reference]:
        """The file may have been edited, so an old use is found again by its line's text."""
        by_line = {_line_of(each.file, each.start): each for each in old_uses}
        if not by_line or (self._diff.before.get(file.path) and self._is_imported_anew(file, name, old_uses)):
            return
        for word in re.finditer(rb"(?<![\w$])%b(?![\w$])" % re.escape(name.encode()), file.content.source):
            if old := by_line.get(_line_of(file, word.start())):
                now = self._graph.meanings.reference_at(file, word.span())
                if now is None or not (now.targets or now.usage == "text") or self._misses_constructor(now, gone):
                    yield Reference(file, word.start(), name, old.usage, (), old.confidence)

    def _misses_constructor(self, use: Reference, gone: Symbol) -> bool:
        """`Point(1, 2)` still means the class, but nothing may be left to take the call."""
        call = syntax_of(use.file).calls.get(use.start)
        built = next((each for each in use.targets if each.definition.is_type), None)
        if not (_is_constructor(gone) and call and built):
            return False
        now = next((each.after for each in self._diff.changes if each.before == gone), None)
        if now and _is_constructor(now):  # it was moved, or renamed with its class
            return False
        left = self._graph.meanings.all_constructors(Instance(built))
        if now:  # it lives on as an ordinary method. An inherited constructor does not do its work
            left = tuple(each for each in left if now.parent in (each, each.parent))
        if left:
            is_strict = not edit_rules(gone.file.content.language).takes_any_arguments
            fitting = (each for each in left if self._fits(each, use.file, call))
            return is_strict and self._fits(gone, use.file, call) and not any(fitting)
        # A decorator or a library's base may supply one, as `@dataclass` does.
        is_supplied = built.decorators or self._graph.hierarchy.foreign_ancestors(Instance(built))
        return bool(now or (arguments_of(syntax_of(use.file), call) and not is_supplied))

    def _is_imported_anew(self, file: File, name: str, old_uses: list[Reference]) -> bool:
        """Whether the name now comes from another module. If that is a library, it rightly has no definition here."""
        old, new = (
            {each.module for each in syntax_of(side).imports if name in (each.name, each.alias)}
            for side in (old_uses[0].file, file)
        )
        return bool(new - old)

    def misfits(self, before: Symbol, after: Symbol, uses: list[Reference]) -> list[Reference]:
        """The calls that fit the old parameters and not the new ones.

        A call that seems to fit neither follows some rule that is not known here, so it is not reported.
        """
        if after.kind not in CALLABLE_KINDS or edit_rules(after.file.content.language).takes_any_arguments:
            return []
        return [
            each
            for each in uses
            if (call := syntax_of(each.file).calls.get(each.start))
            # Where a language counts arguments, the resolver leaves a call that no overload takes unbound.
            and (each.targets or after in symbols_of(self._graph.meanings.candidates(each.file, call)))
            and self._fits(before, each.file, call)
            and not self._fits(after, each.file, call)
        ]

    def _fits(self, function: Symbol, file: File, call: Fact) -> bool:
        spans, syntax = arguments_of(syntax_of(file), call), syntax_of(function.file)
        arguments = [syntax_of(file).text(span) for span in spans]
        if any(map(_SPREAD.match, arguments)):
            return True
        parameters = scopes_of(function.file).filled_by_arguments(function.definition)
        names = {word for each in parameters for word in re.findall(r"\w+", syntax.text(each.name or each.span))}
        labels = {label_at(file, span) for span in spans} - {""}
        return fits_in_number(parameters, file, call) and (labels <= names or any(map(is_variadic, parameters)))


def _is_constructor(symbol: Symbol) -> bool:
    return "constructor" in symbol.definition.tags


def _line_of(file: File, offset: int) -> bytes:
    number = file.content.line_at(offset)
    return file.content.lines(number, number).strip()
