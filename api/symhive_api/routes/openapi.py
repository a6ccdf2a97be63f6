import inspect
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import compile_path

from symhive import __version__
from symhive.server import app
from symhive.tools.registry import all_tools
from symhive_api.routing import all_endpoints, route


class Problem(msgspec.Struct):
    code: str
    message: str


class Failure(msgspec.Struct):
    error: Problem


class Operation(NamedTuple):
    method: str
    path: str
    name: str
    description: str | None
    access: str
    body: Any = None
    result: Any = Any
    status: int = 200


def _operations() -> Iterator[Operation]:
    for probe in (app.health, app.version):
        yield Operation("GET", f"/{probe.__name__}", f"get_{probe.__name__}", probe.__doc__, "open")
    for each in all_endpoints():
        result = Any if each.hints["return"] is Response else each.hints["return"]
        name, description = each.function.__name__, inspect.getdoc(each.function)
        yield Operation(
            each.method, each.path, name, description, each.access, each.hints.get("body"), result, each.status
        )
    for name, tool in all_tools().items():
        yield Operation(
            "POST", f"/v1/tools/{name}", f"tool_{name}", tool.description, tool.role, tool.arguments, tool.result
        )


def _described(operation: Operation, schemas: dict[Any, Any]) -> dict[str, Any]:
    def content(shape: Any) -> dict[str, Any]:
        return {"content": {"application/json": {"schema": schemas[shape]}}}

    described = {
        "operationId": operation.name,
        "description": operation.description or "",
        "x-role": operation.access,
        "parameters": [
            {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
            for name in compile_path(operation.path)[2]
        ],
        "responses": {
            str(operation.status): {"description": "Success", **content(operation.result)},
            "default": {"description": "Failure", **content(Failure)},
        },
    }
    if operation.body:
        described["requestBody"] = content(operation.body)
    if operation.access == "open":
        described["security"] = []
    return described


@cache
def _document() -> dict[str, Any]:
    operations = list(_operations())
    shapes = [Failure, *(shape for each in operations for shape in (each.body, each.result))]
    schemas, components = msgspec.json.schema_components(shapes, ref_template="#/components/schemas/{name}")
    paths: dict[str, dict[str, Any]] = {}
    for each in operations:
        described = _described(each, dict(zip(shapes, schemas, strict=True)))
        paths.setdefault(compile_path(each.path)[1], {})[each.method.lower()] = described
    schemes = {
        "bearer": {"type": "http", "scheme": "bearer"},
        "header": {"type": "apiKey", "in": "header", "name": "X-API-Key"},
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "symhive", "version": __version__},
        "security": [{name: []} for name in schemes],
        "paths": paths,
        "components": {"schemas": components, "securitySchemes": schemes},
    }


@route("GET", "/openapi.json")
async def get_openapi(request: Request) -> dict[str, Any]:
    """Describe every route and tool."""
    return _document()
