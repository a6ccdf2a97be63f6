"""Reads a view as fresh as a brief wait can make it, and says so where that was not fresh enough."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from symhive.errors import NotFoundError
from symhive.service.catalog import UnknownRepoError
from symhive.service.disk import Disk, quoted_paths
from symhive.service.views import Views
from symhive.store import indexing, snapshots
from symhive.store.client import Store
from symhive.store.repos import Repo
from symhive.view.lookup import relative_path
from symhive.view.view import View

T = TypeVar("T")

PENDING_SECONDS = 1.5  # for changes anywhere in the repository
QUOTED_SECONDS = 5  # for a file that the answer would quote wrongly
MAX_REFRESHES = 2


class Reading(NamedTuple, Generic[T]):
    value: T
    doubt: str | None  # why the value may be old; empty where changes are merely still being indexed


class _Attempt(NamedTuple, Generic[T]):
    outcome: T | NotFoundError
    checked: Collection[str]
    differing: list[str]


class Freshness:
    def __init__(self, store: Store, views: Views) -> None:
        self._store = store
        self._views = views
        self._overdue: dict[tuple[str, float, float], int] = {}  # tickets that were waited for in vain
        self._unfollowed: set[str] = set()  # ids of the repositories whose watcher was waited for in vain

    async def read(self, repo: Repo, function: Callable[[View], T], named: Collection[str]) -> Reading[T]:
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
            return _Attempt(outcome, paths, disk.differing(paths | disk.take_shrunk()))

        on_this_host = bool(repo.source.root) and repo.source.host == self._store.host
        repo = await self._followed(repo)
        ticket = repo.requested
        repo = await self._settled(repo, ticket, PENDING_SECONDS)
        attempt = await self._views.read(repo, attempt_on)
        for _ in range(MAX_REFRESHES):
            if not attempt.differing or not Path(repo.source.root).is_dir():
                break
            ticket = await self._store.call(indexing.refresh, repo.id, attempt.differing)
            before, repo = repo, await self._settled(repo, ticket, QUOTED_SECONDS)
            if repo.generation == before.generation:
                break
            attempt = await self._views.read(repo, attempt_on)
        if isinstance(attempt.outcome, NotFoundError):
            raise await self._explained(attempt, repo, behind=repo.settled < ticket or repo.catching_up)
        return Reading(attempt.outcome, _doubt(repo, ticket, attempt.differing))

    async def _followed(self, repo: Repo) -> Repo:
        if repo.catching_up and repo.id not in self._unfollowed:
            repo = await self._store.until(repo.id, lambda now: not now.catching_up, PENDING_SECONDS) or repo
        (self._unfollowed.add if repo.catching_up else self._unfollowed.discard)(repo.id)
        return repo

    async def _settled(self, repo: Repo, ticket: int, seconds: float) -> Repo:
        """While changes that outlasted a wait of this length are still out, nobody waits that long again."""
        wait = (repo.id, repo.created_at, seconds) if repo.settled < ticket else None
        if wait is None or repo.settled < self._overdue.get(wait, 0):
            return repo
        current = await self._store.settled(repo.id, ticket, seconds)
        if current is None or current.created_at != repo.created_at:
            raise UnknownRepoError(f"{repo.name} was just removed. index_folder or index_repo adds it again.")
        if current.settled < ticket:
            self._overdue[wait] = ticket
        return current

    async def _explained(self, attempt: _Attempt[T], repo: Repo, behind: bool) -> NotFoundError:
        for path, entry in (await self._store.call(snapshots.entries_of, repo.id, attempt.checked)).items():
            if entry.skipped:
                return NotFoundError(f"{path} is left out of the index: {entry.skipped}.")
        if behind:
            return NotFoundError(f"{attempt.outcome} Changes are still being indexed, so it may yet appear.")
        return NotFoundError(str(attempt.outcome))


def _doubt(repo: Repo, ticket: int, differing: list[str]) -> str | None:
    if differing and not Path(repo.source.root).is_dir():
        return f"{repo.source.root} is gone, and this is its last index."
    if differing:
        more = f" and {len(differing) - 5} more" if len(differing) > 5 else ""
        return f"Changed on disk since this was indexed: {', '.join(differing[:5])}{more}."
    if repo.error:
        return f"The last index run failed: {repo.error}"
    if repo.catching_up:
        return "The folder's watcher has not caught up with it yet; list_watches shows its state."
    return "" if repo.settled < ticket else None
