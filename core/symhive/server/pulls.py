"""Reviews the pull requests that webhooks have announced, and keeps one comment on each."""

import asyncio
import logging
from contextlib import suppress

import msgspec
from redis import Redis
from redis.lock import Lock

from symhive.base.access import Caller, matches
from symhive.base.errors import SymhiveError, UnavailableError
from symhive.base.settings import FromEnvironment
from symhive.features.changes.report_text import as_markdown
from symhive.runtime.call import Call
from symhive.runtime.keyring import ADMIN
from symhive.runtime.service import Service
from symhive.server.pull_report import HOST_SECONDS, Fetched, report_for_comment
from symhive.store import jobs, pulls
from symhive.store.pulls import Asked
from symhive.store.repos import Repo

PAUSES = (0.2, 1, 5, 20, 60, 300)  # seconds before each new try, while a host or a worker is unavailable
MAX_INTERRUPTIONS = 3  # the review itself may be what ends its server
AT_ONCE = 2
MAX_TAKEN = 20  # by one server, with those that wait for their next try
# It gives no cause, since an error may name what the comment's readers must not see.
FAILED = "### symhive review: the latest commits could not be reviewed\n\nThe cause is among the server's jobs."

log = logging.getLogger(__name__)


class PullSettings(FromEnvironment, frozen=True):
    review_pulls: str = ""  # patterns for the repositories whose pull requests are reviewed, comma-separated
    review_may_name: str = ""  # patterns for those that the readers of every private repository may see

    def reviews(self, repo: Repo) -> bool:
        return any(matches(each, repo.name) for each in _patterns(self.review_pulls))


async def keep_reviewing(service: Service) -> None:
    if (settings := PullSettings.load()).review_pulls:
        with service.store.news(pulls.TOPIC) as changed:
            await _Reviewer(service, _patterns(settings.review_may_name), changed).run()


class _Reviewer:
    def __init__(self, service: Service, shared: list[str], changed: asyncio.Event) -> None:
        self._service, self._store, self._shared, self._changed = service, service.store, shared, changed
        self._taken: set[Asked] = set()
        self._turns = asyncio.Semaphore(AT_ONCE)

    async def run(self) -> None:
        while True:
            self._changed.clear()
            with suppress(UnavailableError):
                for asked in await self._store.call(pulls.waiting):
                    has_room = len(self._taken) < MAX_TAKEN and asked not in self._taken
                    if has_room and (lock := await self._store.call(pulls.take, asked)):
                        self._taken.add(asked)
                        self._service.spawn(self._work_on(asked, lock))
            with suppress(TimeoutError):  # nothing announces that a dead server's lock has expired
                await asyncio.wait_for(self._changed.wait(), pulls.LOCK_SECONDS)

    async def _work_on(self, asked: Asked, lock: Lock) -> None:
        """Renews the lock meanwhile. After any fault here, the lock expires and the review begins again."""
        reviewing = asyncio.create_task(self._review_and_record(asked))
        try:
            while not (await asyncio.wait([reviewing], timeout=pulls.LOCK_SECONDS / 4))[0]:
                await self._store.call(lambda _: lock.reacquire())
            reviewing.result()
            await self._store.call(lambda _: lock.release())
        finally:
            reviewing.cancel()
            self._taken.remove(asked)
            self._changed.set()

    async def _review_and_record(self, asked: Asked) -> None:
        count, tries = await self._store.call(pulls.begin, asked)
        if count and (repo := (await self._store.repos()).get(asked.repo_id)):
            call = Call(self._service, Caller(ADMIN, personal=True), target=repo)
            try:
                if tries > MAX_INTERRUPTIONS:
                    raise SymhiveError(f"The review was interrupted {MAX_INTERRUPTIONS} times. Check the server's log.")
                result, failure = {"verdict": await self._review_patiently(call, asked.number)}, None
            except SymhiveError as error:
                log.warning("review failed", extra={"repo": repo.name, "error": str(error)})
                result, failure = None, jobs.Failure.of(error)
                with suppress(SymhiveError):  # the last comment would pass for a review of the new commits
                    await _comment(call, asked.number, FAILED)
            await self._store.call(_record, repo, asked, result, failure)
        await self._store.call(pulls.end, asked, count)

    async def _review_patiently(self, call: Call, number: int) -> str:
        for pause in PAUSES:
            with suppress(UnavailableError):
                return await self._review(call, number)
            await asyncio.sleep(pause)
        return await self._review(call, number)

    async def _review(self, call: Call, number: int) -> str:
        async with self._turns:
            found = await call.ask("fetch_pull", {"repo_id": call.repo.id, "number": number}, "network", HOST_SECONDS)
            if not found:
                return "closed"
            report = await report_for_comment(call, msgspec.convert(found, Fetched), self._shared)
            await _comment(call, number, as_markdown(report))
            return report.verdict


async def _comment(call: Call, number: int, text: str) -> None:
    arguments = {"repo_id": call.repo.id, "number": number, "text": text}
    await call.ask("comment_on_pull", arguments, "network", HOST_SECONDS)


def _record(redis: Redis, repo: Repo, asked: Asked, result: object, error: jobs.Failure | None) -> None:
    """The job is made only now, so that a server that dies leaves none running."""
    job_id = jobs.create(redis, "review_pull", asked._asdict(), repo.name, repo.id, keys_from=repo.keys_from)
    jobs.report(redis, job_id, "failed" if error else "done", result=result, error=error)


def _patterns(text: str) -> list[str]:
    return [each.strip() for each in text.split(",") if each.strip()]
