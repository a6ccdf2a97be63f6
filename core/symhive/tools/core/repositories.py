"""The list of indexed repositories."""

from collections.abc import Iterator

from msgspec import Struct

from symhive.base.wording import counted
from symhive.runtime.answer import Detail, Listing, Page
from symhive.runtime.call import Call
from symhive.store.repos import Repo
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
    working_copy: str = ""  # the caller's folder, if answers describe that
    differing: int = 0  # how many of its files differ from the server's

    def line(self, detail: Detail) -> str:
        state = [] if self.state == "ready" else [self.state]
        state += [f"{job.done} of {job.total} files" for job in self.jobs[:1] if job.total]
        facts = [counted(self.files, "file"), counted(self.symbols, "symbol"), self.path or self.commit[:8], self.error]
        copy = self.working_copy and f"answers for your {self.working_copy}, where {self.differing} files differ"
        words = ", ".join(filter(None, state + ([*facts, copy] if detail > Detail.NAME else [])))
        return f"{self.repo}: {words}" if words else self.repo


class Repos(Listing, kw_only=True):
    ROWS = "repos"
    repos: list[RepoRow]

    def render(self, detail: Detail) -> Iterator[str]:
        if not self.total:
            yield "No repository is indexed. index_folder and index_repo add one."
        yield from (row.line(detail) for row in self.repos)


async def repo_row(call: Call, repo: Repo) -> RepoRow:
    running = await call.service.repos.running_jobs(repo)
    copy = await call.service.copies.of(call.caller, repo)
    return RepoRow(
        repo.name, repo.state, repo.generation, repo.files, repo.symbols,
        repo.source.root, repo.source.url, repo.commit, repo.watched, repo.indexed_at, repo.error,
        [RunningJob(job.job_id, job.state, job.done, job.total) for job in running],
        copy.folder if copy else "", len(copy.files) if copy else 0,
    )  # fmt: skip


@tool("core", needs_repo=False, max_results=500)
async def list_repos(call: Call, page: Page) -> Repos:
    """List the indexed repositories."""
    visible = await call.service.repos.visible(call.caller.key)
    return Repos(repos=[await repo_row(call, repo) for repo in page.cut(visible)], total=len(visible))
