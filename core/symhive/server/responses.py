"""JSON replies, and the one place where an exception becomes words for the user."""

import logging
from collections.abc import Mapping

import msgspec
from starlette.responses import Response

from symhive.base.errors import SymhiveError, UnauthorizedError
from symhive.store.connection import plain_errors

log = logging.getLogger(__name__)


def explained(error: Exception) -> SymhiveError:
    try:
        with plain_errors():
            raise error
    except SymhiveError as known:
        return known
    except Exception:
        log.exception("A request failed")
    return SymhiveError("symhive failed on this request. The server's log has the cause; please report it.")


def error_body(error: SymhiveError) -> dict[str, dict[str, str]]:
    return {"error": {"code": error.code, "message": str(error)}}


def json_response(body: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(msgspec.json.encode(body), status, headers, "application/json")


def error_response(error: Exception) -> Response:
    known = explained(error)
    challenge = {"WWW-Authenticate": "Bearer"} if isinstance(known, UnauthorizedError) else None
    return json_response(error_body(known), known.status, challenge)
