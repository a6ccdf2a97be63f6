"""Memories as Firekeep's Cortex holds them: one text each, with tags and perhaps a domain.

Cortex gives no id of ours back, and its export leaves the domain out. So the text that symhive sends ends with a mark
that holds both. By the mark, a memory that comes back is recognised and not shown twice.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Self, cast
from urllib.parse import quote, unquote

from msgspec import Struct

from symhive.base.privacy import without_secrets
from symhive.base.settings import FromEnvironment
from symhive.features.memories.anchors import digest
from symhive.features.memories.memory import Memory, Outcome, outcome_of, tags_of
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View

# Cortex refuses a request that is over any of these.
MAX_TEXT, MAX_TASK, MAX_DOMAIN, MAX_TAG, MAX_TAGS = 5000, 2000, 200, 100, 20
_MARK = re.compile(r" ?\[symhive (note|fix|failure) (\w+) in (\S+)\]\.?\Z")
_PATH = re.compile(r"[\w@+\[\]./-]*\w")


class CortexSettings(FromEnvironment, frozen=True, rename=lambda name: f"FIREKEEP_{name.upper()}"):
    cortex_url: str = ""
    internal_key: str = ""


class CortexMemory(Struct, frozen=True):
    id: str
    message: str
    outcome: Outcome
    tags: list[str]
    domain: str  # a repository's name, another subject, or empty if it is unknown
    created_at: float  # 0 if it is unknown

    @classmethod
    def of(cls, text: str, tags: list[str], domain: str, timestamp: str) -> Self:
        created_at = 0.0
        with suppress(ValueError):
            moment = datetime.fromisoformat(timestamp)
            created_at = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        message, labels = without_secrets(_MARK.sub("", text)), tags_of(tags)
        if mark := _MARK.search(text):
            return cls(mark[2], message, cast(Outcome, mark[1]), labels, domain or unquote(mark[3]), created_at)
        return cls(digest([text.encode()]), message, outcome_of(text), labels, domain, created_at)

    @property
    def paths(self) -> set[str]:
        """The words that could be the path of a file."""
        return {each.removeprefix("./") for each in _PATH.findall(self.message) if "." in each or "/" in each}

    def files_in(self, view: View) -> list[str]:
        return sorted(path for path in self.paths if path in view.files)

    def symbols_in(self, view: View) -> list[Symbol]:
        """The symbols that it names together with their file."""
        files = self.files_in(view)
        words = dict.fromkeys(re.findall(r"\w+", _PATH.sub(lambda it: "" if it[0] in files else it[0], self.message)))
        return [symbol for path in files for word in words for symbol in view.files[path].named(word)]


def lesson(memory: Memory) -> dict[str, Any]:
    """The body of `POST /memory/learn`."""
    mark = f"[symhive {memory.outcome} {memory.id} in {quote(memory.repo, safe='/@')}]"
    places = ", ".join([*(each.id.rpartition("#")[0] for each in memory.anchors), *memory.files])
    outcome = f"a {memory.outcome} about {places or 'the repository'}"
    return {
        "action": without_secrets(memory.message)[:MAX_TEXT],
        "outcome": f"{outcome[: MAX_TEXT - len(mark) - 1]} {mark}",
        "tags": _fitting([*memory.tags, *stems_of(memory.paths)]),
        "domain": memory.repo[:MAX_DOMAIN],
    }


def question(task: str, tags: Iterable[str], count: int) -> dict[str, Any]:
    """The body of `POST /memory/recall`. Only its sources are used, so `raw` spares Cortex a call to its model."""
    task = without_secrets(task)[:MAX_TASK]
    return {"task": task, "tags": _fitting(tags), "top_k": count, "token_budget": 10_000, "format": "raw"}


def stems_of(paths: Iterable[str]) -> list[str]:
    """symdex tags a memory with its files' names, without their endings."""
    return sorted({path.rpartition("/")[2].rsplit(".", 1)[0] for path in paths})


def _fitting(tags: Iterable[str]) -> list[str]:
    return [tag for tag in dict.fromkeys(map(without_secrets, tags)) if 0 < len(tag) <= MAX_TAG][:MAX_TAGS]
