"""How a client keeps its working copy on the server, and edits it."""

import re
from typing import Any

from msgspec import Struct
from starlette.requests import Request

from symhive.base.errors import InvalidError
from symhive.features.rename.messages import Patch
from symhive.runtime import uploads
from symhive.runtime.answer import Answer
from symhive.runtime.call import Call
from symhive.runtime.uploads import Upload
from symhive.server.dispatch import dispatch
from symhive.store import snapshots
from symhive_api.routing import route, service_of


class Files(Struct):
    snapshot: str
    whole: bool  # otherwise these are the changes since the snapshot that was named
    files: dict[str, str | None]  # blob ids; empty for a file that is left out, and `null` for one that is gone
    ignore: list[str]  # the patterns that the repository was indexed with


@route("GET", "/v1/repos/files")
async def list_files(request: Request) -> Files:
    """List the blob ids of the repository `name`, or what has changed `since` an earlier snapshot."""
    service, query = service_of(request), request.query_params
    repo = await service.repos.find(request.user, query.get("name"))
    since = uploads.generation_in(query.get("since", ""), repo)
    update = await service.store.call(snapshots.update_since, repo.id, since)
    files = {path: entry.blob_id if entry else None for path, entry in update.entries.items()}
    name = uploads.snapshot_name(repo, update.generation)
    return Files(name, update.whole, files | dict.fromkeys(update.skipped, ""), list(repo.extra_ignore_patterns))


class Wanted(Struct):
    wanted: list[str]


@route("PUT", "/v1/copies/{copy_id}")
async def put_copy(request: Request, copy_id: str, body: Upload) -> Wanted:
    """Store how a checkout differs from a snapshot, for this key alone. Send it again with what is `wanted`."""
    if not re.fullmatch(r"\w{1,64}", copy_id, re.ASCII):
        raise InvalidError("A copy's id has up to 64 letters and digits.")
    call = Call(service_of(request), request.user)
    call.target = await call.find(body.repo)
    return Wanted(await uploads.take(call, copy_id, body))


class Deleted(Struct):
    deleted: int


@route("DELETE", "/v1/copies")
async def delete_copies(request: Request) -> Deleted:
    """Delete all of this key's working copies."""
    return Deleted(await service_of(request).copies.delete_all(request.user.key.id))


@route("DELETE", "/v1/copies/{copy_id}")
async def delete_copy(request: Request, copy_id: str) -> dict[str, str]:
    """Delete one of this key's working copies, if it is there."""
    await service_of(request).copies.delete(request.user.key.id, copy_id)
    return {"id": copy_id}


class Patched(Struct):
    text: str
    result: Answer
    patches: dict[str, Patch]


@route("POST", "/v1/copies/tools/{name}")
async def call_edit_tool(request: Request, name: str, body: dict[str, Any]) -> Patched:
    """Call an edit tool on a working copy. The answer is true only once the client has applied the `patches`."""
    fitted = await dispatch(service_of(request), request.user, name, body)
    return Patched(fitted.text, fitted.answer, getattr(fitted.answer, "patches", {}))
