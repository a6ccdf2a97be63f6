"""Notes what each answer showed, and tells an agent what it has read and what it has missed."""

import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from zlib import crc32

from msgspec import Struct

from symhive.base.text import decode
from symhive.indexes.standing import is_secondary, kind_cost
from symhive.resolve.graph import Graph
from symhive.runtime.answer import Detail, Listing, Page, SymbolRow
from symhive.runtime.call import Call
from symhive.runtime.disk import records_in
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View
from symhive.store import reading_history
from symhive.store.reading_history import Seen
from symhive.store.repos import Repo
from symhive.tools.admin.health import Section, section
from symhive.tools.core.source import FileContent, SourceRow
from symhive.tools.dispatching import Served, after_answer
from symhive.tools.registry import tool
from symhive.tools.sites import short_name
from symhive.tools.tokens import estimate_tokens
from symhive.tools.used_rows import used_by

# The tools that raise a file's frecency. Searches do not, or a ranking would feed on itself.
READS = frozenset({"get_symbol", "get_symbols", "get_symbol_context", "get_file_content", "get_file_outline"})
BYTES_PER_TOKEN = 4.3  # usual for code
FOLLOWED = 30  # how many of the symbols read last are followed to their callers and dependencies


@after_answer
async def note_reading(served: Served) -> None:
    tool, call, answer = served.tool, served.call, served.answer
    is_edit = tool.toolset == "edit" and tool.role != "read" and not served.arguments.get("dry_run")
    if call.target is None or not (is_edit or tool.name in READS or tool.name == "get_context"):
        return
    # The callers and callees beside a symbol are only pointers, as are the lines that a rename left.
    shown = getattr(answer, "files" if is_edit else "symbol", answer)
    records: list[Any] = [answer] if tool.name == "get_file_outline" else list(records_in(shown))
    if any(getattr(each, "package", "") for each in records):  # a library's files are no part of the repository
        records = [each for each in records if isinstance(each, SourceRow) and not each.package]
    paths = {each.path for each in records if isinstance(getattr(each, "path", None), str)}
    if copy := await call.copy():  # everyone can see what is counted here
        paths -= copy.files.keys()
    await reading_history.record(
        call.store.async_redis,
        call.target,
        call.caller.reader,
        touched=paths if is_edit or tool.name in READS else (),
        seen=dict(_seen(records, served.text)),
        quoted=() if is_edit else paths,
        tokens=estimate_tokens(served.text),
    )


def _seen(records: list[object], text: str) -> Iterator[tuple[str, Seen]]:
    for each in records:
        if isinstance(each, SourceRow):
            name, source = each.id, each.source
        elif isinstance(each, FileContent):
            name, source = f"{each.path}:{each.start_line}-{each.end_line}", each.content
        else:
            continue
        if source[1:].rstrip() in text and getattr(each, "is_whole", True):
            yield name, Seen(each.path, each.start_line, each.end_line, crc32(source.encode()), time.time())


def _symbol_of(view: View, name: str, seen: Seen) -> Symbol | None:
    file, local_id = view.files.get(seen.path), name.removeprefix(f"{seen.path}::")
    ids = file.content.local_ids if file else []
    return Symbol(file, ids.index(local_id)) if file and local_id in ids else None


def _has_changed(view: View, name: str, seen: Seen) -> bool:
    if seen.path not in view.files:
        return True
    symbol = _symbol_of(view, name, seen)
    now = symbol.source if symbol else view.files[seen.path].content.lines(seen.start_line, seen.end_line)
    return crc32(decode(now).encode()) != seen.checksum


class ReadRow(Struct):
    id: str
    path: str
    changed: bool


class Inventory(Listing, kw_only=True):
    ROWS = "items"
    items: list[ReadRow]

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{self.total} symbols and ranges read, newest first"
        yield from (row.id + " (changed since)" * row.changed for row in self.items)


@tool("explore", max_results=100)
async def context_inventory(call: Call, page: Page) -> Inventory:
    """List the symbols and file ranges that you have read here, and which have changed since.

    It is kept for each key and agent, until twelve hours pass without a read. A personal connection has none.
    """
    seen = await call.store.call(reading_history.inventory, call.repo, call.caller.reader)

    def rows(view: View) -> list[ReadRow]:
        shown = page.cut(list(seen.items()))
        return [ReadRow(name, each.path, _has_changed(view, name, each)) for name, each in shown]

    return Inventory(items=await call.read(rows), total=len(seen))


class GapRow(SymbolRow, kw_only=True):
    reason: str


class Gaps(Listing, kw_only=True):
    ROWS = "symbols"
    symbols: list[GapRow]

    def render(self, detail: Detail) -> Iterator[str]:
        if not self.total:
            yield "Nothing to suggest. Read symbols with get_symbol or get_context first."
        for row in self.symbols:
            yield f"{row.id} {row.reason}" if detail > Detail.NAME else row.id


@tool("explore", max_results=10)
async def investigation_suggest(call: Call, page: Page) -> Gaps:
    """Suggest what to read next: what has changed, and what the code that you read uses or is called by."""
    seen = await call.store.call(reading_history.inventory, call.repo, call.caller.reader)

    def suggest(view: View) -> Gaps:
        gaps = _gaps(view, seen)
        rows = [GapRow.of(symbol, reason="; ".join(reasons[:3])) for symbol, reasons in page.cut(gaps)]
        return Gaps(symbols=rows, total=len(gaps))

    return await call.read(suggest)


def _gaps(view: View, seen: dict[str, Seen]) -> list[tuple[Symbol, list[str]]]:
    graph = view.derived(Graph)
    read = [symbol for name, each in seen.items() for symbol in _symbols_read(view, name, each)]
    changed = [each for each in read if each.id in seen and _has_changed(view, each.id, seen[each.id])]
    reasons: dict[Symbol, list[str]] = defaultdict(list)
    for symbol in list(dict.fromkeys(read))[:FOLLOWED]:
        for used in used_by(graph, symbol):
            reasons[used].append(f"used by {short_name(symbol.id)}")
        for caller in {call.source for call in graph.calls_to(symbol) if call.confidence != "low"}:
            if caller:
                reasons[caller].append(f"calls {short_name(symbol.id)}")
    known = set(read)
    unread = [(each, why) for each, why in reasons.items() if each not in known and each.parent not in known]
    unread.sort(key=lambda gap: (is_secondary(gap[0]), kind_cost(gap[0]), -len(gap[1]), gap[0].id))
    return [*((each, ["changed since you read it"]) for each in changed), *unread]


def _symbols_read(view: View, name: str, seen: Seen) -> list[Symbol]:
    if symbol := _symbol_of(view, name, seen):
        return [symbol]
    is_range = seen.path in view.files and not name.startswith(f"{seen.path}::")
    return [
        each
        for each in (view.files[seen.path].symbols() if is_range else ())
        if seen.start_line <= each.definition.line and each.definition.end_line <= seen.end_line
    ]


class Savings(Section, kw_only=True):
    served: int
    whole_files: int

    def render(self, detail: Detail) -> Iterator[str]:
        if self.served:
            yield f"reads: {self.served} tokens served, against about {self.whole_files} in the whole files"


@section
async def tokens(call: Call, repos: list[Repo], page: Page) -> Savings:
    counts = await call.store.call(lambda redis: [reading_history.served(redis, repo) for repo in repos])
    whole = sum(each.file_bytes for each in counts) / BYTES_PER_TOKEN
    return Savings(served=sum(each.tokens for each in counts), whole_files=round(whole))
