"""Adds a file's routes to its shard.

The file is read as a repository of its own, so a route's name has the prefixes that the file itself gives.
"""

from collections.abc import Iterator

from msgspec import structs

from symhive.base.text import compress
from symhive.features.links.annotations import Annotations
from symhive.features.links.calls import Calls
from symhive.features.links.declaration import Declaration
from symhive.features.links.frameworks import frameworks_in
from symhive.features.links.prefixes import Prefixes
from symhive.features.links.rails import Rails
from symhive.features.links.sites import FrameworkCall, site_ending
from symhive.indexes.cover import view_in_memory
from symhive.model.parsed.reading import chain_start
from symhive.model.shard import CALLABLE_KINDS, Definition, Shard, pack
from symhive.resolve.graph import Graph
from symhive.snapshot.content import Content
from symhive.snapshot.symbol import File
from symhive.snapshot.view import View

_READERS: dict[str, type[Calls | Annotations | Rails]] = {"calls": Calls, "annotations": Annotations, "rails": Rails}


def declarations_in(view: View, file: File) -> Iterator[Declaration]:
    prefixes = Prefixes(view.derived(Graph))
    for framework in frameworks_in(file.content.source, file.content.language):
        yield from _READERS[framework.style](prefixes, framework).declarations(file)


def with_routes(shard: Shard, source: bytes, language: str) -> Shard:
    """Routes follow the other definitions, and have neither parents nor children."""
    if not frameworks_in(source, language):
        return shard
    content = Content.held("", language, len(source), compress(source), shard)
    view = view_in_memory("", {"file": content})
    declared = sorted(declarations_in(view, view.files["file"]), key=lambda each: each.site.start)
    if not declared:
        return shard
    definitions = [*content.definitions, *map(_definition, declared)]
    summary = structs.replace(
        content.summary(),
        defined=[each.name for each in definitions],
        kinds=sorted({each.kind for each in definitions}),
    )
    return structs.replace(shard, symbols=len(definitions), summary=pack(summary), outline=pack(definitions))


def _definition(route: Declaration) -> Definition:
    """It spans the call or annotation. Outside any function, it owns the calls of a handler written in it."""
    site, content = route.site, route.site.file.content
    start, end = _start_of(site), (site.call.arguments or site.call.span)[1]
    functions = site.syntax.within("lambda", (site.start, end))
    body_start = (functions[0].body or functions[0].span)[0] if functions else end
    around = site.file.symbol_at(start)
    is_inline = functions and (around is None or around.kind not in CALLABLE_KINDS)
    start_line, line, end_line = map(content.line_at, (start, site.start, end - 1))
    return Definition(
        f"{route.method} {route.paths[0]}", "route", start, start, site.start, body_start, end,
        start_line, line, end_line, tags=("inline",) if is_inline else (),
    )  # fmt: skip


def _start_of(site: FrameworkCall) -> int:
    """With the receiver, unless that is a call, which may be another route."""
    receiver_end = site.receiver_end
    is_named = receiver_end and not site_ending(site.file, receiver_end)
    start = chain_start(site.syntax, site.call.span[1]) if is_named else site.start
    return site.start if start < 0 else start - site.syntax.source.endswith(b"@", 0, start)
