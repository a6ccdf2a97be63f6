"""A tool's entry in the reference page, which `symhive call TOOL --help` prints too."""

import inspect
import json
from collections.abc import Iterator
from typing import Any

from msgspec import structs

from symhive.runtime.answer import Listing
from symhive.tools.argument_help import COMMON_ARGUMENTS
from symhive.tools.registry import Tool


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
        is_explained = tool.toolset == "core"
        yield f"| Argument | Type | Default |{' Meaning |' * is_explained}\n|---|---|---|{'---|' * is_explained}"
        for field in own:
            default = f"`{json.dumps(field.default)}`" if not field.required and field.default else ""
            schema = tool.input_schema["properties"][field.name]
            meaning = f" {schema.get('description', '')} |" * is_explained
            yield f"| `{field.name}` | {type_of(schema)} | {'required' if field.required else default} |{meaning}"
        yield ""
    common = [
        f"`{field.name}={field.default}`" if not field.required and field.default else f"`{field.name}`"
        for field in fields
        if field.name in COMMON_ARGUMENTS
    ]
    result = [f"`{name}`" for name in tool.result.__struct_fields__ if name not in Listing.__struct_fields__]
    across = " `repo` may be `*` or `owner/*`." if tool.across else ""
    yield f"Takes {', '.join(common)}.{across} Role: {tool.role}. JSON: {', '.join(result)}.\n"
