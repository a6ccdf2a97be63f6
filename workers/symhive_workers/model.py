"""An OpenAI-compatible chat endpoint."""

import httpx

from symhive.errors import UnavailableError
from symhive.store.completions import ModelSettings

SECONDS = 120
MAX_TEXT_LENGTH = 20_000
_ADVICE = {
    401: "Check SYMHIVE_MODEL_KEY.",
    403: "Check SYMHIVE_MODEL_KEY.",
    429: "Ask again later; what it has written is kept.",
}
_CHECK = "Check SYMHIVE_MODEL_URL and SYMHIVE_MODEL_NAME."


class Model(httpx.Client):
    """It follows no redirect, so code goes only to the configured address."""

    def __init__(self, settings: ModelSettings) -> None:
        key = settings.model_key.strip()
        super().__init__(headers={"Authorization": f"Bearer {key}"} if key else {}, timeout=SECONDS)
        self._name = settings.model_name
        self._address = settings.model_url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"

    def complete(self, prompt: str) -> str:
        # Neither the address nor the reply is quoted in an error: either may hold a secret.
        body = {"model": self._name, "messages": [{"role": "user", "content": prompt}]}
        try:
            response = self.post(self._address, json=body)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise UnavailableError(f"The model cannot be reached ({type(error).__name__}). {_CHECK}") from None
        if not response.is_success:
            status = response.status_code
            raise UnavailableError(f"The model's server answered {status}. {_ADVICE.get(status, _CHECK)}")
        try:
            text: str = response.json()["choices"][0]["message"]["content"].strip()
        except (ValueError, LookupError, TypeError, AttributeError):
            text = ""
        if not text:
            raise UnavailableError(f"The model's reply holds no text. {_CHECK}")
        return text[:MAX_TEXT_LENGTH]
