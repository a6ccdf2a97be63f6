"""Puts the API, the gateway or both behind the guard, as one ASGI application."""

from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute
from starlette.types import ASGIApp

from symhive import __version__
from symhive.base.errors import NotFoundError
from symhive.runtime import board_passes
from symhive.runtime.service import Service
from symhive.server.guard import MAX_REQUEST_BYTES, Guard, OpenRoute
from symhive.server.responses import error_response, json_response

# Where an MCP client looks for a way to sign in, after a 401.
OAUTH_PATHS = ("/.well-known/{rest:path}", "/mcp/.well-known/{rest:path}", "/register")


@dataclass(frozen=True)
class AppPart:
    routes: Sequence[BaseRoute]
    open_routes: Sequence[OpenRoute] = ()  # these alone need no key
    chores: Sequence[Callable[[Service], Coroutine[Any, Any, None]]] = ()  # each runs for as long as the server


def build_app(service: Service, parts: Sequence[AppPart]) -> ASGIApp:
    open_routes = [OpenRoute("/health", health), OpenRoute("/version", version)]
    open_routes += [OpenRoute(path, _no_oauth, methods=["GET", "POST"]) for path in OAUTH_PATHS]
    app = Starlette(
        routes=[*open_routes, *(route for part in parts for route in (*part.routes, *part.open_routes))],
        exception_handlers={HTTPException: _refusal},
        max_body_size=MAX_REQUEST_BYTES,
    )
    app.state.service = service
    for chore in (each for part in parts for each in part.chores):
        service.spawn(chore(service))
    identify = partial(board_passes.identify, service)
    return Guard(app, identify, open_routes + [r for part in parts for r in part.open_routes])


async def health(request: Request) -> Response:
    """200 once a job could run, and 503 with the reason otherwise."""
    try:
        await request.app.state.service.check_ready()
    except Exception as error:
        return error_response(error)
    return json_response({"status": "ok"})


async def version(_: Request) -> Response:
    """The server's version."""
    return json_response({"name": "symhive", "version": __version__})


async def _no_oauth(_: Request) -> Response:
    """A 401 here would read as a failed registration, when all that is missing is the key."""
    return error_response(NotFoundError("symhive has no OAuth. Send a key, as `Authorization: Bearer KEY`."))


def _refusal(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    code = error.detail.lower().replace(" ", "_")
    message = f"{error.detail}: {request.method} {request.url.path[:200]}. /openapi.json lists the routes."
    return json_response({"error": {"code": code, "message": message}}, error.status_code, error.headers)
