"""Tools over MCP: compact text, with no second copy as JSON."""

from collections.abc import Mapping
from typing import Any, get_args

from mcp import MCPError, types
from mcp.server import ServerRequestContext
from starlette.requests import Request

from symhive.service.call import Update
from symhive.service.dispatch import dispatch
from symhive.service.guard import option
from symhive.service.responses import explained
from symhive.tools.registry import Tool, Toolset, all_tools

Context = ServerRequestContext[Any, Request]

TOOLSETS: tuple[str, ...] = get_args(Toolset)
INSTRUCTIONS = f"""\
A live index of this team's code. Prefer it to grep and to reading whole files.
Find code with search_symbols or get_context, read it with get_file_outline then get_symbol, and call \
get_callers or get_impact before changing it.
symbol_id is path::Class.method, or just Class.method or a name.
repo is a name from list_repos or a folder's path, and optional where there is one. Searches also \
take * or owner/*.
More toolsets: {", ".join(TOOLSETS[1:])}. Add ?toolsets=all, or a comma list, to this server's URL."""


def request_of(context: Context) -> Request:
    assert context.request is not None
    return context.request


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
    toolsets = _toolsets(option(request, "toolsets") or "core")
    usable = [tool for tool in all_tools().values() if request.user.key.has_role(tool.role)]
    return types.ListToolsResult(tools=[_described(tool) for tool in usable if tool.toolset in toolsets])


def _toolsets(typed: str) -> set[str]:
    names = set(typed.lower().replace(",", " ").split())
    if unknown := sorted(names - {"all", *TOOLSETS}):
        message = f"There is no toolset {unknown[0]!r}. Use all, or some of: {', '.join(TOOLSETS)}."
        raise MCPError(types.INVALID_PARAMS, message)
    return set(TOOLSETS) if "all" in names else names


def _described(tool: Tool) -> types.Tool:
    annotations = types.ToolAnnotations(read_only_hint=tool.role == "read", open_world_hint=tool.open_world)
    if tool.role != "read":
        annotations.destructive_hint = tool.destructive
    return types.Tool(
        name=tool.name, description=tool.description, input_schema=tool.input_schema, annotations=annotations
    )
