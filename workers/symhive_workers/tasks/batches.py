"""Adds the members of a batch. Each task adds one page and queues the next, so none holds a worker for long."""

from collections.abc import Iterable

from symhive.base.access import matches
from symhive.base.errors import SymhiveError, UnavailableError
from symhive.runtime.sources import url_source
from symhive.store import batches, indexing, jobs, tasks
from symhive.store.batches import BatchRequest
from symhive.store.connection import this_host
from symhive.store.indexing import IndexRequest
from symhive_workers.registry import Context, task
from symhive_workers.remote import TOKEN_NEEDS_SSO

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
def enrol_owner(context: Context, batch: str, url: str = "", retries: int = 0) -> None:
    from symhive_workers import github  # httpx is slow to load, and few workers ever need it

    if not (request := batches.request_of(context.redis, batch)):
        return None
    try:
        with github.GitHub(context.settings) as api:
            page = api.page(request.owner, url)
    except UnavailableError as error:
        if retries == MAX_RETRIES:
            raise
        pause: float = 2**retries
        if isinstance(error, github.RateLimitedError):
            pause = error.seconds or pause * github.SECONDARY_LIMIT_SECONDS
        _say_waiting(context, batch, error, pause)
        return _then(context, "enrol_owner", pause, batch=batch, url=url, retries=retries + 1)
    names = [
        each.full_name
        for each in sorted(page.repos, key=lambda each: each.fork)  # forks go last, to reuse shards
        if (request.forks or not each.fork)
        and (request.archived or not each.archived)
        and any(matches(pattern, each.full_name) for pattern in request.scope)
    ]
    _enrol(context, batch, request, names)
    if page.is_partial:
        batches.refuse(context.redis, batch, f"{request.owner}/*", f"Some were not listed. {TOKEN_NEEDS_SSO}")
    if not page.next_url:
        return batches.seal(context.redis, batch)
    if page.pause:
        _say_waiting(context, batch, github.RateLimitedError(page.pause), page.pause)
    return _then(context, "enrol_owner", page.pause, batch=batch, url=page.next_url)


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
