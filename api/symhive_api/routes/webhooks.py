"""GitHub's push webhook. It refreshes repositories that are indexed already, and never adds one."""

import asyncio
import hmac
from urllib.parse import parse_qs

from msgspec import Struct
from starlette.requests import Request

from symhive.base.errors import ForbiddenError, UnauthorizedError
from symhive.base.git import ref_candidates
from symhive.base.limits import MAX_WEBHOOK_BYTES
from symhive.base.settings import FromEnvironment
from symhive.base.text import decode
from symhive.store import indexing
from symhive.store.repos import Repo
from symhive_api.routing import parsed, route, service_of


class WebhookSettings(FromEnvironment, frozen=True):
    webhook_secret: str = ""


class Pushed(Struct):
    full_name: str
    clone_url: str = ""
    default_branch: str = ""


class Push(Struct):
    repository: Pushed
    ref: str
    after: str = ""

    def moves(self, repo: Repo, github_url: str) -> bool:
        urls = (self.repository.clone_url, f"{github_url.rstrip('/')}/{self.repository.full_name}.git")
        if not any(url and url.lower() in map(str.lower, urls) for url in (repo.source.url, repo.moved_to)):
            return False
        followed = repo.source.ref or self.repository.default_branch
        is_followed = not followed or self.ref in ref_candidates(followed)
        # A run under way may be about to publish another commit.
        return is_followed and (repo.pending or repo.commit != self.after)


@route("POST", "/v1/webhooks/github", "open", status=202, open_bytes=MAX_WEBHOOK_BYTES)
async def receive_push(request: Request) -> dict[str, list[str]]:
    """Take a push event that is signed with SYMHIVE_WEBHOOK_SECRET. Other events are ignored."""
    service, payload = service_of(request), await request.body()
    # Off the event loop, since a payload may be large.
    await asyncio.to_thread(_check_signature, payload, request.headers.get("x-hub-signature-256", ""))
    if request.headers.get("x-github-event", "push") != "push":
        return {"refreshed": []}
    push, known = await asyncio.to_thread(_push_in, payload), await service.store.repos()
    moved = [repo for repo in known.values() if push.moves(repo, service.settings.github_url)]
    for repo in moved:
        await service.store.call(indexing.refresh, repo.id, [indexing.EVERYTHING])
        service.store.outdate(repo.id)
    return {"refreshed": sorted(repo.name for repo in moved)}


def _push_in(payload: bytes) -> Push:
    if payload.startswith(b"payload="):  # GitHub's default content type is a form
        payload = parse_qs(decode(payload), keep_blank_values=True)["payload"][0].encode()
    return parsed(payload, Push)


def _check_signature(payload: bytes, signature: str) -> None:
    if not (secret := WebhookSettings.load().webhook_secret):
        raise ForbiddenError("Webhooks are off. Set SYMHIVE_WEBHOOK_SECRET to the webhook's secret.")
    expected = f"sha256={hmac.digest(secret.encode(), payload, 'sha256').hex()}"
    if not hmac.compare_digest(expected.encode(), signature.encode()):
        raise UnauthorizedError("The signature is wrong. Give the webhook SYMHIVE_WEBHOOK_SECRET as its secret.")
