"""Writes docs/tools.md from the tool registry: `.venv/bin/python scripts/tools_page.py`."""

import inspect
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import structs

from symhive.tools.answer import Listing
from symhive.tools.registry import MAX_RESULTS, MAX_TOKENS, Tool, all_tools
from symhive.tools.toolsets import TOOLSETS

PAGE = Path(__file__).parents[1] / "docs" / "tools.md"
COMMON_ARGUMENTS = ("repo", "max_results", "offset", "max_tokens")
INTRODUCTION = f"""\
# Tools

<!-- Made by scripts/tools_page.py from the tools' signatures and docstrings. Edit those. -->

Each tool is offered over MCP, over REST and by `symhive call`; [api.md](api.md) shows how. An agent sees the
`core` toolset unless its URL asks for more, as `/mcp?toolsets=all` or `/mcp?toolsets=core,edit` do.

| Common argument | Meaning |
|---|---|
| `repo` | A name from `list_repos`, or a path in an indexed folder. Optional where the connection has a \
default, or the key sees only one |
| `symbol_id` | `path::Qualified.name#kind`, or just `path::name`, `Class.method` or a name. An ambiguous \
one is answered with the candidates |
| `max_results`, `offset` | A page of rows, up to {MAX_RESULTS:,} |
| `max_tokens` | The budget for the text, up to {MAX_TOKENS:,}. Detail is dropped before rows are |

| Common field of the JSON | Meaning |
|---|---|
| `notes` | Doubts and omissions |
| `stale` | The folder has changes that the answer may not show |
| `total`, `next_offset` | In a list: how many rows there are, and where the next page starts |
| `unsearched` | In a list across repositories: those that were not searched |
"""


def type_of(schema: dict[str, Any]) -> str:
    if "enum" in schema:
        return " or ".join(f"`{each}`" for each in schema["enum"])
    if "anyOf" in schema:
        return ", or ".join(map(type_of, schema["anyOf"]))
    if "properties" in schema:
        return f"`{{{', '.join(schema['properties'])}}}`"
    return f"list of {type_of(schema['items'])}" if schema.get("items") else schema.get("type", "any")


def tool_lines(tool: Tool) -> Iterator[str]:
    yield f"### {tool.name}\n\n{inspect.getdoc(tool.function)}\n"
    fields = structs.fields(tool.arguments)
    if own := [field for field in fields if field.name not in COMMON_ARGUMENTS]:
        yield "| Argument | Type | Default |\n|---|---|---|"
        for field in own:
            default = f"`{json.dumps(field.default)}`" if not field.required and field.default else ""
            kind = type_of(tool.input_schema["properties"][field.name])
            yield f"| `{field.name}` | {kind} | {'required' if field.required else default} |"
        yield ""
    common = [
        f"`{field.name}={field.default}`" if not field.required and field.default else f"`{field.name}`"
        for field in fields
        if field.name in COMMON_ARGUMENTS
    ]
    result = [f"`{name}`" for name in tool.result.__struct_fields__ if name not in Listing.__struct_fields__]
    across = " `repo` may be `*` or `owner/*`." if tool.across else ""
    yield f"Takes {', '.join(common)}.{across} Role: {tool.role}. JSON: {', '.join(result)}.\n"


def page() -> str:
    lines = [INTRODUCTION]
    for toolset in TOOLSETS:
        if tools := [tool for _, tool in sorted(all_tools().items()) if tool.toolset == toolset]:
            lines += [f"## {toolset}\n", *(line for tool in tools for line in tool_lines(tool))]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page())
