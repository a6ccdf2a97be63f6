"""Server-sent events."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import NamedTuple

import msgspec
from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.requests import Request
from starlette.responses import Response

from symhive.server.guard import secret_of
from symhive.server.responses import error_body, explained
from symhive_api.routing import service_of

SEND_SECONDS = 30  # a client that reads nothing for this long is dropped


class Event(NamedTuple):
    name: str
    data: object
    id: str | None = None


def event_stream(request: Request, events: AsyncGenerator[Event, None], first: Event | None = None) -> Response:
    """A failure ends the stream with an `error` event, and so does revoking the key."""

    async def encoded() -> AsyncIterator[ServerSentEvent]:
        try:
            async with aclosing(events):
                if first:
                    yield _encode(first)
                async for event in events:
                    await service_of(request).keyring.identify(secret_of(request))
                    yield _encode(event)
        except Exception as error:
            yield _encode(Event("error", error_body(explained(error))))

    return EventSourceResponse(encoded(), send_timeout=SEND_SECONDS)


def _encode(event: Event) -> ServerSentEvent:
    return ServerSentEvent(msgspec.json.encode(event.data).decode(), event=event.name, id=event.id)
