"""Repositories. One is identified by its host and real path, or by its URL and ref; its name is an alias."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

import msgspec
from msgspec import Struct
from redis import Redis

from symhive.base.ignore_rules import IgnoreRules
from symhive.store.connection import PREFIX, atomically, decode_fields, encode_fields, texts

_NAMES = f"{PREFIX}names"
WATCHING, POLLING = "watching", "polling"  # `Repo.watch_note` starts with one of these while the watch works


class Source(Struct, frozen=True):
    """Where a repository's files come from."""

    name: str  # the name asked for; a number is added if it is taken
    host: str  # whose workers read the folder or keep the clone
    root: str = ""
    url: str = ""
    ref: str = ""  # empty for the default branch

    @property
    def spelling(self) -> str:
        """A URL repository's URL with its ref, in the form that `url_source` parses."""
        return f"{self.url}@{quote(self.ref, safe='')}" if self.ref else self.url

    @property
    def repo_id(self) -> str:
        return _id_of(self.host, self.root) if self.root else _id_of(self.url.lower(), self.ref)


@lru_cache(maxsize=10_000)  # a question to many repositories asks for each id several times
def _id_of(*identity: str) -> str:
    return hashlib.sha256(msgspec.json.encode(identity)).hexdigest()[:16]


class Claim(NamedTuple):
    """A repository's name, and the time from which keys cover it. lua/names.lua explains this."""

    name: str
    keys_from: float


class Repo(Struct, frozen=True):
    name: str
    source: Source
    created_at: float  # tells a repository from an earlier, removed one with the same id
    keys_from: float = 0  # keys granted before this time do not cover it; see lua/names.lua
    generation: int = 0  # 0 until the first snapshot
    files: int = 0
    symbols: int = 0
    commit: str = ""  # of a URL repository
    extractor: str = ""
    indexed_at: float = 0
    error: str = ""  # why the last run failed; the snapshot is then the last good one
    extra_ignore_patterns: tuple[str, ...] = ()
    ignore_file: str = ""  # the text of `.symhiveignore` at the last run
    follow_symlinks: bool = False
    watched: bool = False
    watch_note: str = ""  # from the watcher: "watching", or why it is not; empty while it catches up
    requested: int = 0  # tickets given out
    settled: int = 0  # tickets whose run has ended
    moved_to: str = ""  # the URL that the host redirects to since a rename, which its webhooks carry
    numbered_from: float = 0  # when generation 1 was published. After a restore, the same numbers mean other files
    formerly: tuple[tuple[str, Source], ...] = ()  # its names and sources before it was renamed on its host

    @property
    def id(self) -> str:
        return self.source.repo_id

    def ignore_rules(self) -> IgnoreRules:
        """The current ignore rules. They also apply to past versions."""
        return IgnoreRules(self.ignore_file, self.extra_ignore_patterns)

    @property
    def pending(self) -> bool:
        """Whether changes are known that the snapshot does not show yet."""
        return self.requested > self.settled

    @property
    def is_pinned(self) -> bool:
        """Whether its ref is a commit, so that it never changes."""
        return len(self.source.ref) >= 7 and self.commit.startswith(self.source.ref)

    @property
    def watch_failure(self) -> str:
        """Why the watcher can neither watch nor poll the folder."""
        return self.watch_note if self.watched and not self.watch_note.startswith((WATCHING, POLLING)) else ""

    @property
    def state(self) -> Literal["indexing", "failed", "ready"]:
        return "indexing" if self.pending else "failed" if self.error else "ready"


def key(repo_id: str, part: str = "") -> str:
    return f"{PREFIX}repo:{repo_id}:{part}" if part else f"{PREFIX}repo:{repo_id}"


def from_fields(fields: dict[Any, Any]) -> Repo:
    return msgspec.convert(decode_fields(fields), Repo)


def get(redis: Redis, repo_id: str) -> Repo | None:
    fields = redis.hgetall(key(repo_id))
    return from_fields(fields) if fields else None


def ids(redis: Redis) -> list[str]:
    return texts(redis.hvals(_NAMES))


def get_many(redis: Redis, repo_ids: Iterable[str]) -> list[Repo]:
    pipeline = redis.pipeline(transaction=False)
    for repo_id in repo_ids:
        pipeline.hgetall(key(repo_id))
    return [from_fields(fields) for fields in pipeline.execute() if fields]


def every(redis: Redis) -> list[Repo]:
    return get_many(redis, ids(redis))


def claim_for(redis: Redis, source: Source) -> Claim:
    """The claim that `source` has, or would get if it were indexed now."""
    return _claim(atomically(redis, "claim_name", source.repo_id, source))


def register(redis: Redis, source: Source) -> Claim:
    """Creates the repository's record if it is new. A new folder is watched by default."""
    fields = encode_fields({"source": source, "watched": bool(source.root)})
    return _claim(atomically(redis, "register", source.repo_id, source, fields))


def _claim(reply: list[bytes]) -> Claim:
    return Claim(*map(msgspec.json.decode, reply))


def note_sites(redis: Redis) -> None:
    """For an upgrade: records which git host each owner's name has meant so far."""
    for repo in sorted(every(redis), key=lambda repo: repo.created_at):
        if repo.indexed_at:
            atomically(redis, "note_site", repo.id)


def update(redis: Redis, repo_id: str, **fields: object) -> None:
    """Change fields of `Repo`, as `watched=False` does to stop a watch."""
    atomically(redis, "update", repo_id, encode_fields(fields))


def note_move(redis: Redis, moved: Iterable[Repo], url: str) -> None:
    for repo in moved:
        if repo.moved_to != url:
            update(redis, repo.id, moved_to=url)


def remove(redis: Redis, repo_id: str, heir: str = "") -> None:
    """Removes the repository, cancels its jobs and ends its watch. The collector later frees its blobs and shards.

    `heir` is the id of the same folder after a move, which the same keys are to cover.
    """
    atomically(redis, "remove", repo_id, heir or repo_id)
