"""The server's half of `symhive doctor`. A check returns what it found, or raises the fault with its fix."""

import asyncio
from collections.abc import Awaitable

from msgspec import Struct
from redis import Redis
from starlette.requests import Request

from symhive.base.errors import SymhiveError, UnavailableError
from symhive.base.hosts.configured import all_hosts
from symhive.model.registry import extractor_version
from symhive.store import preflight, repos, tasks, vault, watches
from symhive.store.connection import require_disk
from symhive_api.routing import route, service_of

PROBE_SECONDS = 25  # above the time that a worker gives a git host


class Check(Struct):
    name: str
    ok: bool
    detail: str


@route("GET", "/v1/checks", "operator")
async def run_checks(request: Request) -> dict[str, list[Check]]:
    """Check Redis and each host, and send a trial task through each queue."""
    store = service_of(request).store

    async def probe(queue: tasks.Kind, task: str, **arguments: str) -> str:
        if queue in await store.call(tasks.unstaffed, store.host):
            raise UnavailableError(f"No worker serves {queue}. Run `symhive worker --queue {queue}`.")
        return str(await store.ask(task, arguments, queue=queue, seconds=PROBE_SECONDS))

    checks = {
        "redis": store.call(_redis),
        "parse queue": probe("parse", "probe_parser", extractor=extractor_version()),
        "interactive queue": probe("interactive", "probe_parser", extractor=extractor_version()),
        "index queue": probe("index", "probe_git"),
        **{
            "github" if host.is_default else host.address: probe("network", "probe_host", url=host.url)
            for host in all_hosts(service_of(request).settings)
        },
        "watchers": store.call(_hosts),
        "vault": store.call(vault.check_key),
    }
    return {"checks": await asyncio.gather(*(_outcome(*each) for each in checks.items()))}


async def _outcome(name: str, check: Awaitable[str]) -> Check:
    try:
        return Check(name, True, await check)
    except SymhiveError as error:
        return Check(name, False, str(error))


def _redis(redis: Redis) -> str:
    info = redis.info()
    preflight.check_version(info)
    if (policy := info.get("maxmemory_policy", "noeviction")) != "noeviction":
        raise UnavailableError(f"Redis may drop records ({policy}). Set `maxmemory-policy noeviction`.")
    if not info.get("aof_enabled"):
        raise UnavailableError("Redis would lose records in a restart. Set `appendonly yes`.")
    require_disk(redis)
    return f"persistent, never evicts, {info['used_memory_human']} used"


def _hosts(redis: Redis) -> str:
    hosts = sorted({repo.source.host for repo in repos.every(redis)})
    for host in hosts:
        if not watches.has_watcher(redis, host):
            raise UnavailableError(
                f"Nothing keeps the repositories of {host!r} current. "
                f"Run `symhive watcher` there, or where SYMHIVE_NODE is {host}."
            )
    return "every host with repositories has one"
