"""The one place where the `repo` argument becomes a repository, and so where a key's patterns are checked.

To a key that does not cover it, a repository looks as if it did not exist, and so do its jobs.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from rapidfuzz import process

from symhive.base.access import Caller, Key, matches
from symhive.base.errors import InvalidError, NotFoundError
from symhive.store import indexing, jobs
from symhive.store.client import Store
from symhive.store.jobs import Job
from symhive.store.repos import Repo, Source

NAMES_SHOWN = 8


class UnknownRepoError(NotFoundError):
    code = "unknown_repo"


class Catalog:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._by_id: Mapping[str, Repo] = {}
        self._by_name: dict[str, Repo] = {}
        self._by_root: dict[str, Repo] = {}
        self._by_address: dict[str, Repo] = {}

    async def visible(self, key: Key, pattern: str = "*") -> list[Repo]:
        """In order of name."""
        await self._update()
        return [
            repo for name, repo in self._by_name.items() if key.covers(name, repo.keys_from) and matches(pattern, name)
        ]

    async def find(self, caller: Caller, typed: str | None) -> Repo:
        typed = (typed or "").strip()
        if typed in ("", ".", "./", caller.alias):
            typed = caller.repo
        await self._update()
        repo = self._by_name.get(typed) or self._by_address.get(typed.lower()) or self._holding(typed)
        if repo and caller.key.covers(repo.name, repo.keys_from):
            return repo
        visible = await self.visible(caller.key)
        fitting = [each for each in visible if not typed or _spells(typed, each.name, each.source)]
        fitting = fitting or [each for each in visible if any(_spells(typed, *former) for former in each.formerly)]
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            raise InvalidError(f"Several repositories fit. Pass repo as one of: {_names(fitting, typed)}.")
        advice = f"Indexed: {_names(visible, typed)}. " if visible else ""
        subject = f"No repository {typed!r}" if typed else "No repository"
        raise UnknownRepoError(f"{subject} is indexed. {advice}index_folder and index_repo add one.")

    async def job(self, key: Key, job_id: str) -> Job:
        with suppress(NotFoundError):
            for job in await self.visible_jobs(key, [await self._store.call(jobs.get, job_id)]):
                return job
        raise NotFoundError(f"There is no job {job_id!r}. Check the id; list_repos shows the running ones.")

    async def visible_jobs(self, key: Key, found: Iterable[Job]) -> list[Job]:
        await self._update()
        return [job for job in found if key.covers_all or self._may_see(key, job)]

    def _may_see(self, key: Key, job: Job) -> bool:
        if not job.repo:  # a job of no single repository, such as a bulk import, names many
            return set(job.scope) <= set(key.repos)
        holder = self._by_name.get(job.repo)
        return key.covers(job.repo, job.keys_from) and (holder is None or holder.id == job.repo_id)

    async def running_jobs(self, repo: Repo) -> list[Job]:
        return await self._store.call(indexing.jobs_of, repo.id) if repo.pending else []

    async def _update(self) -> None:
        if (current := await self._store.repos()) is not self._by_id:
            self._by_id = current
            self._by_name = dict(sorted((repo.name, repo) for repo in current.values()))
            self._by_address = {each: repo for repo in current.values() for each in _addresses_of(repo.source)}
            # Where two hosts have a folder at the same path, this host's is meant.
            own_last = sorted(current.values(), key=lambda repo: repo.source.host == self._store.host)
            self._by_root = {repo.source.root: repo for repo in own_last if repo.source.root}

    def _holding(self, typed: str) -> Repo | None:
        """The indexed folder that `typed` is a path in."""
        if typed in self._by_root or not typed.startswith(("/", "~")) or "\0" in typed:
            return self._by_root.get(typed)
        path = Path(os.path.realpath(os.path.expanduser(typed)))  # noqa: PTH111 (`Path` raises for `~nobody`)
        for folder in (path, *path.parents):
            # A worktree or a clone inside an indexed folder holds other code than the folder's.
            if str(folder) in self._by_root or os.path.lexists(folder / ".git"):
                return self._by_root.get(str(folder))
        return None


def _addresses_of(source: Source) -> set[str]:
    """Such as `gitlab.com/acme/api@main`, with and without the host's port."""
    url = urlsplit(source.url)
    path = url.path.removesuffix(".git") + (source.ref and f"@{source.ref}")
    return {f"{host}{path}".lower() for host in (url.netloc, url.hostname) if host}


def _spells(typed: str, name: str, source: Source) -> bool:
    """Whether `typed` is the name in another case, or the URL."""
    url = "" if source.ref else source.url.lower()
    typed = typed.lower().rstrip("/")
    return typed == name.lower() or f"{typed.removesuffix('.git')}.git" == url


def _names(repos: Sequence[Repo], typed: str) -> str:
    nearest = process.extract(typed[:200], [repo.name for repo in repos], limit=NAMES_SHOWN)
    more = f" and {len(repos) - NAMES_SHOWN} more in list_repos" if len(repos) > NAMES_SHOWN else ""
    return ", ".join(name for name, _, _ in nearest) + more
