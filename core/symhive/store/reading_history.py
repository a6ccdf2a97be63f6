"""What agents have read: an inventory for each agent, and frecency scores and token counts for each repository.

None of this is precious, so it expires some time after its last update.
"""

import time
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import msgspec
import redis.asyncio
from msgspec import Struct
from redis import Redis

from symhive.store import repos, snapshots
from symhive.store.repos import Repo

DAY = 86_400
HALF_LIFE = 7 * DAY
REPO_SECONDS, INVENTORY_SECONDS = 180 * DAY, DAY // 2
_SERVED = ""  # the field that counts tokens; the other fields count each path's uses


class Seen(Struct, array_like=True):
    path: str
    start_line: int
    end_line: int
    checksum: int  # of the text, to tell when it has changed
    at: float


class TokensServed(NamedTuple):
    tokens: int
    file_bytes: int  # the total size of the files that those answers quoted


def _inventory_key(repo: Repo, reader: str) -> str:
    """An inventory outlives a removed repository by hours, so its key includes when the repository was created."""
    return repos.key(repo.id, f"read:{repo.created_at}:{reader}")


def _growth(repo: Repo) -> float:
    """The weight of a touch now. It doubles every half-life, so old scores decay without being rewritten."""
    return float(2 ** ((time.time() - repo.created_at) / HALF_LIFE))


async def record(
    client: redis.asyncio.Redis,
    repo: Repo,
    reader: str,
    *,
    touched: Collection[str],
    seen: Mapping[str, Seen],
    quoted: Collection[str],
    tokens: int,
) -> None:
    pipeline = client.pipeline(transaction=False)
    frecency, served = repos.key(repo.id, "frecency"), repos.key(repo.id, "served")
    inventory = _inventory_key(repo, reader)
    for path in touched:
        pipeline.zincrby(frecency, _growth(repo), path)
    if touched:
        pipeline.expire(frecency, REPO_SECONDS)
    if seen:
        pipeline.hset(inventory, mapping={name: msgspec.msgpack.encode(each) for name, each in seen.items()})
        pipeline.expire(inventory, INVENTORY_SECONDS)
    for path in quoted:
        pipeline.hincrby(served, path)
    if quoted:
        pipeline.hincrby(served, _SERVED, tokens)
        pipeline.expire(served, REPO_SECONDS)
    await pipeline.execute()


def frecency(redis: Redis, repo: Repo) -> dict[str, float]:
    """Each path's number of touches, where a touch counts half as much for every week of its age."""
    scores: Any = redis.zrange(repos.key(repo.id, "frecency"), 0, -1, withscores=True)
    growth = _growth(repo)
    return {path.decode(): score / growth for path, score in scores}


def inventory(redis: Redis, repo: Repo, reader: str) -> dict[str, Seen]:
    """What the reader has seen, keyed by symbol id or `path:first-last`, newest first."""
    fields: Any = redis.hgetall(_inventory_key(repo, reader))
    seen = {name.decode(): msgspec.msgpack.decode(packed, type=Seen) for name, packed in fields.items()}
    return dict(sorted(seen.items(), key=lambda item: (-item[1].at, item[0])))


def served(redis: Redis, repo: Repo) -> TokensServed:
    fields: Any = redis.hgetall(repos.key(repo.id, "served"))
    counts = {path.decode(): int(count) for path, count in fields.items()}
    tokens = counts.pop(_SERVED, 0)
    entries = snapshots.entries_of(redis, repo.id, counts)
    return TokensServed(tokens, sum(counts[path] * entry.size for path, entry in entries.items()))
