"""What an agent needs to carry on after its context is compacted."""

import time
from collections.abc import Iterator, Sequence
from typing import Annotated, get_args

from msgspec import Meta, Struct

from symhive.base.errors import InvalidError, NotFoundError
from symhive.base.limits import MAX_TOKENS
from symhive.features.memories.working_state import Fault, Section, Texts
from symhive.runtime.answer import Answer, Detail, Listing, Page
from symhive.runtime.call import Call
from symhive.store import working_states
from symhive.tools.change_rows import listed
from symhive.tools.registry import tool

Name = Annotated[str, Meta(min_length=1, max_length=200)]
Labelled = dict[str, str | None]

NAMES_SHOWN = 30


class Saved(Answer, kw_only=True):
    name: str
    changed: int  # entries
    deleted: bool

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"Deleted {self.name}." if self.deleted else f"Saved {self.name}: {self.changed} new entries."


@tool("memory", role="write", needs_repo=False)
async def save_working_state(
    call: Call,
    name: Name,
    plan: str | None = None,
    decisions: Sequence[str] = (),
    files: Labelled | list[str] | None = None,
    progress: Sequence[str] = (),
    scratchpad: Labelled | str | None = None,
    replace: bool = False,
) -> Saved:
    """Save a task's state under a name. Send only what is new: plan is replaced, decisions and progress are
    added to, and files (path: note) and scratchpad (label: text) are merged, null removing an entry.

    Only the key that saved it can read it. `replace` starts the state anew, and with nothing else deletes it.
    """
    call.caller.require_recording()
    given: Texts = {
        "plan": {} if plan is None else {"plan": plan or None},
        "decisions": dict.fromkeys(decisions, ""),
        "files": dict.fromkeys(files, "") if isinstance(files, list) else files or {},
        "progress": dict.fromkeys(progress, ""),
        "scratchpad": {"notes": scratchpad or None} if isinstance(scratchpad, str) else scratchpad or {},
    }
    if not replace and not any(given.values()):
        raise InvalidError(f"There is nothing to save. Pass any of: {', '.join(given)}.")
    changed = await call.store.call(working_states.save, call.caller.key.id, name, given, replace)
    return Saved(name=name, changed=changed, deleted=replace and not changed)


class Restored(Answer, kw_only=True):
    name: str
    plan: str | None
    decisions: list[str]
    files: Labelled  # in a delta, `None` for an entry that was removed
    progress: list[str]
    scratchpad: Labelled
    delta: bool
    withheld: dict[Section, int]  # entries that are unchanged since the cursor
    cursor_fault: Fault | None
    cursor: str

    def render(self, detail: Detail) -> Iterator[str]:
        if self.delta:
            withheld = ", ".join(f"{count} {section}" for section, count in self.withheld.items())
            yield f"Changes only. Unchanged and withheld: {withheld or 'nothing'}. Omit cursor to get it all."
        elif self.cursor_fault != "absent":
            yield f"The cursor is {self.cursor_fault}, so this is everything."
        if self.plan is not None:
            yield f"plan: {self.plan or '(removed)'}"
        for section in get_args(Section)[1:]:
            if entries := getattr(self, section):
                yield f"{section}:"
                yield from (f"- {line}" for line in _lines(entries))
        # The cursor comes last. An answer that is cut to fit then loses it, and cannot skip what it did not show.
        yield f"cursor: {self.cursor}"


def _lines(entries: list[str] | Labelled) -> list[str]:
    if isinstance(entries, list):
        return entries
    texts = {label: "(removed)" if text is None else text for label, text in entries.items()}
    return [f"{label}: {text}" if text else label for label, text in texts.items()]


@tool("memory", needs_repo=False, max_tokens=MAX_TOKENS)
async def restore_working_state(call: Call, name: Name, cursor: str = "") -> Restored:
    """Get a saved working state back. With the cursor of an earlier restore, only what has changed since.

    A cursor that cannot be relied on gives everything, and `cursor_fault` says why.
    """
    state = await call.store.call(working_states.get, call.caller.key.id, name)
    if state is None:
        names = await call.store.call(working_states.names, call.caller.key.id)
        advice = next(listed("It has", names, NAMES_SHOWN), "save_working_state makes one")
        raise NotFoundError(f"This key has no working state {name!r}. {advice}.")
    revision, fault = state.revision_at(cursor)

    def shown(section: Section) -> Labelled:
        entries = state.since(revision, section)
        return {label: text for label, text in entries.items() if revision or text is not None}

    return Restored(
        name=name,
        plan=next((text or "" for text in shown("plan").values()), None),
        decisions=list(shown("decisions")),
        files=shown("files"),
        progress=list(shown("progress")),
        scratchpad=shown("scratchpad"),
        delta=not fault,
        withheld=state.unchanged_since(revision),
        cursor_fault=fault,
        cursor=state.cursor,
    )


class StateRow(Struct):
    name: str
    saved_at: float | None
    plan: str  # its first line


class States(Listing, kw_only=True):
    ROWS = "states"
    states: list[StateRow]

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{self.total} working states"
        for row in self.states:
            when = time.strftime(" %Y-%m-%d %H:%M UTC", time.gmtime(row.saved_at)) if row.saved_at else ""
            yield f"{row.name}{when}" + f": {row.plan}" * (bool(row.plan) and detail > Detail.NAME)


@tool("memory", needs_repo=False, max_results=30)
async def list_working_states(call: Call, page: Page) -> States:
    """This key's working states, the latest first, each with the start of its plan."""
    states = await call.store.call(working_states.every, call.caller.key.id)
    rows = [
        StateRow(each.name, each.saved_at or None, (each.since(0, "plan").get("plan") or "").partition("\n")[0][:120])
        for each in page.cut(states)
    ]
    return States(states=rows, total=len(states))
