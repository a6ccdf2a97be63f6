import asyncio
from collections.abc import AsyncGenerator
from contextlib import nullcontext
from typing import Any

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from symhive.runtime.answer import Answer
from symhive.runtime.call import Update
from symhive.server.dispatch import dispatch, tool_named
from symhive.server.leaving import while_connected
from symhive.server.responses import json_response
from symhive.tools.registry import all_tools
from symhive_api.routing import route, service_of
from symhive_api.streams import Event, event_stream


@route("GET", "/v1/tools")
async def list_tools(request: Request) -> dict[str, list[dict[str, Any]]]:
    """List the tools of every toolset."""
    return {
        "tools": [
            {
                "name": tool.name,
                "toolset": tool.toolset,
                "role": tool.role,
                "description": tool.description,
                "input_schema": tool.input_schema,
            }
            for tool in all_tools().values()
        ]
    }


@route("POST", "/v1/tools/{name}")
async def call_tool(request: Request, name: str, body: dict[str, Any]) -> Response:
    """Call a tool. `Accept` chooses JSON, `text/plain` as agents read it, or `text/event-stream`."""
    accepted = request.headers.get("accept", "")
    # A tool that writes runs to its end, since a script may send one and not wait.
    async with while_connected(request.receive) if tool_named(name).role == "read" else nullcontext():
        if "text/event-stream" in accepted:
            events = _streamed(request, name, body)
            # The first event is awaited here, so that a call that is refused outright gets an HTTP error status.
            return event_stream(request, events, first=await anext(events))
        fitted = await dispatch(service_of(request), request.user, name, body)
    if accepted.startswith("text/plain"):
        return PlainTextResponse(fitted.text)
    return json_response(await _as_json(fitted.answer, name, body))


async def _as_json(answer: Answer, name: str, body: dict[str, Any]) -> Answer:
    tool = all_tools()[name]
    if "max_tokens" not in tool.present_in(body):
        return answer
    return await asyncio.to_thread(answer.within, tool.parse(body)["max_tokens"])


async def _streamed(request: Request, name: str, body: dict[str, Any]) -> AsyncGenerator[Event, None]:
    updates: asyncio.Queue[Update | None] = asyncio.Queue()
    calling = asyncio.create_task(dispatch(service_of(request), request.user, name, body, updates.put))
    calling.add_done_callback(lambda _: updates.put_nowait(None))
    try:
        while update := await updates.get():
            if update.partial is None:
                yield Event("progress", {"done": update.done, "total": update.total, "message": update.message})
            else:
                yield Event("partial", update.partial)
        yield Event("result", await _as_json(calling.result().answer, name, body))
    finally:
        calling.cancel()
