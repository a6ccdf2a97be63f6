"""The part of `health` that says whether an agent's hooks get through."""

import time
from collections.abc import Iterator

import msgspec

from symhive.runtime.answer import Detail, Page
from symhive.runtime.call import Call
from symhive.store.hooks import totals
from symhive.store.repos import Repo
from symhive.tools.admin.health import Section, section


class HookCounts(Section, kw_only=True):
    start: int = 0
    edit: int = 0
    edited: int = 0
    grep: int = 0
    not_indexed: int = 0
    missed: int = 0
    last: int = 0

    def render(self, detail: Detail) -> Iterator[str]:
        if not self.last:
            yield "hooks: none has arrived with this key; `symhive setup` installs them"
            return
        yield (
            f"hooks: {self.start} starts, {max(self.edit, self.edited)} edits and {self.grep} greps reached the index, "
            f"{self.not_indexed} were about code that is not indexed, {self.missed} gave up; "
            f"the last came {(time.time() - self.last) / 60:.0f} min ago"
        )
        if self.missed > self.start + self.edit + self.edited + self.grep:
            yield " Most found no server in time. SYMHIVE_HOOK_MS gives them longer."


@section
async def hooks(call: Call, repos: list[Repo], page: Page) -> HookCounts:
    return msgspec.convert(await call.store.call(totals, call.caller.key.id), HookCounts)
