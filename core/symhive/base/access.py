"""Keys, and who is asking."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Literal, get_args

from msgspec import Struct

from symhive.base.checkout import Checkout, CopyName
from symhive.base.errors import ForbiddenError

Role = Literal["read", "write", "admin"]
_ROLES = get_args(Role)


class Key(Struct, frozen=True):
    """The stored record of a key. Its secret is never stored."""

    id: str
    name: str
    role: Role
    repos: tuple[str, ...]
    created_at: float = 0
    expires_at: float | None = None
    revoked: bool = False
    granted_at: float = 0  # when `repos` was chosen, by the store's clock; 0 means at `created_at`

    @property
    def covers_all(self) -> bool:
        return "*" in self.repos

    @property
    def is_operator(self) -> bool:
        return self.role == "admin" and self.covers_all

    def covers(self, repo: str, keys_from: float) -> bool:
        """Whether the key grants access to the repository with this name and this `keys_from`.

        A key granted before `keys_from` does not, because the name then meant another repository.
        """
        return self.covers_all or (self.names(repo) and (self.granted_at or self.created_at) >= keys_from)

    def names(self, repo: str) -> bool:
        """Whether one of the key's patterns matches the name. Use `covers` to decide access."""
        return any(matches(pattern, repo) for pattern in self.repos)

    def has_role(self, role: Role) -> bool:
        return _ROLES.index(self.role) >= _ROLES.index(role)

    def require(self, role: Role) -> None:
        if not self.has_role(role):
            raise ForbiddenError(f"This needs the {role} role, and the key has {self.role}. Ask an admin.")

    def require_covering(self, repo: str, keys_from: float = 0) -> None:
        """Checks that the key may add this repository. Existing ones that it does not cover are hidden instead."""
        if not self.covers(repo, keys_from):
            patterns = ", ".join(self.repos) or "no repository"
            raise ForbiddenError(
                f"The key is for {patterns}, and this would be outside it. A key gains no namesake of a repository, "
                "and no part of one that it does not cover. Ask an admin."
            )

    def require_operator(self) -> None:
        """Guards actions that span all repositories, or that could widen the key's own access."""
        self.require("admin")
        if not self.covers_all:
            raise ForbiddenError("This needs an admin key for all repositories. Ask whoever holds one.")


@dataclass(frozen=True, slots=True)
class Caller:
    key: Key
    agent: str = ""
    personal: bool = False  # record nothing of what this caller does
    repo: str = ""  # for calls that name none
    is_elsewhere: bool = False  # `repo` may not be the project that this caller works in
    checkout: Checkout | None = None  # where the caller works in a checkout that it has not sent
    copy: CopyName | None = None  # where it has
    alias: str = ""  # a path on the caller's machine that means `repo`
    unsent: str = ""  # why it could not send it
    server_url: str = ""  # by which it reached this server
    has_browser: bool | None = None  # whether its client opens a board for the user; `None` if it does not say

    @property
    def reader(self) -> str:
        """Whose reading history this is. The key is part of it, so that nobody can claim another's."""
        return f"{self.key.id}/{self.agent}"

    def staleness(self, repo: str) -> str:
        """A warning of how the caller's files differ from the indexed ones, or empty if no difference is known."""
        warning = self.checkout.warning if self.checkout and self.checkout.repo == repo else ""
        return f"{warning} It could not be sent: {self.unsent}" if warning and self.unsent else warning

    def require_recording(self) -> None:
        if self.personal:
            raise ForbiddenError("Personal mode is on, so nothing was recorded. Turn it off to do this.")


def matches(pattern: str, repo: str) -> bool:
    """A pattern for `owner/name` also matches `owner/name@ref`."""
    named, _, _ = repo.partition("@")
    return pattern == repo or fnmatchcase(repo, pattern) or ("/" in named and fnmatchcase(named, pattern))
