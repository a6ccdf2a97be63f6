import asyncio
from contextlib import suppress

from msgspec import Struct, structs
from starlette.requests import Request

from symhive.base.errors import InvalidError
from symhive.base.git import GitError, git
from symhive.base.text import decode
from symhive.model.registry import extractor_version
from symhive.runtime.catalog import UnknownRepoError
from symhive.runtime.uploads import snapshot_name
from symhive.store import copies
from symhive.store.connection import OutageError
from symhive.store.repos import Repo
from symhive_api.routing import route, service_of


class Found(Struct):
    repo: str
    path: str  # of a folder
    commit: str  # empty before the first index, and for a folder without git
    snapshot: str = ""  # names what `/v1/repos/files` lists; empty before the first index
    revision: str = ""  # of the working copy that was asked about, if the server has it


@route("GET", "/v1/repos/find")
async def find_repo(request: Request) -> Found:
    """Give the first repository that a `name` parameter names, and the commit that it answers from.

    With a `copy_id`, also give the revision of that working copy that the server has, and keep that for another day.
    """
    for name in request.query_params.getlist("name"):
        with suppress(UnknownRepoError, InvalidError):
            found = await described(request, await service_of(request).repos.find(request.user, name))
            return structs.replace(found, revision=await _revision(request))
    raise UnknownRepoError("No such repository is indexed. list_repos shows them.")


async def described(request: Request, repo: Repo) -> Found:
    root, commit = repo.source.root, repo.commit
    if root and repo.source.host == service_of(request).store.host:
        with suppress(GitError):
            commit = decode(await asyncio.to_thread(git, root, "rev-parse", "--verify", "HEAD")).strip()
    return Found(repo.name, root, commit, snapshot_name(repo, repo.generation) * bool(repo.generation))


async def _revision(request: Request) -> str:
    if not (copy_id := request.query_params.get("copy_id", "")[:64]):
        return ""
    with suppress(OutageError):
        held = await service_of(request).store.call(copies.renew, request.user.key.id, copy_id)
        extractor, _, revision = held.partition(" ")
        return revision if extractor == extractor_version() else ""
    return ""
