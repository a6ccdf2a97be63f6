"""The team's memory: learning from a change, and meeting the lesson again beside the code."""

import time
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, zip_longest
from typing import Annotated

from msgspec import Meta

from symhive.base.errors import InvalidError, NotFoundError, TooLargeError
from symhive.base.wording import counted
from symhive.features.changes.diff import Diff
from symhive.features.lookup import find_symbol
from symhive.features.memories.anchors import Anchor, digest
from symhive.features.memories.memory import MAX_ANCHORS, Memory, Outcome, outcome_of, ranked, symbols_named_in, tags_of
from symhive.features.search.filters import Filters
from symhive.features.search.ranker import rank
from symhive.runtime import cortex, history
from symhive.runtime.answer import Answer, Detail, Listing, Page, SymbolRow
from symhive.runtime.call import Call
from symhive.runtime.memories import current, visible
from symhive.snapshot.symbol import File
from symhive.snapshot.view import View
from symhive.store import memories
from symhive.tools.change_rows import NAMES_SHOWN, listed
from symhive.tools.memory.rows import MemoryRow
from symhive.tools.registry import tool
from symhive.tools.sites import short_name

SYMBOLS_RECALLED = 8
Words = Annotated[Sequence[Annotated[str, Meta(max_length=1000)]], Meta(max_length=MAX_ANCHORS)]


class Learned(Answer, kw_only=True):
    memory: MemoryRow

    def render(self, detail: Detail) -> Iterator[str]:
        yield "Remembered:"
        yield from self.memory.lines(detail)


@tool("memory", role="write")
async def learn_from_changes(
    call: Call,
    message: Annotated[str, Meta(max_length=20_000)] = "",
    outcome: Outcome | None = None,
    tags: Words = (),
    symbol_ids: Words = (),
    changed_files: Words = (),
    base: str = "",
) -> Learned:
    """Record a lesson for the team, tied to the symbols that are uncommitted, changed since base, or named.

    `symbol_ids` takes the place of the changes, and `changed_files` narrows them. Symbols that the message
    names as code are tied too. A `fix` or a `failure` becomes a warning in later reviews; without `outcome`,
    the words of the message and the tags decide.
    """
    call.caller.require_recording()
    paths = await history.paths_in(call, changed_files)
    versions = None if symbol_ids else await history.in_git_or_index(call, base, paths, from_fork=True)
    return await remember(call, message, outcome, tags, symbol_ids, paths, versions)


async def remember(
    call: Call,
    message: str,
    outcome: Outcome | None,
    tags: Sequence[str],
    symbol_ids: Sequence[str] = (),
    paths: Collection[str] = (),
    versions: history.Versions | None = None,
) -> Learned:
    """Records a memory that is tied to the symbols which are given, named in the message or changed in `versions`."""
    key, labels = call.caller.key, tags_of(tags)

    def learn(view: View) -> tuple[Memory, set[File], MemoryRow]:
        diff = versions.diff(view) if versions else Diff("", "", {}, {})
        said = message.strip() or _description(diff, call.no_change)
        changed = [each.after for each in diff.changes if each.after and not each.is_carried]
        given = [find_symbol(view, each) for each in symbol_ids]
        symbols = dict.fromkeys([*given, *symbols_named_in(view, message), *changed])
        if len(symbols) > MAX_ANCHORS:
            raise TooLargeError(f"A memory has {MAX_ANCHORS} symbols at most. Pass changed_files or symbol_ids.")
        anchors = list({each.id: Anchor.of(view, each) for each in symbols}.values())
        files = {each.path: each.file for each in symbols}
        # The same lesson about the same code gets the same id, so a retry adds nothing.
        identity = [key.id, call.repo.id, said, *(each.id + each.fingerprint for each in anchors)]
        memory = Memory(
            id=digest(map(str.encode, identity)),
            message=said,
            outcome=outcome or outcome_of(" ".join([message, *labels])),
            tags=labels,
            author=key.name,
            key_id=key.id,
            repo=call.repo.name,
            repo_id=call.repo.id,
            created_at=time.time(),
            anchors=anchors,
            files=sorted({*diff.paths, *paths} - files.keys()),
            keys_from=call.repo.keys_from,
        )
        return memory, set(files.values()), MemoryRow.of(view, memory)

    memory, files, row = await call.read(learn)
    if copy := await call.copy():  # a memory is kept for good and backed up, which private files must not be
        files = {file for file in files if file.path not in copy.files}
    await call.store.call(memories.add, call.repo, memory, files)
    untied = f"{call.no_change}, so it is tied to no code. base=HEAD~1 or symbol_ids would tie it."
    return Learned(memory=row, notes=[untied] * (not memory.paths) + await cortex.learn(call, memory))


def _description(diff: Diff, no_change: str) -> str:
    changes = [f"{short_name(each.symbol.id)} {each.label}" for each in diff.changes if not each.is_carried]
    if not diff.paths:
        raise InvalidError(f"{no_change}. Pass a message, or a base such as HEAD~1.")
    return next(listed("Changes", changes or diff.paths, NAMES_SHOWN[Detail.SOURCE]))


class Memories(Listing, kw_only=True):
    ROWS = "memories"
    memories: list[MemoryRow]

    def render(self, detail: Detail) -> Iterator[str]:
        yield counted(self.total, "memory")
        for row in self.memories:
            yield from row.lines(detail)


class Recalled(Memories, kw_only=True):
    symbols: list[SymbolRow]

    def render(self, detail: Detail) -> Iterator[str]:
        yield from super().render(detail)
        if self.symbols:
            yield "code"
        for row in self.symbols:
            yield f" {row.id} {row.line}" + f" {row.signature}" * (detail > Detail.NAME)


@tool("memory", max_results=5)
async def recall_with_code(call: Call, page: Page, task: str, tags: Words = ()) -> Recalled:
    """Before a task: what the team learned that bears on it, and the symbols that it concerns.

    With `tags`, only memories that have one of them. The best memory's symbols are listed first.
    """
    found, wanted = await current(call, tags), set(tags_of(tags))
    shared, notes = await cortex.recall(call, task, [*tags, *wanted])
    theirs = [each for each in shared if not wanted or wanted.intersection(each.memory.tags)]

    def recall(view: View) -> Recalled:
        hits = rank(view, task, Filters.of(view), SYMBOLS_RECALLED, is_task=True).hits
        ours = ranked(found, task, [hit.symbol.id for hit in hits if hit.confidence != "low"])
        # The two stores' scores cannot be compared, so their memories take turns.
        relevant = [each for each in chain(*zip_longest(ours, theirs)) if each]
        shown = page.cut(relevant)
        tied = [symbol for each in shown for symbol in each.symbols_in(view)]
        symbols = dict.fromkeys([*tied[:SYMBOLS_RECALLED], *(hit.symbol for hit in hits)])
        return Recalled(
            memories=[MemoryRow.of(view, each) for each in shown],
            total=len(relevant),
            symbols=[SymbolRow.of(each) for each in symbols],
            notes=notes,
        )

    return await call.read(recall)


@tool("memory", max_results=20)
async def list_memories(call: Call, page: Page, tags: Words = (), symbol_id: str = "") -> Memories:
    """A repository's memories, newest first: all, those with one of the tags, or those about a symbol."""
    found = await current(call, tags)

    def answer(view: View) -> Memories:
        about = [find_symbol(view, symbol_id).id] if symbol_id else []
        kept = [each for each in found if not about or each.is_tied_to(about)]
        return Memories(memories=[MemoryRow.of(view, each) for each in page.cut(kept)], total=len(kept))

    return await call.read(answer)


class Deleted(Answer, kw_only=True):
    deleted: str

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"Deleted memory {self.deleted}."


@tool("memory", role="write", destructive=True)
async def delete_memory(call: Call, memory_id: str) -> Deleted:
    """Delete a memory that is wrong or outdated. One that another key recorded needs an admin."""
    memory = next((each for each in await visible(call) if each.id == memory_id.strip()), None)
    if memory is None:
        raise NotFoundError(f"{call.repo.name} has no memory {memory_id!r}. list_memories shows the ids.")
    if memory.key_id != call.caller.key.id:
        call.caller.key.require("admin")
    await call.store.call(memories.delete, call.repo, memory.id)
    kept = "Cortex keeps any copy that it has, which symhive will not show or import again."
    return Deleted(deleted=memory.id, notes=[kept] * cortex.is_configured())
