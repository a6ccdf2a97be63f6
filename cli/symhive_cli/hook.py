"""Claude Code's hooks. They never hold the agent up: at the deadline, or on any failure, they say nothing.

Run as `python -m symhive_cli.hook`. Loading click, msgspec and http.client would use up all the time.
"""

import json
import os
import signal
import socket
import sys
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import urlsplit

from symhive.base import address, environment

DEADLINE_MS = 100  # starting the interpreter takes about 35 more
PORTS = {"http": 80, "https": 443}
MISSES_FILE = "hook-misses"  # grows by a byte for each miss, until a hook reports them


def main() -> None:
    folder = environment.data_folder()
    environment.add_saved()
    signal.signal(signal.SIGALRM, lambda *_: _give_up(folder))
    signal.setitimer(signal.ITIMER_REAL, float(os.environ.get("SYMHIVE_HOOK_MS") or DEADLINE_MS) / 1000)
    try:
        event = json.load(sys.stdin.buffer)
        context = _context(event, folder)
    except Exception:
        _give_up(folder)
    _finish(event, context)


def _finish(event: dict[str, Any], context: str) -> NoReturn:
    signal.setitimer(signal.ITIMER_REAL, 0)
    if context:
        output = {"hookEventName": event["hook_event_name"], "additionalContext": context}
        print(json.dumps({"hookSpecificOutput": output}), flush=True)
    os._exit(0)


def _give_up(folder: Path) -> NoReturn:
    if not address.is_personal(folder):
        with suppress(OSError), (folder / MISSES_FILE).open("ab") as tally:
            tally.write(b".")
    os._exit(0)


def _context(event: dict[str, Any], folder: Path) -> str:
    edit, misses = event.get("tool_input"), folder / MISSES_FILE
    path = Path(event["cwd"], edit["file_path"]).resolve() if edit else Path(event["cwd"])
    if edit and not path.is_file():
        return ""
    # Once the service has stopped, its port may be anybody's, and must not be sent the key.
    if not (connected := address.connected(folder)) and address.running_pid(folder) is None:
        _give_up(folder)
    url, key = connected or address.own(folder)
    checkout = next((each for each in (path, *path.parents) if (each / ".git").exists()), None) if connected else None
    body = {
        "event": "edit" if edit else "start",
        "places": [(str(path), str(path)), *(_as_published(path, checkout) if checkout else ())],
        "lines": _changed_lines(path.read_text("utf-8", "replace"), edit) if edit else [],
        "missed": misses.stat().st_size if misses.exists() else 0,
        "compares": bool(checkout),
    }
    query = "?personal=1" * address.is_personal(folder)
    certificate = "" if connected else address.own_certificate(folder)
    answer = _post(f"{url.rstrip('/')}/v1/hooks{query}", key, certificate, body)
    context: str = answer["context"]
    misses.unlink(missing_ok=True)
    return _compared(event, answer, checkout, url) if checkout and answer.get("source") else context


def _as_published(path: Path, checkout: Path) -> list[tuple[str, str]]:
    from symhive_cli.project import published_names

    return [(name, str(path.relative_to(checkout))) for name in published_names(checkout)]


def _compared(event: dict[str, Any], answer: dict[str, Any], checkout: Path, url: str) -> str:
    """The context, and how the checkout differs from what it describes."""
    from symhive_cli.project import Source, compare, is_folder_of

    context, source = str(answer["context"]), Source(*map(answer["source"].get, Source._fields))
    if is_folder_of(source, checkout, url):
        return context
    # From here on, the deadline prints the context with a caveat instead of dropping it.
    doubt = f"This describes {source.repo} at commit {source.commit[:10]}. Your checkout may differ."
    signal.signal(signal.SIGALRM, lambda *_: _finish(event, f"{context}\n{doubt}"))
    compared = compare(checkout, source)
    return f"{context}\n{compared.warning if compared else doubt}".rstrip()


def _post(url: str, key: str, certificate: str, body: object) -> Any:
    parts, payload = urlsplit(url), json.dumps(body)
    connection = socket.create_connection((parts.hostname, parts.port or PORTS[parts.scheme]))
    if parts.scheme == "https":
        from symhive_cli.tls import client_context

        connection = client_context(certificate).wrap_socket(connection, server_hostname=parts.hostname)
    connection.sendall(
        f"POST {parts.path}?{parts.query} HTTP/1.1\r\nHost: {parts.netloc}\r\nAuthorization: Bearer {key}\r\n"
        f"Connection: close\r\nContent-Length: {len(payload)}\r\n\r\n{payload}".encode()
    )
    return json.loads(connection.makefile("rb").read().partition(b"\r\n\r\n")[2])


def _changed_lines(text: str, edit: dict[str, Any]) -> list[tuple[int, int]]:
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


if __name__ == "__main__":
    main()
