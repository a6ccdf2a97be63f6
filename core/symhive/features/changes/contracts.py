"""What a change breaks between a method and those that it overrides or implements, where a compiler checks that.

Nothing needs to call the method. An override may be left with nothing to override, or a type without a method that
its base requires. Only what held before the change and no longer does is reported.
"""

import re
from collections import Counter
from collections.abc import Iterator

from symhive.features.changes.diff import Diff, twin_in
from symhive.features.changes.literals import no_longer_allowed
from symhive.features.changes.satisfaction import no_longer_satisfying
from symhive.features.changes.symbol_diff import SymbolChange
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.arguments import is_required
from symhive.resolve.edit_rules import edit_rules, says_it_overrides
from symhive.resolve.files import language_in, scopes_of
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Reference
from symhive.resolve.values import Instance
from symhive.snapshot.symbol import Symbol

_OPTIONAL = re.compile(r"\boptional\b|^[^(]*\?\s*[(<]")


def may_be_inherited(old: Graph, new: Graph, member: Symbol) -> bool:
    """Whether a type from outside, or a decorator, may supply a member in the place of this one of the old view."""
    if member.kind not in ("method", "field"):
        return False
    language, holder = language_in(member.file), old.meanings.container_of(member)
    if holder is None:
        return bool(member.definition.owner)  # it was added to such a type
    if member.name in language.library.root_methods or edit_rules(language.name).is_special(member):
        return True
    bases, now = _foreign_bases(old, holder), twin_in(new.view.files, holder)
    if now and (now.decorators != holder.decorators or _foreign_bases(new, now) - bases):
        return True
    marks_overrides = language.typing.is_typed and not _is_structural(member)
    return bool(bases) and (says_it_overrides(member) or not marks_overrides)


class Contracts:
    def __init__(self, old: Graph, new: Graph, diff: Diff) -> None:
        self._old, self._new, self._diff = old, new, diff
        self._became = {each.id: each.after for each in diff.changes if each.before}

    def broken_by(self, change: SymbolChange) -> Iterator[Reference]:
        before, after = change.before and twin_in(self._old.view.files, change.before), change.after
        if before and after and change.fate == "modified" and _has_body(before) and not _has_body(after):
            yield _at(after, is_proven={"abstract", "declare"}.isdisjoint(after.modifiers))
        if not (before and before.kind == "method" and language_in(before.file).typing.is_typed):
            return
        if "constructor" in before.definition.tags or not (old_holder := self._old.meanings.container_of(before)):
            return
        yield from no_longer_satisfying(self._old, self._new, before)
        for member in no_longer_allowed(self._old, self._new, old_holder):
            if member == after or not (after or twin_in(self._old.view.files, member)):
                yield _at(member, is_proven=True)
        if after and (stray := self._stray(before, after)):
            yield stray
        for old in self._old.hierarchy.overriders(before):
            if (now := self._now(old)) and (stray := self._stray(old, now)):
                yield stray
        for old in (old_holder, *self._old.hierarchy.descendants(old_holder)):
            if (now := self._now(old)) and _is_concrete(now):
                names = {before.name, change.symbol.name}
                if self._lacking(self._new, now, names) > self._lacking(self._old, old, names):
                    yield _at(now, is_proven=not self._may_get_it_otherwise(now))

    def _now(self, old: Symbol) -> Symbol | None:
        return self._became[old.id] if old.id in self._became else twin_in(self._new.view.files, old)

    def _stray(self, old: Symbol, now: Symbol) -> Reference | None:
        """It still says that it overrides, but no longer does."""
        holder, old_holder = self._new.meanings.container_of(now), self._old.meanings.container_of(old)
        if not (holder and old_holder and says_it_overrides(old) and says_it_overrides(now)):
            return None
        if any(_serves(now, each) for each in self._new.hierarchy.overridden(now)):
            return None
        was_ours, is_same = self._old.hierarchy.overridden(old), _shape_of(old) == _shape_of(now)
        if is_same and not any(_serves(old, each) for each in was_ours):
            return None
        if _shape_of(now) in _required_of(self._new, holder):
            return None
        is_of_any_object = edit_rules(old.file.content.language).is_special
        if is_of_any_object(now) and not is_of_any_object(old):
            return None
        # With a base from outside, it may now override that one's method. Hardly so under the name that it had.
        keeps_name = now.name == old.name and not is_same
        was_known = bool(was_ours or is_of_any_object(old) or _shape_of(old) in _required_of(self._old, old_holder))
        return _at(now, is_proven=was_known and (keeps_name or not _unknown_bases(self._new, holder)))

    @staticmethod
    def _lacking(graph: Graph, holder: Symbol, names: set[str]) -> int:
        """How many methods with these names its bases require, and it does not have."""
        holders = [holder, *graph.hierarchy.ancestors(Instance(holder))]
        members = [each for at in holders for name in names for each in graph.meanings.own_members(at, name)]
        abstract = [each for each in members if _is_abstract(each)]
        given = [each for each in members if each not in abstract]
        of_ours = sum(not any(_implements(each, wanted) for each in given) for wanted in abstract)
        missing = _required_of(graph, holder) - Counter(map(_shape_of, given))
        return of_ours + sum(count for shape, count in missing.items() if shape.partition("/")[0] in names)

    def _may_get_it_otherwise(self, holder: Symbol) -> bool:
        """From a base that is not known here, or by a new decorator, delegate or macro, which change the type."""
        is_edited = any(
            each.after and each.after.kind != "method" and holder in (each.after, each.after.parent)
            for each in self._diff.changes
        )
        return is_edited or bool(_unknown_bases(self._new, holder) and not self._requires_all(holder))

    def _requires_all(self, holder: Symbol) -> bool:
        """Where an implementation stands in a block for one base, no other base can supply its methods."""
        marks = edit_rules(holder.file.content.language).marks_override
        return any(map(marks, self._new.meanings.members_of(holder)))


def _at(symbol: Symbol, is_proven: bool) -> Reference:
    start = symbol.definition.name_start
    return Reference(symbol.file, start, symbol.name, "inherit", (), "high" if is_proven else "medium")


def _shape_of(member: Symbol) -> str:
    return f"{member.name}/{len(scopes_of(member.file).filled_by_arguments(member.definition))}"


def _foreign_bases(graph: Graph, holder: Symbol) -> set[str]:
    return {each.name for each in graph.hierarchy.foreign_ancestors(Instance(holder))}


def _required_of(graph: Graph, holder: Symbol) -> Counter[str]:
    """The shapes of the methods that the standard library's interfaces require of it."""
    known = edit_rules(holder.file.content.language).standard_interfaces
    return Counter(shape for each in _foreign_bases(graph, holder) for shape in known.get(each, "").split())


def _unknown_bases(graph: Graph, holder: Symbol) -> set[str]:
    return _foreign_bases(graph, holder) - edit_rules(holder.file.content.language).standard_interfaces.keys()


def _is_structural(symbol: Symbol) -> bool:
    language = language_in(symbol.file)
    return language.typing.structural_interfaces or language.objects.structural_types


def _is_concrete(holder: Symbol) -> bool:
    return holder.kind in ("class", "enum") and {"abstract", "sealed"}.isdisjoint(holder.modifiers)


def _has_body(function: Symbol) -> bool:
    """Otherwise only its overloads' signatures are written."""
    return "overload" not in function.definition.tags


def _is_abstract(member: Symbol) -> bool:
    is_bare = member.definition.body_start == member.definition.end and not member.definition.owner
    is_in_interface = is_bare and member.parent is not None and member.parent.kind == "interface"
    is_demanded = (is_in_interface or "abstract" in member.modifiers) and not _OPTIONAL.search(member.signature)
    return member.kind == "method" and is_demanded


def _serves(method: Symbol, base: Symbol) -> bool:
    """By the number of parameters. With structural types, one may ignore the last of its arguments."""
    own, given = (scopes_of(each.file).filled_by_arguments(each.definition) for each in (method, base))
    return sum(map(is_required, own)) <= len(given) if _is_structural(method) else len(own) == len(given)


def _implements(member: Symbol, wanted: Symbol) -> bool:
    if member.name != wanted.name:
        return False
    if member.kind not in CALLABLE_KINDS:  # a field may hold the function
        return not language_in(member.file).scoping.fields_apart
    return _serves(member, wanted)
