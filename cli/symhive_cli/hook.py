"""Claude Code's hooks. They never hold the agent up: at the deadline, or on any failure, they say nothing.

Run as `python -m symhive_cli.hook`, to spare the command line's imports. Slow ones come after the timer.
"""

import json
import os
import signal
import sys
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

DEADLINE_MS = 110  # the interpreter takes about 20 more
MISSES_FILE = "hook-misses"  # a byte for each, until a hook gets through to report them


def main() -> None:
    signal.signal(signal.SIGALRM, lambda *_: _give_up())
    signal.setitimer(signal.ITIMER_REAL, float(os.environ.get("SYMHIVE_HOOK_MS") or DEADLINE_MS) / 1000)
    try:
        event = json.load(sys.stdin.buffer)
        context = _context(event)
        signal.setitimer(signal.ITIMER_REAL, 0)
    except Exception:
        _give_up()
    if context:
        output = {"hookEventName": event["hook_event_name"], "additionalContext": context}
        print(json.dumps({"hookSpecificOutput": output}), flush=True)
    os._exit(0)


def _misses() -> Path:
    """Found without `Settings`, whose import may be what the deadline interrupts."""
    return Path(os.environ.get("SYMHIVE_HOME") or "~/.symhive").expanduser() / MISSES_FILE


def _give_up() -> None:
    with suppress(OSError), _misses().open("ab") as tally:
        tally.write(b".")
    os._exit(0)


def _context(event: dict[str, Any]) -> str:
    from symhive.settings import Settings
    from symhive_cli.background import running_pid
    from symhive_cli.client import Client

    edit = event.get("tool_input")
    path = Path(event["cwd"], edit["file_path"]).resolve() if edit else Path(event["cwd"])
    if edit and not path.is_file():
        return ""
    settings, client = Settings.load(), Client.find()
    if not Client.connected(settings) and running_pid(settings) is None:
        _give_up()
    repo, file_path = (str(path), str(path)) if client.is_on_this_machine else _as_published(path)
    body = {
        "event": "edit" if edit else "start",
        "file_path": file_path,
        "lines": _changed_lines(path.read_text(errors="replace"), edit) if edit else [],
        "missed": _misses().stat().st_size if _misses().exists() else 0,
    }
    context: str = client.calling_as(repo=repo).request("POST", "/v1/hooks", body)["context"]
    _misses().unlink(missing_ok=True)
    return context


def _as_published(path: Path) -> tuple[str, str]:
    from symhive_cli.project import published_name

    checkout = next((each for each in (path, *path.parents) if (each / ".git").exists()), None)
    name = published_name(checkout) if checkout else ""
    return (name, str(path.relative_to(checkout))) if checkout and name else (str(path), str(path))


def _changed_lines(text: str, edit: dict[str, Any]) -> list[tuple[int, int]]:
    """First and last line of each change. Only these are sent, because the text may be a secret."""
    if "content" in edit:
        old, new = text.splitlines(), edit["content"].splitlines()
        head = _in_common(old, new)
        tail = _in_common(old[head:][::-1], new[head:][::-1])
        return [] if old == new else [(head + 1, len(old) - tail)]
    old, line, spans = edit["old_string"].replace("\r\n", "\n"), 1, []
    for before in text.split(old)[:-1] if old else ():
        line += before.count("\n")
        spans.append((line, line + old.rstrip("\n").count("\n")))
        line += old.count("\n")
    return spans


def _in_common(old: list[str], new: list[str]) -> int:
    return len(list(takewhile(bool, map(str.__eq__, old, new))))


if __name__ == "__main__":
    main()
