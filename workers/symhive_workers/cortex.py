"""Requests to Firekeep's Cortex. No redirect is followed, so its key goes to no other address."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx
import msgspec
from msgspec import Struct

from symhive.base.errors import InvalidError, UnavailableError
from symhive.features.memories.cortex import CortexMemory, CortexSettings
from symhive_workers.web import WebClient, refuse_untrusted

LEARNED = "action_log"  # the source of what agents recorded. The others include documents and mail, some private
_ADVICE = {
    401: " Check FIREKEEP_INTERNAL_KEY.",
    403: " FIREKEEP_INTERNAL_KEY lacks the scope for this; an export needs `admin`.",
    404: " Check FIREKEEP_CORTEX_URL.",
}


class _Metadata(Struct):
    tags: list[str] | None = None
    domain: str | None = None
    timestamp: str | None = None


class _Source(Struct):
    content: str
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)


class _Recalled(Struct):
    sources: list[_Source]
    degraded: bool = False


class _Exported(Struct):
    type: str
    text: str = ""
    source: str | None = None
    tags: list[str] | None = None
    created_at: str | None = None
    metadata: _Metadata | None = None


def learn(body: dict[str, Any], seconds: float) -> None:
    with _response("POST", "/memory/learn", seconds, json=body) as response:
        msgspec.json.decode(response.read(), type=dict[str, Any])  # a proxy's sign-in page is a 200 too


def recall(body: dict[str, Any], seconds: float) -> tuple[list[CortexMemory], bool]:
    """The memories, best first, and whether Cortex could search only a part of its store."""
    with _response("POST", "/memory/recall", seconds, json=body) as response:
        answer = msgspec.json.decode(response.read(), type=_Recalled)
    return [
        CortexMemory.of(each.content, about.tags or [], about.domain or "", about.timestamp or "")
        for each in answer.sources
        for about in [each.metadata]
    ], answer.degraded


def export(namespace: str, seconds: float) -> tuple[list[CortexMemory], int]:
    """What agents recorded, and the number of other texts. The lines of Cortex's graph are passed over."""
    found, others = [], 0
    with _response("GET", "/memory/export", seconds, params={"namespace": namespace} if namespace else {}) as response:
        for line in filter(str.strip, response.iter_lines()):
            item = msgspec.json.decode(line, type=_Exported)
            if item.type == "memory" and item.source == LEARNED and item.text.strip():
                domain = (item.metadata and item.metadata.domain) or ""
                found.append(CortexMemory.of(item.text, item.tags or [], domain, item.created_at or ""))
            else:
                others += item.type == "memory"
    return found, others


@contextmanager
def _response(method: str, path: str, seconds: float, **options: Any) -> Iterator[httpx.Response]:
    """No error quotes the reply, the address or the headers, since any of them may hold a secret."""
    settings = CortexSettings.load()
    if not settings.cortex_url:
        raise InvalidError("The workers have no FIREKEEP_CORTEX_URL. Set it for them too.")
    headers = {"X-API-Key": settings.internal_key.strip()} if settings.internal_key else {}
    try:
        url = httpx.URL(settings.cortex_url.rstrip("/") + path)
        with (
            WebClient(url, headers=headers, timeout=seconds) as client,
            client.stream(method, url, **options) as response,
        ):
            if not response.is_success:
                raise UnavailableError(
                    f"Cortex answered {response.status_code}.{_ADVICE.get(response.status_code, '')}"
                )
            yield response
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        refuse_untrusted(error, "Cortex")
        raise UnavailableError(f"Cortex gave no answer ({type(error).__name__}). Check FIREKEEP_CORTEX_URL.") from None
    except msgspec.DecodeError:
        raise UnavailableError("What answered is not in Cortex's format. Check FIREKEEP_CORTEX_URL.") from None
