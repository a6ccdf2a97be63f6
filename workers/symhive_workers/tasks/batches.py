"""Adds the members of a batch. Each task adds one page and queues the next, so none holds a worker for long."""

import time
from collections.abc import Iterable

from symhive.base.errors import SymhiveError, UnavailableError
from symhive.base.hosts.advice import UNSTATED_LIMIT_SECONDS, RateLimitedError
from symhive.base.hosts.configured import all_hosts, host_of
from symhive.runtime.sources import url_source
from symhive.store import batches, indexing, jobs, owners, tasks
from symhive.store.batches import BatchRequest
from symhive.store.connection import this_host
from symhive.store.indexing import IndexRequest
from symhive.store.owners import Owner, Wish
from symhive_workers.hosts.tokens import Tokens
from symhive_workers.registry import Context, task

URLS_AT_ONCE = 100
MAX_RETRIES = 6  # of one page


def _fail(context: Context, error: SymhiveError, batch: str, **_: object) -> None:
    jobs.report(context.redis, batch, "failed", error=jobs.Failure.of(error))


@task(on_failure=_fail)
def enrol_urls(context: Context, batch: str, offset: int = 0) -> None:
    if not (request := batches.request_of(context.redis, batch)):
        return
    if not offset:
        jobs.report(context.redis, batch, "running")
        for name, reason in request.refused.items():
            batches.refuse(context.redis, batch, name, reason)
    end = offset + URLS_AT_ONCE
    _enrol(context, batch, request, request.urls[offset:end])
    if end < len(request.urls):
        _then(context, "enrol_urls", batch=batch, offset=end)
    elif request.owner:
        _then(context, "enrol_owner", batch=batch)
    else:
        batches.seal(context.redis, batch)


@task(on_failure=_fail)
def enrol_owner(context: Context, batch: str, url: str = "", retries: int = 0, pages: int = 1) -> None:
    redis, settings = context.redis, context.settings
    if not (request := batches.request_of(redis, batch)):
        return None
    host = host_of(f"{request.site}/", settings) if request.site else all_hosts(settings)[0]
    try:
        with Tokens(redis, settings).api(host, request.owner) as api:
            page = host.list_owner(api, request.owner, url)
    except UnavailableError as error:
        if retries == MAX_RETRIES:
            raise
        pause: float = 2**retries
        if isinstance(error, RateLimitedError):
            pause = error.seconds or pause * UNSTATED_LIMIT_SECONDS
        _say_waiting(context, batch, error, pause)
        return _then(context, "enrol_owner", pause, batch=batch, url=url, retries=retries + 1, pages=pages)
    now = time.time()
    owner = Owner(host.url, request.owner, this_host(settings), (), now, now, pages=pages, error=page.gap)
    wish = Wish(tuple(request.scope), request.forks, request.archived, batch)
    wanted = sorted(filter(wish.takes, page.repos), key=lambda each: each.fork)  # forks go last, to reuse shards
    _enrol(context, batch, request, [host.clone_url(each.name) for each in wanted])
    owners.add_members(redis, owner.id, page.repos)
    if page.gap:
        batches.refuse(redis, batch, f"{request.owner}/*", page.gap)
    if not page.next_url:
        owners.follow(redis, owner, wish)
        return batches.seal(redis, batch)
    if api.pause:
        _say_waiting(context, batch, RateLimitedError(host, api.token, api.pause), api.pause)
    return _then(context, "enrol_owner", api.pause, batch=batch, url=page.next_url, pages=pages + 1)


def _enrol(context: Context, batch: str, request: BatchRequest, urls: Iterable[str]) -> None:
    for url in urls:
        try:
            source = url_source(url, None, context.settings)
            indexing.submit(context.redis, IndexRequest(source, request.incremental, bulk=True), batch)
        except SymhiveError as error:
            batches.refuse(context.redis, batch, url, str(error))


def _say_waiting(context: Context, batch: str, cause: SymhiveError, seconds: float) -> None:
    reason = str(cause).partition(". ")[0]
    jobs.report(context.redis, batch, "progress", message=f"{reason}; listing goes on in {seconds:.0f} s.")


def _then(context: Context, name: str, delay: float = 0, **arguments: object) -> None:
    queue = tasks.queue_for(context.redis, "network", this_host(context.settings))
    tasks.enqueue(queue, name, arguments, delay=delay)
