"""Writes docs/tools.md from the tool registry: `.venv/bin/python scripts/tools_page.py`."""

from pathlib import Path

from symhive.base.limits import MAX_RESULTS, MAX_TOKENS
from symhive.tools.help_text import tool_lines
from symhive.tools.registry import all_tools
from symhive.tools.toolsets import TOOLSETS

PAGE = Path(__file__).parents[1] / "docs" / "tools.md"
INTRODUCTION = f"""\
# Tools

<!-- Made by scripts/tools_page.py from the tools' signatures and docstrings. Edit those. -->

Each tool is offered over MCP, over REST and by `symhive call`; [api.md](api.md) shows how. An agent sees the
`core` toolset unless its URL asks for more, as `/mcp?toolsets=all` or `/mcp?toolsets=core,edit` do.

| Common argument | Meaning |
|---|---|
| `repo` | A name from `list_repos`, or a path in an indexed folder. Optional where the connection has a \
default, or the key sees only one |
| `symbol_id` | `path::Qualified.name#kind`, or just `path::name`, `Class.method` or a name. An ambiguous \
one is answered with the candidates. Tools that only read also take `path:line`, and a path from another machine, as \
in a stack trace, by its longest matching end |
| `max_results`, `offset` | A page of rows, up to {MAX_RESULTS:,} |
| `max_tokens` | The budget for the text, up to {MAX_TOKENS:,}. Detail is dropped before rows are |

Paths may be absolute or start with `./`. Numbers, flags and lists may come as text, and a single item stands for a
list. An unknown argument or choice is answered with the valid ones.

| Common field of the JSON | Meaning |
|---|---|
| `notes` | Doubts and omissions |
| `stale` | The folder has changes that the answer may not show |
| `total`, `next_offset` | In a list: how many rows there are, and where the next page starts |
| `unsearched` | In a list across repositories: those that were not searched |
| `uncounted` | In a list across repositories: those that may have rows after this page, which `total` leaves out |
"""


def page() -> str:
    lines = [INTRODUCTION]
    for toolset in TOOLSETS:
        if tools := [tool for _, tool in sorted(all_tools().items()) if tool.toolset == toolset]:
            lines += [f"## {toolset}\n", *(line for tool in tools for line in tool_lines(tool))]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page())
