"""What to know before an edit, and whether a file parses after one."""

from collections import Counter
from collections.abc import Iterator, Sequence

import msgspec
from msgspec import Struct

from symhive.base.errors import InvalidError
from symhive.features.analysis.suite.selection import tests_to_run
from symhive.features.analysis.unnamed_use import is_called_implicitly
from symhive.features.analysis.uses import accounts_of
from symhive.features.dependents import dependents_of
from symhive.features.lookup import find_file, find_symbol, relative_path
from symhive.features.rename.family import family_of
from symhive.features.rename.messages import EditProblem
from symhive.features.team.claims import target_of
from symhive.model.registry import language_of
from symhive.resolve.account import leftovers_in
from symhive.resolve.accounting import by_line
from symhive.resolve.graph import Graph
from symhive.runtime.answer import Answer, Detail, SymbolRow
from symhive.runtime.call import Call
from symhive.runtime.conflicts import Conflict, before_changing, conflict_lines
from symhive.snapshot.ids import split_id
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View
from symhive.tools.registry import tool
from symhive.tools.sites import Leftovers
from symhive.tools.team.claims import held_words, in_the_way, others_claims

LONG_LINES = 20  # past this, sending a whole definition again costs more than `find` and `replace`
SHOWN = {Detail.SOURCE: 40, Detail.SIGNATURE: 15, Detail.NAME: 5}


class User(Struct):
    path: str
    uses: int


class EditPlan(Answer, kw_only=True):
    path: str
    symbols: list[SymbolRow]  # the symbol with its overrides, or a file's outermost symbols
    users: list[User]
    unsure: int  # other lines that may be uses
    leftovers: Leftovers
    tests: list[str]
    steps: list[str]
    conflicts: Sequence[Conflict] = ()  # with work in other worktrees and working copies

    def render(self, detail: Detail) -> Iterator[str]:
        yield from _some([f"{each.id} {each.start_line}-{each.end_line}" for each in self.symbols], detail)
        users = _some([f"{each.path} ({each.uses})" for each in self.users], detail)
        yield f"Used in: {', '.join(users) or ('no file for certain' if self.leftovers else 'no file')}"
        yield from self.leftovers.render(detail, advice="find_references with include_unsure")
        if self.tests:
            yield f"Tests: {', '.join(_some(self.tests, detail))}"
        yield from conflict_lines(self.conflicts, SHOWN[detail])
        yield from self.steps


def _some(items: list[str], detail: Detail) -> list[str]:
    left = len(items) - SHOWN[detail]
    return [*items[: SHOWN[detail]], f"and {left} more"] if left > 0 else items


class Validation(Answer, kw_only=True):
    path: str
    language: str
    valid: bool
    errors: list[EditProblem]

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{self.path}: {len(self.errors) or 'no'} {self.language} syntax errors"
        yield from _some([f"{each.line}:{each.column} {each.message}" for each in self.errors], detail)


@tool("edit")
async def edit_plan(call: Call, target: str) -> EditPlan:
    """See what an edit can affect and which tools suit it. `target` is a symbol, a file or `path::symbol`."""
    call.named_paths = [split_id(target)[0]]
    plan, symbols = await call.read(lambda view: (plan := plan_for(view, target), _with_members(view, plan.symbols)))
    conflicts, unchecked = await before_changing(call, symbols)
    claimed = in_the_way(await others_claims(call), [f"{plan.path}::", *map(target_of, symbols)])
    notes = [*plan.notes, *(held_words(call, each) for each in claimed), *unchecked]
    return msgspec.structs.replace(plan, conflicts=conflicts, notes=notes)


def _with_members(view: View, rows: list[SymbolRow]) -> list[Symbol]:
    symbols = [find_symbol(view, each.id) for each in rows]
    return [*symbols, *(member for each in symbols if each.definition.is_type for member in each.children)]


def plan_for(view: View, target: str) -> EditPlan:
    graph = view.derived(Graph)
    if relative_path(view, target) in view.files or ("/" in target and "::" not in target):
        return _for_file(graph, find_file(view, target))
    return _for_symbol(graph, find_symbol(view, target))


def _for_file(graph: Graph, file: File) -> EditPlan:
    outermost = [each for each in file.symbols() if each.parent is None]
    dependents = dependents_of(graph, file)
    accounts = accounts_of(graph, outermost if language_of(file.content.language).is_code else [])
    leftovers = leftovers_in(accounts)
    unsure = by_line(each for each in leftovers if each.file is not file and each.file not in dependents)
    return EditPlan(
        path=file.path,
        symbols=[SymbolRow.of(each) for each in outermost],
        users=[User(user.path, len(names) or 1) for user, (_, names) in dependents.items()],
        unsure=len(unsure),
        leftovers=Leftovers.of(unsure, graph.view.unread),
        tests=_test_files(graph, outermost),
        steps=["To change several of its symbols at once: batch_edit. To add one: insert_symbol."],
    )


def _for_symbol(graph: Graph, symbol: Symbol) -> EditPlan:
    family = family_of(graph, symbol)
    accounts = accounts_of(graph, family)
    found = {(each.file, each.start): each for account in accounts for each in account.references}
    uses = [each for each in found.values() if each.usage != "definition"]
    users = Counter(each.file.path for each in uses)
    unsure = by_line(leftovers_in(accounts), uses)
    is_long = symbol.definition.end_line - symbol.definition.start_line > LONG_LINES
    steps = [
        "Read it first: get_symbol_context.",
        f"To change its body: {'edit_within_symbol' if is_long else 'replace_symbol_body'}.",
    ]
    if uses or family[1:] or not accounts[0].is_settled:
        steps += [
            "To change its signature or remove it: find_references, then one batch_edit with all its uses.",
            "To rename it: batch_rename, with dry_run first.",
        ]
    elif is_called_implicitly(graph, symbol):
        steps.append("Nothing here names it, but the language or a framework may call it.")
    else:
        steps.append("Nothing here refers to it, so delete_symbol or batch_rename changes only this file.")
    return EditPlan(
        path=symbol.path,
        symbols=[SymbolRow.of(each) for each in family],
        users=[User(*each) for each in users.most_common()],
        unsure=len(unsure),
        leftovers=Leftovers.of(unsure, accounts[0].unread),
        tests=_test_files(graph, family),
        steps=steps,
    )


def _test_files(graph: Graph, symbols: list[Symbol]) -> list[str]:
    return [each.path for each in tests_to_run(graph, symbols).files]


@tool("edit")
async def validate_file_syntax(call: Call, file_path: str) -> Validation:
    """List the syntax errors of a code or config file, with line and column."""
    file = await call.read(lambda view: find_file(view, file_path))
    language = file.content.language
    if not language_of(language).parsing.queries:
        raise InvalidError(f"symhive has no grammar to check {file.path} with. Use the format's own tool.")
    arguments = {"path": file.path, "blob_id": file.content.blob_id, "language": language}
    errors = msgspec.convert(await call.ask("check_syntax", arguments), list[EditProblem])
    return Validation(path=file.path, language=language, valid=not errors, errors=errors)
