"""Watching and removing repositories."""

import os
from collections.abc import Iterator

from symhive.base.errors import ForbiddenError, InvalidError
from symhive.runtime.answer import Answer, Detail, Listing, Page
from symhive.runtime.call import Call
from symhive.runtime.watchers import Watch
from symhive.store import owners, repos
from symhive.store.indexing import IndexRequest
from symhive.store.repos import Source
from symhive.tools.core.indexing import Indexed, allowed_folder, index
from symhive.tools.registry import tool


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


@tool("admin", role="admin", destructive=True)
async def remove_repo(call: Call, repo: str) -> Changed:
    """Remove a repository's index, and end its jobs and its watch. Its files are not touched."""
    if not repo.strip():
        raise InvalidError("repo is empty. Name the repository to remove.")
    if call.repo.source.url:
        await call.store.call(owners.leave_out, call.repo.source)
    await call.store.call(repos.remove, call.repo.id)
    call.store.outdate(call.repo.id)
    return Changed(repo=call.repo.name, state="removed")


@tool("admin", role="write", needs_repo=False)
async def watch_folder(call: Call, path: str, wait: bool = True) -> Indexed:
    """Index a folder and follow its changes. Indexed folders are watched until unwatch_folder."""
    return await index(call, IndexRequest(await _watchable(call, path), watched=True), wait)


async def _watchable(call: Call, path: str) -> Source:
    """A key that may stop a watch may start it again, even outside the roots in which it may add folders."""
    try:
        return allowed_folder(call, path)
    except ForbiddenError:
        for repo in await call.service.repos.visible(call.caller.key):
            if (repo.source.host, repo.source.root) == (call.store.host, os.path.realpath(path)):
                return repo.source
        raise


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
