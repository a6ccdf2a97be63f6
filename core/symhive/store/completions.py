"""Prompts for the language model and its answers, stored under a digest of the model's name and the prompt."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from redis import Redis

from symhive.base.settings import FromEnvironment
from symhive.features.changes.dates import DAY
from symhive.store import indexing, jobs
from symhive.store.connection import PREFIX, require_room
from symhive.store.jobs import Job
from symhive.store.repos import Repo

PROMPT_SECONDS, TEXT_SECONDS = 7 * DAY, 180 * DAY  # a prompt lasts as long as its job can be retried
ORDER_SECONDS = 5


class ModelSettings(FromEnvironment, frozen=True):
    model_url: str = ""
    model_name: str = ""
    model_key: str = ""

    def digest(self, prompt: str) -> str:
        return hashlib.sha256(f"{self.model_name}\0{prompt}".encode()).hexdigest()[:32]


class Order(NamedTuple):
    jobs: list[Job]
    failures: list[str]  # the errors of the last attempt at these prompts


def _key(part: str, digest: str) -> str:
    return f"{PREFIX}model:{part}:{digest}"


def texts(redis: Redis, digests: Sequence[str]) -> list[str | None]:
    found: Any = redis.mget([_key("text", each) for each in digests])
    return [each and each.decode() for each in found]


def order(redis: Redis, prompts: Mapping[str, str], host: str, repo: Repo) -> Order:
    """Starts a job for these prompts, leaving out those that are answered or that a running job will answer."""
    require_room(redis)
    with redis.lock(_key("ordering", repo.id), timeout=ORDER_SECONDS, sleep=0.01, raise_on_release_error=False):
        job_keys = {digest: _key(f"job:{repo.id}", digest) for digest in prompts}
        found: Any = redis.mget(job_keys.values())
        job_ids = {digest: each.decode() for digest, each in zip(prompts, found, strict=True) if each}
        earlier = {job_id: jobs.get(redis, job_id) for job_id in set(job_ids.values())}
        working = {job_id: job for job_id, job in earlier.items() if job.state not in jobs.ENDED}
        # The answers are read after the jobs, so that those of a job which has just ended are seen.
        answered = dict(zip(prompts, texts(redis, list(prompts)), strict=True))
        if new := [digest for digest in prompts if job_ids.get(digest) not in working and not answered[digest]]:
            _set_all(redis, {_key("prompt", digest): prompts[digest] for digest in new}, PROMPT_SECONDS)
            job = indexing.submit_task(redis, "ask_model", {"digests": new}, host, repo)
            _set_all(redis, {job_keys[digest]: job.job_id for digest in new}, DAY)
            working[job.job_id] = job
    return Order(list(working.values()), sorted({job.error.message for job in earlier.values() if job.error}))


def _set_all(redis: Redis, values: Mapping[str, str], seconds: int) -> None:
    pipeline = redis.pipeline()
    for key, value in values.items():
        pipeline.set(key, value, ex=seconds)
    pipeline.execute()


def waiting_prompt(redis: Redis, digest: str) -> str | None:
    """The prompt with this digest, or `None` if it has been answered."""
    found: Any = redis.get(_key("prompt", digest))
    return found.decode() if found else None


def save_text(redis: Redis, digest: str, text: str) -> None:
    pipeline = redis.pipeline()
    pipeline.set(_key("text", digest), text, ex=TEXT_SECONDS)
    pipeline.delete(_key("prompt", digest))
    pipeline.execute()
