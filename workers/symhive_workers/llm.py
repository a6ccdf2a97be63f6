"""An OpenAI-compatible chat endpoint."""

import time
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime

import httpx
import msgspec
from msgspec import Struct

from symhive.base.errors import UnavailableError
from symhive.store.completions import ModelSettings
from symhive_workers.transfer import wait
from symhive_workers.web import WebClient, refuse_untrusted

SECONDS = 120
MAX_TEXT_LENGTH = 20_000
MAX_PAUSE_SECONDS = 60  # a longer wait would keep a worker from other jobs
_PAUSES = (1, 2, 4, 8)  # seconds before each new try, unless the server names the time
_TRY_AGAIN = (429, 503)
_ADVICE = {
    401: "Check SYMHIVE_MODEL_KEY.",
    403: "Check SYMHIVE_MODEL_KEY.",
    429: "Ask again later; what it has written is kept.",
}
_CHECK = "Check SYMHIVE_MODEL_URL and SYMHIVE_MODEL_NAME."


class CutOffError(UnavailableError):
    """The reply to one prompt was cut off. The other prompts are still worth sending."""


class _Message(Struct):
    content: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Reply(Struct):
    choices: list[_Choice]


class Model(WebClient):
    """It follows no redirect, so code goes only to the configured address.

    Neither that address nor a reply is quoted in an error: either may hold a secret.
    """

    def __init__(self, settings: ModelSettings) -> None:
        key, base = settings.model_key.strip(), settings.model_url.rstrip("/").removesuffix("/chat/completions")
        try:
            self._address = httpx.URL(f"{base}/chat/completions")
        except httpx.InvalidURL:
            raise UnavailableError(f"The model's address is no URL. {_CHECK}") from None
        super().__init__(self._address, headers={"Authorization": f"Bearer {key}"} if key else {}, timeout=SECONDS)
        self._name = settings.model_name

    def complete(self, prompt: str, check: Callable[[], object]) -> str:
        """`check` is called during pauses, and may raise to end them."""
        response = self._post(prompt)
        for usual in _PAUSES:
            if response.status_code not in _TRY_AGAIN or (pause := _retry_after(response, usual)) > MAX_PAUSE_SECONDS:
                break
            wait(pause, check)
            response = self._post(prompt)
        if not response.is_success:
            status = response.status_code
            raise UnavailableError(f"The model's server answered {status}. {_ADVICE.get(status, _CHECK)}")
        return _text_of(response)

    def _post(self, prompt: str) -> httpx.Response:
        body = {"model": self._name, "messages": [{"role": "user", "content": prompt}]}
        try:
            return self.post(self._address, json=body)
        except httpx.HTTPError as error:
            refuse_untrusted(error, "the model's server")
            raise UnavailableError(f"The model cannot be reached ({type(error).__name__}). {_CHECK}") from None


def _retry_after(response: httpx.Response, default: float) -> float:
    """The header holds seconds or a date."""
    said = response.headers.get("retry-after", "")
    with suppress(ValueError):
        return float(said)
    with suppress(ValueError):
        return parsedate_to_datetime(said).timestamp() - time.time()
    return default


def _text_of(response: httpx.Response) -> str:
    try:
        choice = msgspec.json.decode(response.content, type=_Reply).choices[0]
    except (ValueError, msgspec.DecodeError, IndexError):
        choice = _Choice(_Message())
    text = (choice.message.content or "").strip()
    if choice.finish_reason == "content_filter":
        raise CutOffError("The model's content filter cut off a reply, so it was not kept. Try another model.")
    if choice.finish_reason == "length" or len(text) > MAX_TEXT_LENGTH:
        raise CutOffError(
            "The model's reply was cut off for its length, so it was not kept. "
            "Raise the output or context limit on its server, or try another model."
        )
    if not text:
        raise UnavailableError(f"The model's reply holds no text. {_CHECK}")
    return text
