"""From a tool's name and arguments to its answer, the same way for every interface."""

import asyncio
import inspect
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import partial
from typing import Any

from msgspec import json, structs

from symhive.base import deadline
from symhive.base.access import Caller, matches
from symhive.base.deadline import OverdueError, Question
from symhive.base.errors import InvalidError, NotFoundError
from symhive.features.library_lookup import refuse_library_name
from symhive.features.lookup import UnknownSymbolError, path_of_place
from symhive.features.search.filters import Filters
from symhive.runtime.answer import Answer, Listing
from symhive.runtime.call import Call, Listener
from symhive.runtime.service import Service
from symhive.runtime.vault import without_values
from symhive.server.across import ask_across
from symhive.server.worktrees import is_part_of_default, repo_holding
from symhive.snapshot.ids import split_id
from symhive.snapshot.view import View
from symhive.store.repos import Repo
from symhive.tools.budget import INCOMPLETE, OTHER_REPO, Fitted, fit
from symhive.tools.dispatching import OBSERVERS, Served
from symhive.tools.registry import Tool, all_tools
from symhive.tools.tokens import estimate_tokens

NARROWING_ARGUMENTS = {"file_pattern", "file_path", "path_prefix", "language", "kind", "max_depth", "sections", "since"}


def tool_named(name: str) -> Tool:
    tools = all_tools()
    if name not in tools:
        near = get_close_matches(name[:100], tools)
        advice = f"Near: {', '.join(near)}." if near else "`symhive call` lists them."
        raise NotFoundError(f"There is no tool {name[:100]!r}. {advice}")
    return tools[name]


async def dispatch(
    service: Service, caller: Caller, name: str, given: Mapping[str, Any], listener: Listener | None = None
) -> Fitted:
    started = time.perf_counter()
    tool = tool_named(name)
    with service.meter.measuring(tool.name, caller):
        caller.key.require(tool.role)
        arguments = tool.parse(given)
        call = Call(service, caller, listener)
        if tool.records_words:
            arguments = await _without_vault_values(call, tool, arguments)
        fitted = await answer_in_time(call, tool, arguments)
    if OBSERVERS and not caller.personal:
        served = Served(call, tool, arguments, fitted.answer, fitted.text, time.perf_counter() - started)
        service.spawn(_observe(served))
    return fitted


async def _without_vault_values(call: Call, tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
    given = json.decode(json.encode({name: each for name, each in arguments.items() if name != "repo"}))
    hidden = await without_values(call, given)
    return arguments if hidden == given else tool.parse(arguments | hidden)


async def answer_in_time(call: Call, tool: Tool, arguments: dict[str, Any]) -> Fitted:
    timekeeper, call.named_paths = call.service.timekeeper, _named_paths(arguments)
    # What a search of many repositories costs must not make lookups in one count as heavy.
    sort = f"{tool.name} across" if "*" in (arguments.get("repo") or call.caller.repo) and tool.across else tool.name
    try:
        async with timekeeper.timing(sort, only_reads=tool.role == "read") as question:
            tool_call = _ToolCall(call, tool, arguments)
            return await tool_call.answer_on_another_core(question) or await tool_call.answer()
    except OverdueError:
        words = f"{tool.name} had no answer within its {timekeeper.seconds:g} s. {_how_to_narrow(tool)}"
        raise OverdueError(words) from None


def _how_to_narrow(tool: Tool) -> str:
    optional = [name for name in tool.arguments.__struct_fields__ if name not in tool.input_schema.get("required", ())]
    if narrowing := [name for name in optional if name in NARROWING_ARGUMENTS]:
        return f"Narrow it with {' or '.join(narrowing)}, or ask again, which may get further."
    return "Ask again, which may get further, or have SYMHIVE_ANSWER_SECONDS raised on the server."


@dataclass
class _ToolCall:
    """Runs one tool, and words its answer with all that the caller should know about where it came from."""

    call: Call
    tool: Tool
    arguments: dict[str, Any]
    notes: list[str] = field(default_factory=list)  # beside the tool's own
    staleness: str = ""  # how the caller's checkout differs from what answers

    @property
    def _named(self) -> str:
        """A repository, or a pattern for several."""
        return (self.arguments["repo"] or self.call.caller.repo).strip() if self.tool.needs_repo else ""

    async def answer(self) -> Fitted:
        try:
            fitted = await (self._across(self._named) if "*" in self._named else self._in_one())
        except NotFoundError as error:
            if self.staleness:  # what is missing may be in just those files
                error.args = (f"{error}\n{self.staleness}",)
            raise
        if cause := await self._why_no_rows(fitted.answer):
            return self._fit(structs.replace(fitted.answer, notes=[*fitted.answer.notes, cause]))
        return fitted

    async def answer_on_another_core(self, question: Question) -> Fitted | None:
        """`None` if this process should answer it."""
        call, extras = self.call, self.call.service.extras
        only_reads_one = self.tool.role == "read" and self.tool.needs_repo and "*" not in self._named
        if not (only_reads_one and extras.is_wanted_for(question)):
            return None
        call.target = repo = await self._repo_by_path() or await call.find(self.arguments["repo"])
        if not (repo.generation and (extra := extras.choose(question, repo.id))):
            return None
        with deadline.waiting_for_job():  # that process keeps the deadline
            reply = await extra.ask(call.caller, self.tool.name, self.arguments, repo.id, call.listener)
        if reply is None:
            return None
        if reply.failure:
            raise reply.failure.as_error()
        question.cpu_seconds += reply.cpu_seconds
        fitted: Fitted = reply.answer
        return fitted

    async def _across(self, pattern: str) -> Fitted:
        if not self.tool.across:
            raise InvalidError(f"{self.tool.name} works on one repository. Pass a name from list_repos.")
        if (checkout := self.call.caller.checkout) and matches(pattern, checkout.repo):
            self.staleness = self.call.caller.staleness(checkout.repo)
        return await asyncio.to_thread(self._worded, await ask_across(self.call, self.tool, self.arguments, pattern))

    async def _in_one(self) -> Fitted:
        if self.tool.needs_repo:
            await self._choose_repo()
        if "View" in self.tool.supplied:
            fitted = await self.call.read(self._worded_from)
            # Doubts arise while the quoted files are checked, which is after the wording.
            return await asyncio.to_thread(self._worded, fitted.answer) if self.call.doubts else fitted
        is_async = inspect.iscoroutinefunction(self.tool.function)
        answer = await (self._run() if is_async else asyncio.to_thread(self._run))
        return await asyncio.to_thread(self._worded, answer)

    async def _choose_repo(self) -> None:
        typed, caller = self.arguments["repo"], self.call.caller
        by_path = await self._repo_by_path()
        self.call.target = repo = by_path or await self.call.find(typed)
        self.staleness = caller.staleness(repo.name)
        if caller.is_elsewhere and not by_path and (typed or "").strip() in ("", ".", "./"):
            self.notes.append(f"{OTHER_REPO} {repo.name}; pass repo for another.")

    async def _repo_by_path(self) -> Repo | None:
        """An edit with a `working_directory` says by itself where it goes."""
        typed = (self.arguments["repo"] or "").strip()
        path = typed or next(iter([*self.call.named_paths, *self.arguments.get("changed_files", ())]), "")
        repo = None if self.arguments.get("working_directory") else await repo_holding(self.call, path)
        return None if repo and not typed and await is_part_of_default(self.call, repo) else repo

    def _run(self, view: View | None = None) -> Any:
        call, arguments = self.call, self.arguments | self._budgets_left()
        relay = partial(dispatch, call.service, call.caller, listener=call.listener)
        return self.tool.run(arguments, View=view, Call=call, Caller=call.caller, Relay=relay)

    def _budgets_left(self) -> dict[str, int]:
        """Some tools fill their budget, and must leave room for the lines that are added here."""
        if not (added := "\n".join([*self.notes, self.staleness]).strip()):
            return {}
        taken, names = estimate_tokens(f"\n{added}") + 1, ("max_tokens", "budget_tokens")
        return {name: max(budget - taken, 1) for name in names if (budget := self.arguments.get(name))}

    def _worded_from(self, view: View) -> Fitted:
        """Worded on the view's thread, so that only the rows that are shown are checked against the disk."""
        try:
            return self._worded(self._run(view))
        except UnknownSymbolError:
            refuse_library_name(view, self.arguments.get("symbol_id") or "")
            raise

    def _worded(self, answer: Answer) -> Fitted:
        is_stale = bool(self.call.doubts or self.staleness)
        notes = (self._incompleteness(), *self.notes, *self.call.doubts, self.staleness)
        if not any(notes):
            return self._fit(answer)
        added = [each for each in notes if each and each not in answer.notes]
        return self._fit(structs.replace(answer, stale=answer.stale or is_stale, notes=[*answer.notes, *added]))

    def _incompleteness(self) -> str:
        if not ((question := deadline.current()) and question.was_cut_short):
            return ""
        return f"{INCOMPLETE} its {question.seconds:g} s ran out, so there may be more. {_how_to_narrow(self.tool)}"

    def _fit(self, answer: Answer) -> Fitted:
        name = "budget_tokens" if self.arguments.get("budget_tokens") else "max_tokens"
        return fit(answer, self.arguments[name], self.arguments.get("offset", 0), name)

    async def _why_no_rows(self, answer: Answer) -> str:
        """A mistyped filter or offset must not read as "there is none"."""
        if not isinstance(answer, Listing) or answer.rows:
            return ""
        if answer.total:
            is_past = self.arguments.get("offset", 0) >= answer.total
            return f"offset is past the last of {answer.total} rows." if is_past else ""
        filters = {name: self.arguments[name] for name in ("language", "file_pattern") if self.arguments.get(name)}
        if not filters or not self.tool.needs_repo or answer.unsearched:
            return ""
        for repo in await self._repos():
            views = self.call.service.views if repo in self.call.service.views else self.call.service.glances
            if await views.read(repo, partial(_has_files, filters)):
                return ""
        return f"No file passes {' and '.join(filters)}."

    async def _repos(self) -> list[Repo]:
        if self.call.target:
            return [self.call.target]
        return await self.call.service.repos.visible(self.call.caller.key, self._named)


def _has_files(filters: Mapping[str, str], view: View) -> bool:
    return any(map(Filters.of(view, **filters).has_file, view.files.values()))


def _named_paths(arguments: Mapping[str, Any]) -> list[str]:
    typed = arguments.get("symbol_id") or ""
    path, name = split_id(typed)
    return list(filter(None, (arguments.get("file_path"), path_of_place(typed) or (name and path))))


async def _observe(served: Served) -> None:
    await asyncio.gather(*(observer(served) for observer in OBSERVERS))
