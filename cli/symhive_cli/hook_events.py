"""Reads what a client tells its hook, and words the reply as that client expects.

Claude Code, Codex, Gemini CLI and Cursor name their events and tools differently, but send much the same fields.
"""

import re
from itertools import takewhile
from pathlib import Path
from typing import Any

from symhive.base.platform import WINDOWS
from symhive_cli.windows import without_url_slash

Event = dict[str, Any]

_STARTS = {"SessionStart", "sessionStart"}
_COMPACTIONS = {"PreCompact", "PreCompress", "preCompact"}
# Patterns are kept as text, since most hooks need none and compiling takes time.
_PATCHED_FILE = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$"
_BARE_NAME = r"(?:\\b|\\<)?([^\W\d]\w{2,99})(?:\\b|\\>|\\?\()?"
_SEARCHERS = (["grep"], ["egrep"], ["rg"], ["ag"], ["git", "grep"])
_TAKES_VALUE = r"-\w*[ABCdfgmtT]|--(?:include|exclude|exclude-dir|glob|type|max-count|(?:after-|before-)?context)"
MAX_PATHS = 50


def question_of(event: Event) -> tuple[Path, dict[str, Any]] | None:
    """The file or folder that the event is about, and what to ask of it. `None`: there is nothing to ask."""
    name, tool = event["hook_event_name"], event.get("tool_input") or {}
    folder = _path(event.get("cwd") or event["workspace_roots"][0])
    if name in _STARTS or name in _COMPACTIONS:
        return folder, {"event": "start" if name in _STARTS else "compact"}
    if name == "PreToolUse":
        path = (folder / _path(tool["file_path"])).resolve()
        if not path.is_file():
            return None
        return path, {"event": "edit", "lines": _changed_lines(path.read_text("utf-8", "replace"), tool)}
    if edited := [(folder / _path(each.strip())).resolve() for each in _edited_files(event, tool)[:MAX_PATHS]]:
        return edited[0], {"event": "edited", "also": [each.as_posix() for each in edited[1:]]}
    sought = re.fullmatch(_BARE_NAME, tool.get("pattern") or _pattern_in(tool.get("command", "")))
    return (folder, {"event": "grep", "name": sought[1]}) if sought else None


def session_of(event: Event) -> str:
    return str(event.get("session_id") or event.get("conversation_id") or "")[:200]


def reply(event: Event, context: str) -> dict[str, Any]:
    name = event["hook_event_name"]
    if name[0].islower():  # Cursor's
        return {"additional_context": context}
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": context}}


def _path(written: str) -> Path:
    return Path(without_url_slash(written) if WINDOWS else written)


def _edited_files(event: Event, tool: Event) -> list[str]:
    if event.get("tool_name") == "apply_patch":
        return re.findall(_PATCHED_FILE, tool["command"])
    return [tool["file_path"]] if "file_path" in tool and "pattern" not in tool else []


def _pattern_in(command: str) -> str:
    """What a shell command searches files for. A search of another command's output does not count."""
    if not re.search(r"\b(?:e?grep|rg|ag)\b", command):
        return ""
    import shlex

    for step in re.split(r"&&|;|\n", command):
        try:
            words = shlex.split(step.partition(" | ")[0])
        except ValueError:  # the step was cut inside quotes, so its pattern is no bare name
            continue
        if searcher := next((each for each in _SEARCHERS if words[: len(each)] == each), None):
            return _first_operand(words[len(searcher) :])
    return ""


def _first_operand(words: list[str]) -> str:
    remaining = iter(words)
    for word in remaining:
        if re.fullmatch(_TAKES_VALUE, word):
            next(remaining, None)
        elif not word.startswith("-"):
            return word
    return ""


def _changed_lines(text: str, edit: Event) -> list[tuple[int, int]]:
    """First and last line of each change. Only these are sent, because the text may be a secret."""
    if "content" in edit:
        old, new = text.split("\n"), edit["content"].replace("\r\n", "\n").split("\n")
        head = _in_common(old, new)
        tail = _in_common(old[head:][::-1], new[head:][::-1])
        return [] if old == new else [(head + 1, len(old) - tail)]
    replaced, line, spans = edit["old_string"].replace("\r\n", "\n"), 1, []
    for before in text.split(replaced)[:-1] if replaced else ():
        line += before.count("\n")
        spans.append((line, line + replaced.rstrip("\n").count("\n")))
        line += replaced.count("\n")
    return spans


def _in_common(old: list[str], new: list[str]) -> int:
    return len(list(takewhile(bool, map(str.__eq__, old, new))))
