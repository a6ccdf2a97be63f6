"""Deciding which project a folder belongs to, from what is known of the folders that were indexed before it."""

import os
import secrets
from typing import NamedTuple

from redis import Redis

from symhive.base.identity import Identity, digest, has_commit, identify, mark_of
from symhive.store import folders, memories
from symhive.store.folders import KnownFolder
from symhive.store.repos import Claim, Source


class RecognisedFolder(NamedTuple):
    folder: KnownFolder
    previous: KnownFolder | None  # what was known at this path
    moved_from: KnownFolder | None


def recognise(redis: Redis, source: Source) -> RecognisedFolder:
    """Reads the disk, and changes nothing."""
    identity, previous = identify(source.root), folders.get(redis, source.repo_id)
    if previous and previous.identity == identity:
        return RecognisedFolder(previous, previous, None)
    others = [each for each in folders.on_host(redis, source.host) if each != previous]
    moved_from = next((each for each in others if _has_moved(each, identity)), None)
    relatives = (
        moved_from,
        previous if previous and _succeeds(previous, identity) else None,
        *(each for each in others if _shares_checkout(each, identity)),
    )
    # Derived rather than drawn, so that two worktrees that are first indexed together agree.
    new = digest(source.host, identity.repository or identity.folder or secrets.token_hex(), identity.prefix)
    project = next((each.project for each in relatives if each), new)
    return RecognisedFolder(KnownFolder(source, identity, project), previous, moved_from)


def record(redis: Redis, found: RecognisedFolder, claim: Claim) -> None:
    """Each step can be repeated, and the last one marks the whole as done."""
    folder, previous, moved_from = found
    memories.adopt(redis, folder.source.repo_id, folder.project)
    if moved_from:
        memories.reattribute(redis, folder.project, moved_from.source.repo_id, folder.source.repo_id, claim)
    if folder != previous:
        displaced = previous if previous and previous.identity.folder != folder.identity.folder else None
        folders.save(redis, folder, moved_from, displaced)


def _has_moved(old: KnownFolder, new: Identity) -> bool:
    if new.folder and old.identity.folder == new.folder:
        return old.is_displaced or mark_of(old.source.root) != new.folder
    # A move to another disk makes a copy and deletes the original.
    is_alike = (old.identity.lineage, old.identity.prefix) == (new.lineage, new.prefix)
    return bool(new.lineage) and is_alike and not os.path.lexists(old.source.root)


def _succeeds(previous: KnownFolder, new: Identity) -> bool:
    """A project that is cloned again or restored at its old path stays itself. A fork or a stranger there does not."""
    old = previous.identity
    if old.worktree and new.worktree and old.worktree.git_dir == new.worktree.git_dir:
        return True
    if old.worktree or new.worktree:
        return bool(new.folder) and old.folder == new.folder  # its main checkout has moved
    if old.repository == new.repository or not (old.repository and new.repository):
        return True
    if old.origin and new.origin:
        return old.origin == new.origin
    return not old.first_commit or has_commit(previous.source.root, old.first_commit)


def _shares_checkout(known: KnownFolder, new: Identity) -> bool:
    old = known.identity
    if old.repository or not new.worktree:
        return bool(old.repository) and (old.repository, old.prefix) == (new.repository, new.prefix)
    # It was indexed before its `git init`.
    return bool(old.folder) and old.folder == mark_of(new.worktree.common_dir.parent / new.prefix)
