from typing import Annotated

from msgspec import Meta, Struct
from starlette.requests import Request

from symhive.base.access import Key
from symhive.runtime.keyring import Grant, IssuedKey, JoinCode
from symhive_api.routing import route, service_of


class Join(Struct, forbid_unknown_fields=True):
    code: str
    device: Annotated[str, Meta(max_length=255)] = ""


@route("POST", "/v1/keys", "operator", status=201)
async def create_key(request: Request, body: Grant) -> IssuedKey:
    """Make a key. Its secret is shown this once."""
    return await service_of(request).keyring.issue(body)


@route("GET", "/v1/keys", "operator")
async def list_keys(request: Request) -> dict[str, list[Key]]:
    """List the keys, revoked and expired ones included."""
    return {"keys": await service_of(request).keyring.all()}


@route("GET", "/v1/keys/me")
async def get_own_key(request: Request) -> Key:
    """Describe the key that was sent."""
    key: Key = request.user.key
    return key


@route("DELETE", "/v1/keys/{key_id}", "operator")
async def revoke_key(request: Request, key_id: str) -> Key:
    """End a key at once, and delete its working copies."""
    service = service_of(request)
    key = await service.keyring.revoke(key_id)
    await service.copies.delete_all(key.id)
    return key


@route("POST", "/v1/join-codes", "operator", status=201)
async def create_join_code(request: Request, body: Grant) -> JoinCode:
    """Make a code that can be exchanged once, within a day, for a key."""
    return await service_of(request).keyring.invite(body)


@route("POST", "/v1/join", "open", status=201)
async def join(request: Request, body: Join) -> IssuedKey:
    """Exchange a join code for a key."""
    return await service_of(request).keyring.redeem(body.code, body.device)
