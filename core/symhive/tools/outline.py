import re
from collections.abc import Iterator, Sequence

from symhive.parsing.shard import CALLABLE_KINDS
from symhive.tools.answer import Detail, Listing, Page, SymbolRow
from symhive.tools.registry import tool
from symhive.view.lookup import find_file
from symhive.view.symbol import Symbol
from symhive.view.view import View

_VALUE_KINDS = ("constant", "variable", "field", "key")
# What the brackets and the nesting already say: the function keyword, a Go receiver, and `self`.
_IMPLIED = re.compile(r"\b(?:def|fn|fun|func|function) (?:\([^()]*\) (?=\w+[(\[]))?|(?<=\()self(?:, |(?=\)))")


class OutlineRow(SymbolRow):
    depth: int = 0
    owner: str = ""  # of a member that is written outside its type

    @classmethod
    def nested(cls, symbol: Symbol) -> "OutlineRow":
        depth, outer = 0, symbol.parent
        while outer is not None:
            depth, outer = depth + 1, outer.parent
        return cls.of(symbol, depth=depth, owner=symbol.definition.owner)

    def label(self, detail: Detail) -> str:
        label = self.signature.partition(" = ")[0] if self.kind in _VALUE_KINDS else self.signature
        if detail < Detail.SIGNATURE or self.name not in label:
            label = self.name
        elif self.kind in CALLABLE_KINDS and "(" in label:
            label = _IMPLIED.sub("", label, count=2)
        namesake = self.id.rpartition(f"#{self.kind}")[2]
        return f"{label} #{self.kind}{namesake}" if namesake else label


def outline_lines(rows: Sequence[OutlineRow], detail: Detail) -> Iterator[str]:
    """Each row stands under its parent or owner, so that its id is the path and the names above it."""
    owner = ""
    for row in rows:
        if row.owner and row.owner != owner:
            yield f"{' ' * row.depth}{row.owner}:"
        owner = row.owner
        yield f"{' ' * (row.depth + bool(owner))}{row.label(detail)} {row.line}"


class Outline(Listing, kw_only=True):
    ROWS = "symbols"
    path: str
    symbols: list[OutlineRow]

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{self.path}: {self.total} symbols, each with its line"
        yield from outline_lines(self.symbols, detail)


@tool("core", max_results=500)
def get_file_outline(view: View, page: Page, file_path: str) -> Outline:
    """List a file's symbols, nested. Use it before reading the file."""
    file = find_file(view, file_path)
    symbols = file.symbols()
    problem = file.content.shard.problem
    return Outline(
        path=file.path,
        symbols=[OutlineRow.nested(symbol) for symbol in page.cut(symbols)],
        total=len(symbols),
        notes=[problem] if problem else [],
    )
