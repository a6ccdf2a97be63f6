"""A memory as the tools show it."""

import time
from collections.abc import Iterator
from typing import Literal, Self

from msgspec import Struct

from symhive.features.memories.anchors import State
from symhive.features.memories.cortex import CortexMemory
from symhive.features.memories.memory import Memory, Outcome
from symhive.runtime.answer import Detail
from symhive.runtime.cortex import Shared
from symhive.snapshot.view import View
from symhive.tools.change_rows import NAMES_SHOWN, listed


class Tie(Struct, omit_defaults=True):
    id: str
    path: str
    state: State
    was: str | None = None  # the id when the memory was made

    def words(self) -> str:
        marks = [self.was and f"was {self.was.rpartition('#')[0]}", self.state != "same" and self.state]
        return self.id.rpartition("#")[0] + "".join(f" ({mark})" for mark in marks if mark)


class MemoryRow(Struct):
    id: str
    message: str
    outcome: Outcome
    tags: list[str]
    author: str
    created_at: float
    symbols: list[Tie]
    files: list[str]
    code_changed: bool
    source: Literal["symhive", "cortex"] = "symhive"

    @classmethod
    def of(cls, view: View, memory: Memory | Shared) -> Self:
        if isinstance(memory, Shared):
            return cls._from_cortex(memory.memory, memory.files_in(view))
        ties = [
            Tie(each.id, each.file_path, each.state(view), each.first_id if each.first_id != each.id else None)
            for each in memory.anchors
        ]
        return cls(
            memory.id, memory.message, memory.outcome, memory.tags, memory.author, memory.created_at,
            ties, sorted(memory.paths), code_changed=any(each.state != "same" for each in ties),
        )  # fmt: skip

    @classmethod
    def _from_cortex(cls, found: CortexMemory, files: list[str]) -> Self:
        """Cortex does not know what the code was then, so the row has no ties."""
        author = f"Cortex ({found.domain})" if found.domain else "Cortex"
        return cls(
            found.id, found.message, found.outcome, found.tags, author, found.created_at,
            [], files, code_changed=False, source="cortex",
        )  # fmt: skip

    def lines(self, detail: Detail) -> Iterator[str]:
        day = time.strftime("%Y-%m-%d", time.gmtime(self.created_at)) if self.created_at else "undated"
        marks = "".join(f" #{tag}" for tag in self.tags) + ", code changed since" * self.code_changed
        yield f"{self.id} {self.outcome} {day} {self.author}{marks}: {self.message}"
        yield from listed(" about", [each.words() for each in self.symbols] or self.files, NAMES_SHOWN[detail])
