"""Talks to a repository on a git host, follows it when it is renamed, and explains the host's errors."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from symhive.base.errors import ForbiddenError, NotFoundError, SymhiveError, UnavailableError
from symhive.base.git import cause_in, credentials_for
from symhive.base.hosts.advice import how_to_give_token, token_refused
from symhive.base.hosts.configured import host_of
from symhive.base.hosts.host import Token
from symhive.base.settings import Settings
from symhive.base.text import decode
from symhive.runtime.sources import url_source
from symhive.store.repos import Source
from symhive_workers.transfer import Check, always_wanted, transfer, wait

MAX_MOVES = 5

_FETCH = ("fetch", "--progress", "--verbose", "--no-tags", "--no-recurse-submodules")
_NO_SSH_AGENT = (
    "The service knows no ssh agent. If your key is in one, run "
    '`symhive config set SSH_AUTH_SOCK "$SSH_AUTH_SOCK"`, then `symhive down`.'
)
_PAUSES = (1, 4, 15)  # seconds before each new try, when the host is rate-limiting or overloaded
_LOCATION = re.compile(r"<= Recv header: location: (\S+)", re.IGNORECASE)
_TRACE_LINE = re.compile(r"\d\d:\d\d:\d\d\.\d+ ")

OnMove = Callable[[str], object]  # is told the URL at which a renamed repository answered


class NoSuchRefError(NotFoundError):
    pass


class OtherHashError(UnavailableError):
    def __init__(self, object_format: str) -> None:
        super().__init__(f"The repository now uses {object_format}, and its clone does not. Index it again.")
        self.object_format = object_format


class Remote:
    def __init__(
        self,
        source: Source,
        settings: Settings,
        token: Token,
        check: Check = always_wanted,
        on_move: OnMove | None = None,
    ) -> None:
        """`token` is that of the source's own host, so another host cannot use one by redirecting to it."""
        self._source, self._settings, self._check, self._on_move = source, settings, check, on_move
        self._url, self._host, self._token = source.url, host_of(source.url, settings), token

    @property
    def _credentials(self) -> dict[str, str]:
        if not self._token.secret or host_of(self._url, self._settings) != self._host:
            return {}
        return credentials_for(self._host.url, self._host.git_authorization(self._token.secret))

    def refs(self, patterns: Sequence[str]) -> dict[str, str]:
        """The commit of each ref that matches."""
        listed = self._ask("/", ["ls-remote"], patterns)
        return {decode(name): decode(commit) for commit, name in map(bytes.split, listed.splitlines())}

    def fetch(self, clone: Path, options: Sequence[str], refs: Sequence[str]) -> None:
        self._ask(clone, [*_FETCH, *options], refs)

    def _ask(self, folder: str | Path, command: Sequence[str], refs: Sequence[str]) -> bytes:
        pauses, moves = iter(_PAUSES), 0
        while True:
            arguments = [*command, "--end-of-options", self._url, *refs]
            succeeded, output, log = transfer(folder, arguments, self._credentials, self._check)
            if succeeded:
                if moves and self._on_move:
                    self._on_move(self._url)
                return output
            cause = cause_in(log)
            if re.search("error: 30[12378]", cause) and (places := _LOCATION.findall(log)) and moves < MAX_MOVES:
                self._url, moves = self._moved_to(urljoin(self._url, places[-1])), moves + 1
            elif re.search("error: (429|50[234])", cause) and (pause := next(pauses, 0)):
                wait(pause, self._check)
            else:
                raise self._explain(cause, [each for each in log.splitlines() if not _TRACE_LINE.match(each)])

    def _moved_to(self, location: str) -> str:
        """The repository's new URL, which must be one that a user could have asked for."""
        address, is_repository, _ = location.partition("/info/refs")
        with suppress(SymhiveError):
            if is_repository:
                return url_source(address, None, self._settings).url
        raise NotFoundError(
            f"{self._source.url} redirects to {urlsplit(location).hostname}, and not to a repository on a configured "
            "host. If it has moved, add the host to SYMHIVE_GIT_HOSTS and give the new URL."
        )

    def _explain(self, cause: str, lines: list[str]) -> SymhiveError:
        url, ref, said = self._source.url, self._source.ref, "\n".join(lines)
        if other_hash := re.search(r"mismatched algorithms: client \w+; server (sha1|sha256)", cause):
            return OtherHashError(other_hash[1])
        if re.search("couldn't find remote ref|not our ref|unadvertised object|invalid refspec", cause):
            if not ref:
                return NoSuchRefError(f"{url} has no default branch. Give a ref.")
            return NoSuchRefError(
                f"{url} has no ref {ref!r}. Give a branch, a tag or a commit id, and no folder after it."
            )
        if "Could not read from remote repository" in said:  # ssh gives the reason, in the line before git's
            before = said.partition("fatal: ")[0].strip().rpartition("\n")[2]
            return UnavailableError(
                f"Fetching {url} failed ({before or cause}). Your git configuration rewrites this URL; "
                "check that `git ls-remote` reaches it without asking anything."
                + ("" if os.environ.get("SSH_AUTH_SOCK") else f" {_NO_SSH_AGENT}")
            )
        if self._credentials and (advice := self._host.refusal(self._token, {}, said)):
            return ForbiddenError(f"{url} cannot be read. {advice}")
        needs_login = re.search("could not read Username|unable to get password|Authentication failed|: 401", cause)
        if needs_login and self._credentials:
            return ForbiddenError(f"{url} cannot be read. {token_refused(self._host, self._token)}")
        if needs_login or re.search("not found|error: 40[34]", cause):
            return NotFoundError(f"{url} does not exist or is private. Check the name, {self._access_advice()}.")
        return UnavailableError(f"Fetching {url} failed ({cause or 'git gave no reason'}). Check the network.")

    def _access_advice(self) -> str:
        if self._credentials:
            return f"and that {self._token.name} may read it"
        return f"or {how_to_give_token(host_of(self._url, self._settings))}, or give git a credential helper"
