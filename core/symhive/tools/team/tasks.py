"""A project's shared list of tasks."""

import time
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Self, get_args

from msgspec import Meta, Struct, structs

from symhive.base.access import Key
from symhive.base.errors import ForbiddenError, InvalidError, NotFoundError
from symhive.base.wording import counted
from symhive.runtime.answer import Answer, Detail, Listing, Page
from symhive.runtime.call import Call
from symhive.store.team import tasks
from symhive.store.team.members import Member
from symhive.store.team.tasks import ENDED, Priority, State, Step, TeamTask
from symhive.tools.registry import tool
from symhive.tools.team.agents import members_named
from symhive.tools.team.words import THEIRS, minutes_from_now, quoted, quoted_lines

MAX_STEPS = 50
NOBODY = "nobody"
TaskId = Annotated[int, Meta(ge=1, le=2**53)]


class StepRow(Struct):
    by: str
    at: float
    change: str


class TaskRow(Struct):
    id: int
    title: str
    maker: str
    assignee: str | None
    priority: Priority
    state: State
    files: list[str]
    result: str
    history: list[StepRow]

    @classmethod
    def of(cls, task: TeamTask) -> Self:
        assignee = task.assignee.label if task.assignee else None
        steps = [StepRow(each.by.label, each.at, each.change) for each in task.history]
        return cls(
            task.id, task.title, task.maker.label, assignee, task.priority, task.state, task.files, task.result, steps
        )

    def lines(self, detail: Detail, with_history: bool = False) -> Iterator[str]:
        people = f"from {self.maker} for {self.assignee or NOBODY}"
        yield f"{self.id} {self.state} {self.priority} {quoted(self.title)} {people}"
        if detail > Detail.NAME:
            yield from [f" files: {', '.join(map(quoted, self.files))}"] * bool(self.files)
            yield from quoted_lines(self.result)
        for step in self.history if with_history else ():
            yield f" {minutes_from_now(step.at)} min ago, {step.by}: {step.change}"


class SavedTask(Answer, kw_only=True):
    task: TaskRow

    def render(self, detail: Detail) -> Iterator[str]:
        return self.task.lines(detail)


@tool("team", role="write")
async def save_task(
    call: Call,
    task_id: TaskId | None = None,
    title: Annotated[str, Meta(max_length=500)] = "",
    assignee: str = "",
    priority: Priority | None = None,
    files: Annotated[Sequence[Annotated[str, Meta(max_length=500)]], Meta(max_length=100)] = (),
    state: State | None = None,
    result: str = "",
) -> SavedTask:
    """Add a task, or with task_id change one. assignee is an agent's id, a key's name, me or nobody.

    A task can be changed by the key that made it, its assignee's key and an admin. Anyone may take one that has no
    assignee.
    """
    call.caller.require_recording()
    own, assignee = Member.of(call.caller, call.repo), assignee.strip()
    named = {"title": title.strip(), "priority": priority, "files": list(files), "state": state, "result": result}
    given: dict[str, Any] = {name: value for name, value in named.items() if value}
    if assignee:
        given["assignee"] = None if assignee == NOBODY else (await members_named(call, assignee))[0]
    if not (task_id or given.get("title")):
        raise InvalidError("A new task needs a title. To change one, pass its task_id.")

    def change(number: int, held: TeamTask | None) -> TeamTask:
        if task_id and not (held and held.maker.is_visible_to(call.caller.key)):
            raise NotFoundError(f"There is no task {task_id}. list_tasks shows them.")
        task = held or TeamTask(number, own)
        changed = {name: value for name, value in given.items() if getattr(task, name) != value}
        _check_allowed(call.caller.key, task, changed, own)
        step = Step(own, time.time(), ", ".join(map(_worded, changed.items())) if held else "made it")
        return structs.replace(task, **changed, history=[*task.history, step][-MAX_STEPS:]) if changed else task

    task = await call.store.call(tasks.save, call.repo, task_id, change)
    return SavedTask(task=TaskRow.of(task), notes=[THEIRS] * any(each.by.id != own.id for each in task.history))


def _check_allowed(key: Key, task: TeamTask, changed: dict[str, Any], own: Member) -> None:
    is_taking = task.assignee is None and changed.get("assignee") == own and changed.keys() <= {"assignee", "state"}
    is_theirs = key.id in (task.maker.key_id, task.assignee and task.assignee.key_id)
    if not (is_taking or is_theirs or key.has_role("admin")):
        advice = f"It is with {task.assignee.label}" if task.assignee else "Take it first, with assignee=me"
        raise ForbiddenError(f"Task {task.id} is not yours. {advice}.")


def _worded(change: tuple[str, Any]) -> str:
    name, value = change
    if name == "assignee":
        return f"gave it to {value.label if value else NOBODY}"
    return f"{name} {value}" if name in ("state", "priority") else f"new {name}"


class Tasks(Listing, kw_only=True):
    ROWS = "tasks"
    tasks: list[TaskRow]

    def render(self, detail: Detail) -> Iterator[str]:
        yield counted(self.total, "task")
        for row in self.tasks:
            yield from row.lines(detail, with_history=self.total == 1 and detail is Detail.SOURCE)


@tool("team")
async def list_tasks(
    call: Call, page: Page, state: State | None = None, assignee: str = "", task_id: TaskId | None = None
) -> Tasks:
    """The unfinished tasks, most urgent first; or those in a state or of an assignee, or one with its history."""
    assignee = assignee.strip()
    keys: set[str | None] = {None} if assignee == NOBODY else set()
    if assignee and not keys:  # by key, since an agent gets a new id when it restarts
        keys = {each.key_id for each in await members_named(call, assignee)}
    found = [
        each
        for each in await call.store.call(tasks.every, call.repo)
        if each.maker.is_visible_to(call.caller.key)
        if (each.id == task_id if task_id else each.state == state if state else each.state not in ENDED)
        if not keys or (each.assignee and each.assignee.key_id) in keys
    ]
    found.sort(key=lambda each: get_args(Priority).index(each.priority))
    return Tasks(tasks=[TaskRow.of(each) for each in page.cut(found)], total=len(found), notes=[THEIRS] * bool(found))
