"""Requests to a git host's REST API. The invariant is that no request, and so no token, goes anywhere else."""

import time
from typing import TypeVar

import httpx
import msgspec

from symhive import __version__
from symhive.base.errors import ForbiddenError, NotFoundError, UnavailableError
from symhive.base.hosts.advice import RateLimitedError, how_to_give_token, token_refused
from symhive.base.hosts.host import Host, Reply, Token
from symhive_workers.transfer import SilentHostError
from symhive_workers.web import WebClient, refuse_untrusted

T = TypeVar("T")


class HostApi(WebClient):
    def __init__(self, host: Host, token: Token) -> None:
        if not host.api_url:
            raise host.lacks_api()
        self.host, self.token = host, token
        self.pause: float = 0  # seconds until the rate limit allows the next request
        headers = {"Accept": "application/json", "User-Agent": f"symhive/{__version__}"}
        if token.secret:
            headers["Authorization"] = host.api_authorization(token.secret)
        address, hooks = httpx.URL(host.api_url), {"request": [self._require_own]}
        super().__init__(address, base_url=address, headers=headers, timeout=20, event_hooks=hooks)

    def ask(self, shape: type[T], url: str, method: str = "GET", body: object = None) -> Reply[T]:
        try:
            # Only a GET follows a redirect, since following would turn any other request into one.
            response = self.request(method, url, json=body, follow_redirects=method == "GET")
        except httpx.HTTPError as error:
            refuse_untrusted(error, self.base_url.host)
            kind = SilentHostError if isinstance(error, httpx.TimeoutException) else UnavailableError
            raise kind(self._not_answering(type(error).__name__)) from None
        self.pause = _pause_after(response)
        self._require_success(response)
        try:
            value = msgspec.json.decode(response.content, type=shape)
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise ForbiddenError(
                f"{self.base_url} does not answer as {type(self.host).__name__}'s API does. {self._check_address()}"
            ) from None
        return Reply(value, self._next_url(response), response.headers)

    def _next_url(self, response: httpx.Response) -> str:
        """A host behind a proxy links to its public address, so only the query of such a link is used."""
        if not (link := response.links.get("next", {}).get("url")):
            return ""
        address = response.url.join(link)
        return str(address if self._is_own(address) else response.url.copy_with(query=address.query))

    def _is_own(self, address: httpx.URL) -> bool:
        return str(address).lower().startswith(str(self.base_url).lower())  # the base ends with a slash

    def _require_own(self, request: httpx.Request) -> None:
        """Runs before each request, also after a redirect."""
        if not self._is_own(request.url):
            place = f"{request.url.scheme}://{request.url.netloc.decode()}"
            raise ForbiddenError(f"{self.base_url} points outside itself, to {place}. {self._check_address()}")

    def _require_success(self, response: httpx.Response) -> None:
        status = response.status_code
        if status == 429 or (status == 403 and (self.pause or "rate limit" in response.text.lower())):
            raise RateLimitedError(self.host, self.token, self.pause)
        if response.is_server_error:
            raise UnavailableError(self._not_answering(f"status {status}"))
        if status in (404, 410):
            raise NotFoundError(f"{self.host.address} has no {response.url.path}. Check that its token may see that.")
        if not response.is_success:
            raise ForbiddenError(self._refusal(response))

    def _refusal(self, response: httpx.Response) -> str:
        refused = f"{self.host.address} refused the request with status {response.status_code}."
        if not self.token.secret:
            return f"{refused} To log in, {how_to_give_token(self.host)}."
        if response.status_code == 401:
            return token_refused(self.host, self.token)
        advice = f"{refused} Check the permissions of {self.token.name}, and any IP allow list."
        return self.host.refusal(self.token, response.headers, response.text) or advice

    def _check_address(self) -> str:
        return "Check SYMHIVE_GITHUB_API_URL." if self.host.is_default else "Check SYMHIVE_GIT_HOSTS."

    def _not_answering(self, cause: str) -> str:
        return f"{self.base_url.host} is not answering ({cause}). Check the network."


def _pause_after(response: httpx.Response) -> float:
    """GitLab's headers are GitHub's without the `x-`. Both give the time of the reset."""

    def header(name: str) -> str:
        return str(response.headers.get(name) or response.headers.get(f"x-{name}", ""))

    after, reset = header("retry-after"), header("ratelimit-reset")
    if after.isdecimal():
        return max(int(after), 1)
    if reset.isdecimal() and header("ratelimit-remaining") == "0":
        return max(int(reset) - time.time(), 1)
    return 0
