"""The little of MCP that the bridge must know: the opening exchange, and the headers of a request."""

import base64
import re
from typing import Any

from msgspec import Struct

from symhive import __version__
from symhive_gateway.instructions import INSTRUCTIONS

Json = dict[str, Any]

HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
STATELESS_VERSION = "2026-07-28"
PARSE_ERROR, INVALID_REQUEST, INTERNAL_ERROR = -32700, -32600, -32603

_META = "io.modelcontextprotocol/"
_IDENTITY = {"name": "symhive", "version": __version__}
_OFFER = {
    "capabilities": {
        "prompts": {"listChanged": False},
        "resources": {"listChanged": False, "subscribe": False},
        "tools": {"listChanged": False},
    },
    "instructions": f"{INSTRUCTIONS} The user adds them with `symhive setup --toolsets all`.\n"
    "Here repo defaults to the project that you work in.",
}

DISCOVERED = _OFFER | {
    "supportedVersions": [STATELESS_VERSION],
    "resultType": "complete",
    "cacheScope": "private",
    "ttlMs": 0,
    "_meta": {f"{_META}serverInfo": _IDENTITY},
}
ROOTS_WANTED = {"resultType": "input_required", "inputRequests": {"roots": {"method": "roots/list"}}}


class Message(Struct):
    """A request, a notification (without `id`) or a response (without `method`)."""

    id: int | str | None = None
    method: str = ""
    params: Json | None = None
    result: Any = None

    def param(self, *path: str) -> Any:
        value: Any = self.params
        for name in path:
            value = value.get(name) if isinstance(value, dict) else None
        return value

    @property
    def arguments(self) -> Json:
        return given if isinstance(given := self.param("arguments"), dict) else {}

    @property
    def version(self) -> Any:
        """The protocol version, which only requests of the stateless revision carry."""
        return self.param("_meta", f"{_META}protocolVersion")

    @property
    def offers_roots(self) -> bool:
        where = ("_meta", f"{_META}clientCapabilities") if self.version else ("capabilities",)
        return self.param(*where, "roots") is not None

    def headers(self, negotiated: str) -> dict[str, str]:
        headers = {"MCP-Protocol-Version": self.version or negotiated}
        if self.version:
            headers |= {"Mcp-Method": self.method, "Mcp-Name": self.param("name") or self.param("uri")}
        return {name: _header_value(str(value)) for name, value in headers.items() if value}

    def failure(self, words: str) -> Json:
        """A tool's failure is a result, because that is what clients show to the model."""
        if self.method != "tools/call":
            return error(INTERNAL_ERROR, words)
        return self.tool_result(words, is_error=True)

    def tool_result(self, words: str, is_error: bool = False) -> Json:
        result = {"content": [{"type": "text", "text": words}], "isError": is_error}
        return {"result": result | ({"resultType": "complete"} if self.version else {})}


def initialized(asked: object) -> Json:
    version = asked if asked in HANDSHAKE_VERSIONS else HANDSHAKE_VERSIONS[-1]
    return _OFFER | {"protocolVersion": version, "serverInfo": _IDENTITY}


def error(code: int, words: str) -> Json:
    return {"error": {"code": code, "message": words}}


def _header_value(text: str) -> str:
    is_plain = re.fullmatch(r"(?!=\?)[!-~]+", text)
    return text if is_plain else f"=?base64?{base64.b64encode(text.encode()).decode()}?="
