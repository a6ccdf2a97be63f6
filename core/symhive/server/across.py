"""One question to many repositories. Rows stream as each answers, and whatever is not searched is named."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from msgspec import structs

from symhive.base.errors import AmbiguousError, NotFoundError, SymhiveError, UnavailableError
from symhive.runtime.answer import Listing
from symhive.runtime.call import Call
from symhive.runtime.catalog import UnknownRepoError
from symhive.runtime.packages import MAX_PUBLISHERS, Consumer, Published
from symhive.snapshot.view import View
from symhive.store.repos import Repo
from symhive.tools.budget import fit
from symhive.tools.registry import MAX_RESULTS, Tool
from symhive.tools.sites import Leftovers, Uses

SECONDS = 15
AT_ONCE = 4  # more would only share one interpreter, and delay the first rows
MAX_LOOSELY_SEARCHED = 12  # beside an exact match; each costs a scan of its names, or an index of its text
NAMES_SHOWN = 10

Question = Callable[[Call], Awaitable[Listing | None]]


class Survey:
    def __init__(self, call: Call, tool: Tool, arguments: Mapping[str, Any]) -> None:
        self._call = call
        self._service = call.service
        self._tool = tool
        self._arguments = arguments
        self._sought: str = arguments.get(tool.seeks) or ""
        self._wanted: int = arguments["offset"] + arguments["max_results"]
        self._found: dict[str, Listing] = {}
        self._ambiguous: dict[str, AmbiguousError] = {}
        self._waiting: set[str] = set()
        self._passed_over: list[str] = []
        self._notes: list[str] = []
        self._count = 0

    async def run(self, pattern: str) -> Listing:
        repos = await self._service.repos.visible(self._call.caller.key, pattern)
        if not repos:
            raise UnknownRepoError(f"No repository matches {pattern!r}. list_repos shows them.")
        self._waiting, self._count = {repo.name for repo in repos}, len(repos)
        search = self._follow_symbol if self._sought and self._tool.seeks == "symbol_id" else self._search
        with suppress(TimeoutError):
            async with asyncio.timeout(SECONDS):
                await search([repo for repo in repos if repo.generation])
        if not self._found:
            raise self._failure()
        return self._merged()

    async def _search(self, repos: list[Repo]) -> None:
        likely = await self._service.names.defining(self._sought, repos) if self._sought else repos
        await self._ask_each(likely, self._plain_question)
        # The others can only match loosely. Beside an exact match, that is not worth loading a view.
        others = [repo for repo in repos if repo.name in self._waiting]
        rows = [row for each in self._found.values() for row in each.rows]
        if any(self._sought.lower().endswith(getattr(row, "name", "").lower()) for row in rows):
            at_hand = [repo for repo in others if repo in self._service.views]
            if len(rows) < self._wanted and len(at_hand) <= MAX_LOOSELY_SEARCHED:
                await self._ask_each(at_hand, self._plain_question)
            self._passed_over = [repo.name for repo in others if repo.name in self._waiting]
            self._waiting.difference_update(self._passed_over)
        else:
            await self._ask_each(others, self._plain_question)

    async def _follow_symbol(self, repos: list[Repo]) -> None:
        """Asks the repositories that define the symbol, and then those that may import it from them."""
        await self._ask_each(await self._service.names.defining(self._sought, repos), self._plain_question)
        defining = [repo for repo in repos if repo.name in self._found]
        others = [repo for repo in repos if repo.name not in self._found and repo.name not in self._ambiguous]
        self._waiting.update(repo.name for repo in others)
        published = {
            repo.name: await self._call.read(partial(Published.of, typed=self._sought), repo)
            for repo in defining[:MAX_PUBLISHERS]
        }
        names = [name for each in published.values() for name in each.names]
        consumers = await self._service.names.mentioning(names, others) if names else []
        if consumers and len(defining) > MAX_PUBLISHERS:
            self._notes.append(f"Imports were followed only to {_some(published)}. Pass the full symbol_id.")
        if len(defining) + len(self._ambiguous) > 1:
            self._notes.append(
                f"Each of {_some([*self._found, *self._ambiguous])} has its own symbol of this name, and answers for "
                "that alone. Pass the full symbol_id to see their uses of one another's."
            )
        await self._ask_each(consumers, lambda call: call.read(partial(self._uses, call, published)))
        self._waiting.difference_update(repo.name for repo in others)

    def _run_tool(self, call: Call, view: View | None = None, **changed: Any) -> Any:
        paged = {"repo": call.repo.name, "offset": 0, "max_results": self._wanted}
        return self._tool.run({**self._arguments, **paged, **changed}, View=view, Call=call, Caller=call.caller)

    async def _plain_question(self, call: Call) -> Listing:
        run = partial(self._run_tool, call)
        answer: Listing = await (call.read(run) if "View" in self._tool.supplied else run())
        return answer

    def _uses(self, call: Call, published: Mapping[str, Published], view: View) -> Listing | None:
        def ask(joined: View, symbol_id: str) -> Any:
            return self._run_tool(call, joined, symbol_id=symbol_id, max_results=MAX_RESULTS)

        for name, each in published.items():
            if (both := view.derived(Consumer).uses(each, ask)) is not None:
                own = self._found[name]
                counts = {key: max(count - getattr(own, key), 0) for key, count in _counts(both).items()}
                counts["total"] = len(both.rows)
                theirs = structs.replace(own.with_rows(both.rows[: self._wanted]), **counts, notes=[])
                if isinstance(both, Uses) and isinstance(own, Uses):
                    return structs.replace(theirs, leftovers=both.leftovers.beyond(own.leftovers, view))
                return theirs
        return None

    async def _ask_each(self, repos: Sequence[Repo], question: Question) -> None:
        remaining = iter(sorted(repos, key=lambda repo: repo not in self._service.views))

        async def work() -> None:
            for repo in remaining:
                await self._ask(repo, question)

        workers = [asyncio.create_task(work()) for _ in range(AT_ONCE)]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()

    async def _ask(self, repo: Repo, question: Question) -> None:
        call, answer = replace(self._call, target=repo, listener=None, doubts=[]), None
        try:
            answer = await question(call)
        except AmbiguousError as error:
            self._ambiguous[repo.name] = error
        except NotFoundError:
            pass
        self._waiting.discard(repo.name)
        self._call.doubts += [doubt and f"{repo.name}: {doubt}" for doubt in call.doubts]
        if answer is None:
            return
        rows = [structs.replace(row, repo=repo.name) for row in answer.rows]
        self._found[repo.name] = answer.with_rows(rows)
        if rows and self._call.listener:
            early = await asyncio.to_thread(fit, answer.with_rows(rows), self._arguments["max_tokens"])
            await self._call.report(self._count - len(self._waiting), self._count, early.text, early.answer)

    def _merged(self) -> Listing:
        answers = dict(sorted(self._found.items(), key=lambda item: (not item[1].rows, item[0])))
        rows = [row for answer in answers.values() for row in answer.rows]
        rows.sort(key=lambda row: -getattr(row, "score", 0))
        first = next(iter(answers.values()))
        counts = {key: sum(getattr(answer, key) for answer in answers.values()) for key in _counts(first)}
        if isinstance(first, Uses):
            left = {name: each.leftovers for name, each in answers.items() if isinstance(each, Uses)}
            first = structs.replace(first, leftovers=Leftovers.across(left))
        notes = [f"{name}: {note}" for name, each in answers.items() if each.rows for note in each.notes]
        notes += [f"{name}: {error}" for name, error in self._ambiguous.items()]
        return structs.replace(
            first.with_rows(rows[self._arguments["offset"] : self._wanted]),
            **counts,
            notes=[*(notes[:NAMES_SHOWN] if rows else first.notes + notes), *self._notes, *self._gaps()],
            unsearched=sorted([*self._waiting, *self._passed_over]),
        )

    def _gaps(self) -> list[str]:
        gaps = {
            "Not searched in time, so ask again": self._waiting,
            "Without that exact name, and not searched for near ones": self._passed_over,
        }
        return [f"{words}: {_some(names)}." for words, names in gaps.items() if names]

    def _failure(self) -> SymhiveError:
        if self._ambiguous:
            name = min(self._ambiguous)
            return AmbiguousError(f"In {name}, {self._ambiguous[name]}")
        if self._waiting:
            return UnavailableError(self._gaps()[0])
        return NotFoundError(f"None of {self._count} repositories has {self._sought!r}. Try search_symbols.")


def _counts(answer: Listing) -> dict[str, int]:
    return {name: value for name, value in structs.asdict(answer).items() if type(value) is int}


def _some(names: Collection[str]) -> str:
    more = f" and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else ""
    return ", ".join(sorted(names)[:NAMES_SHOWN]) + more
