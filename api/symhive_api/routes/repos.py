import asyncio
from contextlib import suppress

from msgspec import Struct
from starlette.requests import Request

from symhive.base.errors import InvalidError
from symhive.base.git import GitError, git
from symhive.base.text import decode
from symhive.runtime.catalog import UnknownRepoError
from symhive.store.repos import Repo
from symhive_api.routing import route, service_of


class Found(Struct):
    repo: str
    path: str  # of a folder
    commit: str  # empty before the first index, and for a folder without git


@route("GET", "/v1/repos/find")
async def find_repo(request: Request) -> Found:
    """Give the first repository that a `name` parameter names, and the commit that it answers from."""
    for name in request.query_params.getlist("name"):
        with suppress(UnknownRepoError, InvalidError):
            return await described(request, await service_of(request).repos.find(request.user, name))
    raise UnknownRepoError("No such repository is indexed. list_repos shows them.")


async def described(request: Request, repo: Repo) -> Found:
    root, commit = repo.source.root, repo.commit
    if root and repo.source.host == service_of(request).store.host:
        with suppress(GitError):
            commit = decode(await asyncio.to_thread(git, root, "rev-parse", "--verify", "HEAD")).strip()
    return Found(repo.name, root, commit)
