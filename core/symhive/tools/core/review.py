"""Everything that the reviewer of a change would otherwise look up, riskiest first."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Literal, Self, TypeVar

from msgspec import Meta, structs, to_builtins

from symhive.base.deadline import was_cut_short
from symhive.base.limits import MAX_RESULTS, MAX_TOKENS
from symhive.base.wording import counted
from symhive.features.analysis.suite.runners import is_configuration
from symhive.features.analysis.suite.selection import Selected, Selection, tests_to_run
from symhive.features.changes.breakage import Breakage
from symhive.features.changes.diff import Diff
from symhive.features.changes.report import NAME_FEWER_FILES, PASS_A_BASE, TESTS_CUT_SHORT, Report
from symhive.features.changes.risk import Finding, findings_of
from symhive.features.changes.stranded import Left, Stranded
from symhive.features.changes.symbol_diff import SymbolChange
from symhive.features.changes.symbol_text import patch_between
from symhive.features.links.index import Routes
from symhive.features.lookup import find_file
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.graph import Graph
from symhive.runtime import history
from symhive.runtime.answer import Detail, Listing, Page
from symhive.runtime.call import Call
from symhive.runtime.conflicts import Conflict, conflict_lines, of_own_work
from symhive.runtime.importers import Importers
from symhive.runtime.neighbours import among_neighbours
from symhive.snapshot.ids import split_id
from symhive.snapshot.origin import is_test
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View
from symhive.store.repos import Repo
from symhive.tools.budget import most_that_fit
from symhive.tools.change_rows import ChangeRow, listed
from symhive.tools.core.context import Tokens
from symhive.tools.registry import tool
from symhive.tools.sites import MARKS, Leftovers, Site, explaining_marks, short_name
from symhive.tools.tests_to_run import RESULTS_PER_FILE, selection_lines
from symhive.tools.used_rows import UsedRow, used_by, used_lines

MAX_SITES, MAX_TESTS, MAX_DEPENDENCIES, MAX_PATCH_LINES = 50, 200, 30, 80
MAX_UNSURE = 20  # lines shown of what may break
SHOWN = {Detail.SOURCE: 8, Detail.SIGNATURE: 4, Detail.NAME: 0}


class ReviewRow(ChangeRow, kw_only=True):
    risk: Literal["high", "medium", "low"]
    tested: bool | None  # `None`: it could not be told
    breaks: list[Site]  # uses of what is gone or no longer served, and calls whose arguments no longer fit
    total_breaks: int
    callers: list[Site]
    total_callers: int
    unsure: int
    leftovers: Leftovers
    overriders: list[str]
    routes: list[str]
    patch: list[str]

    @classmethod
    def of_finding(cls, view: View, finding: Finding) -> Self:
        before, after, edit, _ = finding.change
        patch = patch_between(before, after) if after and before != after and (edit or not before) else []
        if len(patch) > MAX_PATCH_LINES:
            patch[MAX_PATCH_LINES:] = [f" ... {len(patch) - MAX_PATCH_LINES} more lines"]
        broken = {(each.file, each.start) for each in finding.broken}
        callers = [each for each in finding.callers if (each.file, each.start) not in broken]
        callers.sort(key=lambda each: bool(each.source and is_test(each.source)))
        reached = [after, *(each.symbol for each in finding.reached if not each.is_test)]
        elsewhere = [structs.replace(Site.of(each), repo=repo) for repo, each in finding.broken_elsewhere]
        return cls.of_change(
            finding.change,
            risk=finding.risk,
            tested=finding.is_tested,
            breaks=_surest([*_surest(map(Site.of, finding.broken))[:MAX_SITES], *_surest(elsewhere)[:MAX_SITES]]),
            total_breaks=len(finding.broken) + len(finding.broken_elsewhere),
            callers=[Site.of(each) for each in callers[:MAX_SITES]],
            total_callers=len(callers),
            unsure=len(finding.leftovers),
            leftovers=Leftovers.of(finding.leftovers, {}, first=MAX_UNSURE * finding.may_break),
            overriders=[each.id for each in finding.overriders],
            routes=sorted({route.name for each in reached if each for route in view.derived(Routes).handled_by(each)}),
            patch=patch,
        )

    def lines(self, detail: Detail) -> Iterator[str]:
        patch = self.patch if detail is Detail.SOURCE else []
        words = self.words(Detail.NAME if patch else detail)  # the patch shows the signature
        yield f"{self.risk} {self.path} {words}" + ", no test found" * (self.tested is False)
        yield from _site_line("BREAKS", self.breaks, self.total_breaks, SHOWN[detail] * 3 or 3)
        yield from _site_line("callers", self.callers, self.total_callers, SHOWN[detail] * (2 if self.was else 1))
        yield from (f" {line}" for line in self.leftovers.render(detail, "search_text"))
        yield from listed(" overridden by", [each.rpartition("#")[0] for each in self.overriders], SHOWN[detail])
        yield from listed(" routes", self.routes, SHOWN[detail])
        yield from patch


def _surest(sites: Iterable[Site]) -> list[Site]:
    return sorted(sites, key=lambda each: each.confidence != "high")


def _site_line(title: str, sites: Sequence[Site], total: int, limit: int) -> Iterator[str]:
    by_path: dict[str, list[str]] = {}
    for site in sites[:limit]:
        name = f"{short_name(site.from_symbol)} " * bool(site.from_symbol)
        path = f"{site.repo} {site.path}" if site.repo else site.path
        by_path.setdefault(path, []).append(f"{name}{site.line}{MARKS[site.confidence]}")
    parts = [f"{path} {', '.join(labels)}" for path, labels in by_path.items()]
    if total:
        more = [f"{total - limit} more"] if 0 < limit < total else []
        yield f" {title}: {'; '.join([*parts, *more]) or total}"


class Review(Listing, kw_only=True):
    ROWS = "changed"
    base: str
    target: str
    files: list[str]
    changed: list[ReviewRow]
    risks: dict[str, int]
    tests: list[str]  # ids, or a path for a file's top-level code; nearest first
    total_tests: int
    test_files: Sequence[Selected]  # all that may run what changed, likeliest first
    test_command: str  # runs the first few
    test_files_shown: int  # in the text
    untested: list[str]
    dependencies: list[UsedRow]  # what the changed code uses in other files
    other_files: list[str]  # changed, but in no symbol
    unchecked: int  # symbols for which the time ran out before their broken uses were looked for

    @explaining_marks
    def render(self, detail: Detail) -> Iterator[str]:
        risks = "".join(f", {count} {risk} risk" for risk, count in self.risks.items() if risk != "low")
        untested = f"; no test found for {len(self.untested)}" if self.untested else ""
        extent = f"{counted(self.total, 'symbol')} in {counted(len(self.files), 'file')}"
        yield f"{self.base} to {self.target}: {extent}{risks}{untested}"
        for row in self.changed:
            yield from row.lines(detail)
        yield from listed("changed outside any symbol", self.other_files, SHOWN[detail] * 2)
        yield from self._test_lines(detail)
        yield from selection_lines(self.test_files, self.test_command, self.test_files_shown, detail)
        if self.dependencies and detail > Detail.NAME:
            yield "depends on"
            yield from used_lines(self.dependencies, Detail(detail - 1))

    def _test_lines(self, detail: Detail) -> Iterator[str]:
        by_path: dict[str, list[str]] = {}
        for test in self.tests:
            by_path.setdefault(split_id(test)[0], []).append(short_name(test) or "(top level)")
        if by_path:
            shown = list(by_path)[: SHOWN[detail] or 3]
            known = f"{counted(self.total_tests, 'test')} {'is' if self.total_tests == 1 else 'are'} known to reach it"
            yield known + f" (nearest {counted(len(shown), 'file')})" * (len(shown) < len(by_path))
            for path in shown:
                yield from listed(f" {path}", by_path[path], SHOWN[detail])


def review_of(
    view: View,
    diff: Diff,
    named: Sequence[str],
    page: Page,
    no_change: str,
    breakage: Breakage | None = None,
    *,
    with_dependencies: bool = True,
) -> Review:
    """A file that is `named` and has not changed is reviewed as a whole. `no_change` words an empty diff."""
    graph = view.derived(Graph)
    unchanged = [path for path in named if not any(f"{each}/".startswith(f"{path}/") for each in diff.paths)]
    whole = [find_file(view, path) for path in unchanged]
    changes = [*diff.changes, *(SymbolChange(each, each, "body") for file in whole for each in file.symbols())]
    findings, untraced = findings_of(graph, diff, changes, breakage)
    shown, tests = page.cut(findings), _tests_of(findings)
    notes = diff.doubts() + [f"{file.path} has not changed, so all of it is listed." for file in whole]
    notes += Leftovers.of([], view.unread if findings else {}).render(Detail.NAME)
    if wide := sum(each.reaches_further for each in findings):
        notes.append(f"{counted(wide, 'symbol')} reached {TESTS_CUT_SHORT}")
    selection = _selection_for(graph, diff, findings)
    notes += [selection.note] if selection.note else []
    if untraced:
        notes.append(f"Callers and tests were not traced for {counted(untraced, 'symbol')}.{NAME_FEWER_FILES}")
    if not diff.paths and not whole:
        notes.append(f"{no_change}.{PASS_A_BASE}")
    return Review(
        base=diff.base,
        target=diff.target,
        files=[*diff.paths, *(file.path for file in whole)],
        changed=[ReviewRow.of_finding(view, each) for each in shown],
        total=len(findings),
        risks=Counter(each.risk for each in findings),
        tests=tests[:MAX_TESTS],
        total_tests=len(tests),
        test_files=selection.files,
        test_command=selection.command,
        test_files_shown=page.max_results // RESULTS_PER_FILE,
        untested=[each.change.symbol.id for each in findings if each.is_tested is False],
        dependencies=_dependencies_of(graph, shown) if with_dependencies else [],
        other_files=diff.paths_without_changes(),
        unchecked=sum(not each.is_checked for each in findings),
        notes=notes,
    )


def _selection_for(graph: Graph, diff: Diff, findings: list[Finding]) -> Selection:
    """What is gone is stood in for by the code that still uses it, and by the file that it left."""
    view = graph.view
    broken = [each for finding in findings for each in finding.broken]
    written = [*(each.change.after for each in findings), *(each.source for each in broken)]
    paths = [*diff.paths_without_changes(), *(each.file.path for each in broken if not each.source)]
    paths += [each.change.symbol.path for each in findings if not each.change.after and not each.broken]
    symbols = list(dict.fromkeys(filter(None, written)))
    files = [view.files.get(path) or diff.before.get(path) for path in dict.fromkeys(paths)]
    kept = [each for each in files if each and (each.path in view.files or is_configuration(each.path))]
    return tests_to_run(graph, symbols, kept)


def _tests_of(findings: list[Finding]) -> list[str]:
    """Those that break come first, then those that changed, then the rest by their distance."""
    broken = [each.source for finding in findings for each in finding.broken]
    changed = [each.change.after for each in findings if each.change.symbol.kind in CALLABLE_KINDS]
    reached = sorted((each for finding in findings for each in finding.tests), key=lambda each: each.depth)
    ids = [each.id for each in (*broken, *changed) if each and is_test(each)]
    return list(dict.fromkeys([*ids, *(each.symbol.id if each.symbol else each.file.path for each in reached)]))


def _dependencies_of(graph: Graph, findings: list[Finding]) -> list[UsedRow]:
    changed = {each.change.after for each in findings}
    rows: dict[Symbol, UsedRow] = {}
    for symbol in (each.change.after for each in findings if each.score):
        if symbol and symbol.kind in CALLABLE_KINDS and len(rows) < MAX_DEPENDENCIES:
            for used, use in used_by(graph, symbol).items():
                if used not in changed and used.kind != "field":
                    rows.setdefault(used, UsedRow.of_use(used, use))
    return list(rows.values())[:MAX_DEPENDENCIES]


R = TypeVar("R", bound=Review)


def with_patches_that_fit(review: R, budget: int) -> R:
    """The least risky symbols lose their code first."""
    patched = [index for index, row in enumerate(review.changed) if row.patch]

    def keeping(count: int) -> R:
        bare = set(patched[count:])
        rows = [structs.replace(row, patch=[]) if at in bare else row for at, row in enumerate(review.changed)]
        note = [f"The code of {counted(len(bare), 'symbol')} is left out; raise max_tokens."] if bare else []
        return structs.replace(review, changed=rows, notes=[*review.notes, *note])

    def worded(count: int) -> str:
        kept = keeping(count)
        return "\n".join([*kept.render(Detail.SOURCE), *kept.notes, f"{kept.total} more: offset={kept.total}"])

    return keeping(most_that_fit(len(patched), worded, budget))


class OwnReview(Review, kw_only=True):
    conflicts: Sequence[Conflict]  # with work in other worktrees and working copies

    def render(self, detail: Detail) -> Iterator[str]:
        lines = super().render(detail)
        yield next(lines)
        yield from conflict_lines(self.conflicts, SHOWN[detail] * 3 or 3)
        yield from lines


@tool("core", max_results=100)
async def get_review_context(
    call: Call,
    page: Page,
    changed_files: Annotated[Sequence[str], Meta(max_length=2000)] = (),
    base: str = "",
    budget_tokens: Tokens | None = None,
) -> OwnReview:
    """Review uncommitted work, or all since base (a ref or a..b): changed symbols, what breaks, tests to run.

    Symbols come riskiest first, each with its callers and the lines that changed. With a `base` such as
    `main`, the change starts where the branches parted. `changed_files` narrows it; one that has not changed
    is reviewed as a whole. A URL repository's last commit is reviewed by default.
    """
    paths = await history.paths_in(call, changed_files)
    versions = await history.in_git_or_index(call, base, paths, from_fork=True)
    conflicts, unchecked = await of_own_work(call, versions.before.keys())

    def review(view: View, diff: Diff, breakage: Breakage) -> OwnReview:
        found = review_of(view, diff, paths, page, call.no_change, breakage)
        whole = OwnReview(**structs.asdict(found), conflicts=conflicts)
        whole.notes += unchecked
        return with_patches_that_fit(whole, budget_tokens or page.max_tokens)

    return await _across(call, versions, review, may_name=lambda repo: True)


async def report_on(call: Call, base: str, may_name: Callable[[Repo], bool]) -> Report:
    """For a pull request, `base` is `BASE...HEAD`. Other repositories are not even read unless `may_name` them."""

    def review(view: View, diff: Diff, breakage: Breakage) -> Review:
        page = Page(MAX_RESULTS, 0, MAX_TOKENS)
        return review_of(view, diff, [], page, call.no_change, breakage, with_dependencies=False)

    await call.read(lambda view: None)  # waits for the first index
    answer = await _across(call, await history.in_git(call, base, from_fork=True), review, may_name)
    answer.notes += call.doubts + ["The time ran out, so there may be more."] * was_cut_short()
    answer.stale = bool(call.doubts)
    return Report.of(to_builtins(answer))


async def _across(
    call: Call,
    versions: history.Versions,
    reviewing: Callable[[View, Diff, Breakage], R],
    may_name: Callable[[Repo], bool],
) -> R:
    """The review, with what breaks in other repositories."""
    readings: list[tuple[Stranded, Importers]] = []
    elsewhere: Mapping[str, Left] = {}

    def review(view: View, diff: Diff) -> R:
        breakage = Breakage(view.derived(Graph), diff, elsewhere)
        readings.append((breakage.stranded, Importers(breakage, diff)))
        return reviewing(view, diff, breakage)

    answer = await history.read_at_target(call, versions, review)
    stranded, importers = readings[-1]
    if stranded.lost.is_empty and not importers.changes:
        return answer

    def is_promising(other: View) -> bool:
        return stranded.lost.may_have_clients_in(other) or importers.may_be_in(other)

    def broken_in(other: View, repos: Collection[str]) -> Left:
        clients, uses = stranded.in_other(other, repos), importers.broken_in(other)
        return {changed: [*clients.get(changed, ()), *uses.get(changed, ())] for changed in clients | uses}

    elsewhere, unsearched = await among_neighbours(call, may_name, is_promising, broken_in)
    if elsewhere:  # they change the risks, and so the order
        answer = await history.read_at_target(call, versions, review)
    if not stranded.lost.is_empty:
        answer.notes.append(
            "A route, RPC or task has changed or gone. Clients that are not indexed here may break too."
        )
    answer.notes += listed("Not searched for its clients", unsearched, SHOWN[Detail.SOURCE])
    return structs.replace(answer, unsearched=unsearched)
