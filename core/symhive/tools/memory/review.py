"""A review that warns of what went wrong in the same code before."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from symhive.features.memories.cortex import MAX_TAGS, stems_of
from symhive.runtime import cortex
from symhive.runtime.answer import Detail, Page
from symhive.runtime.call import Call
from symhive.runtime.memories import current
from symhive.snapshot.view import View
from symhive.tools.core.context import Tokens
from symhive.tools.core.review import OwnReview, get_review_context
from symhive.tools.memory.memories import Words
from symhive.tools.memory.rows import MemoryRow
from symhive.tools.registry import tool

MEMORIES_REVIEWED = 20


class ReviewWithHistory(OwnReview, kw_only=True):
    warnings: list[MemoryRow]  # fixes and failures in the changed symbols
    memories: list[MemoryRow]  # the others about those symbols, then those about the changed files

    def render(self, detail: Detail) -> Iterator[str]:
        for title, rows in (("WENT WRONG HERE BEFORE", self.warnings), ("remembered", self.memories)):
            if rows:
                yield title
            for row in rows:
                yield from row.lines(min(detail, Detail.SIGNATURE))
        yield from super().render(detail)


@tool("memory", max_results=100)
async def review_with_history(
    call: Call, page: Page, changed_files: Words = (), base: str = "", budget_tokens: Tokens | None = None
) -> ReviewWithHistory:
    """get_review_context, with warnings where the same code went wrong before and what else is remembered."""
    budget = budget_tokens or page.max_tokens
    review = await get_review_context(call, page, changed_files, base, budget * 3 // 4)
    changed = {each.id for row in review.changed for each in (row, row.was) if each}
    near = [each for each in await current(call) if not each.paths.isdisjoint(review.files)]
    # A memory of a file alone is about all of the file.
    grave = {each.id for each in near if not each.anchors or each.is_tied_to(changed)}
    warned = {each.id for each in near if each.id in grave and each.outcome != "note"}
    near.sort(key=lambda each: (each.id not in warned, each.id not in grave))
    rows = await call.read(lambda view: [MemoryRow.of(view, each) for each in near[:MEMORIES_REVIEWED]])
    if len(near) > len(rows):
        review.notes.append(f"{len(near) - len(rows)} more memories are about these files; see list_memories.")
    theirs, notes = await _reviewed_by_cortex(call, review.files, changed)
    review.notes += notes
    rows += [row for row, _ in theirs]
    warned |= {row.id for row, is_grave in theirs if is_grave and row.outcome != "note"}
    return ReviewWithHistory(
        **structs.asdict(review),
        warnings=[row for row in rows if row.id in warned],
        memories=[row for row in rows if row.id not in warned],
    )


async def _reviewed_by_cortex(
    call: Call, files: Sequence[str], changed: set[str]
) -> tuple[list[tuple[MemoryRow, bool]], list[str]]:
    """Cortex's memories of these files, each with whether it is about the changed code, and the notes."""
    if not cortex.is_configured():
        return [], []
    # A file that only the caller's working copy has is private, and its name too.
    shared = await call.published.read(lambda view: [path for path in files if path in view.files])
    if not shared:
        return [], []
    # Tags would narrow the search to the first few files.
    tags = stems_of(shared) if len(shared) <= MAX_TAGS else []
    found, notes = await cortex.recall(call, f"Earlier changes in {call.repo.name} to {', '.join(shared)}", tags)
    near = [each for each in found if each.is_here and not each.memory.paths.isdisjoint(shared)]

    def weigh(view: View) -> list[tuple[MemoryRow, bool]]:
        named = [(each, {symbol.id for symbol in each.symbols_in(view)}) for each in near]
        return [(MemoryRow.of(view, each), not ids or bool(ids & changed)) for each, ids in named]

    return await call.read(weigh), notes
