"""Adding a repository under a key. The key must not gain code by it that it could not read before."""

import os
from pathlib import Path

from msgspec import structs
from redis import Redis

from symhive.base.access import Key
from symhive.runtime import recognition
from symhive.runtime.recognition import RecognisedFolder
from symhive.store import folders, indexing, repos
from symhive.store.indexing import IndexRequest
from symhive.store.jobs import Job
from symhive.store.repos import Claim, Repo


def submit(redis: Redis, key: Key, request: IndexRequest) -> Job:
    source = request.source
    if not source.root:
        key.require_covering(*repos.claim_for(redis, source))
        return indexing.submit(redis, request)
    found = recognition.recognise(redis, source)
    is_new = repos.get(redis, source.repo_id) is None
    former = _former_self(redis, found) if is_new else None
    keeps_name = former and Path(former.source.root).name == Path(source.root).name
    claim = Claim(former.name, former.keys_from) if former and keeps_name else repos.claim_for(redis, source)
    key.require_covering(*claim)
    if former:
        key.require_covering(former.name, former.keys_from)
    elif is_new and not key.covers_all:
        _require_covering_relatives(redis, key, found)
    recognition.record(redis, found, claim)
    if former:
        repos.remove(redis, former.id, heir=source.repo_id)
        request = _with_options_of(former, request)
        if keeps_name:
            request = structs.replace(request, source=structs.replace(source, name=former.name))
    return indexing.submit(redis, request)


def _former_self(redis: Redis, found: RecognisedFolder) -> Repo | None:
    """The repository at the path that this folder has left, unless another folder is there now."""
    old = found.moved_from
    if old is None or old.is_displaced or os.path.lexists(old.source.root):
        return None
    return repos.get(redis, old.source.repo_id)


def _with_options_of(former: Repo, request: IndexRequest) -> IndexRequest:
    kept = {"extra_ignore_patterns": former.extra_ignore_patterns, "follow_symlinks": former.follow_symlinks}
    options = kept if former.watched else kept | {"watched": False}
    return structs.replace(request, **{name: each for name, each in options.items() if getattr(request, name) is None})


def _require_covering_relatives(redis: Redis, key: Key, found: RecognisedFolder) -> None:
    """A part of a hidden repository, a folder around it or its worktree is the same code under another name."""
    new = found.folder
    root, repository = Path(new.source.root), new.identity.repository
    same_checkout = {
        each.source.repo_id
        for each in folders.on_host(redis, new.source.host)
        if repository and each.identity.repository == repository and not each.is_displaced
        if Path(new.identity.prefix).is_relative_to(each.identity.prefix)
    }
    indexed = [each for each in repos.every(redis) if each.source.root and each.source.host == new.source.host]
    holders = [each for each in indexed if root.is_relative_to(each.source.root) or each.id in same_checkout]
    if not any(key.covers(each.name, each.keys_from) for each in holders):
        for each in (*holders, *(each for each in indexed if Path(each.source.root).is_relative_to(root))):
            key.require_covering(each.name, each.keys_from)
