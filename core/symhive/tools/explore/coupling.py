"""Files that change together: a signal for `search_files`, and a section of `health`."""

import asyncio
from collections.abc import Iterator, Mapping

import msgspec
from redis import Redis

from symhive.base.errors import SymhiveError
from symhive.base.wording import counted
from symhive.features.changes.churn import Coupling, couplings, weight_of
from symhive.features.changes.commits import Log
from symhive.runtime import history
from symhive.runtime.answer import Detail, Page
from symhive.runtime.call import Call
from symhive.store import snapshots
from symhive.store.repos import Repo
from symhive.tools.admin.health import Section, section
from symhive.tools.explore.search_files import FileQuery, file_signal
from symhive.tools.history.evolution import churn_by_file

COUPLING_COMMITS, HEALTH_COMMITS = 2000, 300
HEALTH_SECONDS = 2
CANDIDATES, SHOWN = 200, 3


@file_signal(weight=0.8)
async def co_change(call: Call, asked: FileQuery) -> Mapping[str, float]:
    if not asked.changed_with:
        return {}
    log = await history.ask(call, "folder_log", Log, path="", since=0, limit=COUPLING_COMMITS)
    found = await asyncio.to_thread(couplings, log.commits, asked.changed_with)
    return {each.second: weight_of(each) / weight_of(found[0]) for each in found}


class GitHealth(Section, kw_only=True):
    status: str = ""
    most_changed: dict[str, int] = msgspec.field(default_factory=dict)  # commits by path
    strongest_coupling: list[Coupling] = msgspec.field(default_factory=list)

    def render(self, detail: Detail) -> Iterator[str]:
        if self.status:
            yield f"git: {self.status}"
        if self.most_changed and detail > Detail.NAME:
            counts = (f"{path} {count}" for path, count in self.most_changed.items())
            yield f" most changed: {', '.join(counts)}"
            for each in self.strongest_coupling:
                how_often = f"in {counted(each.together, 'commit')} ({each.strength:.0%})"
                yield f" coupled: {each.first} and {each.second}, {how_often}"


@section
async def git(call: Call, repos: list[Repo], page: Page) -> GitHealth:
    """The git section. It is given for a single repository, and never waits long or fetches."""
    if len(repos) != 1 or not repos[0].generation:
        return GitHealth()
    arguments = {"repo_id": repos[0].id, "limit": HEALTH_COMMITS}
    try:
        reply = await call.store.ask("recent_log", arguments, repos[0], queue="index", seconds=HEALTH_SECONDS)
    except SymhiveError as error:
        return GitHealth(status="none" if error.code == "no_history" else "not read yet")
    if reply is None:
        return GitHealth(status="history is fetched when first asked for")
    return await call.store.call(_summary, repos[0], msgspec.convert(reply, Log))


def _summary(redis: Redis, repo: Repo, log: Log) -> GitHealth:
    rows, pairs = churn_by_file(log.commits)[:CANDIDATES], couplings(log.commits)[:CANDIDATES]
    named = {row.path for row in rows} | {path for each in pairs for path in (each.first, each.second)}
    indexed = {path for path, entry in snapshots.entries_of(redis, repo.id, named).items() if entry.blob_id}
    return GitHealth(
        status=f"the last {counted(len(log.commits), 'commit')}",
        most_changed=dict([(row.path, row.commits) for row in rows if row.path in indexed][:SHOWN]),
        strongest_coupling=[each for each in pairs if {each.first, each.second} <= indexed][:SHOWN],
    )
