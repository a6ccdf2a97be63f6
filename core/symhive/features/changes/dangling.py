"""The uses that meant a symbol before a change, are still written after it, and now mean nothing that serves them.

Only the old view can tell which names meant the symbol, and only the new one what they mean now. A use is `high` if
nothing outside the repository can have taken the symbol's place.
"""

import re
from collections.abc import Iterator

from symhive.base.lazy import lazy
from symhive.features.analysis.suite.runners import is_configuration
from symhive.features.changes.contracts import may_be_inherited
from symhive.features.changes.diff import Diff
from symhive.features.changes.misfits import fits, is_left_to_rivals, refusal
from symhive.features.changes.symbol_diff import SymbolChange
from symhive.model.parsed.reading import arguments_of, receiver_end
from symhive.model.parsed.syntax import holds
from symhive.resolve.edit_rules import edit_rules
from symhive.resolve.files import language_in, parameters_of, scopes_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Confidence, Reference
from symhive.resolve.values import Instance
from symhive.snapshot.symbol import File, Symbol


class Dangling:
    def __init__(self, old: Graph, new: Graph, diff: Diff, change: SymbolChange) -> None:
        assert change.before is not None
        self._old, self._new, self._diff, self._change = old, new, diff, change
        self._gone = Symbol(old.view.files[change.before.path], change.before.index)

    def uses(self) -> Iterator[Reference]:
        gone, meanings = self._gone, self._old.meanings
        if not _is_constructor(gone) and not any(self._mentions(gone.name)):
            return
        for name, paths in meanings.spellings(gone).items():
            for file in self._mentions(name):
                old_file = self._old.view.files.get(file.path) if paths is None or file.path in paths else None
                uses = meanings.references_named(old_file, name) if old_file else ()
                old_uses = [each for each in uses if gone in each.targets and each.usage != "definition"]
                yield from self._left_in(file, name, old_uses)

    def _mentions(self, name: str) -> Iterator[File]:
        kin, written = language_in(self._gone.file).kin, name.encode()
        files = self._new.view.naming(name)
        return (each for each in files if language_in(each).kin == kin and written in each.content.source)

    def _left_in(self, file: File, name: str, old_uses: list[Reference]) -> Iterator[Reference]:
        """The file may have been edited, so an old use is found again by its line's text and its place in that."""
        by_place = {_place_of(each.file, each.start): each for each in old_uses}
        if not by_place or _is_imported_anew(old_uses[0].file, file, name):
            return
        for word in re.finditer(rb"(?<![\w$])%b(?![\w$])" % re.escape(name.encode()), file.content.source):
            old = by_place.get(_place_of(file, word.start()))
            if old and (confidence := self._breaks(old, file, word.span())):
                is_doubtful = confidence == "high" and self._may_come_from_outside(old, file)
                yield Reference(file, word.start(), name, old.usage, (), "medium" if is_doubtful else confidence)

    def _breaks(self, old: Reference, file: File, span: tuple[int, int]) -> Confidence | None:
        call, old_call = syntax_of(file).calls.get(span[0]), syntax_of(old.file).calls.get(old.start)
        refused = call and old_call and refusal(self._new, file, call)
        if refused and old_call and not refusal(self._old, old.file, old_call):
            return "medium" if self._has_only_new_types else refused  # whichever overload it meant
        if call and old.confidence == "high" and is_left_to_rivals(self._new, file, call, self._change.after):
            return "medium"
        if self._change.fate == "modified":
            return None
        now = self._new.meanings.reference_at(file, span)
        if now is None or not (now.targets or now.usage == "text"):
            return None if _is_local(file, span[0], old.name) else old.confidence
        is_unserved = self._misses_constructor(now) or self._has_only_prototypes(now) or self._has_only_a_field(now)
        return old.confidence if is_unserved else None

    @lazy
    def _has_only_new_types(self) -> bool:
        """A parameter's type is mostly changed to a wider one, and not all of a library's bases are known here."""
        now = self._change.after
        return bool(now and now.name == self._gone.name and len(parameters_of(now)) == len(parameters_of(self._gone)))

    def _has_only_prototypes(self, use: Reference) -> bool:
        """The call compiles, but does not link."""
        parts = [part for each in use.targets for part in self._new.meanings.same_as(each) | {each}]
        is_declared = parts and all("declaration" in each.definition.tags for each in parts)
        was_defined = self._gone.kind in ("function", "method") and "declaration" not in self._gone.definition.tags
        return bool(is_declared and was_defined and language_in(use.file).importing.includes_files)

    def _has_only_a_field(self, use: Reference) -> bool:
        is_field = use.targets and all(each.kind in ("field", "constant") for each in use.targets)
        is_called = use.usage == "call" and self._gone.kind == "method"
        return bool(is_field and is_called and language_in(use.file).scoping.fields_apart)

    def _misses_constructor(self, use: Reference) -> bool:
        """`Point(1, 2)` still means the class, but nothing may be left to take the call."""
        gone, now, call = self._gone, self._change.after, syntax_of(use.file).calls.get(use.start)
        built = next((each for each in use.targets if each.definition.is_type), None)
        if not (_is_constructor(gone) and call and built):
            return False
        if now and _is_constructor(now):  # it was moved, or renamed with its class
            return False
        left = self._new.meanings.all_constructors(Instance(built))
        if now:  # it lives on as an ordinary method. An inherited constructor does not do its work
            left = tuple(each for each in left if now.parent in (each, each.parent))
        if left:
            is_strict = not edit_rules(gone.file.content.language).takes_any_arguments
            return is_strict and fits(gone, use.file, call) and not any(fits(each, use.file, call) for each in left)
        # A decorator or a library's base may supply one, as `@dataclass` does.
        is_supplied = built.decorators or self._new.hierarchy.foreign_ancestors(Instance(built))
        return bool(now or (arguments_of(syntax_of(use.file), call) and not is_supplied))

    def _may_come_from_outside(self, old: Reference, file: File) -> bool:
        if self._change.fate != "removed" or _is_constructor(self._gone):
            return False
        if self._is_inherited_or_generated:
            return True
        if self._gone.kind in ("method", "field") or old.usage == "import":
            return False
        was_imported = any(old.name in (each.name, each.alias) for each in syntax_of(old.file).imports)
        is_bare = not was_imported and receiver_end(syntax_of(old.file), old.start) is None
        if is_bare and old.name in edit_rules(file.content.language).builtins:
            return True
        # A library may have replaced our own copy: one that is imported whole, or that has the same namespace.
        has_new_library = language_in(file).global_names and any(map(is_configuration, self._diff.paths))
        return has_new_library or bool(_whole_imports(file) - _whole_imports(old.file))

    @lazy
    def _is_inherited_or_generated(self) -> bool:
        """A new line that holds the name may define it in a way that is not known here, as a macro does."""
        gone, file = self._gone, self._new.view.files.get(self._gone.path)
        if may_be_inherited(self._old, self._new, gone):
            return True
        if file is None:
            return False
        old_lines, syntax = set(map(bytes.strip, gone.file.content.source.splitlines())), syntax_of(file)
        words = re.finditer(rb"\b%b\b" % re.escape(gone.name.encode()), file.content.source)
        fresh = (each.start() for each in words if _place_of(file, each.start())[0] not in old_lines)
        unused = (start for start in fresh if not (start in syntax.calls or syntax.types.covering(start)))
        return any(syntax.prose.covering(start) not in syntax.comments for start in unused)


def _is_imported_anew(old: File, new: File, name: str) -> bool:
    """Whether the name now comes from another module. If that is a library, it rightly has no definition here."""
    before, after = (
        {each.module for each in syntax_of(side).imports if name in (each.name, each.alias)} for side in (old, new)
    )
    return bool(after - before)


def _whole_imports(file: File) -> set[str]:
    return {each.module for each in syntax_of(file).imports if each.alias in ("", "*")}


def _is_local(file: File, start: int, name: str) -> bool:
    declared, scopes = scopes_of(file).declared(name), scopes_of(file).at(start).outwards()
    is_member = receiver_end(syntax_of(file), start) is not None
    is_passed_over = start in syntax_of(file).calls and not language_in(file).scoping.locals_shadow_calls
    nearest = next((declared[each] for each in scopes if each in declared), None)
    if nearest is None or nearest.imports or is_member or is_passed_over:
        return False
    hoists = language_in(file).scoping.hoists
    return any(hoists or (each.at <= start and not holds(each.fact.value, start)) for each in nearest.bindings)


def _is_constructor(symbol: Symbol) -> bool:
    return "constructor" in symbol.definition.tags


def _place_of(file: File, offset: int) -> tuple[bytes, int]:
    """The line's text, and how far into that the offset is. Indentation counts for neither."""
    number = file.content.line_at(offset)
    before = file.content.source[file.content.line_starts[number - 1] : offset]
    return file.content.lines(number, number).strip(), len(before.lstrip())
