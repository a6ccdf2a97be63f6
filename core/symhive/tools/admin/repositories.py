"""Listing, watching and removing repositories."""

from collections.abc import Iterator

from msgspec import Struct

from symhive.base.errors import InvalidError
from symhive.runtime.answer import Answer, Detail, Listing, Page
from symhive.runtime.call import Call
from symhive.runtime.watchers import Watch
from symhive.store import repos
from symhive.store.indexing import IndexRequest
from symhive.store.repos import Repo
from symhive.tools.core.indexing import Indexed, allowed_folder, index
from symhive.tools.registry import tool


class RunningJob(Struct):
    job_id: str
    state: str
    done: int
    total: int


class RepoRow(Struct):
    repo: str
    state: str
    generation: int
    files: int
    symbols: int
    path: str  # of a folder
    url: str
    commit: str
    watched: bool
    indexed_at: float
    error: str
    jobs: list[RunningJob]

    def line(self, detail: Detail) -> str:
        state = [] if self.state == "ready" else [self.state]
        state += [f"{job.done} of {job.total} files" for job in self.jobs[:1] if job.total]
        facts = [f"{self.files} files", f"{self.symbols} symbols", self.path or self.commit[:8], self.error]
        words = ", ".join(filter(None, state + (facts if detail > Detail.NAME else [])))
        return f"{self.repo}: {words}" if words else self.repo


class Repos(Listing, kw_only=True):
    ROWS = "repos"
    repos: list[RepoRow]

    def render(self, detail: Detail) -> Iterator[str]:
        if not self.total:
            yield "No repository is indexed. index_folder and index_repo add one."
        yield from (row.line(detail) for row in self.repos)


class Watches(Listing, kw_only=True):
    ROWS = "watches"
    watches: list[Watch]

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{self.total} folders are watched"
        yield from (f"{each.repo}: {each.path}, {each.state}" for each in self.watches)


class Changed(Answer, kw_only=True):
    repo: str
    state: str

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{self.repo} is {self.state}."


async def repo_row(call: Call, repo: Repo) -> RepoRow:
    running = await call.service.repos.running_jobs(repo)
    return RepoRow(
        repo.name, repo.state, repo.generation, repo.files, repo.symbols,
        repo.source.root, repo.source.url, repo.commit, repo.watched, repo.indexed_at, repo.error,
        [RunningJob(job.job_id, job.state, job.done, job.total) for job in running],
    )  # fmt: skip


@tool("core", needs_repo=False, max_results=500)
async def list_repos(call: Call, page: Page) -> Repos:
    """List the indexed repositories."""
    visible = await call.service.repos.visible(call.caller.key)
    return Repos(repos=[await repo_row(call, repo) for repo in page.cut(visible)], total=len(visible))


@tool("admin", role="admin", destructive=True)
async def remove_repo(call: Call, repo: str) -> Changed:
    """Remove a repository's index, and end its jobs and its watch. Its files are not touched."""
    if not repo.strip():
        raise InvalidError("repo is empty. Name the repository to remove.")
    await call.store.call(repos.remove, call.repo.id)
    call.store.outdate(call.repo.id)
    return Changed(repo=call.repo.name, state="removed")


@tool("admin", role="write", needs_repo=False)
async def watch_folder(call: Call, path: str, wait: bool = True) -> Indexed:
    """Index a folder and follow its changes. Indexed folders are watched until unwatch_folder."""
    return await index(call, IndexRequest(allowed_folder(call, path), watched=True), wait)


@tool("admin", role="write", needs_repo=False)
async def unwatch_folder(call: Call, path: str) -> Changed:
    """Stop following a folder's changes. Its index stays, and its answers say that they may be stale."""
    repo = await call.find(path)
    await call.store.call(lambda redis: repos.update(redis, repo.id, watched=False))
    call.store.outdate(repo.id)
    return Changed(repo=repo.name, state="no longer watched")


@tool("admin", needs_repo=False, max_results=500)
async def list_watches(call: Call, page: Page) -> Watches:
    """List the watched folders, each with its watcher's state."""
    visible = await call.service.watchers.states(await call.service.repos.visible(call.caller.key))
    return Watches(watches=page.cut(visible), total=len(visible))
