"""A route is one typed function, from which the router and OpenAPI are derived.

It takes the `Request`, the parameters of its path and, if it reads JSON, a typed `body`. It returns a
`Response`, or a value to send as JSON.
"""

import logging
import pkgutil
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from typing import Any, Literal, TypeVar, get_type_hints

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from symhive.base.access import Role
from symhive.base.errors import InvalidError
from symhive.runtime.service import Service
from symhive.server.app import AppPart
from symhive.server.guard import MAX_OPEN_BYTES, OpenRoute
from symhive.server.pulls import keep_reviewing
from symhive.server.responses import error_response, json_response
from symhive.tools.arguments import check_length

Access = Role | Literal["open", "operator"]  # an operator is an admin for all repositories
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Awaitable[Any]])

MAX_SEGMENT_LENGTH = 255  # of an id or a name in a route's path

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Endpoint:
    method: str
    path: str
    access: Access
    status: int
    function: Callable[..., Awaitable[Any]]
    open_bytes: int  # the largest body, if the route is open

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.function)

    async def respond(self, request: Request) -> Response:
        try:
            if self.access == "operator":
                request.user.key.require_operator()
            elif self.access != "open":
                request.user.key.require(self.access)
            for name, value in request.path_params.items():
                check_length(name, value, MAX_SEGMENT_LENGTH)
            body = {"body": parsed(await request.body(), self.hints["body"])} if "body" in self.hints else {}
            result = await self.function(request, **request.path_params, **body)
            self._log(request)
            return result if isinstance(result, Response) else json_response(result, self.status)
        except HTTPException:
            raise
        except ClientDisconnect:
            return Response(status_code=400)
        except Exception as error:
            return error_response(error)

    def _log(self, request: Request) -> None:
        """Logs who changed what. Tool calls are logged elsewhere."""
        if self.method != "GET" and not self.path.startswith("/v1/tools/"):
            key_id = None if self.access == "open" else request.user.key.id
            log.info("request", extra={"route": f"{self.method} {request.url.path}", "key_id": key_id})


def parsed(body: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(body or b"{}", type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InvalidError(f"The request's body is wrong: {error}. /openapi.json gives its shape.") from None


_endpoints: list[Endpoint] = []


def route(
    method: str, path: str, access: Access = "read", status: int = 200, open_bytes: int = MAX_OPEN_BYTES
) -> Callable[[F], F]:
    def register(function: F) -> F:
        _endpoints.append(Endpoint(method, path, access, status, function, open_bytes))
        return function

    return register


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


@cache
def all_endpoints() -> list[Endpoint]:
    routes = import_module("symhive_api.routes")
    for module in pkgutil.iter_modules(routes.__path__, f"{routes.__name__}."):
        import_module(module.name)
    return _endpoints


def api() -> AppPart:
    keyed = [Route(each.path, each.respond, methods=[each.method]) for each in all_endpoints() if each.access != "open"]
    open_ones = [each for each in all_endpoints() if each.access == "open"]
    open_routes = [OpenRoute(each.path, each.respond, [each.method], each.open_bytes) for each in open_ones]
    return AppPart(keyed, open_routes, [keep_reviewing])
