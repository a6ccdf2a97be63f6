"""The steps that plans are made of: bringing repositories up to date, sifting them, and asking some."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from symhive.base.deadline import time_is_up
from symhive.base.errors import AmbiguousError, NotFoundError
from symhive.runtime.answer import Listing
from symhive.runtime.call import Call
from symhive.runtime.copies import at_least
from symhive.runtime.glances import Glance
from symhive.server.across.tally import Tally
from symhive.snapshot.view import View
from symhive.store.copies import Copy
from symhive.store.repos import Repo
from symhive.tools.budget import fit
from symhive.tools.registry import Tool

T = TypeVar("T")

SECONDS = 15
SIFTING_SECONDS = 12  # of those; the rest is for asking the repositories that were found
AT_ONCE = 4  # more would only share one interpreter, and delay the first rows
MIN_COUNTED = 24  # repositories, even if fewer fill the page, so that a small team always gets a whole total
MAX_GLANCED_FILES = 2000  # a larger repository is worth its view, which is quicker the second time
JUST_SAVED_SECONDS = 3

Question = Callable[[Call], Awaitable[Listing | None]]


class Survey:
    def __init__(self, call: Call, tool: Tool, arguments: Mapping[str, Any], repos: Sequence[Repo]) -> None:
        self.arguments = arguments
        self.wanted: int = arguments["offset"] + arguments["max_results"]
        self.tally = Tally([repo.name for repo in repos], arguments)
        self._call, self._tool, self._repos = call, tool, repos
        self._copy: Copy | None = None
        self._sifting_ends = time.monotonic() + SIFTING_SECONDS

    async def catch_up(self) -> list[Repo]:
        """The repositories that have an index, in order of name. Ruling one out is an answer too, and may be stale."""
        readings = await self._call.service.freshness.catch_up([repo for repo in self._repos if repo.generation])
        for repo, doubt in readings:
            call = self._call_to(repo, glancing=True)
            self._copy = (copy := await call.copy()) or self._copy
            self.tally.doubt(repo.name, None if copy else doubt, *call.doubts)
            if repo.source.root and repo.generation > 1 and time.time() - repo.indexed_at < JUST_SAVED_SECONDS:
                with suppress(NotFoundError):  # any reading checks the files that were indexed halfway through a save
                    await self.read(repo, lambda view: None)
        now = await self._call.store.repos()
        current = (each for repo, _ in readings if (each := now.get(repo.id)) and each.created_at == repo.created_at)
        return sorted(current, key=lambda repo: repo.name)

    async def off_the_loop(self, function: Callable[[], T]) -> T:
        """For work that calls `look`."""
        return await self._call.store.call(lambda _: function())

    def in_time(self, repos: Iterable[T]) -> Iterator[T]:
        for repo in repos:
            if time.monotonic() > self._sifting_ends or time_is_up():
                return
            yield repo

    def look(self, repo: Repo, function: Callable[[Glance], T]) -> T:
        service, copy = self._call.service, self._copy
        if copy and copy.repo_id == repo.id:
            return service.glances.look(at_least(repo, copy), lambda own: function(service.copies.glance(copy, own)))
        return service.glances.look(repo, function)

    async def sift(self, repos: Sequence[Repo], probe: Callable[[Glance], T | None]) -> dict[Repo, T]:
        """What `probe` finds in each. Where it finds nothing, the repository is done with."""
        probed = await self.off_the_loop(lambda: [(repo, self.look(repo, probe)) for repo in self.in_time(repos)])
        self.tally.settle(repo.name for repo, found in probed if not found)
        return {repo: found for repo, found in probed if found}

    async def read(self, repo: Repo, function: Callable[[View], T]) -> T:
        call = self._call_to(repo, glancing=True)
        value = await call.read(function)
        self.tally.doubt(repo.name, *call.doubts)
        return value

    def run_tool(self, call: Call, view: View | None = None, **changed: Any) -> Any:
        paged = {"repo": call.repo.name, "offset": 0, "max_results": self.wanted}
        return self._tool.run({**self.arguments, **paged, **changed}, View=view, Call=call, Caller=call.caller)

    async def as_asked(self, call: Call, **changed: Any) -> Listing:
        """The caller's own question, put to one repository."""
        run = partial(self.run_tool, call, **changed)
        answer: Listing = await (call.read(run) if "View" in self._tool.supplied else run())
        return answer

    async def ask(self, repos: Iterable[Repo], question: Question, glancing: bool = True) -> None:
        """Rows of equal rank will be in the order of `repos`. Without `glancing`, their views are loaded and kept."""
        remaining = iter(repos)

        async def work() -> None:
            for repo in remaining:
                await self._ask(self._call_to(repo, glancing), question)

        workers = [asyncio.create_task(work()) for _ in range(AT_ONCE)]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()

    async def ask_and_unload(self, repos: Sequence[Repo], question: Question) -> None:
        """For a question that opens word indexes. Each holds a thread, which a glance would never give back."""
        views, every = self._call.service.views, await self._call.store.repos()
        passing = {repo.id for repo in repos if repo not in views and repo.files <= MAX_GLANCED_FILES}
        try:
            await self.ask(repos, question, glancing=False)
        finally:
            views.keep_only({repo_id: repo for repo_id, repo in every.items() if repo_id not in passing})

    async def ask_until_full(self, repos: Sequence[Repo], question: Question) -> None:
        """For rows that have no rank, of which a later repository's can only come on a later page."""

        def needed() -> Iterator[Repo]:
            for asked, repo in enumerate(repos):
                if asked >= MIN_COUNTED and self.tally.total > self.wanted:
                    self.tally.leave_uncounted(each.name for each in repos[asked:])
                    return
                yield repo

        # A few repositories keep what they work out for the next question. Among many, that would only pile up.
        await self.ask(needed(), question, glancing=len(self._repos) > MIN_COUNTED)

    def _call_to(self, repo: Repo, glancing: bool) -> Call:
        glancing = glancing and repo.files <= MAX_GLANCED_FILES and repo not in self._call.service.views
        return replace(self._call, target=repo, listener=None, doubts=[], glancing=glancing)

    async def _ask(self, call: Call, question: Question) -> None:
        name, tally, answer = call.repo.name, self.tally, None
        tally.expect(name)
        try:
            answer = await question(call)
        except AmbiguousError as error:
            tally.ambiguous[name] = str(error)
        except NotFoundError:
            pass
        tally.settle([name])
        tally.doubt(name, *call.doubts)
        if answer is not None and (answer := tally.add(name, answer)).rows and self._call.listener:
            early = await asyncio.to_thread(fit, answer, self.arguments["max_tokens"])
            await self._call.report(*tally.progress, early.text, early.answer)
