"""The JSON Schema of a tool's arguments. Every agent pays for it in every conversation, so it is brief."""

from typing import Any

import msgspec

_NULL = {"type": "null"}
# Bounds are left out. The error for a value past one names it, and that is soon enough.
_UNSAID = ("title", "minimum", "maximum", "minItems", "maxItems", "minLength", "maxLength")


def compact_schema(arguments: type[msgspec.Struct]) -> dict[str, Any]:
    (root,), definitions = msgspec.json.schema_components([arguments], ref_template="{name}")

    def compact(schema: dict[str, Any]) -> dict[str, Any]:
        schema = dict(schema)
        if "$ref" in schema:  # some clients cannot follow one
            schema |= definitions[schema.pop("$ref")]
        if choices := [compact(each) for each in schema.pop("anyOf", ()) if each != _NULL]:
            schema |= choices[0] if len(choices) == 1 else {"anyOf": choices}
        if "enum" in schema and all(isinstance(each, str) for each in schema["enum"]):
            schema["type"] = "string"
        if isinstance(schema.get("items"), dict):
            schema["items"] = compact(schema["items"])
        if "properties" in schema:
            schema["properties"] = {name: compact(each) for name, each in schema["properties"].items()}
        return {
            word: value
            for word, value in schema.items()
            if word not in _UNSAID and (value or word not in ("default", "required"))
        }

    return compact(root)
