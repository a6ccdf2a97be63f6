"""The hooks of each client that has them. All run one command, which tells the events apart."""

import json
import re
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from symhive import __version__
from symhive.base.platform import WINDOWS, with_slashes
from symhive_cli.setup.parts import HOOK_MODULE, NAME, JsonHooks, OwnFile, Part

TIMEOUT_SECONDS = 5  # only a last resort, since the hook has a deadline of its own
_MANIFEST = {"name": NAME, "version": __version__, "description": "A briefing, callers, and what an edit broke"}

Matchers = Mapping[str, str]  # for each event, a pattern for its tools' names; empty where there is no tool


def command_with(variables: Mapping[str, str], *, in_bash: bool = False) -> str:
    """On Windows, Claude Code runs it in Git Bash, and the others in PowerShell."""
    if WINDOWS:
        words = [sys.executable, "-P", "-m", HOOK_MODULE, *map("=".join, variables.items())]
        return (shlex.join if in_bash else _for_powershell)(list(map(with_slashes, words)))
    words = ["env", *map("=".join, variables.items()), sys.executable, "-P", "-m", HOOK_MODULE]
    return f"SYMHIVE_CLIENT_PID=$PPID {shlex.join(words)} 2>/dev/null || true"


def _for_powershell(words: list[str]) -> str:
    """Plain words are left without quotes, so that the command also runs where a client picks another shell."""
    if all(re.fullmatch(r"[\w:/.=-]+", each) for each in words):
        return " ".join(words)
    # PowerShell takes curly quotes for straight ones.
    return " ".join(["&", *("'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", each) + "'" for each in words)])


def claude_plugin(folder: Path, command: str) -> list[Part]:
    """Claude Code loads a plugin that lies among the user's skills, with no marketplace."""
    matchers = {"SessionStart": "", "PreToolUse": "Edit|Write", "PostToolUse": "Edit|Write|Grep|Bash", "PreCompact": ""}
    return [
        _json(folder / ".claude-plugin/plugin.json", {**_MANIFEST, "author": {"name": NAME}}),
        _json(folder / "hooks/hooks.json", {"hooks": _grouped(matchers, command, TIMEOUT_SECONDS)}),
    ]


def codex_hooks(folder: Path, command: str) -> Part:
    matchers = {"SessionStart": "", "PostToolUse": "apply_patch|Bash", "PreCompact": ""}
    return JsonHooks(folder / "hooks.json", _grouped(matchers, command, TIMEOUT_SECONDS))


def gemini_extension(folder: Path, command: str) -> list[Part]:
    tools = "^(write_file|replace|grep_search|search_file_content|run_shell_command)$"
    matchers = {"SessionStart": "", "AfterTool": tools, "PreCompress": ""}
    return [
        _json(folder / "gemini-extension.json", _MANIFEST),
        _json(folder / "hooks/hooks.json", {"hooks": _grouped(matchers, command, TIMEOUT_SECONDS * 1000)}),
    ]


def cursor_plugin(folder: Path, command: str, rules: str) -> list[Part]:
    """A plugin is the only file from which Cursor reads rules for every project."""
    matchers = {"sessionStart": "", "postToolUse": "Write|StrReplace|Grep|Shell", "preCompact": ""}
    hook = {"command": command, "timeout": TIMEOUT_SECONDS}
    hooks = {event: [_matching(tools) | hook] for event, tools in matchers.items()}
    return [
        _json(folder / ".cursor-plugin/plugin.json", _MANIFEST),
        _json(folder / "hooks/hooks.json", {"version": 1, "hooks": hooks}),
        OwnFile(folder / f"rules/{NAME}.mdc", f"---\ndescription: Finding code\nalwaysApply: true\n---\n{rules}"),
    ]


def _grouped(matchers: Matchers, command: str, timeout: int) -> dict[str, list[dict[str, Any]]]:
    hooks = [{"type": "command", "command": command, "timeout": timeout}]
    return {event: [_matching(tools) | {"hooks": hooks}] for event, tools in matchers.items()}


def _matching(tools: str) -> dict[str, Any]:
    return {"matcher": tools} if tools else {}


def _json(path: Path, content: object) -> OwnFile:
    return OwnFile(path, json.dumps(content, indent=2))
