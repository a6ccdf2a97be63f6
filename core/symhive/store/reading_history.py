"""What agents have read: each one's inventory, and each repository's frecency and token counts.

None of it is precious, so it expires when it is no longer added to.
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
_SERVED = ""  # the field for tokens, beside one for each path


class Seen(Struct, array_like=True):
    path: str
    start_line: int
    end_line: int
    checksum: int  # of the text, to tell when it has changed
    at: float


class TokensServed(NamedTuple):
    tokens: int
    file_bytes: int  # of the whole files that those answers were taken from


def _inventory_key(repo: Repo, reader: str) -> str:
    """These outlive a removed repository by some hours, so the key tells it from a later one."""
    return repos.key(repo.id, f"read:{repo.created_at}:{reader}")


def _growth(repo: Repo) -> float:
    """Each touch weighs twice what it did a half-life earlier, so that old scores need no update."""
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
    """By path, the number of touches, each halved for every week since."""
    scores: Any = redis.zrange(repos.key(repo.id, "frecency"), 0, -1, withscores=True)
    growth = _growth(repo)
    return {path.decode(): score / growth for path, score in scores}


def inventory(redis: Redis, repo: Repo, reader: str) -> dict[str, Seen]:
    """By symbol id or `path:first-last`, newest first."""
    fields: Any = redis.hgetall(_inventory_key(repo, reader))
    seen = {name.decode(): msgspec.msgpack.decode(packed, type=Seen) for name, packed in fields.items()}
    return dict(sorted(seen.items(), key=lambda item: (-item[1].at, item[0])))


def served(redis: Redis, repo: Repo) -> TokensServed:
    fields: Any = redis.hgetall(repos.key(repo.id, "served"))
    counts = {path.decode(): int(count) for path, count in fields.items()}
    tokens = counts.pop(_SERVED, 0)
    entries = snapshots.entries_of(redis, repo.id, counts)
    return TokensServed(tokens, sum(counts[path] * entry.size for path, entry in entries.items()))
