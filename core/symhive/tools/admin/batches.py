"""Indexing many repositories as one job."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from symhive.base.access import Key
from symhive.base.errors import InvalidError, SymhiveError, UnavailableError
from symhive.base.hosts.advice import how_to_give_token
from symhive.base.hosts.host import Host
from symhive.base.settings import Settings
from symhive.base.wording import counted
from symhive.runtime.answer import Answer, Detail
from symhive.runtime.call import Call
from symhive.runtime.sources import owner_of, url_source, without_login
from symhive.store import batches, jobs
from symhive.store.batches import BatchRequest, BatchSummary
from symhive.tools.registry import tool

MAX_URLS = 10_000
ASK_SECONDS = 3
FAILURES_SHOWN = {Detail.SOURCE: 200, Detail.SIGNATURE: 10, Detail.NAME: 0}


class Failed(Struct):
    repo: str
    error: str


class IndexedMany(Answer, kw_only=True):
    job_id: str
    state: jobs.State
    indexed: int = 0
    files: int = 0
    symbols: int = 0
    parsed: int = 0
    failed: Sequence[Failed] = ()

    def render(self, detail: Detail) -> Iterator[str]:
        if self.state != "done":
            yield f"Job {self.job_id} is {self.state}; get_job shows its progress."
            return
        yield (
            f"{counted(self.indexed, 'repository')} indexed, {len(self.failed)} failed: "
            f"{counted(self.files, 'file')}, {counted(self.symbols, 'symbol')}; "
            f"{counted(self.parsed, 'file')} parsed now."
        )
        shown = self.failed[: FAILURES_SHOWN[detail]]
        yield from (f"{each.repo}: {each.error}" for each in shown)
        if len(shown) < len(self.failed):
            yield f"{len(self.failed) - len(shown)} more failures are in the job's result."


def _sorted_out(urls: Sequence[str], key: Key, settings: Settings) -> tuple[list[str], dict[str, str]]:
    """The distinct URLs that can be indexed, and why the others cannot. Passwords are removed from both."""
    accepted, refused = {}, {}
    for typed in filter(str.strip, urls):
        try:
            source = url_source(typed, None, settings)
            key.require_covering(source.name)
            accepted[source.repo_id] = source.spelling
        except SymhiveError as error:
            refused[without_login(typed.strip())] = str(error)
    return list(accepted.values()), refused


async def _lacks_token(call: Call, host: Host) -> bool:
    """Only workers know, since a token may be in their environment."""
    with suppress(UnavailableError):
        origins = await call.store.ask("token_origins", {}, seconds=ASK_SECONDS)
        return bool(origins.get(host.url) == "none")
    return False


@tool("admin", role="write", needs_repo=False, open_world=True)
async def index_repos(
    call: Call,
    urls: Annotated[Sequence[Annotated[str, Meta(max_length=2000)]], Meta(max_length=MAX_URLS)] = (),
    owner: str = "",
    forks: bool = True,
    archived: bool = True,
    incremental: bool = True,
    wait: bool = True,
) -> IndexedMany:
    """Index many git repositories as one job: a list of URLs, or all of an organisation, group or user.

    One that fails is reported, and the rest go on. An `owner` that is not on GitHub is given by its URL. It is then
    followed: its new repositories are added. `forks=false`, `archived=false` and the key's patterns leave some out.
    """
    key, settings = call.caller.key, call.service.settings
    accepted, refused = await asyncio.to_thread(_sorted_out, urls, key, settings)
    host, owner = owner_of(owner, settings) if owner.strip() else (None, "")
    if not (accepted or refused or owner):
        raise InvalidError("There is nothing to index. Give urls, or an owner.")
    request = BatchRequest(key.repos, accepted, refused, owner, forks, archived, incremental, host.url if host else "")
    job = await call.store.call(batches.submit, request, call.store.host)
    if wait:
        job = await call.follow(job)
    counts = msgspec.structs.asdict(msgspec.convert(job.result or {}, BatchSummary))
    failed = [Failed(*each) for each in sorted(counts.pop("failed").items())]
    notes = [f"{owner} has no repository for this key and these filters."] if wait and not job.total else []
    if wait and host and await _lacks_token(call, host):
        notes.append(f"Only public repositories were listed. For private ones, {how_to_give_token(host)}.")
    return IndexedMany(job_id=job.job_id, state=job.state, failed=failed, notes=notes, **counts)
