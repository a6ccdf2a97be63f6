"""The one gate in front of the API and the gateway: Host, Origin, size and key."""

import socket
from collections.abc import Awaitable, Callable, Sequence
from ipaddress import ip_address
from typing import Any
from urllib.parse import unquote, urlsplit

from starlette.requests import HTTPConnection
from starlette.routing import Match, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from symhive.base.access import Caller, Key
from symhive.base.checkout import Checkout, CopyName
from symhive.base.errors import ForbiddenError, TooLargeError, UnauthorizedError
from symhive.base.settings import FromEnvironment
from symhive.base.text import decode
from symhive.server.responses import error_response
from symhive.tools.arguments import check_length

MAX_REQUEST_BYTES = 8 * 2**20
MAX_OPEN_BYTES = 16_384  # anyone can send these, so they must be cheap to read
MAX_AGENT_LENGTH, MAX_REASON_LENGTH = 200, 400
MAX_LINE_BYTES = 16_384  # of the URL, and of each header


class HostSettings(FromEnvironment, frozen=True):
    host: str = "localhost"
    allowed_hosts: str = ""  # the names by which clients reach this server, separated by commas


class OpenRoute(Route):
    """A route that needs no key."""

    def __init__(
        self,
        path: str,
        endpoint: Callable[..., Any],
        methods: Sequence[str] = ("GET",),
        max_bytes: int = MAX_OPEN_BYTES,
    ) -> None:
        super().__init__(path, endpoint, methods=methods, max_body_size=max_bytes)
        self.max_bytes = max_bytes


class Guard:
    def __init__(
        self, app: ASGIApp, identify: Callable[[str, str], Awaitable[Key]], open_routes: Sequence[OpenRoute]
    ) -> None:
        self._app = app
        self._identify = identify
        self._open_routes = open_routes
        settings = HostSettings.load()
        names = ["localhost", "127.0.0.1", "[::1]", socket.gethostname(), settings.host]
        self._names = {_host_name(name.strip()) for name in names + settings.allowed_hosts.split(",")} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        try:
            _check_lines(scope)
            self._check_source(request)
            open_route = next((each for each in self._open_routes if each.matches(scope)[0] is Match.FULL), None)
            if not open_route:
                scope["user"] = _caller(request, await self._identify(secret_of(request), scope["path"]))
            _check_size(request, open_route.max_bytes if open_route else MAX_REQUEST_BYTES)
        except Exception as error:
            return await error_response(error)(scope, receive, send)
        return await self._app(scope, receive, send)

    def _check_source(self, request: HTTPConnection) -> None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        name = _host_name(host)
        # A hostile page can point its own name at this server (DNS rebinding). It cannot do so with a bare address.
        if name not in self._names and not _is_address(name):
            raise ForbiddenError(f"This server is not called {name!r}. Add the name to SYMHIVE_ALLOWED_HOSTS.")
        if origin and origin.partition("://")[2] != host and _host_name(origin) not in self._names:
            raise ForbiddenError(f"Pages from {origin!r} may not call this server. See SYMHIVE_ALLOWED_HOSTS.")


def secret_of(request: HTTPConnection) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    secret = token.strip() if scheme.lower() == "bearer" else request.headers.get("x-api-key")
    if not secret:
        raise UnauthorizedError("No key was sent. Send one as `Authorization: Bearer KEY`.")
    return secret


def option(request: HTTPConnection, name: str) -> str:
    """A setting of the connection: `?name=` in the URL, or the header `X-Symhive-Name`, percent-encoded."""
    return request.query_params.get(name) or unquote(request.headers.get(f"x-symhive-{name}", ""))


def _caller(request: HTTPConnection, key: Key) -> Caller:
    repo, checkout, copy = option(request, "repo"), option(request, "checkout"), option(request, "copy")
    check_length("repo", repo)
    return Caller(
        key,
        agent=option(request, "agent")[:MAX_AGENT_LENGTH],
        personal=_is_on(request, "personal"),
        repo=repo,
        is_elsewhere=not repo or _is_on(request, "elsewhere"),
        checkout=Checkout.from_header(checkout) if checkout else None,
        copy=CopyName.from_header(copy) if copy else None,
        alias=option(request, "alias"),
        unsent=option(request, "unsent")[:MAX_REASON_LENGTH],
        server_url=f"{request.scope['scheme']}://{request.headers.get('host', '')}",
        has_browser=_is_on(request, "browser") if option(request, "browser") else None,
    )


def _is_on(request: HTTPConnection, name: str) -> bool:
    return option(request, name).lower() not in ("", "0", "false", "no")


def _check_lines(scope: Scope) -> None:
    lines = [(b"The URL", scope["raw_path"] + scope["query_string"]), *scope["headers"]]
    for name, value in lines:
        if len(value) > MAX_LINE_BYTES:
            raise TooLargeError(f"{decode(name[:100])} is over {MAX_LINE_BYTES:,} bytes long. Send a shorter one.")


def _check_size(request: HTTPConnection, limit: int) -> None:
    if int(request.headers.get("content-length", 0)) > limit:
        raise TooLargeError(f"This request may hold {limit:,} bytes. Send less, or split it into several.")


def _host_name(address: str) -> str:
    try:
        return urlsplit(address if "://" in address else f"//{address}").hostname or ""
    except ValueError:
        return ""


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
