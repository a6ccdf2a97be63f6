"""A pass lets a browser answer one board without signing in.

It travels in a URL, which other programs and the browser's history can see. So it stands for its maker's key only on
that board's routes, and ends with the board or the key.
"""

import math
import time

from symhive.base.access import Key
from symhive.base.errors import UnauthorizedError
from symhive.base.local import new_secret
from symhive.runtime.keyring import ADMIN
from symhive.runtime.service import Service
from symhive.store import keys
from symhive.store.team import boards
from symhive.store.team.boards import Board

PREFIX = "shb"


async def issue(service: Service, board: Board) -> str:
    secret = new_secret(PREFIX)
    await service.store.call(boards.save_pass, keys.digest_of(secret), board)
    return secret


async def identify(service: Service, secret: str, path: str) -> Key:
    """The key that a request for `path` is made under, whether it sent a key or a pass."""
    board = await service.store.call(boards.by_pass, keys.digest_of(secret)) if secret.startswith(PREFIX) else None
    if board is None:
        return await service.keyring.identify(secret)
    if f"{path}/".startswith(f"/v1/boards/{board.id}/"):
        for key in (ADMIN, *await service.keyring.all()):
            if key.id == board.asker.key_id and not key.revoked and time.time() < (key.expires_at or math.inf):
                return key
    raise UnauthorizedError("That pass is for one board, and for as long as its key lasts. Sign in with a key.")
