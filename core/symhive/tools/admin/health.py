"""How the service and its indexes are doing. A feature adds its own part with `@section`."""

import os
from collections.abc import Awaitable, Callable, Iterator
from typing import Literal

from msgspec import Struct

from symhive import __version__
from symhive.base import deadline, heap
from symhive.base.limits import MB
from symhive.base.wording import counted
from symhive.runtime.answer import Answer, Detail, Page
from symhive.runtime.call import Call
from symhive.runtime.watchers import watch_state
from symhive.store import connection, snapshots, tasks
from symhive.store.repos import Repo
from symhive.tools.registry import tool

PATHS_SHOWN = {Detail.SOURCE: None, Detail.SIGNATURE: 5, Detail.NAME: 0}
BINARY = "binary"  # nobody misses these, so they come last, and the text only counts them


class Section(Struct, kw_only=True):
    """Subclasses add the facts as fields."""

    problems: list[str] = []  # each with its fix; any makes the service `degraded`

    def render(self, detail: Detail) -> Iterator[str]:
        raise NotImplementedError


Inspector = Callable[[Call, list[Repo], Page], Awaitable[Section]]
_inspectors: dict[str, Inspector] = {}


def section(inspector: Inspector) -> Inspector:
    """Adds a section under the function's name. It gets the repositories that the caller asked about."""
    _inspectors[inspector.__name__] = inspector
    return inspector


class Health(Answer, kw_only=True):
    status: Literal["ok", "degraded"]
    version: str
    sections: dict[str, Section]

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"symhive {self.version}: {self.status}"
        for each in self.sections.values():
            yield from each.problems
        for each in self.sections.values():
            yield from each.render(detail)


class ServerProcess(Struct):
    pid: int
    memory_bytes: int  # without mapped index files, which the system shares and drops at need
    views: int
    answered: int | None = None  # by an extra process


class Capacity(Section, kw_only=True):
    queues: list[tasks.QueueInfo]
    redis_bytes: int
    redis_limit: int  # 0 for none
    questions: int  # under way in this server
    servers: list[ServerProcess]  # the one that listens, then its extra processes
    most_servers: int
    views: int
    view_bytes: int  # what all of them take, beyond one empty server
    view_limit: int

    def render(self, detail: Detail) -> Iterator[str]:
        for queue in self.queues:
            yield f"{queue.name}: {counted(queue.workers, 'worker')}, {queue.running} running, {queue.queued} queued"
        limit = f" of {self.redis_limit // MB}" if self.redis_limit else ""
        views = f"{counted(self.views, 'view')} in {self.view_bytes // MB} of {self.view_limit // MB} MB"
        servers = ", ".join(f"{each.memory_bytes // MB} MB" for each in self.servers)
        yield f"servers: {len(self.servers)} of at most {self.most_servers} ({servers})"
        yield f"memory: Redis {self.redis_bytes // MB}{limit} MB; {views}"


class FileNote(Struct):
    path: str
    reason: str


class IndexHealth(Struct):
    repo: str
    state: str
    generation: int
    files: int
    watcher: str
    skipped_total: int
    skipped: list[FileNote]
    parse_errors_total: int
    parse_errors: list[FileNote]

    def lines(self, detail: Detail) -> Iterator[str]:
        yield (
            f"{self.repo}: {self.state}, {counted(self.files, 'file')}, {self.watcher}; "
            f"{self.parse_errors_total} not fully parsed, {self.skipped_total} skipped"
        )
        for notes, total in ((self.parse_errors, self.parse_errors_total), (self.skipped, self.skipped_total)):
            shown = [note for note in notes if note.reason != BINARY][: PATHS_SHOWN[detail]]
            yield from (f" {note.path}: {note.reason}" for note in shown)
            if shown and total > len(shown):
                yield f" {total - len(shown)} more"


class Indexes(Section, kw_only=True):
    total: int
    repos: list[IndexHealth]

    def render(self, detail: Detail) -> Iterator[str]:
        for repo in self.repos:
            yield from repo.lines(detail)
        if self.total > len(self.repos):
            yield f"{self.total - len(self.repos)} more repositories; pass repo or max_results."


@section
async def capacity(call: Call, repos: list[Repo], page: Page) -> Capacity:
    used, limit = await call.store.call(connection.memory)
    try:
        unstaffed = await call.store.call(tasks.unstaffed, call.store.host)
        problems = [f"No worker serves {kind}. Run `symhive worker --queue {kind}`." for kind in unstaffed]
    except connection.DiskFullError as error:
        problems = [str(error)]
    if limit and used > limit * connection.MEMORY_SHARE_FOR_INDEXING:
        problems.append(str(connection.StoreFullError()))
    extras = call.service.extras
    servers = [ServerProcess(os.getpid(), heap.used_bytes(), len(call.service.views))]
    servers += [
        ServerProcess(each.process.pid, each.status.used_bytes, len(each.status.repo_ids), each.answered)
        for each in extras.running
        if each.status
    ]
    return Capacity(
        queues=await call.store.call(tasks.queues),
        redis_bytes=used,
        redis_limit=limit,
        questions=len(deadline.under_way()),
        servers=servers,
        most_servers=extras.most + 1,
        views=len(call.service.views),
        view_bytes=call.service.evictor.used + extras.used,
        view_limit=call.service.evictor.limit,
        problems=problems,
    )


@section
async def indexes(call: Call, repos: list[Repo], page: Page) -> Indexes:
    absences = await call.service.watchers.absences(repos)
    # The page is of repositories, or of one repository's paths.
    paths = page if len(repos) == 1 else Page(page.max_results, 0, page.max_tokens)

    async def inspected(repo: Repo) -> IndexHealth:
        skipped = [FileNote(*each) for each in (await call.store.call(snapshots.skipped, repo.id)).items()]
        skipped.sort(key=lambda note: note.reason == BINARY)
        broken = [FileNote(*each) for each in (await call.store.call(snapshots.problems, repo.id)).items()]
        return IndexHealth(
            repo.name, repo.state, repo.generation, repo.files, watch_state(repo, absences),
            len(skipped), paths.cut(skipped), len(broken), paths.cut(broken),
        )  # fmt: skip

    return Indexes(
        total=len(repos),
        repos=[await inspected(repo) for repo in (repos if len(repos) == 1 else page.cut(repos))],
        problems=[
            *absences.values(),
            *(f"{repo.name}: {fault}" for repo in repos if (fault := repo.error or repo.watch_failure)),
        ],
    )


@tool("admin", needs_repo=False)
async def health(call: Call, page: Page, repo: str = "*") -> Health:
    """Report on the workers, memory and each index, with skipped files and parse errors by path."""
    chosen = await call.service.repos.visible(call.caller.key, repo) if "*" in repo else [await call.find(repo)]
    sections = {name: await inspector(call, chosen, page) for name, inspector in _inspectors.items()}
    degraded = any(each.problems for each in sections.values())
    return Health(status="degraded" if degraded else "ok", version=__version__, sections=sections)
