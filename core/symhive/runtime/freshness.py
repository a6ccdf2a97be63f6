"""Reads a view as fresh as a brief wait can make it, and says so where that was not fresh enough.

The goal is that an agent that saves a file and asks at once gets an answer that includes the save. Each request to
index a repository gets a *ticket*, which is the next number in a row. `repo.requested` is the last ticket given out,
and `repo.settled` is the last one that has been dealt with. A question takes three steps:

1. It has the watcher turn every change that it has heard of into a request.
2. It waits briefly until the last ticket is settled.
3. It computes its answer, and compares each file that the answer quotes with the disk. If one differs, that file is
   indexed and the answer is computed again. This catches what no watcher has heard of.

The invariant is that an answer either includes every save made before the question, or carries a *doubt*: a sentence
that says why it may not, and that marks it `stale`. Every wait is bounded, so a failure only ever costs a doubt.
"""

import asyncio
import os
import time
from collections.abc import Callable, Collection, Sequence
from typing import Generic, NamedTuple, TypeVar

from symhive.base.errors import NotFoundError
from symhive.features.lookup import relative_path
from symhive.runtime.catalog import UnknownRepoError
from symhive.runtime.disk import Disk, quoted_paths
from symhive.runtime.glances import Glances
from symhive.runtime.views import Views
from symhive.runtime.watchers import Watchers
from symhive.snapshot.view import View
from symhive.store import indexing, snapshots
from symhive.store.client import Store
from symhive.store.connection import OutageError
from symhive.store.repos import Repo

T = TypeVar("T")

PENDING_SECONDS = 1.5  # for changes anywhere in the repository
LEAST_SECONDS = 0.15  # of those, however long the watcher took
QUOTED_SECONDS = 5  # for a file that the answer would quote wrongly
MAX_REFRESHES = 2


class FreshReading(NamedTuple, Generic[T]):
    value: T
    doubt: str | None  # why the value may be old


class _Attempt(NamedTuple, Generic[T]):
    outcome: T | NotFoundError
    checked: Collection[str]
    differing: list[str]
    root_is_gone: bool = False
    unindexed: Collection[str] = ()  # those of `differing` that the view lacks


class Freshness:
    def __init__(self, store: Store, views: Views, glances: Glances, watchers: Watchers) -> None:
        self._store = store
        self._views = views
        self._glances = glances
        self._overdue: dict[tuple[str, float, float], int] = {}  # by repository and length of wait, the ticket missed
        self._watchers = watchers

    async def catch_up(self, repos: Sequence[Repo]) -> list[FreshReading[Repo]]:
        """What `read` does before it looks at a view, for many repositories. One that was removed is left out."""

        async def settle(repo: Repo) -> Repo | None:
            try:
                return await self._settled(repo, repo.requested, PENDING_SECONDS)
            except UnknownRepoError:
                return None

        flushed = await self._watchers.flush_all(repos)
        pending = [repo for repo, _ in flushed if repo.pending]
        settled = dict(zip(pending, await asyncio.gather(*map(settle, pending)), strict=True))
        outage, readings = self._store.outage, []
        for asked, unfollowed in flushed:
            if repo := settled[asked] if asked.pending else asked:
                doubt = _doubt(repo, asked.requested, [], _unindexed(outage) if outage else unfollowed)
                is_gone = self._is_here(repo) and not os.path.isdir(repo.source.root)  # noqa: PTH112 (as below)
                readings.append(FreshReading(repo, _gone(repo) if is_gone else doubt))
        return readings

    async def read(
        self, repo: Repo, function: Callable[[View], T], named: Collection[str], glancing: bool = False
    ) -> FreshReading[T]:
        """`named` are paths that the caller typed. They are checked if `function` finds nothing."""

        def attempt_on(view: View) -> _Attempt[T]:
            outcome: T | NotFoundError
            try:
                outcome = function(view)
                paths = quoted_paths(view, outcome)
            except NotFoundError as error:
                outcome, paths = error, {relative_path(view, path) for path in named}
            if not on_this_host:
                return _Attempt(outcome, paths, [])
            disk = view.derived(Disk)
            is_gone = not os.path.isdir(view.root)  # noqa: PTH112 (a `Path` costs more than the call)
            differing = disk.differing(paths | disk.take_shrunk())
            return _Attempt(outcome, paths, differing, is_gone, {path for path in differing if path not in view.files})

        on_this_host = self._is_here(repo)
        views = self._glances if glancing else self._views
        attempt = None
        if not glancing and repo.generation and repo not in self._views:
            # After a restart the watcher needs a while too, so the first answer is worked out during that wait.
            waiting = asyncio.create_task(self._caught_up(repo))
            try:
                attempt, generation = await views.read(repo, attempt_on), repo.generation
                repo, ticket, unfollowed = await waiting
            finally:
                waiting.cancel()
            attempt = attempt if repo.generation == generation else None
        else:
            repo, ticket, unfollowed = await self._caught_up(repo)
        attempt = attempt or await views.read(repo, attempt_on)
        outage = self._store.outage
        for _ in range(MAX_REFRESHES):
            if not attempt.differing or attempt.root_is_gone:
                break
            try:
                ticket = await self._store.call(indexing.refresh, repo.id, attempt.differing)
            except OutageError as error:
                outage = error
                break
            before, repo = repo, await self._settled(repo, ticket, QUOTED_SECONDS)
            if repo.generation == before.generation:
                if repo.settled >= ticket:  # a run has looked at the files that the view lacks, and ignores them
                    still = [path for path in attempt.differing if path not in attempt.unindexed]
                    attempt = attempt._replace(differing=still)
                break
            attempt = await views.read(repo, attempt_on)
        if outage:
            unfollowed = _unindexed(outage)
        if isinstance(attempt.outcome, NotFoundError):
            raise await self._explained(attempt, repo, repo.settled < ticket and not outage, unfollowed)
        # The watcher hears nothing when a folder above the root is moved, so this is checked each time.
        if attempt.root_is_gone:
            return FreshReading(attempt.outcome, _gone(repo))
        return FreshReading(attempt.outcome, _doubt(repo, ticket, attempt.differing, unfollowed))

    async def _caught_up(self, repo: Repo) -> tuple[Repo, int, str]:
        """Steps 1 and 2. Returns the repository as it is now, the ticket waited for, and why changes may be unknown."""
        started = time.monotonic()
        repo, unfollowed = await self._watchers.flush(repo)
        ticket = repo.requested
        return await self._settled(repo, ticket, PENDING_SECONDS, time.monotonic() - started), ticket, unfollowed

    def _is_here(self, repo: Repo) -> bool:
        return bool(repo.source.root) and repo.source.host == self._store.host

    async def _settled(self, repo: Repo, ticket: int, seconds: float, spent: float = 0) -> Repo:
        """Waits for the ticket, unless an earlier wait of this length failed and its ticket is still not settled.

        Otherwise every question during a long index run would wait in vain.
        """
        wait = (repo.id, repo.created_at, seconds) if repo.settled < ticket else None
        if wait is None or repo.settled < self._overdue.get(wait, 0):
            return repo
        current = await self._store.settled(repo.id, ticket, max(seconds - spent, LEAST_SECONDS))
        if current is None or current.created_at != repo.created_at:
            raise UnknownRepoError(f"{repo.name} was just removed. index_folder or index_repo adds it again.")
        if current.settled < ticket:
            self._overdue[wait] = ticket
        return current

    async def _explained(self, attempt: _Attempt[T], repo: Repo, behind: bool, unfollowed: str) -> NotFoundError:
        for path, entry in (await self._store.call(snapshots.entries_of, repo.id, attempt.checked)).items():
            if entry.skipped:
                return NotFoundError(f"{path} is left out of the index: {entry.skipped}.")
        if behind:
            return NotFoundError(f"{attempt.outcome} Changes are still being indexed, so it may yet appear.")
        return NotFoundError(f"{attempt.outcome} {unfollowed}".rstrip())


def _gone(repo: Repo) -> str:
    return f"{repo.source.root} is gone, and this is its last index."


def _unindexed(outage: Exception) -> str:
    return f"Recent changes are not indexed. {outage}"


def _doubt(repo: Repo, ticket: int, differing: list[str], unfollowed: str) -> str | None:
    if differing:
        more = f" and {len(differing) - 5} more" if len(differing) > 5 else ""
        return f"Changed on disk since this was indexed: {', '.join(differing[:5])}{more}."
    if repo.error:
        return f"The last index run failed: {repo.error}"
    if repo.settled < ticket:
        return f"{unfollowed} Changes are still being indexed.".lstrip()
    return unfollowed or None
