"""The other places in which a repository's code is being changed: its worktrees and its working copies.

This is the only code that reads another key's working copy. What it returns must never reach an answer, except for the
ids of symbols that the asker can see anyway.
"""

import asyncio
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from msgspec import structs
from redis import Redis

from symhive.base.access import Caller
from symhive.base.checkout import FORK, CopyName
from symhive.base.git import GitError, git
from symhive.base.text import decode
from symhive.features.changes.diff import Diff, files_of
from symhive.model.registry import extractor_version
from symhive.runtime import history
from symhive.runtime.call import Call
from symhive.runtime.copy_history import files_at
from symhive.snapshot.symbol import File
from symhive.store import copies, folders, snapshots
from symhive.store.copies import Copy, Layer
from symhive.store.repos import Repo


@dataclass(frozen=True)
class Workspace:
    name: str  # a worktree's repository, or the name of a copy's key
    call: Call  # reads its files
    copy: Copy | None = None

    async def paths_to_compare(self, other: "Workspace") -> set[str]:
        """Every file in which it may have changed something that `other` does not share."""
        if self.copy:
            owner, layer = self._base(other)
            return {*self.copy.files, *layer, *(() if owner is self.copy else self.copy.commits["HEAD"].files)}
        # Lazy results, so that the files are not checked against the disk as those of an answer are.
        mine, theirs = [await each.call.read(lambda view: iter([view.files])) for each in (self, other)]
        return await asyncio.to_thread(_differing, next(mine), next(theirs))

    async def paths_calling(self, names: Collection[str]) -> set[str]:
        if not names:
            return set()
        if not self.copy:
            return await self.call.read(
                lambda view: {path for name in names for path in (*view.calling[name], *view.renaming[name])}
            )
        stock, files = self.call.service.views.stock, self.copy.files
        contents = {path: stock.content(entry) for path, entry in files.items() if entry and entry.language}
        summaries = await asyncio.to_thread(stock.summaries, list(contents.values()))
        used = ((*each.called, *each.imported) for each in summaries)
        return {path for path, each in zip(contents, used, strict=True) if not set(names).isdisjoint(each)}

    async def changes(self, paths: Collection[str], other: "Workspace") -> Diff:
        """What it has done to these files since it parted from `other`, as far as that point is known."""
        if not paths:
            return Diff("", "", {}, {})
        if self.copy:
            return await self.call.store.call(_between, self._base(other), (self.copy, self.copy.files), paths)
        parted_from = "" if other.copy or other is self else await asyncio.to_thread(_head_of, other.call.repo)
        versions = await history.in_git(self.call, parted_from, paths=sorted(paths), from_fork=True)
        return await self.call.read(versions.diff)

    def _base(self, other: "Workspace") -> tuple[Copy, Layer]:
        """Where this copy's own work begins. If one of the two builds on the other's commit, that is the place."""
        assert self.copy
        if owner := self.shares_commits(other):
            return owner, owner.commits["HEAD"].files
        return self.copy, self.copy.commits.get(FORK, self.copy.commits["HEAD"]).files

    def shares_commits(self, other: "Workspace") -> Copy | None:
        """The one of two copies whose last commit the other has too, among its own."""
        pairs = (
            [(self.copy, other.copy), (other.copy, self.copy)] if self.copy and other.copy and other is not self else []
        )
        return next((owner for owner, heir in pairs if owner.commits["HEAD"].id in heir.own_commits), None)


async def own_workspace(call: Call) -> Workspace | None:
    """`None` for a repository as it was pushed, in which nobody works."""
    if copy := await call.copy():
        return Workspace(copy.key_name, call, copy) if "HEAD" in copy.commits else None
    return Workspace(call.repo.name, call) if call.repo.source.root else None


async def others_beside(own: Workspace) -> list[Workspace]:
    """Those whose repository the caller's key covers."""
    call = own.call
    related = await call.store.call(_related, call.repo, await call.service.repos.visible(call.caller.key))
    found = [worktree(call, repo) for repo in related if repo.source.root and (own.copy or repo.id != call.repo.id)]
    for repo in related:
        for copy in await call.store.call(copies.of_repository, repo.id):
            is_own = own.copy and (copy.key_id, copy.id) == (own.copy.key_id, own.copy.id)
            if not is_own and (workspace := working_copy(call, repo, copy)):
                found.append(workspace)
    return found


def worktree(call: Call, repo: Repo) -> Workspace:
    return Workspace(repo.name, replace(call, caller=Caller(call.caller.key), target=repo, listener=None, doubts=[]))


def working_copy(call: Call, repo: Repo, copy: Copy) -> Workspace | None:
    is_current = (copy.repo_id, copy.repo_created_at, copy.extractor) == (repo.id, repo.created_at, extractor_version())
    if not is_current or "HEAD" not in copy.commits:
        return None
    owner = Caller(structs.replace(call.caller.key, id=copy.key_id), copy=CopyName(copy.id, copy.revision, repo.name))
    name = f"{copy.key_name} in {copy.folder}" if copy.key_id == call.caller.key.id else copy.key_name
    return Workspace(name, replace(call, caller=owner, target=repo, listener=None, doubts=[]), copy)


def _related(redis: Redis, repo: Repo, visible: list[Repo]) -> list[Repo]:
    """The repository itself, and its other refs or worktrees."""
    if repo.source.url:
        return [each for each in visible if each.source.url.lower() == repo.source.url.lower()]
    known = {
        each.source.repo_id: each.identity for each in folders.on_host(redis, repo.source.host) if not each.is_displaced
    }
    if not (own := known.get(repo.id)) or not own.repository:
        return [repo]
    same = {
        repo_id for repo_id, each in known.items() if (each.repository, each.prefix) == (own.repository, own.prefix)
    }
    return [each for each in visible if each.id in same and each.generation]


def _differing(mine: Mapping[str, File], theirs: Mapping[str, File]) -> set[str]:
    changed = {path for path, file in mine.items() if path not in theirs or theirs[path].content is not file.content}
    return changed | (theirs.keys() - mine.keys())


def _between(redis: Redis, before: tuple[Copy, Layer], after: tuple[Copy, Layer], paths: Collection[str]) -> Diff:
    old, new = (files_at(redis, *side, paths) for side in (before, after))
    differing = [path for path in old.keys() & new.keys() if old[path] != new[path]]
    first, last = (snapshots.load_contents(redis, {path: each[path] for path in differing}) for each in (old, new))
    return Diff("", "", files_of(first), files_of(last))


def _head_of(repo: Repo) -> str:
    with suppress(GitError):
        return decode(git(repo.source.root, "rev-parse", "--verify", "HEAD")).strip()
    return ""
