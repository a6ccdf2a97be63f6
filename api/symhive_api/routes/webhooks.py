"""The git hosts' webhooks. A delivery only says where to look, so a replayed or late one does no harm."""

import asyncio
from collections.abc import Sequence

import msgspec
from redis import Redis
from starlette.requests import Request

from symhive.base.errors import ForbiddenError, InvalidError, NotFoundError, UnauthorizedError
from symhive.base.git import ref_candidates
from symhive.base.hosts.configured import KINDS, all_hosts, host_of
from symhive.base.hosts.host import Delivery, Headers, Host
from symhive.base.limits import MAX_WEBHOOK_BYTES
from symhive.base.settings import FromEnvironment, Settings
from symhive.server.pulls import PullSettings
from symhive.store import indexing, owners, pulls
from symhive.store.repos import Repo
from symhive_api.routing import route, service_of


class WebhookSettings(FromEnvironment, frozen=True):
    webhook_secret: str = ""


class Taken(msgspec.Struct, omit_defaults=True):
    refreshed: list[str]
    listing: list[str] = []  # the owners that are listed again
    reviewing: int = 0  # the pull request that is to be reviewed


@route("POST", "/v1/webhooks/{kind}", "open", status=202, open_bytes=MAX_WEBHOOK_BYTES)
async def receive_delivery(request: Request, kind: str) -> Taken:
    """Take an event from github, gitlab, gitea, forgejo or bitbucket, signed with SYMHIVE_WEBHOOK_SECRET."""
    if kind not in KINDS:
        raise NotFoundError(f"There is no webhook for {kind!r}. End the URL with one of: {', '.join(KINDS)}.")
    service, payload = service_of(request), await request.body()
    # Off the event loop, since a payload may be large.
    if not (delivery := await asyncio.to_thread(_read, KINDS[kind], request.headers, payload)):
        return Taken([])
    hosts = _senders(KINDS[kind], delivery, service.settings)
    urls = {url.lower() for url in (delivery.url, *(host.clone_url(delivery.name) for host in hosts)) if url}
    known = await service.store.repos()
    meant = [repo for repo in known.values() if urls & {repo.source.url.lower(), repo.moved_to.lower()}]
    moved = [repo for repo in meant if _moves(delivery, repo)]
    for repo in moved:
        await service.store.call(indexing.refresh, repo.id, [indexing.EVERYTHING])
        service.store.outdate(repo.id)
    listing = await service.store.call(_list_owners, hosts, delivery) if delivery.changes_listing or not meant else []
    reviewed = list(filter(PullSettings.load().reviews, meant)) if delivery.pull else []
    if reviewed:  # one review serves all refs of a repository, and the default branch is the nearest to most
        first = min(reviewed, key=lambda repo: repo.source.ref)
        await service.store.call(pulls.ask_review, pulls.Asked(first.id, delivery.pull))
    return Taken(sorted(repo.name for repo in moved), listing, delivery.pull if reviewed else 0)


def _read(kind: type[Host], headers: Headers, payload: bytes) -> Delivery | None:
    if not (secret := WebhookSettings.load().webhook_secret):
        raise ForbiddenError("Webhooks are off. Set SYMHIVE_WEBHOOK_SECRET to the webhook's secret.")
    if not kind.is_signed(headers, payload, secret):
        raise UnauthorizedError("The signature is wrong. Give the webhook SYMHIVE_WEBHOOK_SECRET as its secret.")
    try:
        return kind.delivery(headers, payload)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InvalidError(f"That is not an event of {kind.__name__}: {error}.") from None


def _senders(kind: type[Host], delivery: Delivery, settings: Settings) -> list[Host]:
    """The host that the delivery's URL is on. A host may know itself by another address, so else all of the kind."""
    hosts = all_hosts(settings)
    named = host_of(delivery.url, settings)
    return [named] if named in hosts else [each for each in hosts if each.kind == kind.kind]


def _moves(delivery: Delivery, repo: Repo) -> bool:
    followed = repo.source.ref or delivery.default_branch
    commits = [commit for ref, commit in delivery.pushed.items() if not followed or ref in ref_candidates(followed)]
    # A run under way may be about to publish another commit.
    return any(repo.pending or repo.commit != commit for commit in commits)


def _list_owners(redis: Redis, hosts: Sequence[Host], delivery: Delivery) -> list[str]:
    """Not every host announces a new repository, so any event from one that was never listed counts too."""
    sites, asked = {host.url for host in hosts}, []
    for owner in owners.every(redis):
        if owner.site in sites and owner.holds(delivery.name):
            names = (each.name for each in owners.members(redis, owner.id).values())
            if delivery.changes_listing or delivery.name not in names:
                owners.ask_listing(redis, owner)
                asked.append(owner.name)
    return asked
