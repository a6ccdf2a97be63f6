"""Where two changes, each made apart from the other, will not fit together.

Git finds only lines that both changed. It merges a new call with a new signature cleanly, and the build then breaks.
Every id that is returned here is of a symbol that the asker has too, so nothing of the other's code is given away.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from symhive.features.changes.construction import slots_of
from symhive.features.changes.diff import Diff, twin_in
from symhive.features.changes.symbol_diff import SymbolChange
from symhive.features.changes.symbol_text import head_of, own_lines
from symhive.features.links.boundaries import Links
from symhive.model.facts import Span
from symhive.resolve.edit_rules import Slot
from symhive.resolve.files import language_in, parameters_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

Changes = Mapping[str, SymbolChange]  # by the id that the symbol had before, or has if it is new


def changes_by_id(changes: Iterable[SymbolChange]) -> Changes:
    return {(each.before or each.symbol).id: each for each in changes if not each.is_carried}


def changes_in(diff: Diff) -> Changes:
    """A file that was saved halfway through an edit, and does not parse, only seems to have lost its symbols."""
    broken = {
        path
        for path in diff.paths
        if (before := diff.before.get(path)) and (after := diff.after.get(path))
        if after.content.shard.problem and not before.content.shard.problem
    }
    return changes_by_id(each for each in diff.changes if each.after or each.symbol.path not in broken)


def changed_by_both(mine: Changes, theirs: Changes) -> list[str]:
    """A change that the two share is no conflict. Nor is one that the other starts from, as after it was merged."""

    def version(symbol: Symbol | None) -> object:
        return symbol and (symbol.id, own_lines(symbol))

    def are_apart(one: SymbolChange, other: SymbolChange) -> bool:
        is_planned = one.before == one.after
        is_theirs_on_top = not is_planned and version(other.before) == version(one.after)
        return not is_theirs_on_top and version(other.after) not in (version(one.before), version(one.after))

    return [each for each in mine if each in theirs and are_apart(mine[each], theirs[each])]


def new_signatures(changes: Changes) -> Changes:
    """Those after which calls must change. A constructor's is also listed under its class, which is what is called."""
    found = {}
    for symbol_id, change in changes.items():
        if (before := change.before) and (change.fate != "modified" or _takes_other_arguments(change)):
            found[symbol_id] = change
            if "constructor" in before.definition.tags and before.parent:
                found[before.parent.id] = change
    return found


def _takes_other_arguments(change: SymbolChange) -> bool:
    """Where types are only annotations, a new type alone breaks no call."""
    before, after, edit, _ = change
    if edit != "signature" or not (before and after):
        return False
    return before == after or language_in(before.file).typing.is_typed or _parameters(before) != _parameters(after)


def _parameters(function: Symbol) -> list[tuple[str, bool]]:
    return [
        (syntax_of(function.file).text(each.name or each.span), bool(each.value)) for each in parameters_of(function)
    ]


def types_with_other_fields(diff: Diff) -> list[SymbolChange]:
    """The old and new version of each type that has had a field added, removed or changed."""
    fields = (each.symbol for each in diff.changes if each.symbol.kind == "field" and each.edit != "comments")
    types = {each.parent.id: each.parent for each in fields if each.parent}.values()
    versions = ([twin_in(side, each) for side in (diff.before, diff.after)] for each in types)
    return [SymbolChange(before, after, "signature") for before, after in versions if before and after]


def built_otherwise(view: View, diff: Diff, types: list[SymbolChange]) -> list[SymbolChange]:
    """Those whose fields are their constructor, and that a call which used to fit may no longer make."""
    old_view = view.overlaid({path: file.content if file else None for path, file in diff.before.items()})
    old_graph, new_graph = Graph(old_view), view.derived(Graph)

    def slots(graph: Graph, built: Symbol) -> Sequence[Slot] | None:
        twin = twin_in(graph.view.files, built)
        return slots_of(graph, twin) if twin else None

    def may_break_calls(built: Symbol) -> bool:
        old, new = slots(old_graph, built), slots(new_graph, built)
        if old is None or new is None:
            return False
        return any(each.is_required for each in set(new) - set(old)) or not _names(old) <= _names(new)

    return [each for each in types if may_break_calls(each.symbol)]


def _names(named: Iterable[Slot | Symbol]) -> set[str]:
    return {each.name for each in named}


def names_called_by(signatures: Changes) -> set[str]:
    symbols = [each.before for each in signatures.values() if each.before]
    classes = (each.parent for each in symbols if each.parent and each.parent.id in signatures)
    return {each.name for each in (*symbols, *classes)}


def newly_called_names(diff: Diff) -> set[str]:
    return {name for _, _, name in _new_calls(diff)}


def paths_within_reach(view: View, called: Iterable[str]) -> set[str]:
    """The files that define one of these names, or a route, which any call may request."""
    return {*(path for name in called for path in view.defining[name]), *view.index.paths("kinds", "route")}


def newly_called(view: View, diff: Diff, signatures: Changes) -> list[str]:
    """The ids among the other side's `signatures` that this side's new calls reach, in their old form."""
    names, meanings, found = names_called_by(signatures), view.derived(Graph).meanings, set[str]()
    for written_in, span, name in _new_calls(diff):
        file = view.files.get(written_in.path)
        if file and file.content.blob_id == written_in.content.blob_id and name in names:
            reference = meanings.reference_at(file, span)
            changes = (
                signatures[each.id] for each in (reference.targets if reference else ()) if each.id in signatures
            )
            found |= {each.before.id for each in changes if each.before and not _has_it(view, each)}
    return sorted(found)


def lost_routes(signatures: Changes) -> list[Symbol]:
    """A route's name is its method and its path, so one that was only moved is still served."""
    lost = (each.before for each in signatures.values() if each.fate in ("removed", "renamed"))
    return [each for each in lost if each and each.kind == "route"]


def newly_requested(view: View, diff: Diff, routes: Iterable[Symbol]) -> list[str]:
    """The ids of those of the other side's routes that a new request of this side reaches."""
    new_lines = {file.path: lines for file, lines in _new_lines(diff).items()}

    def is_requested(route: Symbol) -> bool:
        own = twin_in(view.files, route)
        requests = view.derived(Links).into(own) if own else ()
        return any(each.line in new_lines.get(each.file.path, ()) for each in requests)

    return [each.id for each in routes if is_requested(each)]


def _has_it(view: View, change: SymbolChange) -> bool:
    """Whether this side has the new signature already."""
    after = change.after
    if after is None or change.fate != "modified" or after.path not in view.files:
        return False
    return any(_is_alike(each, after) for each in view.files[after.path].named(after.name))


def _is_alike(one: Symbol, other: Symbol) -> bool:
    own, theirs = (_names(each for each in side.children if each.kind == "field") for side in (one, other))
    return one.qualified_name == other.qualified_name and head_of(one) == head_of(other) and own == theirs


def _new_calls(diff: Diff) -> Iterator[tuple[File, Span, str]]:
    """Each comes with the name that it calls, also as that was before an import renamed it."""
    for file, lines in _new_lines(diff).items():
        if file.content.shard.syntax:
            syntax = syntax_of(file)
            originals = {each.alias: each.name for each in syntax.imports if each.alias and each.name}
            for span in (call.span for call in syntax.calls.values() if file.content.line_at(call.span[0]) in lines):
                name = syntax.text(span)
                yield from ((file, span, each) for each in {name, originals.get(name, name)})


def _new_lines(diff: Diff) -> dict[File, set[int]]:
    """The numbers of the lines that there are more of than before, so that moved code has none."""
    old, new = (
        {file: _lines(file) for file in map(side.get, diff.paths) if file} for side in (diff.before, diff.after)
    )
    added = Counter(chain(*new.values())) - Counter(chain(*old.values()))
    return {file: {number for number, text in enumerate(lines, 1) if text in added} for file, lines in new.items()}


def _lines(file: File) -> list[bytes]:
    return [each.strip() for each in file.content.source.split(b"\n")]
