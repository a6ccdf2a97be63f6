"""What symbols do, in a model's words."""

from collections.abc import Iterator, Sequence

from symhive.base.errors import InvalidError
from symhive.base.wording import counted
from symhive.features.lookup import find_file, find_symbol
from symhive.model.shard import CALLABLE_KINDS, TYPE_KINDS
from symhive.runtime import llm
from symhive.runtime.answer import Detail, Listing, Page, SymbolRow
from symhive.runtime.call import Call
from symhive.snapshot.view import View
from symhive.tools.registry import tool

PROMPT = "Say what this code does, in one plain sentence of at most 25 words. Reply with only that.\n\n"


class SummaryRow(SymbolRow, kw_only=True):
    summary: str | None


class Summaries(Listing, kw_only=True):
    ROWS = "symbols"
    symbols: list[SummaryRow]

    def render(self, detail: Detail) -> Iterator[str]:
        yield counted(self.total, "symbol")
        yield from (f"{row.id}: {row.summary or '(being written)'}" for row in self.symbols)


@tool("explore", open_world=True)
async def summarize_symbols(
    call: Call, page: Page, symbol_ids: Sequence[str] = (), file_path: str = "", wait: bool = True
) -> Summaries:
    """A model's one-line summary of some symbols, or of a file's functions and types, if a model is set up.

    Code that has no summary yet is sent to the model, which needs the write role.
    """
    if not symbol_ids and not file_path:
        raise InvalidError("Pass symbol_ids or file_path.")

    def chosen(view: View) -> tuple[list[SummaryRow], list[str], int]:
        in_file = find_file(view, file_path).symbols() if file_path else []
        symbols = [find_symbol(view, each) for each in symbol_ids]
        symbols += [each for each in in_file if each.kind in CALLABLE_KINDS | TYPE_KINDS]
        shown = page.cut(symbols)
        rows = [SummaryRow.of(each, summary=None) for each in shown]
        return rows, [PROMPT + llm.quoted(each) for each in shown], len(symbols)

    rows, prompts, total = await call.read(chosen)
    texts, notes = await llm.written(call, prompts, wait)
    for row, text in zip(rows, texts, strict=True):
        row.summary = text and " ".join(text.split())
    return Summaries(symbols=rows, total=total, notes=notes)
