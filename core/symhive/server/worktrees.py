"""An absolute path picks the checkout that it lies in, whatever the caller's default repository is."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path

from symhive.base.errors import ForbiddenError, InvalidError, NotFoundError
from symhive.base.identity import identify
from symhive.runtime.call import Call
from symhive.store import folders
from symhive.store.indexing import IndexRequest
from symhive.store.repos import Repo
from symhive.tools.core.indexing import allowed_folder, submit


async def repo_holding(call: Call, path: str) -> Repo | None:
    """The indexed folder that holds the path. A worktree of an indexed checkout is indexed now, if the key may."""
    if not path.startswith("/") or "\0" in path or call.caller.copy or call.caller.checkout:
        return None  # with a copy or a checkout, the caller's paths are of another machine
    with suppress(NotFoundError, InvalidError):
        return await call.find(path)
    with suppress(NotFoundError, InvalidError, ForbiddenError):
        return await _indexed_now(call, path) if call.caller.key.has_role("write") else None
    return None


async def is_part_of_default(call: Call, repo: Repo) -> bool:
    """A subfolder may have an index of its own, which knows fewer callers. A worktree kept in there is other code."""
    with suppress(NotFoundError, InvalidError):
        root, default = Path(repo.source.root), (await call.find(None)).source.root
        return bool(default) and Path(default) in root.parents and not (root / ".git").is_file()
    return False


async def _indexed_now(call: Call, path: str) -> Repo | None:
    places = (Path(os.path.normpath(path)), *Path(os.path.normpath(path)).parents)
    if not (top := next((each for each in places if os.path.lexists(each / ".git")), None)):
        return None
    checkout = (await asyncio.to_thread(identify, allowed_folder(call, str(top)).root)).repository
    visible = {each.id: each for each in await call.service.repos.visible(call.caller.key)}
    for known in await call.store.call(folders.on_host, call.store.host):
        sibling, root = visible.get(known.source.repo_id), top / known.identity.prefix
        if sibling and checkout and known.identity.repository == checkout and root in places:
            request = IndexRequest(
                allowed_folder(call, str(root)),
                extra_ignore_patterns=sibling.extra_ignore_patterns,
                follow_symlinks=sibling.follow_symlinks,
            )
            return await call.find((await submit(call, request)).repo)
    return None
