from collections.abc import Iterator

from symhive.tools.answer import Detail, Listing, Page, SymbolRow
from symhive.tools.registry import tool
from symhive.view.lookup import find_file
from symhive.view.view import View


class Outline(Listing, kw_only=True):
    ROWS = "symbols"
    path: str
    symbols: list[SymbolRow]

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{self.path}: {self.total} symbols"
        for row in self.symbols:
            yield f"{row.line} {row.signature if detail >= Detail.SIGNATURE else row.name}"


@tool("core", max_results=500)
def get_file_outline(view: View, page: Page, file_path: str) -> Outline:
    """List a file's symbols with their lines. Use it before reading the file."""
    file = find_file(view, file_path)
    symbols = file.symbols()
    problem = file.content.shard.problem
    return Outline(
        path=file.path,
        symbols=[SymbolRow.of(symbol) for symbol in page.cut(symbols)],
        total=len(symbols),
        notes=[problem] if problem else [],
    )
