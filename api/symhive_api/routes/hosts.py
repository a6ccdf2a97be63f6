"""The git hosts, and the owners that are followed on them."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct
from redis import Redis
from starlette.requests import Request

from symhive.base.errors import NotFoundError, SymhiveError
from symhive.base.hosts.configured import all_hosts, host_of
from symhive.base.hosts.host import Host
from symhive.base.settings import Settings
from symhive.store import owners
from symhive.store.owners import Owner
from symhive.store.repos import Repo, Source
from symhive_api.routes.webhooks import WebhookSettings
from symhive_api.routing import route, service_of

ASK_SECONDS = 3
NAMES_SHOWN = 100


class HostRow(Struct):
    url: str
    kind: str  # `git` for one that is only cloned from
    login: Literal["app", "vault", "environment", "none", "unknown"]  # where its token comes from
    webhook: str  # the path for its webhook; empty if it has none, or webhooks are off
    repos: int


class OwnerRow(Struct):
    id: str
    host: str  # the URL
    owner: str
    state: Literal["current", "indexing", "incomplete", "failed"]
    error: str  # of the last listing
    listed_at: float  # when a listing last succeeded
    listed: int  # the repositories that the host has
    wanted: int  # those that the filters and patterns take, and that nobody has removed
    indexed: int
    missing: list[str]  # the first of those wanted that have failed to index


class Hosts(Struct):
    hosts: list[HostRow]
    owners: list[OwnerRow]


@route("GET", "/v1/hosts", "operator")
async def list_hosts(request: Request) -> Hosts:
    """List the git hosts, and the owners that are followed with their state. No token is shown."""
    store, settings = service_of(request).store, service_of(request).settings
    try:
        logins = await store.ask("token_origins", {}, seconds=ASK_SECONDS)
    except SymhiveError:
        logins = {}
    known = await store.repos()
    held = [host_of(repo.source.url, settings) for repo in known.values() if repo.source.url]
    rows = [
        HostRow(host.url, host.kind, logins.get(host.url, "unknown"), _webhook(host), held.count(host))
        for host in all_hosts(settings)
    ]
    return Hosts(rows, await store.call(_owner_rows, settings, known))


@route("DELETE", "/v1/owners/{owner_id}", "operator")
async def unfollow_owner(request: Request, owner_id: str) -> dict[str, str]:
    """Stop following an owner. Its repositories stay indexed and current, and no more are added or removed."""
    store = service_of(request).store
    if not (owner := await store.call(owners.get, owner_id)):
        raise NotFoundError(f"No followed owner has the id {owner_id!r}. `symhive hosts list` shows them.")
    await store.call(owners.unfollow, owner_id)
    return {"owner": owner.name, "state": "no longer followed"}


def _webhook(host: Host) -> str:
    return f"/v1/webhooks/{host.kind}" if host.api_url and WebhookSettings.load().webhook_secret else ""


def _owner_rows(redis: Redis, settings: Settings, known: Mapping[str, Repo]) -> list[OwnerRow]:
    left_out = owners.left_out(redis) - known.keys()

    def row(owner: Owner) -> OwnerRow:
        host, listed = host_of(f"{owner.site}/", settings), owners.members(redis, owner.id).values()
        ids = {each.name: Source("", "", url=host.clone_url(each.name)).repo_id for each in listed if owner.wants(each)}
        wanted = {name: known.get(repo_id) for name, repo_id in ids.items() if repo_id not in left_out}
        missing = sorted(name for name, repo in wanted.items() if not repo)
        indexed = sum(bool(repo and repo.generation) for repo in wanted.values())
        is_indexing = indexed + len(missing) < len(wanted)
        return OwnerRow(
            id=owner.id,
            host=owner.site,
            owner=owner.name,
            state="failed" if owner.error else "indexing" if is_indexing else "incomplete" if missing else "current",
            error=owner.error,
            listed_at=owner.listed_at,
            listed=len(listed),
            wanted=len(wanted),
            indexed=indexed,
            missing=missing[:NAMES_SHOWN],
        )

    return [row(each) for each in owners.every(redis)]
