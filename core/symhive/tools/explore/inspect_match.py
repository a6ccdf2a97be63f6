"""The lines and symbols around one line of a file."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from symhive.features.lookup import find_file
from symhive.runtime.answer import Answer, Detail, SymbolRow
from symhive.snapshot.view import View
from symhive.tools.core.source import Count, get_file_content
from symhive.tools.registry import tool

NEIGHBOURS = 3  # on each side


class Inspection(Answer, kw_only=True):
    path: str
    line: int
    start_line: int
    content: str
    enclosing: list[SymbolRow]  # outermost first
    siblings: list[SymbolRow]

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{self.path}:{self.line}" + (f" in {self.enclosing[-1].id}" if self.enclosing else "")
        if detail > Detail.NAME:
            yield from (f" {row.start_line}-{row.end_line} {row.signature}" for row in self.enclosing)
        for number, text in enumerate(self.content.removesuffix("\n").split("\n"), self.start_line):
            if number == self.line or detail is Detail.SOURCE:
                yield f"{number}{'>' if number == self.line else ' '}{text.rstrip()}"
        if self.siblings and detail > Detail.NAME:
            yield "beside it: " + ", ".join(f"{row.name} {row.line}" for row in self.siblings)


@tool("explore")
def inspect_match(view: View, file_path: str, line: Annotated[int, Meta(ge=1)], context_lines: Count = 5) -> Inspection:
    """Show a line with the lines around it, the definitions that enclose it, and their neighbours."""
    file = find_file(view, file_path)
    get_file_content(view, file.path, line, line)  # refuses a line that is not there
    excerpt = get_file_content(view, file.path, max(line - context_lines, 1), line + context_lines)
    symbols = file.symbols()
    enclosing = [each for each in symbols if each.definition.start_line <= line <= each.definition.end_line]
    parent = enclosing[-1].parent if enclosing else None
    level = [each for each in symbols if each.parent == parent and each not in enclosing]
    after = sum(each.definition.line < line for each in level)
    return Inspection(
        path=file.path,
        line=line,
        start_line=excerpt.start_line,
        content=excerpt.content,
        enclosing=[SymbolRow.of(each) for each in enclosing],
        siblings=[SymbolRow.of(each) for each in level[max(after - NEIGHBOURS, 0) : after + NEIGHBOURS]],
        notes=excerpt.notes,
    )
