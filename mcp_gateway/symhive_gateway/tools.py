"""Tools over MCP: compact text, with no second copy as JSON."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from mcp import MCPError, types
from mcp.server import ServerRequestContext
from starlette.requests import Request

from symhive.runtime.call import Update
from symhive.server.dispatch import dispatch
from symhive.server.guard import option
from symhive.server.responses import explained
from symhive.tools.registry import Tool, all_tools
from symhive.tools.toolsets import toolsets_named

Context = ServerRequestContext[Any, Request]


def request_of(context: Context) -> Request:
    assert context.request is not None
    return context.request


@contextmanager
def refusing(data: object = None) -> Iterator[None]:
    """Turns a failure into the protocol's own error."""
    try:
        yield
    except Exception as error:
        known = explained(error)
        raise MCPError(types.INVALID_PARAMS if known.status < 500 else types.INTERNAL_ERROR, str(known), data) from None


async def text_of(context: Context, name: str, arguments: Mapping[str, Any]) -> str:
    """A tool's answer in words, with its progress and early rows sent on the way."""
    request = request_of(context)
    reached = -1.0

    async def report(update: Update) -> None:
        nonlocal reached
        # The protocol wants each notification to show more progress than the one before.
        reached = update.done if update.done > reached else round(reached + 0.001, 3)
        total = max(update.total, reached) if update.total else None
        await context.session.report_progress(reached, total, update.message)

    listens = context.meta is not None and context.meta.get("progress_token") is not None
    service = request.app.state.service
    return (await dispatch(service, request.user, name, arguments, report if listens else None)).text


async def call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
    try:
        text, failed = await text_of(context, params.name, params.arguments or {}), False
    except Exception as error:
        text, failed = str(explained(error)), True
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)


async def list_tools(context: Context, _: types.PaginatedRequestParams | None) -> types.ListToolsResult:
    request = request_of(context)
    with refusing():
        toolsets = toolsets_named(option(request, "toolsets") or "core")
    usable = [tool for tool in all_tools().values() if request.user.key.has_role(tool.role)]
    return types.ListToolsResult(tools=[_described(tool) for tool in usable if tool.toolset in toolsets])


def _described(tool: Tool) -> types.Tool:
    annotations = types.ToolAnnotations(read_only_hint=tool.role == "read", open_world_hint=tool.open_world)
    if tool.role != "read":
        annotations.destructive_hint = tool.destructive
    return types.Tool(
        name=tool.name, description=tool.description, input_schema=tool.input_schema, annotations=annotations
    )
