"""Adds a file's routes to its shard.

A shard knows no other file, so a route's name has only the prefixes that its own file gives.
"""

from bisect import bisect_right
from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import structs

from symhive.base.lazy import lazy
from symhive.extract.routes.declaration import Declaration, Passed
from symhive.extract.routes.frameworks import declarations_in, readers_for
from symhive.extract.routes.prefixes import Prefixes
from symhive.extract.routes.source import defined_at
from symhive.extract.routes.within_file import WithinFile
from symhive.extract.routes.written import FrameworkCall, site_ending
from symhive.model.parsed.positions import Boundaries, indexes_by_name, line_starts
from symhive.model.parsed.reading import chain_start, code_before, follows
from symhive.model.shard import CALLABLE_KINDS, Definition, Shard, Summary, definitions_of, pack

T = TypeVar("T")


class _LoneFile:
    """The file that is being extracted. It has no path, and is its own content."""

    path = ""
    share = None  # it is dropped when its extraction ends, so it needs no limit

    def __init__(self, shard: Shard, source: bytes, language: str) -> None:
        self.shard, self.source, self.language = shard, source, language
        self._derived: dict[Any, Any] = {}

    @lazy
    def definitions(self) -> list[Definition]:
        return definitions_of(self.shard)

    @lazy
    def indexes_by_name(self) -> dict[str, list[int]]:
        return indexes_by_name(self.definitions)

    @lazy
    def _boundaries(self) -> Boundaries:
        return Boundaries(self.definitions, len(self.source))

    def definition_at(self, offset: int) -> int:
        return self._boundaries.innermost_at(offset)

    @property
    def content(self) -> "_LoneFile":
        return self

    def derived(self, compute: Callable[[Any], T]) -> T:
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        value: T = self._derived[compute]
        return value


def with_routes(shard: Shard, summary: Summary, source: bytes, language: str) -> Shard:
    """The shard with the file's routes added. They follow the other definitions, without parents or children."""
    file = _LoneFile(shard, source, language)
    if not (readers := readers_for(file, summary.called)):
        return shard
    declared = [each for _, each in declarations_in(file, readers, Prefixes(WithinFile(file))) if not each.is_implied]
    if not declared:
        return shard
    declared.sort(key=lambda each: each.site.start)
    lines = line_starts(source)
    definitions = [*file.definitions, *(_definition(each, lines) for each in declared)]
    summary = structs.replace(
        summary, defined=[each.name for each in definitions], kinds=sorted({each.kind for each in definitions})
    )
    return structs.replace(shard, symbols=len(definitions), summary=pack(summary), outline=pack(definitions))


def _definition(route: Declaration, lines: list[int]) -> Definition:
    """A route spans its call or annotation. Outside any function, it owns the calls of a handler written in it."""
    site = route.site
    start, end = _start_of(site), (site.call.arguments or site.call.span)[1]
    if isinstance(route.handler, Passed):  # it may be a block after the arguments
        end = max(end, route.handler.span[1])
    functions = site.syntax.within("lambda", (site.start, end))
    body_start = (functions[0].body or functions[0].span)[0] if functions else end
    around = defined_at(site.file, start)
    is_inline = functions and (around is None or around.definition.kind not in CALLABLE_KINDS)
    start_line, line, end_line = (bisect_right(lines, offset) for offset in (start, site.start, end - 1))
    return Definition(
        f"{route.method} {route.addresses[0].path}", "route", start, start, site.start, body_start, end,
        start_line, line, end_line, tags=("inline",) if is_inline else (),
    )  # fmt: skip


def _start_of(site: FrameworkCall) -> int:
    """A route starts at its receiver, unless that is a call, which may be another route."""
    receiver_end = site.receiver_end
    is_named = receiver_end and not site_ending(site.file, receiver_end)
    start = chain_start(site.syntax, site.call.span[1]) if is_named else site.start
    return (
        site.start if start < 0 else code_before(site.syntax, start) - 1 if follows(site.syntax, start, b"@") else start
    )
