"""Logging in as a GitHub App. Its private key buys a token for each installation, which lasts an hour.

Each process keeps its own tokens in memory, and replaces one well before it expires. None is ever stored.
"""

import threading
import time
from contextlib import suppress
from datetime import datetime

import jwt
from msgspec import Struct

from symhive.base.errors import InvalidError, NotFoundError
from symhive.base.hosts.host import Created, Host, Token
from symhive_workers.hosts.api import HostApi

KEPT_SECONDS = 600  # so that a change to an installation is soon noticed
MARGIN_SECONDS = 1800  # a token is handed out only while it has this long to live, since a fetch may wait for a lock
NOT_INSTALLED_SECONDS = 10

_kept: dict[tuple[Host, str, str, str], tuple[Token | None, float]] = {}
_lock = threading.Lock()  # the poller's threads would each ask for one


class _Granted(Struct):
    token: str
    expires_at: datetime


def installation_token(host: Host, app_id: str, key: str, owner: str) -> Token | None:
    """`None` if the owner has not installed the App."""
    place = (host, app_id, key, owner.lower())
    with _lock:
        if place not in _kept or _kept[place][1] <= time.time():
            _kept[place] = _new_token(host, app_id, key, owner)
        return _kept[place][0]


def as_app(host: Host, app_id: str, key: str) -> HostApi:
    now = int(time.time())
    claims = {"iss": app_id, "iat": now - 60, "exp": now + 480}  # GitHub allows ten minutes, and clocks differ
    try:
        signed = jwt.encode(claims, key.replace("\\n", "\n"), "RS256")  # a file of variables has one line for each
    except (jwt.PyJWTError, ValueError, TypeError):
        raise InvalidError("The GitHub App's private key cannot be read. Give the whole .pem file.") from None
    return HostApi(host, Token(signed, f"the private key of the App {app_id}"))


def _new_token(host: Host, app_id: str, key: str, owner: str) -> tuple[Token | None, float]:
    with as_app(host, app_id, key) as api:
        for accounts in ("orgs", "users"):
            with suppress(NotFoundError):
                installation = api.ask(Created, f"{accounts}/{owner}/installation").value
                granted = api.ask(_Granted, f"app/installations/{installation.id}/access_tokens", "POST").value
                until = min(time.time() + KEPT_SECONDS, granted.expires_at.timestamp() - MARGIN_SECONDS)
                return Token(granted.token, f"the App's installation for {owner}", is_app=True), until
    return None, time.time() + NOT_INSTALLED_SECONDS
