"""What an agent's hooks add to its conversation, and whether they get through."""

import time
from collections.abc import Iterator, Sequence

import msgspec

from symhive.features.lookup import find_file
from symhive.model.shard import CALLABLE_KINDS, Definition
from symhive.runtime.answer import Answer, Detail, Page
from symhive.runtime.call import Call
from symhive.snapshot.view import View
from symhive.store.hooks import totals
from symhive.store.repos import Repo
from symhive.tools.admin.health import Section, section
from symhive.tools.core.callers import Callers, get_callers

SYMBOLS_SHOWN, CALLS_SHOWN = 5, 12


class AffectedCallers(Answer, kw_only=True):
    path: str
    callers: dict[str, Callers]  # by the symbol's qualified name
    unchecked: int

    def render(self, detail: Detail) -> Iterator[str]:
        for name, found in self.callers.items():
            yield f"symhive: this edit touches {self.path}::{name}, which has"
            yield from found.render(detail)
            if found.total > len(found.callers):
                yield f"{found.total - len(found.callers)} more in get_callers."
        if self.unchecked:
            yield f"symhive: {self.unchecked} more symbols are touched; get_review_context covers them."


def affected(view: View, file_path: str, lines: Sequence[tuple[int, int]]) -> AffectedCallers:
    """The callers of what is defined on those lines. A type counts only where its own heading changes."""

    def is_touched(found: Definition) -> bool:
        end = found.end_line if found.kind in CALLABLE_KINDS else found.line if found.is_type else 0
        return bool(end) and any(first <= end and found.start_line <= last for first, last in lines)

    file = find_file(view, file_path)
    touched = [symbol for symbol in file.symbols() if is_touched(symbol.definition)]
    page = Page(CALLS_SHOWN, 0, 0)
    found = {symbol.qualified_name: get_callers(view, page, symbol.id) for symbol in touched[:SYMBOLS_SHOWN]}
    return AffectedCallers(
        path=file.path,
        callers={name: each for name, each in found.items() if _may_be_called(each)},
        unchecked=len(touched[SYMBOLS_SHOWN:]),
    )


def _may_be_called(found: Callers) -> bool:
    return bool(found.total or found.leftovers.counts.keys() - {"mention"})


class HookCounts(Section, kw_only=True):
    start: int = 0
    edit: int = 0
    not_indexed: int = 0
    missed: int = 0
    last: int = 0

    def render(self, detail: Detail) -> Iterator[str]:
        if not self.last:
            yield "hooks: none has arrived with this key; `symhive setup` installs them in Claude Code"
            return
        yield (
            f"hooks: {self.start} starts and {self.edit} edits reached the index, "
            f"{self.not_indexed} were about code that is not indexed, {self.missed} gave up; "
            f"the last came {(time.time() - self.last) / 60:.0f} min ago"
        )
        if self.missed > self.start + self.edit:
            yield " Most found no server in time. SYMHIVE_HOOK_MS gives them longer."


@section
async def hooks(call: Call, repos: list[Repo], page: Page) -> HookCounts:
    return msgspec.convert(await call.store.call(totals, call.caller.key.id), HookCounts)
