"""What a model was asked and what it wrote, under a digest of the model's name and the prompt."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

from redis import Redis

from symhive.history.dates import DAY
from symhive.settings import FromEnvironment
from symhive.store.connection import PREFIX, require_room

PROMPT_SECONDS, TEXT_SECONDS = 7 * DAY, 180 * DAY  # a prompt lasts as long as its job can be retried


class ModelSettings(FromEnvironment, frozen=True):
    model_url: str = ""
    model_name: str = ""
    model_key: str = ""

    def digest(self, prompt: str) -> str:
        return hashlib.sha256(f"{self.model_name}\0{prompt}".encode()).hexdigest()[:32]


def _key(part: str, digest: str) -> str:
    return f"{PREFIX}model:{part}:{digest}"


def texts(redis: Redis, digests: Sequence[str]) -> list[str | None]:
    found: Any = redis.mget([_key("text", each) for each in digests])
    return [each and each.decode() for each in found]


def save_prompts(redis: Redis, prompts: Mapping[str, str]) -> None:
    require_room(redis)
    pipeline = redis.pipeline()
    for digest, prompt in prompts.items():
        pipeline.set(_key("prompt", digest), prompt, ex=PROMPT_SECONDS)
    pipeline.execute()


def waiting_prompt(redis: Redis, digest: str) -> str | None:
    """`None` once it is answered."""
    found: Any = redis.get(_key("prompt", digest))
    return found.decode() if found else None


def save_text(redis: Redis, digest: str, text: str) -> None:
    pipeline = redis.pipeline()
    pipeline.set(_key("text", digest), text, ex=TEXT_SECONDS)
    pipeline.delete(_key("prompt", digest))
    pipeline.execute()
