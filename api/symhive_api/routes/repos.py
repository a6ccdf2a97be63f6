import asyncio
from contextlib import suppress
from typing import Annotated, Any

from msgspec import Meta, Struct, structs
from starlette.requests import Request

from symhive.base.errors import InvalidError
from symhive.base.git import GitError, git
from symhive.base.text import decode
from symhive.model.registry import extractor_version
from symhive.runtime.catalog import UnknownRepoError
from symhive.runtime.uploads import snapshot_name
from symhive.store import copies, indexing
from symhive.store.connection import OutageError
from symhive.store.jobs import Job
from symhive.store.repos import Repo
from symhive_api.overview import repo_row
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


@route("GET", "/v1/repos/details")
async def describe_repo(request: Request) -> dict[str, Any]:
    """Give the source, state and languages of the repository `name`, with its running jobs."""
    service = service_of(request)
    repo = await service.repos.find(request.user, request.query_params.get("name"))
    jobs = [structs.replace(job, arguments={}) for job in await service.repos.running_jobs(repo)]
    return await repo_row(service, repo) | {"source": repo.source, "jobs": jobs}


class Named(Struct, forbid_unknown_fields=True):
    repo: Annotated[str, Meta(min_length=1, max_length=4096)]


@route("POST", "/v1/repos/reindex", "write", status=202)
async def reindex_repo(request: Request, body: Named) -> Job:
    """Queue a job that reads every file of an indexed repository again, with the options that it has."""
    service = service_of(request)
    repo = await service.repos.find(request.user, body.repo)
    job = await service.store.call(indexing.submit, indexing.IndexRequest(repo.source, incremental=False))
    service.store.outdate(repo.id)
    return job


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
