"""A regular check of this host's folders, which finds each one's project and removes deleted worktrees."""

import logging
import os
import time
from contextlib import suppress
from pathlib import Path

from redis import Redis

from symhive.base.errors import SymhiveError
from symhive.base.identity import Worktree, mark_of
from symhive.runtime import recognition
from symhive.store import folders, repos
from symhive.store.folders import KnownFolder
from symhive.store.repos import Claim
from symhive_workers import chores

ROUND_SECONDS = 5
GRACE_SECONDS = 40  # for a worktree that was deleted without telling git

log = logging.getLogger(__name__)


class Upkeep:
    def __init__(self, redis: Redis, host: str) -> None:
        self._redis, self._host = redis, host
        self._elsewhere: set[str] = set()  # ids of URL repositories and of other hosts' folders
        self._missing_since: dict[str, float] = {}

    def start(self) -> None:
        chores.start(self.make_round, ROUND_SECONDS)

    def make_round(self) -> None:
        ids = set(repos.ids(self._redis)) - self._elsewhere
        known = {each.field: each for each in folders.on_host(self._redis, self._host) if each.field in ids}
        replaced = {repo_id for repo_id, folder in known.items() if _is_replaced(folder)}
        self._recognise((ids - known.keys()) | replaced)
        now, missing_since = time.monotonic(), {}
        for repo_id, folder in known.items():
            worktree = folder.identity.worktree
            if not worktree or repo_id in replaced or os.path.lexists(f"{worktree.top}/.git"):
                continue
            with suppress(OSError):
                if _seems_deleted(worktree):
                    missing_since[repo_id] = self._missing_since.get(repo_id, now)
                if _is_disowned(worktree) or now - missing_since.get(repo_id, float("inf")) >= GRACE_SECONDS:
                    log.info("The worktree %s is gone, so its index is removed", folder.source.root)
                    repos.remove(self._redis, repo_id)
                    folders.forget(self._redis, folder)
        self._missing_since = missing_since

    def _recognise(self, repo_ids: set[str]) -> None:
        """Finds the projects of folders that an older symhive indexed, or that were replaced. Only their host can."""
        for repo in repos.get_many(self._redis, repo_ids):
            if not repo.source.root or repo.source.host != self._host:
                self._elsewhere.add(repo.id)
                continue
            with suppress(SymhiveError, OSError):
                if Path(repo.source.root).is_dir():
                    found = recognition.recognise(self._redis, repo.source)
                    recognition.record(self._redis, found, Claim(repo.name, repo.keys_from))


def _is_replaced(folder: KnownFolder) -> bool:
    """Whether another checkout has taken the path. An empty mount point or the remains of a worktree do not count."""
    root = folder.source.root
    return mark_of(root) != folder.identity.folder and os.path.lexists(f"{root}/.git")


def _is_disowned(worktree: Worktree) -> bool:
    """Whether the main checkout still exists, and git has removed, pruned or moved the worktree."""
    git_dir = Path(worktree.git_dir)
    if not git_dir.exists():
        return (worktree.common_dir / "HEAD").exists()
    return (git_dir / os.fsdecode((git_dir / "gitdir").read_bytes().strip())).resolve() != Path(worktree.top, ".git")


def _seems_deleted(worktree: Worktree) -> bool:
    """Whether the worktree was really deleted, and not just unmounted, locked or renamed for a while."""
    top, git_dir = Path(worktree.top), Path(worktree.git_dir)
    if not worktree.parent or mark_of(top.parent) != worktree.parent or top.exists():
        return False
    is_set_aside = worktree.mark in map(mark_of, top.parent.iterdir())
    return git_dir.is_dir() and not (git_dir / "locked").exists() and not is_set_aside
