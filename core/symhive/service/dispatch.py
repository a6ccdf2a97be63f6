"""From a tool's name and arguments to its answer, the same way for every interface."""

import asyncio
import inspect
import time
from collections.abc import Awaitable, Callable, Mapping
from difflib import get_close_matches
from typing import Any, NamedTuple

from msgspec import structs

from symhive.access import Caller
from symhive.errors import InvalidError, NotFoundError
from symhive.search.scope import Scope
from symhive.service.across import Survey
from symhive.service.call import Call, Listener
from symhive.service.service import Service
from symhive.tools.answer import Answer, Listing
from symhive.tools.budget import Fitted, fit
from symhive.tools.registry import Tool, all_tools
from symhive.view.ids import split_id
from symhive.view.view import View


class Served(NamedTuple):
    call: Call
    tool: Tool
    arguments: Mapping[str, Any]
    answer: Answer
    text: str
    seconds: float


Observer = Callable[[Served], Awaitable[None]]
_observers: list[Observer] = []


def after_answer(observer: Observer) -> Observer:
    """Has `observer` told of each answer, off the caller's path. It never hears of a personal caller."""
    _observers.append(observer)
    return observer


def tool_named(name: str) -> Tool:
    tools = all_tools()
    if name not in tools:
        near = get_close_matches(name[:100], tools)
        advice = f"Near: {', '.join(near)}." if near else "`symhive call` lists them."
        raise NotFoundError(f"There is no tool {name!r}. {advice}")
    return tools[name]


async def dispatch(
    service: Service, caller: Caller, name: str, given: Mapping[str, Any], listener: Listener | None = None
) -> Fitted:
    started = time.perf_counter()
    tool = tool_named(name)
    with service.meter.measuring(tool.name, caller):
        caller.key.require(tool.role)
        arguments = tool.parse(given)
        call = Call(service, caller, listener, named_paths=_named_paths(arguments))
        fitted = await _answer(call, tool, arguments)
        if cause := await _why_no_rows(call, fitted.answer, arguments):
            fitted = _worded(structs.replace(fitted.answer, notes=[*fitted.answer.notes, cause]), arguments)
    if _observers and not caller.personal:
        served = Served(call, tool, arguments, fitted.answer, fitted.text, time.perf_counter() - started)
        service.spawn(_observe(served))
    return fitted


async def _answer(call: Call, tool: Tool, arguments: dict[str, Any]) -> Fitted:
    def worded(answer: Answer) -> Fitted:
        if call.doubts:
            answer = structs.replace(answer, stale=True, notes=[*answer.notes, *filter(None, call.doubts)])
        return _worded(answer, arguments)

    def run(view: View | None = None) -> Any:
        return tool.run(arguments, View=view, Call=call, Caller=call.caller)

    if tool.needs_repo and "*" in (pattern := arguments["repo"] or call.caller.repo):
        if not tool.across:
            raise InvalidError(f"{tool.name} works on one repository. Pass a name from list_repos.")
        return await asyncio.to_thread(worded, await Survey(call, tool, arguments).run(pattern.strip()))
    if tool.needs_repo:
        call.target = await call.find(arguments["repo"])
    if "View" in tool.supplied:
        # Worded on the same thread, so that only the rows that are shown are checked against the disk.
        fitted = await call.read(lambda view: worded(run(view)))
        return await asyncio.to_thread(worded, fitted.answer) if call.doubts else fitted
    answer = await (run() if inspect.iscoroutinefunction(tool.function) else asyncio.to_thread(run))
    return await asyncio.to_thread(worded, answer)


def _worded(answer: Answer, arguments: Mapping[str, Any]) -> Fitted:
    return fit(answer, arguments.get("budget_tokens") or arguments["max_tokens"], arguments.get("offset", 0))


async def _why_no_rows(call: Call, answer: Answer, arguments: Mapping[str, Any]) -> str:
    """A mistyped filter or offset must not read as "there is none"."""
    if not isinstance(answer, Listing) or answer.rows:
        return ""
    if answer.total:
        return f"offset is past the last of {answer.total} rows." if arguments.get("offset", 0) >= answer.total else ""
    filters = {name: arguments[name] for name in ("language", "file_pattern") if arguments.get(name)}
    if not filters or call.target is None or any(note.startswith("No file passes") for note in answer.notes):
        return ""
    has_files = await call.read(lambda view: any(map(Scope.of(view, **filters).has_file, view.files.values())))
    return "" if has_files else f"No file passes {' and '.join(filters)}."


def _named_paths(arguments: Mapping[str, Any]) -> list[str]:
    path, name = split_id(arguments.get("symbol_id") or "")
    return list(filter(None, (arguments.get("file_path"), name and path)))


async def _observe(served: Served) -> None:
    await asyncio.gather(*(observer(served) for observer in _observers))
