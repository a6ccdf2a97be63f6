"""The MCP server."""

from typing import Any

from mcp.server import Server

from symhive import __version__
from symhive_gateway import prompts, resources, tools
from symhive_gateway.instructions import INSTRUCTIONS


def build_server() -> Server[Any]:
    server = Server(
        "symhive",
        version=__version__,
        instructions=f"{INSTRUCTIONS} Add ?toolsets=all, or a comma list, to this server's URL.",
        # No tool takes an argument from a header, and without this the SDK lists the tools on every call.
        get_tool_input_schema=lambda _: None,
        on_list_tools=tools.list_tools,
        on_call_tool=tools.call_tool,
        on_list_resources=resources.list_resources,
        on_list_resource_templates=resources.list_templates,
        on_read_resource=resources.read_resource,
        on_list_prompts=prompts.list_prompts,
        on_get_prompt=prompts.get_prompt,
    )
    server.middleware.clear()  # the default middleware only does tracing, which symhive does not export
    return server
