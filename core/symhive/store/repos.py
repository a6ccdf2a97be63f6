"""Repositories. One is identified by its host and real path, or by its URL and ref; its name is an alias."""

import hashlib
from collections.abc import Iterable
from typing import Any, Literal
from urllib.parse import quote

import msgspec
from msgspec import Struct
from redis import Redis

from symhive.store.connection import PREFIX, atomically, decode_fields, encode_fields, texts
from symhive.text import decode

_NAMES = f"{PREFIX}names"
WATCHING, POLLING = "watching", "polling"  # how the note of a watch that is being served begins


class Source(Struct, frozen=True):
    """Where a repository's files come from. `symhive.sources` makes one from what a user typed."""

    name: str  # the name wanted; a namesake gets a number after it
    host: str  # whose workers read the folder or keep the clone
    root: str = ""
    url: str = ""
    ref: str = ""  # empty for the default branch

    @property
    def spelling(self) -> str:
        """Of a URL repository: what `url_source` reads as this source again."""
        return f"{self.url}@{quote(self.ref, safe='')}" if self.ref else self.url

    @property
    def repo_id(self) -> str:
        identity = (self.host, self.root) if self.root else (self.url.lower(), self.ref)
        return hashlib.sha256(msgspec.json.encode(identity)).hexdigest()[:16]


class Repo(Struct, frozen=True):
    name: str
    source: Source
    created_at: float  # tells a repository from an earlier, removed one with the same id
    generation: int = 0  # 0 until the first snapshot
    files: int = 0
    symbols: int = 0
    commit: str = ""  # of a URL repository
    extractor: str = ""
    indexed_at: float = 0
    error: str = ""  # why the last run failed; the snapshot is then the last good one
    extra_ignore_patterns: tuple[str, ...] = ()
    follow_symlinks: bool = False
    watched: bool = False
    watch_note: str = ""  # from the watcher: "watching", or why it is not; empty while it catches up
    requested: int = 0  # tickets given out
    settled: int = 0  # tickets whose run has ended

    @property
    def id(self) -> str:
        return self.source.repo_id

    @property
    def pending(self) -> bool:
        """Changes are known that the snapshot does not show yet."""
        return self.requested > self.settled

    @property
    def is_pinned(self) -> bool:
        """Its ref is a commit, so it never changes."""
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


def name_for(redis: Redis, source: Source) -> str:
    """The name that `source` has, or would get if it were indexed now."""
    if repo := get(redis, source.repo_id):
        return repo.name
    name, count = source.name, 1
    while redis.hexists(_NAMES, name):
        count += 1
        name = f"{source.name}-{count}"
    return name


def register(redis: Redis, source: Source) -> str:
    """Returns the repository's name. A new folder is watched."""
    fields = encode_fields({"source": source, "watched": bool(source.root)})
    while True:
        if name := atomically(redis, "register", source.repo_id, name_for(redis, source), fields):
            return decode(name)


def update(redis: Redis, repo_id: str, **fields: object) -> None:
    """Change fields of `Repo`, as `watched=False` does to stop a watch."""
    atomically(redis, "update", repo_id, encode_fields(fields))


def remove(redis: Redis, repo_id: str) -> None:
    """Also cancels its jobs and ends its watch. The collector frees what only it referred to."""
    atomically(redis, "remove", repo_id)
