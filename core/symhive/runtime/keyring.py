"""Issues, recognises and revokes keys.

A server remembers the keys that it has recognised, which spares each request a read from Redis. Any change to any key
is announced to all servers, and makes each of them forget all that it remembers.
"""

import asyncio
import secrets
import time
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, structs

from symhive.base.access import Key, Role
from symhive.base.errors import InvalidError, NotFoundError, UnauthorizedError
from symhive.base.local import new_secret
from symhive.store import keys
from symhive.store.client import Store

DAY = 24 * 3600
JOINED_KEY_DAYS = 90
SIGN_IN_SECONDS = 15 * 60  # a sign-in link is printed, and so may end up in a log
CODE_ID_LENGTH = 12
ADMIN = Key("admin", "admin", "admin", ("*",))

Label = Annotated[str, Meta(min_length=1, max_length=300)]


class Grant(Struct, forbid_unknown_fields=True):
    """A misspelt field is refused, since ignoring it would grant more than was meant."""

    name: Label
    role: Role = "read"
    repos: Annotated[tuple[Label, ...], Meta(max_length=10_000)] = ("*",)
    expires_in_days: Annotated[float, Meta(gt=0, le=36_500)] | None = None


class Invitation(Grant, omit_defaults=True):
    """The grant of a join code. Without `expires_in_days` its key lasts 90 days, unless it `never_expires`."""

    never_expires: bool = False

    @property
    def key_days(self) -> float | None:
        return None if self.never_expires else self.expires_in_days or JOINED_KEY_DAYS


class OpenInvitation(Struct):
    id: str
    name: str
    role: Role
    repos: tuple[str, ...]
    key_days: float | None  # how long its key will last
    expires_at: float  # of the code


class IssuedKey(Key, frozen=True, kw_only=True):
    key: str


class JoinCode(Struct):
    code: str
    expires_at: float


class Keyring:
    def __init__(self, store: Store, admin_key: str, changed: asyncio.Event) -> None:
        self._store = store
        self._admin_digest = keys.digest_of(admin_key)
        self._changed = changed
        self._known: dict[str, Key] = {}

    async def identify(self, secret: str) -> Key:
        digest = keys.digest_of(secret)
        if digest == self._admin_digest:
            return ADMIN
        if self._changed.is_set():
            self._changed.clear()
            self._known = {}
        # If the key is revoked during the read below, its old state goes into this table, which is then thrown away.
        known = self._known
        key = known.get(digest) or await self._store.call(keys.get, digest)
        if key is None:
            raise UnauthorizedError("This server does not know that key. Ask an admin for one.")
        known[digest] = key
        if key.revoked or (key.expires_at and key.expires_at <= time.time()):
            fate = "was revoked" if key.revoked else "has expired"
            raise UnauthorizedError(f"That key {fate}. Ask an admin for a new one.")
        return key

    async def all(self) -> list[Key]:
        return sorted((await self._store.call(keys.by_digest)).values(), key=lambda key: key.created_at)

    async def issue(self, grant: Grant, granted_at: float = 0) -> IssuedKey:
        granted_at = granted_at or await self._store.call(keys.now)
        secret, now = new_secret("shk"), time.time()
        expires_at = now + grant.expires_in_days * DAY if grant.expires_in_days else None
        key = Key(secrets.token_hex(6), grant.name, grant.role, grant.repos, now, expires_at, granted_at=granted_at)
        await self._store.call(keys.save, keys.digest_of(secret), key)
        return IssuedKey(*structs.astuple(key), key=secret)

    async def revoke(self, key_id: str) -> Key:
        for digest, key in (await self._store.call(keys.by_digest)).items():
            if key.id == key_id:
                revoked = structs.replace(key, revoked=True)
                await self._store.call(keys.save, digest, revoked)
                self._changed.set()
                return revoked
        raise NotFoundError(f"No key has the id {key_id!r}. `symhive keys list` shows the ids.")

    async def invite(self, invitation: Invitation, seconds: int = keys.CODE_SECONDS) -> JoinCode:
        if invitation.never_expires and invitation.expires_in_days:
            raise InvalidError("Give either never_expires or expires_in_days.")
        code = new_secret("shj")
        await self._store.call(keys.save_code, keys.digest_of(code), msgspec.json.encode(invitation), seconds)
        return JoinCode(code, time.time() + seconds)

    async def sign_in_code(self) -> JoinCode:
        """For an operator's key that lasts a day, so that a browser need not be given the admin key."""
        return await self.invite(Invitation("sign-in link", "admin", expires_in_days=1), SIGN_IN_SECONDS)

    async def invitations(self) -> list[OpenInvitation]:
        found = []
        for digest, (packed, expires_at) in (await self._store.call(keys.open_codes)).items():
            each = msgspec.json.decode(packed, type=Invitation)
            code_id = digest[:CODE_ID_LENGTH]
            found.append(OpenInvitation(code_id, each.name, each.role, each.repos, each.key_days, expires_at))
        return sorted(found, key=lambda each: each.expires_at)

    async def withdraw(self, code_id: str) -> None:
        digests = {digest[:CODE_ID_LENGTH]: digest for digest in await self._store.call(keys.open_codes)}
        taken = await self._store.call(keys.take_code, digests.get(code_id, ""))
        if taken is None:
            raise NotFoundError(f"No join code with the id {code_id!r} is open. If it was used, revoke its key.")

    async def redeem(self, code: str, device: str) -> IssuedKey:
        found = await self._store.call(keys.take_code, keys.digest_of(code.strip()))
        if found is None:
            raise UnauthorizedError("That join code is unknown, used or expired. Ask an admin for another.")
        packed, granted_at = found
        invitation = msgspec.json.decode(packed, type=Invitation)
        name = f"{invitation.name} ({device})" if device else invitation.name
        return await self.issue(Grant(name, invitation.role, invitation.repos, invitation.key_days), granted_at)
