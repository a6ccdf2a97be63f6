"""When a symbol, a file or a folder changed, by whom, and how much."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Self

from msgspec import Struct

from symhive.base.errors import InvalidError
from symhive.base.wording import counted
from symhive.features.changes.churn import under_present_paths
from symhive.features.changes.commits import Blame, Commit, FileEdit, Log
from symhive.features.changes.dates import DAY, date_of
from symhive.runtime import history
from symhive.runtime.answer import Detail, Listing, Page
from symhive.runtime.call import Call
from symhive.snapshot.view import View
from symhive.tools.registry import tool

HALF_LIFE = 90 * DAY  # of a commit's weight in the churn score


class TimelineEvent(Struct, omit_defaults=True):
    commit: str | None  # `None`: not committed
    date: str | None
    author: str
    subject: str
    added: int
    removed: int
    change: str = ""
    was: str = ""  # the id or the path until then
    signature: str = ""

    @classmethod
    def of(cls, commit: Commit, is_folder: bool) -> Self:
        was = "" if is_folder else "".join(each.was for each in commit.edits)
        date = date_of(commit.time) if commit.id else None
        return cls(
            commit.id or None,
            date,
            commit.author,
            commit.subject,
            *_totals(commit.edits),
            commit.change,
            was,
            commit.signature,
        )

    def words(self, detail: Detail) -> str:
        parts = [(self.commit or "")[:8], (self.date or "")[:10], self.author, f"+{self.added} -{self.removed}"]
        change = " ".join(filter(None, (self.change, self.was and f"(was {self.was})")))
        words = " ".join(filter(None, [*parts, change]))
        if detail > Detail.NAME:
            words += f": {self.subject}"
        return f"{words}\n {self.signature}" if self.signature and detail is Detail.SOURCE else words


def _totals(edits: Iterable[FileEdit]) -> tuple[int, int]:
    edits = list(edits)
    return sum(each.added for each in edits), sum(each.removed for each in edits)


class Timeline(Listing, kw_only=True):
    ROWS = "events"
    of: str
    events: list[TimelineEvent]

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{counted(self.total, 'change')} to {self.of}, newest first"
        yield from (each.words(detail) for each in self.events)


@tool("history", max_results=30)
async def get_evolution_timeline(
    call: Call, page: Page, symbol_id: str = "", file_path: str = "", since: str = ""
) -> Timeline:
    """List the commits that changed a symbol, a file, a folder or the repository, through renames."""
    place = await history.place_of(call, file_path, symbol_id)
    log = await history.log_of(call, place, since)
    events = [TimelineEvent.of(each, not place.is_file) for each in page.cut(log.commits)]
    return Timeline(of=str(place), events=events, total=len(log.commits), notes=log.notes)


@tool("history", max_results=30)
async def get_symbol_history(call: Call, page: Page, symbol_id: str, since: str = "") -> Timeline:
    """Tell when a symbol was added, renamed, moved and edited, with each signature that it has had.

    Uncommitted work counts. In a folder without git, it lists the changes that the index remembers.
    """
    if not symbol_id.strip():
        raise InvalidError("Pass a symbol_id; search_symbols finds one.")
    return await get_evolution_timeline(call, page, symbol_id, since=since)


class Contributor(Struct):
    name: str
    email: str
    lines: int = 0  # the lines of the file or symbol that `git blame` gives to this person
    percent: float = 0  # their share of the lines, or of a folder's commits
    commits: int = 0
    added: int = 0
    removed: int = 0
    last_date: str = ""


class Contributors(Listing, kw_only=True):
    ROWS = "contributors"
    of: str
    lines: int
    uncommitted_lines: int
    contributors: list[Contributor]

    def render(self, detail: Detail) -> Iterator[str]:
        uncommitted = f"; {self.uncommitted_lines} lines are not committed" if self.uncommitted_lines else ""
        measure = "lines" if self.lines else "commits"
        yield f"{counted(self.total, 'contributor')} to {self.of}, by {measure}{uncommitted}"
        for row in self.contributors:
            who = f"{row.name} <{row.email}>" if detail is Detail.SOURCE else row.name
            lines = f"{counted(row.lines, 'line')}, " if self.lines else ""
            commits = f"{counted(row.commits, 'commit')} +{row.added} -{row.removed}"
            yield f"{row.percent:g}% {who}: {lines}{commits}, last {row.last_date[:10]}"


def _contributors(log: Log, blamed: list[Blame]) -> list[Contributor]:
    """People are told apart by their address."""
    people: dict[str, Contributor] = {}

    def person(source: Commit | Blame) -> Contributor:
        row = people.setdefault(source.email.lower() or source.author, Contributor(source.author, source.email))
        row.last_date = max(row.last_date, date_of(source.time))
        return row

    commits = [each for each in log.commits if each.id]
    for commit in commits:
        row, (added, removed) = person(commit), _totals(commit.edits)
        row.commits, row.added, row.removed = row.commits + 1, row.added + added, row.removed + removed
    for each in blamed:
        if each.is_committed:
            person(each).lines += each.lines
    lines = sum(each.lines for each in blamed)
    for row in people.values():
        row.percent = round(100 * (row.lines / lines if lines else row.commits / len(commits)), 1)
    return sorted(people.values(), key=lambda row: (-row.lines, -row.commits, row.name))


@tool("history", max_results=20)
async def get_contributors(
    call: Call, page: Page, file_path: str = "", symbol_id: str = "", since: str = ""
) -> Contributors:
    """List who wrote a file or a symbol, by `git blame`, or who commits to a folder or the repository.

    `.mailmap` is applied. `since` limits the commits that are counted, and not the blame.
    """
    place = await history.place_of(call, file_path, symbol_id)
    blamed = await history.ask(call, "blame", list[Blame], path=place.path, lines=place.lines) if place.is_file else []
    log = await history.log_of(call, place, since)
    rows = await asyncio.to_thread(_contributors, log, blamed)
    return Contributors(
        of=str(place),
        lines=sum(each.lines for each in blamed),
        uncommitted_lines=sum(each.lines for each in blamed if not each.is_committed),
        contributors=page.cut(rows),
        total=len(rows),
        notes=log.notes,
    )


class ChurnRow(Struct):
    path: str
    commits: int
    added: int
    removed: int
    authors: int
    last_date: str
    score: float  # commits, each weighing half as much for every 90 days of its age


def churn_by_file(commits: Iterable[Commit]) -> list[ChurnRow]:
    """Most often changed first."""
    touches: defaultdict[str, list[tuple[Commit, FileEdit]]] = defaultdict(list)
    for commit, edits in under_present_paths(commits):
        for path, edit in edits.items():
            touches[path].append((commit, edit))
    rows = [_churn_of(path, each) for path, each in touches.items()]
    return sorted(rows, key=lambda row: (-row.commits, -row.added - row.removed, row.path))


def _churn_of(path: str, touches: list[tuple[Commit, FileEdit]]) -> ChurnRow:
    now, times = time.time(), [commit.time for commit, _ in touches]
    return ChurnRow(
        path,
        len(touches),
        *_totals(edit for _, edit in touches),
        len({commit.email.lower() for commit, _ in touches}),
        date_of(max(times)),
        round(sum(0.5 ** (max(now - each, 0) / HALF_LIFE) for each in times), 2),
    )


class Churn(Listing, kw_only=True):
    ROWS = "files"
    of: str
    commits: int
    added: int
    removed: int
    files: list[ChurnRow]  # the files that still exist, or one row for a symbol

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{self.of}: {counted(self.commits, 'commit')}, +{self.added} -{self.removed}"
        for row in self.files:
            more = f", {counted(row.authors, 'author')}, last {row.last_date[:10]}, score {row.score:g}"
            counts = f"{row.path} {counted(row.commits, 'commit')} +{row.added} -{row.removed}"
            yield counts + more if detail > Detail.NAME else counts


@tool("history", max_results=20)
async def get_code_churn(call: Call, page: Page, file_path: str = "", symbol_id: str = "", since: str = "") -> Churn:
    """Count the commits and changed lines of a symbol or a file, or rank a folder's files by them.

    The score counts each commit, at half its weight for every 90 days of age.
    """
    place = await history.place_of(call, file_path, symbol_id)
    log = await history.log_of(call, place, since)
    commits = [each for each in log.commits if each.id]
    touches = [(commit, edit) for commit in commits for edit in commit.edits]
    if place.is_file:
        rows = [_churn_of(place.path, touches)] if touches else []
    else:
        rows = await asyncio.to_thread(churn_by_file, commits)

    def existing(view: View) -> Churn:
        kept, (added, removed) = ([row for row in rows if row.path in view.files], _totals(edit for _, edit in touches))
        return Churn(
            of=str(place),
            commits=len(commits),
            added=added,
            removed=removed,
            files=page.cut(kept),
            total=len(kept),
            notes=log.notes,
        )

    return await call.read(existing)
