"""The hooks of agents' clients. They never hold the agent up: at the deadline, or on any failure, they say nothing.

Run as `python -m symhive_cli.hook`. Loading click, msgspec and http.client would use up all the time.
"""

import json
import os
import signal
import socket
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn
from urllib.parse import urlencode, urlsplit

from symhive.base import address, environment
from symhive.base.errors import RefusedError
from symhive_cli.hook_events import question_of, reply, session_of

if TYPE_CHECKING:
    from symhive.base.checkout import CopyName
    from symhive_cli.project import Request

DEADLINE_MS = 100  # starting the interpreter takes about 35 more
UNHURRIED_MS = 2000  # at a start or a compaction, which take seconds anyway
SENDING_MS = 500  # after a tool has run, where the working copy must be sent first
PORTS = {"http": 80, "https": 443}
MISSES_FILE = "hook-misses"  # grows by a byte for each miss, until a hook reports them


def main() -> None:
    folder = environment.data_folder()
    environment.add_saved()
    signal.signal(signal.SIGALRM, lambda *_: _give_up(folder))
    milliseconds = float(os.environ.get("SYMHIVE_HOOK_MS") or DEADLINE_MS)
    signal.setitimer(signal.ITIMER_REAL, milliseconds / 1000)
    try:
        event = json.load(sys.stdin.buffer)
        if "tool_input" not in event:
            signal.setitimer(signal.ITIMER_REAL, max(milliseconds, UNHURRIED_MS) / 1000)
        elif event["hook_event_name"] != "PreToolUse" and address.syncs(folder):
            signal.setitimer(signal.ITIMER_REAL, max(milliseconds, SENDING_MS) / 1000)
        context = _context(event, folder)
    except Exception:
        _give_up(folder)
    _finish(event, context)


def _finish(event: dict[str, Any], context: str) -> NoReturn:
    signal.setitimer(signal.ITIMER_REAL, 0)
    if context:
        print(json.dumps(reply(event, context)), flush=True)
    os._exit(0)


def _give_up(folder: Path) -> NoReturn:
    if not address.is_personal(folder):
        with suppress(OSError), (folder / MISSES_FILE).open("ab") as tally:
            tally.write(b".")
    os._exit(0)


def _context(event: dict[str, Any], folder: Path) -> str:
    if (asked := question_of(event)) is None:
        return ""
    (path, question), misses = asked, folder / MISSES_FILE
    # Once the service has stopped, its port may be anybody's, and must not be sent the key.
    if not (connected := address.connected(folder)) and address.running_pid(folder) is None:
        _give_up(folder)
    url, key = connected or address.own(folder)
    certificate, syncs = "" if connected else address.own_certificate(folder), address.syncs(folder)
    request = partial(_request, url.rstrip("/"), key, certificate)
    checkout = next((each for each in (path, *path.parents) if (each / ".git").exists()), None)
    checkout = checkout if connected or syncs else None
    body = {**question, "session": session_of(event), "missed": misses.stat().st_size if misses.exists() else 0}
    if checkout and syncs and (copy := _sent(checkout, folder, request)):
        body["places"], query, checkout = [(copy.repo, path.as_posix())], urlencode({"copy": copy.header}), None
    else:
        body["places"] = [(str(path), str(path)), *(_as_published(path, checkout) if checkout else ())]
        body["compares"], query = bool(checkout), "personal=1" * address.is_personal(folder)
    body["seconds"] = min(signal.getitimer(signal.ITIMER_REAL)[0], 600)
    agent = address.agent_of(folder, os.environ.get("SYMHIVE_CLIENT_PID", ""))
    answer = request("POST", f"/v1/hooks?agent={agent}&{query}", body)
    context: str = answer["context"]
    misses.unlink(missing_ok=True)
    return _compared(event, answer, checkout, url) if checkout and answer.get("source") else context


def _sent(checkout: Path, folder: Path, request: "Request") -> "CopyName | None":
    from symhive_cli.working_copy.keeper import Keeper, UnsentError

    with suppress(UnsentError):
        return Keeper(checkout, folder).update(request, {})
    return None


def _as_published(path: Path, checkout: Path) -> list[tuple[str, str]]:
    from symhive_cli.project import published_names

    return [(name, str(path.relative_to(checkout))) for name in published_names(checkout)]


def _compared(event: dict[str, Any], answer: dict[str, Any], checkout: Path, url: str) -> str:
    """The context, and how the checkout differs from what it describes."""
    from symhive_cli.project import Source, compare, is_folder_of

    context, source = str(answer["context"]), Source.of(answer["source"])
    if is_folder_of(source, checkout, url):
        return context
    # From here on, the deadline prints the context with a caveat instead of dropping it.
    doubt = f"This describes {source.repo} at commit {source.commit[:10]}. Your checkout may differ."
    signal.signal(signal.SIGALRM, lambda *_: _finish(event, f"{context}\n{doubt}"))
    compared = compare(checkout, source)
    return f"{context}\n{compared.warning if compared else doubt}".rstrip()


def _request(url: str, key: str, certificate: str, method: str, path: str, body: object) -> Any:
    parts, payload = urlsplit(url), "" if body is None else json.dumps(body)
    connection = socket.create_connection((parts.hostname, parts.port or PORTS[parts.scheme]))
    if parts.scheme == "https":
        from symhive_cli.tls import client_context

        connection = client_context(certificate).wrap_socket(connection, server_hostname=parts.hostname)
    connection.sendall(
        f"{method} {parts.path}{path} HTTP/1.1\r\nHost: {parts.netloc}\r\nAuthorization: Bearer {key}\r\n"
        f"Connection: close\r\nContent-Length: {len(payload)}\r\n\r\n{payload}".encode()
    )
    head, _, reply = connection.makefile("rb").read().partition(b"\r\n\r\n")
    if (status := int(head.split()[1])) >= 300:
        raise RefusedError(json.loads(reply)["error"], status)
    return json.loads(reply)


if __name__ == "__main__":
    main()
