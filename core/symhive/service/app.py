"""Puts the API, the gateway or both behind the guard, as one ASGI application."""

from collections.abc import Sequence
from dataclasses import dataclass

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp

from symhive import __version__
from symhive.service.guard import MAX_REQUEST_BYTES, Guard
from symhive.service.responses import error_response, json_response
from symhive.service.service import Service


@dataclass(frozen=True)
class Part:
    routes: Sequence[BaseRoute]
    open_routes: Sequence[BaseRoute] = ()  # these alone need no key


def build_app(service: Service, parts: Sequence[Part]) -> ASGIApp:
    open_routes = [Route("/health", health), Route("/version", version)]
    app = Starlette(
        routes=[*open_routes, *(route for part in parts for route in (*part.routes, *part.open_routes))],
        exception_handlers={HTTPException: _refusal},
        max_body_size=MAX_REQUEST_BYTES,
    )
    app.state.service = service
    return Guard(app, service.keyring.identify, open_routes + [r for part in parts for r in part.open_routes])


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


def _refusal(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    code = error.detail.lower().replace(" ", "_")
    message = f"{error.detail}: {request.method} {request.url.path}. /openapi.json lists the routes."
    return json_response({"error": {"code": code, "message": message}}, error.status_code, error.headers)
