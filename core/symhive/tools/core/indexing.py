"""Adding repositories, and waiting for the jobs that index them."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

import re2
from msgspec import Struct
from pathspec import GitIgnoreSpec

from symhive.base.errors import InvalidError
from symhive.base.wording import counted
from symhive.runtime import admission
from symhive.runtime.answer import Answer, Detail
from symhive.runtime.call import Call
from symhive.runtime.sources import folder_source, url_source
from symhive.store import jobs, snapshots
from symhive.store.indexing import IndexRequest
from symhive.store.jobs import Job
from symhive.store.repos import Source
from symhive.tools.registry import tool

PATHS_SHOWN = 3  # for each reason


def _first(paths: list[str]) -> str:
    return ", ".join(paths[:PATHS_SHOWN]) + ", …" * (len(paths) > PATHS_SHOWN)


class Skipped(Struct):
    path: str
    reason: str


class Indexed(Answer, kw_only=True):
    repo: str
    job_id: str
    state: jobs.State
    files: int = 0
    parsed: int = 0
    symbols: int = 0
    skipped: Sequence[Skipped] = ()

    def render(self, detail: Detail) -> Iterator[str]:
        if self.state != "done":
            yield f"{self.repo}: job {self.job_id} is {self.state}; list_repos shows its progress."
            return
        size = f"{counted(self.files, 'file')}, {counted(self.symbols, 'symbol')}"
        yield f"{self.repo}: {size}; {counted(self.parsed, 'file')} parsed now."
        for reason, count in Counter(each.reason for each in self.skipped).most_common():
            yield f"Skipped {count}, {reason}: {_first([each.path for each in self.skipped if each.reason == reason])}"


def allowed_folder(call: Call, path: str) -> Source:
    key = call.caller.key
    return folder_source(path, call.service.settings, admin=key.role == "admin" and key.covers_all)


def _check_patterns(patterns: list[str]) -> None:
    """Refuses a bad pattern before it is saved with the repository, where it would fail every later run too."""
    try:
        GitIgnoreSpec.from_lines(patterns, backend="re2")
    except (ValueError, re2.error) as error:
        raise InvalidError(f"extra_ignore_patterns: {error}. Write each as a line of .gitignore.") from None


async def submit(call: Call, request: IndexRequest) -> Job:
    """Queues the job, if the caller's key covers the repository."""
    job = await call.store.call(admission.submit, call.caller.key, request)
    call.store.outdate(job.repo_id)
    return job


async def index(call: Call, request: IndexRequest, wait: bool) -> Indexed:
    job = await submit(call, request)
    if not wait:
        return Indexed(repo=job.repo, job_id=job.job_id, state=job.state)
    job = await call.follow(job)
    # Whoever waited is about to ask something, so the view loads while they read this answer.
    if repo := (await call.store.repos()).get(job.repo_id):
        call.service.spawn(call.service.views.read(repo, lambda _: None))
    skipped = await call.store.call(snapshots.skipped, job.repo_id)
    problems = await call.store.call(snapshots.problems, job.repo_id)
    counts = job.result or {}
    notes = [f"No full outline for {len(problems)}: {_first(sorted(problems))}; health says why."] if problems else []
    if not counts["files"] and not skipped:
        notes.append("It is empty, or .gitignore, .symhiveignore or extra_ignore_patterns leave out every file.")
    return Indexed(
        repo=job.repo,
        job_id=job.job_id,
        state=job.state,
        files=counts["files"],
        parsed=counts["parsed"],
        symbols=counts["symbols"],
        skipped=[Skipped(*each) for each in skipped.items()],
        notes=notes,
    )


@tool("core", role="write", needs_repo=False)
async def index_folder(
    call: Call,
    path: str,
    extra_ignore_patterns: list[str] | None = None,
    follow_symlinks: bool | None = None,
    incremental: bool = True,
    wait: bool = True,
) -> Indexed:
    """Index a folder by its absolute path, and keep it current.

    Options that are left out keep the values of the last index. `incremental=false` reads every file again,
    and tries again those that crashed the parser.
    """
    if extra_ignore_patterns:
        await asyncio.to_thread(_check_patterns, extra_ignore_patterns)
    request = IndexRequest(allowed_folder(call, path), incremental, extra_ignore_patterns, follow_symlinks)
    return await index(call, request, wait)


@tool("core", role="write", needs_repo=False, open_world=True)
async def index_repo(
    call: Call, url: str, ref: str | None = None, incremental: bool = True, wait: bool = True
) -> Indexed:
    """Index a git repository: owner/name or a URL."""
    source = url_source(url, ref, call.service.settings)
    if not ref and "/" in source.ref and f"/{source.ref}" in unquote(url):
        # In the URL of a folder's page, only the host can tell where the branch's name ends.
        call.caller.key.require_covering(source.name)
        ref = await call.ask("leading_ref", {"url": source.url, "path": source.ref}, "network")
        source = url_source(url, ref, call.service.settings)
    return await index(call, IndexRequest(source, incremental), wait)
