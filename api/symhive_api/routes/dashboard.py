import asyncio
from collections.abc import AsyncGenerator
from contextlib import suppress
from pathlib import Path
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.staticfiles import StaticFiles

from symhive_api.overview import overview
from symhive_api.routing import route, service_of
from symhive_api.streams import Event, event_stream

MIN_SECONDS, MAX_SECONDS = 0.25, 1  # between two events

_files = StaticFiles(directory=Path(__file__).parents[1] / "static")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


@route("GET", "/", "open")
async def get_dashboard(request: Request) -> Response:
    """The dashboard, which asks for a key."""
    return await get_static_file(request, "index.html")


@route("GET", "/static/{name:path}", "open")
async def get_static_file(request: Request, name: str) -> Response:
    """One of the dashboard's files."""
    response = await _files.get_response(name, request.scope)
    response.headers.update(_HEADERS)
    return response


@route("GET", "/v1/overview/events")
async def stream_overview(request: Request) -> Response:
    """Stream what changed on the dashboard, at least once a second. `?filter=` narrows the repositories."""
    return event_stream(request, _changes(request))


async def _changes(request: Request) -> AsyncGenerator[Event, None]:
    service, sought = service_of(request), request.query_params.get("filter", "").strip()
    sent: dict[str, Any] = {}
    with service.store.news("job") as changed:
        while True:
            changed.clear()
            current = await overview(service, request.user.key, sought)
            yield Event("overview", {name: each for name, each in current.items() if each != sent.get(name)})
            sent = current
            await asyncio.sleep(MIN_SECONDS)
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), MAX_SECONDS - MIN_SECONDS)
