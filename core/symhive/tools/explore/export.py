"""The index written out, as Markdown, as JSON or as a guide for agents."""

from collections.abc import Iterator
from typing import Literal

import msgspec

from symhive.base.limits import MAX_RESULTS
from symhive.indexes.importance import Importance
from symhive.runtime.answer import Detail, Page
from symhive.snapshot.symbol import fetched
from symhive.snapshot.view import View
from symhive.tools.core.outline import outline_lines
from symhive.tools.core.repo_map import MapRow, RepoMap, leading_rows, overview_of, within_reach
from symhive.tools.explore.tree import summary_of
from symhive.tools.registry import tool

GUIDE_FILES = 30
AGENT_ADVICE = (
    "symhive indexes this repository as `{repo}`. Find code with `search_symbols`, `search_text` or "
    "`get_context`, and read it with `get_symbol` rather than by the file. Before changing a function, ask "
    "`get_callers` or `get_impact`."
)


class Export(RepoMap, kw_only=True):
    format: str

    def render(self, detail: Detail) -> Iterator[str]:
        if self.format == "json":
            yield msgspec.json.encode({"repo": self.totals.repo, "files": self._plain(detail)}).decode()
        elif self.format == "markdown":
            yield from self._markdown(detail)
        else:
            yield from self._guide()

    def _plain(self, detail: Detail) -> list[dict[str, object]]:
        fields = ("id", "line", "signature") if detail > Detail.NAME else ("id", "line")
        return [
            {"path": row.path, "symbols": [{name: getattr(each, name) for name in fields} for each in row.symbols]}
            for row in self.files
        ]

    def _markdown(self, detail: Detail) -> Iterator[str]:
        yield f"# {self.totals.repo}"
        for row in self.files:
            yield f"\n## `{row.path}`"
            if row.summary and detail is Detail.SOURCE:
                yield f"\n{row.summary}"
            yield from ("", "````", *outline_lines(row.symbols, detail), "````")

    def _guide(self) -> Iterator[str]:
        yield from ("# AGENTS.md", "", AGENT_ADVICE.format(repo=self.totals.repo), "", "## Layout", "")
        yield from (f"- {line}" for line in self.totals.lines())
        yield from ("", "## The files most relied on", "")
        yield from (f"- `{row.path}`: {row.names()}" for row in self.files)


@tool("explore", max_results=MAX_RESULTS)
def export_index(
    view: View, page: Page, format: Literal["markdown", "json", "agents-md"] = "markdown", file_pattern: str = ""
) -> Export:
    """Write out the files and their symbols as Markdown or JSON, or a guide to keep as AGENTS.md.

    The files that the code relies on most come first, so a cut loses the least.
    """
    importance = Importance(view)
    totals, files = overview_of(view, importance, file_pattern)
    if format == "agents-md":
        files = files[:GUIDE_FILES]
        rows = leading_rows(importance, page.cut(files))
    else:
        rows = (MapRow.of(file, file.symbols(), summary_of(file.content)) for file in fetched(page.cut(files)))
    shown = within_reach(rows, page)
    return Export(format=format, totals=totals, files=shown, total=len(files), notes=importance.notes)
