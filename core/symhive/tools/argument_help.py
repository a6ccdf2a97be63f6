"""What the core tools' arguments mean, in the few words for which the tool list has room.

Every agent pays for the list in every conversation, and it must stay under 9,000 bytes. So the arguments that nearly
all tools take are explained once, in the server's instructions.
"""

COMMON_ARGUMENTS = ("repo", "max_results", "offset", "max_tokens")

# By `tool.argument` where one tool differs from the others, and otherwise by the argument's name.
_MEANINGS = {
    "base": "A ref, or a..b",
    "budget_tokens": "Same as max_tokens",
    "changed_files": "Only these",
    "context_lines": "On each side",
    "end_line": "Inclusive",
    "explain": "Show scores",
    "extra_ignore_patterns": "As in .gitignore",
    "file_path": "Relative or absolute",
    "file_pattern": "Globs; ! excludes",
    "files_only": "Like grep -l",
    "focus": "A question, a whole bug report or trace, POST /path, or A to B",
    "follow_symlinks": "Index linked files",
    "ignore_case": "Like grep -i",
    "include_consumers": "Add its importers",
    "include_deps": "Favour what it calls",
    "include_imports": "Add the imports",
    "include_unsure": "Add possible uses",
    "incremental": "false rereads all",
    "kind": "e.g. class, route",
    "find_references.kind": "Only this sort",
    "language": "e.g. go,ts",
    "max_depth": "Levels of calls",
    "mermaid": "Draw the path",
    "multiline": "May span lines",
    "path": "Absolute",
    "ref": "Branch, tag or commit",
    "regex": "RE2 syntax",
    "search_symbols.query": "A name, words or POST /path; omit to list",
    "search_text.query": "Literal by default",
    "sections": "Default: all",
    "start_line": "From 1",
    "structural": "ast-grep: f($A, $$$B)",
    "symbol_id": "Name, id or path:line",
    "terms": "Match any",
    "url": "Or owner/name",
    "verify": "Check the disk",
    "wait": "Until indexed",
}


def meaning_of(tool: str, argument: str) -> str:
    return _MEANINGS.get(f"{tool}.{argument}") or _MEANINGS.get(argument, "")
