"""The uses that a change breaks: those of a symbol that is gone, and calls whose arguments no longer fit."""

import re
from collections.abc import Iterator

from symhive.base.lazy import lazy
from symhive.features.changes.diff import Diff
from symhive.features.changes.symbol_diff import SymbolChange
from symhive.model.facts import Fact
from symhive.model.parsed.reading import arguments_of
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.arguments import fits_in_number, is_variadic, label_at
from symhive.resolve.edit_rules import edit_rules
from symhive.resolve.files import language_in, scopes_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Reference
from symhive.resolve.values import Instance, symbols_of
from symhive.snapshot.symbol import File, Symbol

_SPREAD = re.compile(r"\*|\.\.\.|.*\.\.\.$")


class Breakage:
    def __init__(self, graph: Graph, diff: Diff) -> None:
        self._graph, self._diff = graph, diff

    @lazy
    def _old(self) -> Graph:
        """The repository before the change. Only there does a name still resolve to what is gone."""
        before = {path: file.content if file else None for path, file in self._diff.before.items()}
        return Graph(self._graph.view.overlaid(before))

    def broken_by(self, change: SymbolChange) -> list[Reference]:
        before, after, edit, _ = change
        broken = self.dangling(before) if before and change.fate != "modified" else []
        if before and after and edit == "signature":
            broken += self.misfits(before, after, self._graph.calls_to(after))
        return broken

    def dangling(self, gone: Symbol) -> list[Reference]:
        """The names that meant `gone` and now mean nothing, and the calls of a class that has lost its constructor."""
        if not _is_constructor(gone) and not any(self._mentions(gone.name, gone)):
            return []
        meanings = self._old.meanings
        symbol = Symbol(self._old.view.files[gone.path], gone.index)
        found: list[Reference] = []
        for name, paths in meanings.spellings(symbol).items():
            for file in self._mentions(name, gone):
                old_file = self._old.view.files.get(file.path) if paths is None or file.path in paths else None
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
