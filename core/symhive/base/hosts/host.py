"""What symhive needs of a git host: a login for git, an owner's repositories, its webhooks, and pull requests.

A host holds no token and opens no connection. A worker hands it an `Api`, which has both.
"""

import base64
import hmac
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar, Generic, NamedTuple, Protocol, TypeVar

from msgspec import Struct

from symhive.base.errors import InvalidError, NotFoundError

T = TypeVar("T")
Headers = Mapping[str, str]  # by names in lower case


class Token(NamedTuple):
    secret: str = ""
    name: str = ""  # what an error calls it
    is_app: bool = False  # it is an installation's, and renews

    def __repr__(self) -> str:
        return f"Token({self.name!r})"


class Reply(NamedTuple, Generic[T]):
    value: T
    next_url: str  # from the `Link` header
    headers: Headers


class Api(Protocol):
    token: Token

    def ask(self, shape: type[T], url: str, method: str = "GET", body: object = None) -> Reply[T]:
        """Raises `NotFoundError` for a 404, and `UnavailableError` for a failure that is worth trying again."""


class Hosted(Struct, frozen=True, omit_defaults=True):
    """A repository, as its host describes it."""

    id: str  # it outlasts a rename
    name: str
    is_public: bool  # whoever may read anything on this host may read its code
    fork: bool = False
    archived: bool = False


class Page(NamedTuple):
    repos: list[Hosted]
    next_url: str
    gap: str = ""  # why some repositories are missing from it


class Pull(Struct, frozen=True):
    """A pull request or merge request."""

    number: int
    is_open: bool
    base: str  # the branch that it is to be merged into
    head: str  # its last commit; some hosts abbreviate it
    ref: str  # the ref to fetch for that commit
    fetch_from: str  # the repository that has the ref


class Comment(NamedTuple):
    id: int
    text: str


class Delivery(NamedTuple):
    """What a webhook says. It is only a hint of where to look: what is acted on is read from the host again."""

    name: str  # of the repository; `owner/` if the event is about several
    url: str = ""
    pushed: Mapping[str, str] = {}  # the new commit of each ref that moved
    default_branch: str = ""
    pull: int = 0  # the number of a pull request whose code may have changed
    changes_listing: bool = False  # a repository was made, renamed, archived or deleted


@dataclass(frozen=True)
class Host:
    """A host that speaks only git. The subclasses add an API."""

    url: str
    api_url: str = ""
    is_default: bool = False  # the GitHub that `owner/name` means, which has settings of its own

    kind: ClassVar[str] = "git"
    git_user: ClassVar[str] = "git"
    owners_are: ClassVar[str] = "owner"
    nests_owners: ClassVar[bool] = True
    ref_page: ClassVar[str] = r"([^/]+/.+?)/(?:-/)?(?:tree|commit|releases/tag)/(.+)"  # a repository, and a ref of it
    probe: ClassVar[str] = ""  # a request that succeeds with any token that works

    @classmethod
    def api_of(cls, url: str) -> str:
        return ""

    @property
    def address(self) -> str:
        """Its name in messages, and the name under which its token is kept."""
        return self.url.partition("://")[2].lower()

    def holds(self, url: str) -> bool:
        return url.lower().startswith(f"{self.url.lower()}/")

    def clone_url(self, name: str) -> str:
        return f"{self.url}/{name}.git"

    def name_in(self, clone_url: str) -> str:
        return clone_url[len(self.url) + 1 :].removesuffix(".git")

    def git_authorization(self, secret: str) -> str:
        return basic(secret if ":" in secret else f"{self.git_user}:{secret}")

    def api_authorization(self, secret: str) -> str:
        return f"Bearer {secret}"

    def refusal(self, token: Token, headers: Headers, text: str) -> str:
        """Advice for a refusal that is particular to this kind of host, or else an empty string."""
        return ""

    def list_owner(self, api: Api, owner: str, next_url: str = "") -> Page:
        """One page of the owner's repositories."""
        if next_url:
            return self._page(api, next_url)
        for url in self._listings(api, owner):
            with suppress(NotFoundError):
                return self._page(api, url)
        raise NotFoundError(
            f"{self.address} has no {self.owners_are} {owner!r}. Check the name, and that the host's token may see it."
        )

    def _listings(self, api: Api, owner: str) -> Iterator[str]:
        """The URLs that may list the owner, in the order to try them."""
        raise self.lacks_api()

    def _page(self, api: Api, url: str) -> Page:
        raise self.lacks_api()

    def repository(self, api: Api, name: str) -> Hosted:
        """A repository that was renamed comes back under its new name."""
        raise self.lacks_api()

    def pull(self, api: Api, name: str, number: int) -> Pull:
        raise self.lacks_api()

    def comments(self, api: Api, name: str, number: int) -> Iterator[Comment]:
        raise self.lacks_api()

    def comment(self, api: Api, name: str, number: int, text: str, comment_id: int = 0) -> int:
        """Adds a comment to a pull request, or replaces the text of one. Returns its id."""
        raise self.lacks_api()

    @classmethod
    def is_signed(cls, headers: Headers, payload: bytes, secret: str) -> bool:
        return False

    @classmethod
    def delivery(cls, headers: Headers, payload: bytes) -> Delivery | None:
        """`None` for an event of no interest."""
        return None

    def lacks_api(self) -> InvalidError:
        return InvalidError(
            f"symhive does not know what kind of host {self.address} is, so it can only clone from it. List the URLs, "
            f"or write it in SYMHIVE_GIT_HOSTS with its kind, as in gitlab={self.url}."
        )


class Created(Struct):
    id: int


def basic(login: str) -> str:
    return f"Basic {base64.b64encode(login.encode()).decode()}"


def hex_signature(payload: bytes, secret: str) -> str:
    return hmac.digest(secret.encode(), payload, "sha256").hex()


def is_same_secret(expected: str, given: str) -> bool:
    return hmac.compare_digest(expected.encode(), given.encode())


def all_pages(api: Api, shape: type[list[T]], url: str) -> Iterator[T]:
    while url:
        rows, url, _ = api.ask(shape, url)
        yield from rows
