"""One question to many repositories. Rows stream as each answers, and whatever is not searched is named."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from msgspec import structs

from symhive.errors import AmbiguousError, NotFoundError, SymhiveError, UnavailableError
from symhive.service.call import Call
from symhive.service.catalog import UnknownRepoError
from symhive.store.repos import Repo
from symhive.tools.answer import Listing
from symhive.tools.budget import fit
from symhive.tools.registry import Tool
from symhive.view.view import View

SECONDS = 15
AT_ONCE = 4  # more would only share one interpreter, and delay the first rows
NAMES_SHOWN = 10


class Survey:
    def __init__(self, call: Call, tool: Tool, arguments: Mapping[str, Any]) -> None:
        self._call = call
        self._tool = tool
        self._arguments = arguments
        self._wanted: int = arguments["offset"] + arguments["max_results"]
        self._found: dict[str, Listing] = {}
        self._refused: dict[str, NotFoundError | AmbiguousError] = {}
        self._waiting: set[str] = set()
        self._passed_over: list[str] = []
        self._count = 0

    async def run(self, pattern: str) -> Listing:
        repos = await self._call.service.repos.visible(self._call.caller.key, pattern)
        if not repos:
            raise UnknownRepoError(f"No repository matches {pattern!r}. list_repos shows them.")
        self._waiting, self._count = {repo.name for repo in repos}, len(repos)
        with suppress(TimeoutError):
            async with asyncio.timeout(SECONDS):
                await self._search([repo for repo in repos if repo.generation])
        return self._merged()

    async def _search(self, repos: list[Repo]) -> None:
        service, sought = self._call.service, self._arguments.get(self._tool.seeks)
        await self._ask_each(await service.names.holding(sought, repos) if sought else repos)
        others = [repo for repo in repos if repo.name in self._waiting]
        if self._tool.seeks != "symbol_id":
            # The others can only match loosely. Beside an exact match, that is not worth loading a view.
            rows = sum(len(each.rows) for each in self._found.values())
            at_hand = [repo for repo in others if repo in service.views and rows < self._wanted]
            await self._ask_each(at_hand if rows else others)
            self._passed_over = [repo.name for repo in others if repo.name in self._waiting]
        self._waiting -= {repo.name for repo in others}

    async def _ask_each(self, repos: Sequence[Repo]) -> None:
        remaining = iter(sorted(repos, key=lambda repo: repo not in self._call.service.views))

        async def work() -> None:
            for repo in remaining:
                await self._ask(repo)

        workers = [asyncio.create_task(work()) for _ in range(AT_ONCE)]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()

    async def _ask(self, repo: Repo) -> None:
        call = replace(self._call, target=repo, listener=None, doubts=[])
        arguments = {**self._arguments, "repo": repo.name, "offset": 0, "max_results": self._wanted}

        def run(view: View | None = None) -> Any:
            return self._tool.run(arguments, View=view, Call=call, Caller=call.caller)

        try:
            answer: Listing = await (call.read(run) if "View" in self._tool.supplied else run())
        except (NotFoundError, AmbiguousError) as refusal:
            self._refused[repo.name] = refusal
            self._waiting.discard(repo.name)
            return
        self._call.doubts += [doubt and f"{repo.name}: {doubt}" for doubt in call.doubts]
        found = self._found[repo.name] = answer.with_rows([_in(repo, row) for row in answer.rows])
        self._waiting.discard(repo.name)
        if found.rows and self._call.listener:
            early = await asyncio.to_thread(fit, structs.replace(found), arguments["max_tokens"])
            await self._call.report(self._count - len(self._waiting), self._count, early.text, early.answer)

    def _merged(self) -> Listing:
        answers = dict(sorted(self._found.items(), key=lambda item: (not item[1].rows, item[0])))
        unsure = {name: each for name, each in self._refused.items() if isinstance(each, AmbiguousError)}
        if not answers:
            raise self._failure(unsure)
        rows = [row for answer in answers.values() for row in answer.rows]
        rows.sort(key=lambda row: -getattr(row, "score", 0))
        first = next(iter(answers.values()))
        counts = {
            name: sum(getattr(answer, name) for answer in answers.values())
            for name, value in structs.asdict(first).items()
            if type(value) is int
        }
        notes = [f"{name}: {note}" for name, each in answers.items() if each.rows for note in each.notes]
        notes += [f"{name}: {refusal}" for name, refusal in unsure.items()]
        merged = first.with_rows(rows[self._arguments["offset"] : self._wanted])
        unsearched = sorted([*self._waiting, *self._passed_over])
        return structs.replace(
            merged, **counts, notes=notes[:NAMES_SHOWN] + self._gaps(), unsearched=unsearched
        )

    def _gaps(self) -> list[str]:
        gaps = {
            "Not searched in time, so ask again": self._waiting,
            "Without that exact name, and not searched for near ones": self._passed_over,
        }
        return [f"{words}: {_some(names)}." for words, names in gaps.items() if names]

    def _failure(self, unsure: Mapping[str, AmbiguousError]) -> SymhiveError:
        if unsure:
            name = min(unsure)
            return AmbiguousError(f"In {name}, {unsure[name]}")
        if self._waiting:
            return UnavailableError(self._gaps()[0])
        sought = self._arguments.get(self._tool.seeks) or "That"
        return NotFoundError(f"{sought!r} is in none of {self._count} repositories. Try search_symbols.")


def _in(repo: Repo, row: Any) -> Any:
    return structs.replace(row, repo=repo.name)


def _some(names: Collection[str]) -> str:
    more = f" and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else ""
    return ", ".join(sorted(names)[:NAMES_SHOWN]) + more
