"""What the dashboard shows, as far as one key may see it."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from cachetools import LRUCache
from msgspec import structs
from redis import Redis

from symhive.base.access import Key
from symhive.runtime.service import Service
from symhive.store import connection, indexing, jobs, snapshots, tasks
from symhive.store.repos import Repo

JOBS_READ, JOBS_SHOWN, REPOS_SHOWN = 200, 30, 50
# Repositories that are being indexed come last, since a bulk import has thousands that only wait.
_URGENCY = {"failed": 0, "ready": 1, "indexing": 2}

_contents: LRUCache[tuple[str, float, int], dict[str, Any]] = LRUCache(20 * REPOS_SHOWN)


async def overview(service: Service, key: Key, sought: str) -> dict[str, Any]:
    """The dashboard's data, by section. Only repositories whose name contains `sought` are listed."""
    store, visible = service.store, await service.repos.visible(key)
    found = [repo for repo in visible if sought.lower() in repo.name.lower()]
    found.sort(key=lambda repo: _URGENCY[repo.state])
    used, limit = await store.call(connection.memory)
    listed = await service.repos.visible_jobs(key, await store.call(_jobs))
    indexed_at = {repo.name: repo.indexed_at for repo in visible if not repo.error}
    usage = await service.meter.totals()
    return {
        "totals": {
            "repos": len(visible),
            "indexing": sum(repo.pending for repo in visible),
            "files": sum(repo.files for repo in visible),
            "symbols": sum(repo.symbols for repo in visible),
            "memory": used,
            "memory_limit": limit,
            "calls": sum(count for series, count in usage.items() if series.measure == "outcome"),
        },
        "queues": await store.call(tasks.queues),
        "workers": await store.call(tasks.workers),
        "jobs": [job for job in listed if not _is_mended(job, indexed_at)][:JOBS_SHOWN],
        "repos": {"total": len(found), "rows": [await repo_row(service, repo) for repo in found[:REPOS_SHOWN]]},
    }


def _jobs(redis: Redis) -> list[jobs.Job]:
    """Unfinished ones first. A batch's members show only while they run."""
    latest = {job.job_id: job for job in (*jobs.recent(redis, JOBS_READ), *indexing.admitted_jobs(redis))}
    seen = [structs.replace(job, arguments={}) for job in jobs.undismissed(redis, list(latest.values()))]
    return sorted(seen, key=lambda job: job.state in jobs.ENDED)


def _is_mended(job: jobs.Job, indexed_at: Mapping[str, float]) -> bool:
    """Whether it failed, and all that it failed on has been indexed since."""
    failed = [job.repo] if job.state == "failed" else (job.result or {}).get("failed")
    return bool(failed and all(indexed_at.get(name, 0) > (job.finished_at or 0) for name in failed))


async def repo_row(service: Service, repo: Repo) -> dict[str, Any]:
    snapshot = (repo.id, repo.created_at, repo.generation)
    if snapshot not in _contents:
        _contents[snapshot] = await service.store.call(_contents_of, repo)
    shown = ("name", "state", "generation", "files", "symbols", "commit", "indexed_at", "error", "watched")
    return {name: getattr(repo, name) for name in shown} | _contents[snapshot]


def _contents_of(redis: Redis, repo: Repo) -> dict[str, Any]:
    entries = snapshots.entries(redis, repo.id).values()
    sizes: Counter[str] = Counter()
    for entry in entries:
        if entry.language:
            sizes[entry.language] += entry.size
    return {"languages": sizes.most_common(), "skipped": sum(bool(entry.skipped) for entry in entries)}
