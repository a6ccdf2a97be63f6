"""Bitbucket Cloud. It takes a workspace's access token as it is, and a user's API token as `EMAIL:TOKEN`."""

from collections.abc import Iterator
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.json import decode as from_json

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
    basic,
    hex_signature,
    is_same_secret,
)

T = TypeVar("T")

_LISTING_EVENTS = ("repo:created", "repo:imported", "repo:updated", "repo:transfer", "repo:deleted")


class _Paged(Struct, Generic[T]):
    values: list[T]
    next: str | None = None


class _Repository(Struct):
    full_name: str
    uuid: str = ""
    is_private: bool = True
    parent: Any = None

    def hosted(self) -> Hosted:
        return Hosted(self.uuid, self.full_name, not self.is_private, bool(self.parent))


class _Commit(Struct):
    hash: str


class _Branch(Struct):
    name: str


class _End(Struct):
    branch: _Branch
    commit: _Commit | None = None
    repository: _Repository | None = None  # `None` once a fork is deleted


class _Pull(Struct):
    state: str
    source: _End
    destination: _End


class _Content(Struct):
    raw: str = ""


class _Comment(Struct):
    id: int
    content: _Content


class _Ref(Struct):
    type: str
    name: str
    target: _Commit


class _Change(Struct):
    new: _Ref | None = None
    old: _Ref | None = None


class _Push(Struct):
    changes: list[_Change]


class _Event(Struct):
    repository: _Repository
    push: _Push | None = None
    pullrequest: Created | None = None


class Bitbucket(Host):
    kind = "bitbucket"
    git_user = "x-token-auth"
    owners_are = "workspace"
    nests_owners = False
    ref_page = r"([^/]+/[^/]+)/(?:src|branch|commits)/(.+)"

    @classmethod
    def api_of(cls, url: str) -> str:
        return "https://api.bitbucket.org/2.0" if url.lower() == "https://bitbucket.org" else f"{url}/2.0"

    def git_authorization(self, secret: str) -> str:
        """Git does not take the e-mail address that the API wants."""
        email, _, token = secret.rpartition(":")
        return super().git_authorization(f"x-bitbucket-api-token-auth:{token}" if "@" in email else secret)

    def api_authorization(self, secret: str) -> str:
        return basic(secret) if ":" in secret else super().api_authorization(secret)

    def _listings(self, api: Api, owner: str) -> Iterator[str]:
        yield f"repositories/{owner}?pagelen=100&sort=created_on"

    def _page(self, api: Api, url: str) -> Page:
        found = api.ask(_Paged[_Repository], url).value
        return Page([each.hosted() for each in found.values], found.next or "")

    def repository(self, api: Api, name: str) -> Hosted:
        return api.ask(_Repository, f"repositories/{name}").value.hosted()

    def pull(self, api: Api, name: str, number: int) -> Pull:
        """Bitbucket keeps no ref for a pull request, so its branch is fetched from where it lives."""
        found = api.ask(_Pull, f"repositories/{name}/pullrequests/{number}").value
        source, base = found.source, found.destination.branch.name
        head, holder = source.commit.hash if source.commit else "", source.repository
        ref = f"refs/heads/{source.branch.name}"
        return Pull(number, found.state == "OPEN", base, head, ref, holder.full_name if holder else name)

    def comments(self, api: Api, name: str, number: int) -> Iterator[Comment]:
        url: str | None = f"repositories/{name}/pullrequests/{number}/comments?pagelen=100"
        while url:
            found = api.ask(_Paged[_Comment], url).value
            yield from (Comment(each.id, each.content.raw) for each in found.values)
            url = found.next

    def comment(self, api: Api, name: str, number: int, text: str, comment_id: int = 0) -> int:
        method, place = ("PUT", f"comments/{comment_id}") if comment_id else ("POST", "comments")
        url = f"repositories/{name}/pullrequests/{number}/{place}"
        return api.ask(Created, url, method, {"content": {"raw": text}}).value.id

    @classmethod
    def is_signed(cls, headers: Headers, payload: bytes, secret: str) -> bool:
        return is_same_secret(f"sha256={hex_signature(payload, secret)}", headers.get("x-hub-signature", ""))

    @classmethod
    def delivery(cls, headers: Headers, payload: bytes) -> Delivery | None:
        key = headers.get("x-event-key", "")
        if key not in ("repo:push", "pullrequest:created", "pullrequest:updated", *_LISTING_EVENTS):
            return None
        event = from_json(payload, type=_Event)
        pushed = {
            f"refs/{'heads' if ref.type == 'branch' else 'tags'}/{ref.name}": ref.target.hash if each.new else ""
            for each in (event.push.changes if event.push else ())
            if (ref := each.new or each.old)
        }
        pull = event.pullrequest.id if event.pullrequest else 0
        return Delivery(event.repository.full_name, "", pushed, pull=pull, changes_listing=key in _LISTING_EVENTS)
