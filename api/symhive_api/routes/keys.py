from typing import Annotated

from msgspec import Meta, Struct
from starlette.requests import Request

from symhive.base.access import Key
from symhive.runtime.keyring import Grant, Invitation, IssuedKey, JoinCode, OpenInvitation
from symhive_api.key_patterns import Reading, read_patterns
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


@route("GET", "/v1/keys/patterns", "operator")
async def read_key_patterns(request: Request) -> Reading:
    """Read `?typed=` as a key's repositories, and say what such a key would cover now."""
    names = [repo.name for repo in await service_of(request).repos.visible(request.user.key)]
    return read_patterns(request.query_params.get("typed", ""), names)


@route("DELETE", "/v1/keys/{key_id}", "operator")
async def revoke_key(request: Request, key_id: str) -> Key:
    """End a key at once, and delete its working copies."""
    service = service_of(request)
    key = await service.keyring.revoke(key_id)
    await service.copies.delete_all(key.id)
    return key


@route("POST", "/v1/join-codes", "operator", status=201)
async def create_join_code(request: Request, body: Invitation) -> JoinCode:
    """Make a code that can be exchanged once, within a day, for a key."""
    return await service_of(request).keyring.invite(body)


@route("GET", "/v1/join-codes", "operator")
async def list_join_codes(request: Request) -> dict[str, list[OpenInvitation]]:
    """List the join codes that can still be used, without the codes themselves."""
    return {"codes": await service_of(request).keyring.invitations()}


@route("DELETE", "/v1/join-codes/{code_id}", "operator")
async def withdraw_join_code(request: Request, code_id: str) -> dict[str, str]:
    """End a join code that has not been used."""
    await service_of(request).keyring.withdraw(code_id)
    return {"id": code_id}


@route("POST", "/v1/sign-in-codes", "operator", status=201)
async def create_sign_in_code(request: Request) -> JoinCode:
    """Make a join code for the dashboard: good for 15 minutes, and for an operator's key that lasts a day."""
    return await service_of(request).keyring.sign_in_code()


@route("POST", "/v1/join", "open", status=201)
async def join(request: Request, body: Join) -> IssuedKey:
    """Exchange a join code for a key."""
    return await service_of(request).keyring.redeem(body.code, body.device)
