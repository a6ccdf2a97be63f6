"""GitHub, with its Enterprise editions."""

import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import parse_qs, urlsplit

from msgspec import Struct, field
from msgspec.json import decode as from_json

from symhive.base.errors import ForbiddenError, NotFoundError
from symhive.base.hosts.host import (
    Api,
    Comment,
    Created,
    Delivery,
    Headers,
    Host,
    Hosted,
    Page,
    Pull,
    Token,
    all_pages,
    hex_signature,
    is_same_secret,
)
from symhive.base.text import decode

# Oldest first, so that a repository added during the listing does not shift the pages.
_LISTING = "per_page=100&sort=created&direction=asc"
_INSTALLED = "installation/repositories"
_OWN = "user/repos"  # the only route to a user's private repositories
_CODE_MAY_HAVE_CHANGED = ("opened", "reopened", "synchronize", "synchronized", "edited")  # an edit may change the base


class Account(Struct):
    login: str = ""
    visibility: str = "public"  # only Gitea sends it


class Repository(Struct):
    full_name: str
    id: int = 0
    private: bool = True  # also for an internal one
    fork: bool = False
    archived: bool = False
    clone_url: str = ""
    default_branch: str = ""
    owner: Account = field(default_factory=Account)

    def hosted(self) -> Hosted:
        is_public = not self.private and self.owner.visibility == "public"
        return Hosted(str(self.id or self.full_name), self.full_name, is_public, self.fork, self.archived)


class _Installed(Struct):
    repositories: list[Repository]


class _Branch(Struct):
    ref: str
    sha: str


class _Pull(Struct):
    state: str
    base: _Branch
    head: _Branch


class _Comment(Struct):
    id: int
    body: str = ""


class _Push(Struct):
    repository: Repository
    ref: str
    after: str = ""


class _RepositoryEvent(Struct):
    repository: Repository
    action: str = ""
    number: int = 0


class _Installation(Struct):
    account: Account


class _InstallationEvent(Struct):
    installation: _Installation


class GitHub(Host):
    kind = "github"
    git_user = "x-access-token"
    owners_are = "organisation or user"
    nests_owners = False
    probe = "rate_limit"
    event_header = "x-github-event"

    @classmethod
    def api_of(cls, url: str) -> str:
        site = urlsplit(url).hostname or ""
        return f"https://api.{site}" if site == "github.com" or site.endswith(".ghe.com") else f"{url}/api/v3"

    def refusal(self, token: Token, headers: Headers, text: str) -> str:
        if "x-github-sso" not in headers and not re.search("SAML (SSO|enforcement)", text):
            return ""
        return (
            f"The organisation uses SAML single sign-on, and {token.name} is not authorised for it. "
            "Authorise the token with Configure SSO, in GitHub's token settings."
        )

    def _listings(self, api: Api, owner: str) -> Iterator[str]:
        if api.token.is_app:
            yield f"{_INSTALLED}?per_page=100"
        yield f"orgs/{owner}/repos?{_LISTING}"
        login = ""
        with suppress(ForbiddenError, NotFoundError):  # a workflow's token belongs to no user
            login = api.token.secret and api.ask(Account, "user").value.login
        is_own = login.lower() == owner.lower()
        yield f"{_OWN}?affiliation=owner&{_LISTING}" if is_own else f"users/{owner}/repos?{_LISTING}"

    def _page(self, api: Api, url: str) -> Page:
        path = urlsplit(url).path
        if path.endswith(_INSTALLED):
            installed, next_url, headers = api.ask(_Installed, url)
            rows = installed.repositories
        else:
            rows, next_url, headers = api.ask(list[Repository], url)
        # In a listing of the user's own repositories, no organisation's are missed.
        is_partial = headers.get("x-github-sso", "").startswith("partial-results") and not path.endswith(_OWN)
        gap = f"Some were not listed. {self.refusal(api.token, headers, '')}" if is_partial else ""
        return Page([each.hosted() for each in rows], next_url, gap)

    def repository(self, api: Api, name: str) -> Hosted:
        return api.ask(Repository, f"repos/{name}").value.hosted()

    def pull(self, api: Api, name: str, number: int) -> Pull:
        found = api.ask(_Pull, f"repos/{name}/pulls/{number}").value
        return Pull(number, found.state == "open", found.base.ref, found.head.sha, f"refs/pull/{number}/head", name)

    def comments(self, api: Api, name: str, number: int) -> Iterator[Comment]:
        for each in all_pages(api, list[_Comment], f"repos/{name}/issues/{number}/comments?per_page=100"):
            yield Comment(each.id, each.body)

    def comment(self, api: Api, name: str, number: int, text: str, comment_id: int = 0) -> int:
        method, place = ("PATCH", f"comments/{comment_id}") if comment_id else ("POST", f"{number}/comments")
        return api.ask(Created, f"repos/{name}/issues/{place}", method, {"body": text}).value.id

    @classmethod
    def is_signed(cls, headers: Headers, payload: bytes, secret: str) -> bool:
        return is_same_secret(f"sha256={hex_signature(payload, secret)}", headers.get("x-hub-signature-256", ""))

    @staticmethod
    def _json_in(payload: bytes) -> bytes:
        """A webhook's content type may be a form."""
        if not payload.startswith(b"payload="):
            return payload
        return parse_qs(decode(payload), keep_blank_values=True)["payload"][0].encode()

    @classmethod
    def delivery(cls, headers: Headers, payload: bytes) -> Delivery | None:
        event, payload = headers.get(cls.event_header, "push"), cls._json_in(payload)
        if event == "push":
            push = from_json(payload, type=_Push)
            pushed = push.repository
            return Delivery(pushed.full_name, pushed.clone_url, {push.ref: push.after}, pushed.default_branch)
        if event in ("installation", "installation_repositories"):
            owner = from_json(payload, type=_InstallationEvent).installation.account.login
            return Delivery(f"{owner}/", changes_listing=True)
        if event not in ("repository", "pull_request"):
            return None
        about = from_json(payload, type=_RepositoryEvent)
        pull = about.number if about.action in _CODE_MAY_HAVE_CHANGED else 0
        name, url = about.repository.full_name, about.repository.clone_url
        return Delivery(name, url, pull=pull, changes_listing=event == "repository")
