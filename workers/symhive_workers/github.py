"""Listing an owner's repositories through GitHub's REST API, a page at a time."""

import time
from typing import NamedTuple
from urllib.parse import urlsplit

import httpx
import msgspec
from msgspec import Struct

from symhive import __version__
from symhive.base.errors import ForbiddenError, NotFoundError, UnavailableError
from symhive.base.settings import Settings
from symhive_workers.remote import TOKEN_NEEDS_SSO, TOKEN_REFUSED
from symhive_workers.web import WebClient, refuse_untrusted

# Oldest first, so that a repository added during the listing does not shift the pages.
LISTING = "per_page=100&sort=created&direction=asc"
WHO_AM_I = "user"
OWN_REPOS = f"user/repos?affiliation=owner&{LISTING}"  # the only route to a user's private repositories
SECONDARY_LIMIT_SECONDS = 60


class RateLimitedError(UnavailableError):
    def __init__(self, seconds: float | None) -> None:
        super().__init__("GitHub's rate limit is used up. Try again later; with GITHUB_TOKEN it is higher.")
        self.seconds = seconds  # `None` if GitHub did not say how long to wait


class Listed(Struct, frozen=True):
    full_name: str
    fork: bool = False
    archived: bool = False


class GitHubPage(NamedTuple):
    repos: list[Listed]
    next_url: str
    pause: float  # seconds until the rate limit allows the next request
    is_partial: bool = False  # single sign-on hid some repositories from the token


class GitHub(WebClient):
    def __init__(self, settings: Settings) -> None:
        headers = {"Accept": "application/vnd.github+json", "User-Agent": f"symhive/{__version__}"}
        if settings.github_token:
            headers["Authorization"] = f"Bearer {settings.github_token}"
        address = httpx.URL(api_url(settings))
        super().__init__(address, base_url=address, headers=headers, timeout=20, follow_redirects=True)

    def page(self, owner: str, url: str) -> GitHubPage:
        """Makes just one request, so that hitting a rate limit loses no work. A listing starts with an empty `url`."""
        as_user = f"users/{owner}/repos?{LISTING}"
        if url == WHO_AM_I:
            login, pause = self._login()
            return GitHubPage([], OWN_REPOS if login.lower() == owner.lower() else as_user, pause)
        address = self.base_url.join(url or f"orgs/{owner}/repos?{LISTING}")
        if (address.scheme, address.netloc) != (self.base_url.scheme, self.base_url.netloc):
            raise ForbiddenError(f"GitHub's next page is on {address.host}. Check SYMHIVE_GITHUB_API_URL.")
        response = self.ask(address)
        if response.status_code == 404 and not url:
            return GitHubPage([], WHO_AM_I if self._has_token else as_user, _pause_after(response))
        return self._listed(response, owner)

    def ask(self, url: httpx.URL | str) -> httpx.Response:
        """Returns a success or a 404. Raises `UnavailableError` for a failure that is worth trying again."""
        try:
            response = self.get(url)
        except httpx.HTTPError as error:
            refuse_untrusted(error, self.base_url.host)
            raise self._unavailable(type(error).__name__) from None
        status, pause = response.status_code, _pause_after(response)
        if status == 429 or (status == 403 and (pause or "rate limit" in response.text.lower())):
            raise RateLimitedError(pause or None)
        if response.is_server_error:
            raise self._unavailable(f"status {status}")
        if response.is_error and status != 404:
            raise ForbiddenError(self._refusal(response))
        return response

    def _refusal(self, response: httpx.Response) -> str:
        refused = f"GitHub refused the request with status {response.status_code}."
        if not self._has_token:
            return f"{refused} Set GITHUB_TOKEN."
        if response.status_code == 401:
            return TOKEN_REFUSED
        if "x-github-sso" in response.headers or "SAML" in response.text:
            return TOKEN_NEEDS_SSO
        return f"{refused} Check that GITHUB_TOKEN may read these repositories, and the organisation's IP allow list."

    @property
    def _has_token(self) -> bool:
        return "Authorization" in self.headers

    def _login(self) -> tuple[str, float]:
        """The login of the token's owner, and the pause before the next request."""
        try:
            response = self.ask(WHO_AM_I)
            return response.json()["login"], _pause_after(response)
        except (ForbiddenError, KeyError, ValueError):  # an app's token belongs to no user
            return "", 0

    def _listed(self, response: httpx.Response, owner: str) -> GitHubPage:
        if response.status_code == 404:
            raise NotFoundError(f"GitHub has no organisation or user {owner!r}. Check the name.")
        try:
            repos = msgspec.json.decode(response.content, type=list[Listed])
        except msgspec.DecodeError:
            raise NotFoundError(
                f"{self.base_url.host} does not answer as GitHub's API does. Check SYMHIVE_GITHUB_API_URL."
            ) from None
        is_own = response.url.path.endswith("/user/repos")  # then no organisation's repositories are missed
        is_partial = not is_own and response.headers.get("x-github-sso", "").startswith("partial-results")
        return GitHubPage(repos, response.links.get("next", {}).get("url", ""), _pause_after(response), is_partial)

    def _unavailable(self, cause: str) -> UnavailableError:
        return UnavailableError(f"{self.base_url.host} is not answering ({cause}). Check the network.")


def api_url(settings: Settings) -> str:
    """Derives an Enterprise server's API URL if it is not set, so that its token is never sent to github.com."""
    public, site = Settings(), settings.github_url.rstrip("/")
    if settings.github_api_url == public.github_api_url and site != public.github_url:
        host = urlsplit(site).hostname or ""
        return f"https://api.{host}" if host.endswith(".ghe.com") else f"{site}/api/v3"
    return settings.github_api_url


def _pause_after(response: httpx.Response) -> float:
    after, reset = (response.headers.get(name, "") for name in ("retry-after", "x-ratelimit-reset"))
    if after.isdecimal():
        return max(int(after), 1)
    if reset.isdecimal() and response.headers.get("x-ratelimit-remaining") == "0":
        return max(int(reset) - time.time(), 1)
    return 0
