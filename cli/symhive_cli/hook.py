"""The hooks of agents' clients. They never hold the agent up: at the deadline, or on any failure, they say nothing.

Run as `python -m symhive_cli.hook`. Loading click, msgspec and http.client would use up all the time.
"""

import json
import os
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn
from urllib.parse import urlencode, urlsplit

from symhive.base import address, environment
from symhive.base.errors import RefusedError
from symhive.base.platform import WINDOWS
from symhive_cli.hook_events import question_of, reply, session_of
from symhive_cli.windows import client_pid

if TYPE_CHECKING:
    from symhive.base.checkout import CopyName
    from symhive_cli.project import Request

# Starting the interpreter takes about 35 ms more. Windows is slow to start each git.
DEADLINE_MS = 500 if WINDOWS else 100
UNHURRIED_MS = 2000  # at a start or a compaction, which take seconds anyway
SENDING_MS = 500  # after a tool has run, where the working copy must be sent first
AS_LAST_SENT = "This is as of your last question or edit. Other files may have changed since."
MISSES_FILE = "hook-misses"  # grows by a byte for each miss, until a hook reports them


class _Deadline(threading.Thread):
    """Ends the process when the time is up, whatever the main thread is waiting for."""

    def __init__(self, milliseconds: float, last_words: Callable[[], NoReturn]) -> None:
        super().__init__(daemon=True)
        self.last_words, self._ends_at = last_words, time.monotonic() + milliseconds / 1000
        self._ending = threading.Lock()
        self.start()

    @property
    def seconds_left(self) -> float:
        return max(self._ends_at - time.monotonic(), 0)

    def allow(self, milliseconds: float) -> None:
        self._ends_at = max(self._ends_at, time.monotonic() + milliseconds / 1000)

    def run(self) -> None:
        while left := self.seconds_left:
            time.sleep(left)
        self.end_with(self.last_words)

    def end_with(self, last_words: Callable[[], NoReturn]) -> NoReturn:
        """Only the first thread to come here speaks."""
        self._ending.acquire()
        try:
            last_words()
        finally:
            os._exit(0)


def main() -> None:
    # No one way of setting a variable works in all of Windows' shells, so there they come as arguments.
    os.environ.update(each.partition("=")[::2] for each in sys.argv[1:])
    folder = environment.data_folder()
    environment.add_saved()
    give_up = partial(_give_up, folder)
    deadline = _Deadline(float(os.environ.get("SYMHIVE_HOOK_MS") or DEADLINE_MS), give_up)
    try:
        event = json.load(sys.stdin.buffer)
        if "tool_input" not in event:
            deadline.allow(UNHURRIED_MS)
        elif event["hook_event_name"] != "PreToolUse" and address.syncs(folder):
            deadline.allow(SENDING_MS)
        context = _context(event, folder, deadline)
    except Exception:
        deadline.end_with(give_up)
    deadline.end_with(partial(_finish, event, context))


def _finish(event: dict[str, Any], context: str) -> NoReturn:
    if context:
        print(json.dumps(reply(event, context)), flush=True)
    os._exit(0)


def _give_up(folder: Path) -> NoReturn:
    if not address.is_personal(folder):
        with suppress(OSError), (folder / MISSES_FILE).open("ab") as tally:
            tally.write(b".")
    os._exit(0)


def _context(event: dict[str, Any], folder: Path, deadline: _Deadline) -> str:
    if (asked := question_of(event)) is None:
        return ""
    (path, question), misses = asked, folder / MISSES_FILE
    # Once the service has stopped, its port may be anybody's, and must not be sent the key.
    if not (connected := address.connected(folder)) and address.running_pid(folder) is None:
        raise ConnectionRefusedError
    url, key = connected or address.own(folder)
    certificate, syncs = "" if connected else address.own_certificate(folder), address.syncs(folder)
    request = partial(_request, url.rstrip("/"), key, certificate)
    checkout = next((each for each in (path, *path.parents) if (each / ".git").exists()), None)
    checkout = checkout if connected or syncs else None
    body = {**question, "session": session_of(event), "missed": misses.stat().st_size if misses.exists() else 0}
    about_to_edit = path if question["event"] == "edit" else None
    copy, is_current = _sent(checkout, folder, request, about_to_edit, deadline) if checkout and syncs else (None, True)
    if copy:
        body["places"], query, checkout = [(copy.repo, path.as_posix())], urlencode({"copy": copy.header}), None
    else:
        by_path = [] if address.is_tunnel(url) else [(path.as_posix(), path.as_posix())]
        body["places"] = by_path + (_as_published(path, checkout) if checkout else [])
        body["compares"], query = bool(checkout), "personal=1" * address.is_personal(folder)
    body["seconds"] = min(deadline.seconds_left, 600)
    agent = address.agent_of(folder, str(client_pid()) if WINDOWS else os.environ.get("SYMHIVE_CLIENT_PID", ""))
    answer = request("POST", f"/v1/hooks?agent={agent}&{query}", body)
    context: str = answer["context"]
    misses.unlink(missing_ok=True)
    if context and not is_current:
        return f"{context}\n{AS_LAST_SENT}"
    return _compared(event, answer, checkout, url, deadline) if checkout and answer.get("source") else context


def _sent(
    checkout: Path, folder: Path, request: "Request", about_to_edit: Path | None, deadline: _Deadline
) -> tuple["CopyName | None", bool]:
    """The working copy, and whether it is up to date.

    In a large checkout `git status` alone takes longer than an edit may wait. So after half of the time, the copy that
    was last sent will do, if the file that is about to be edited has not changed since.
    """
    from symhive_cli.working_copy.keeper import Keeper

    keeper, sent = Keeper(checkout.resolve(), folder), []

    def send() -> None:
        with suppress(Exception):  # the hook goes on without a copy, and says how the checkout differs
            sent.append(keeper.update(request, {}))

    earlier = keeper.last_sent_with(about_to_edit) if about_to_edit else None
    (sending := threading.Thread(target=send, daemon=True)).start()
    sending.join(deadline.seconds_left / 2 if earlier else None)
    return (earlier, False) if sending.is_alive() else (next(iter(sent), None), True)


def _as_published(path: Path, checkout: Path) -> list[tuple[str, str]]:
    from symhive_cli.project import published_names

    return [(name, path.relative_to(checkout).as_posix()) for name in published_names(checkout)]


def _compared(event: dict[str, Any], answer: dict[str, Any], checkout: Path, url: str, deadline: _Deadline) -> str:
    """The context, and how the checkout differs from what it describes."""
    from symhive_cli.project import Source, compare, is_folder_of

    context, source = str(answer["context"]), Source.of(answer["source"])
    if is_folder_of(source, checkout, url):
        return context
    # From here on, the deadline prints the context with a caveat instead of dropping it.
    doubt = f"This describes {source.repo} at commit {source.commit[:10]}. Your checkout may differ."
    deadline.last_words = partial(_finish, event, f"{context}\n{doubt}")
    compared = compare(checkout, source)
    return f"{context}\n{compared.warning if compared else doubt}".rstrip()


def _request(url: str, key: str, certificate: str, method: str, path: str, body: object) -> Any:
    payload = "" if body is None else json.dumps(body)
    connection, host, prefix = _through_tunnel(url) if address.is_tunnel(url) else _connected(url, certificate)
    connection.sendall(
        f"{method} {prefix}{path} HTTP/1.1\r\nHost: {host}\r\nAuthorization: Bearer {key}\r\n"
        f"Connection: close\r\nContent-Length: {len(payload)}\r\n\r\n{payload}".encode()
    )
    head, _, reply = connection.makefile("rb").read().partition(b"\r\n\r\n")
    if (status := int(head.split()[1])) >= 300:
        raise RefusedError(json.loads(reply)["error"], status)
    return json.loads(reply)


def _connected(url: str, certificate: str) -> tuple[socket.socket, str, str]:
    """The connection, the server's name in requests, and what comes before each path."""
    parts = urlsplit(url)
    connection = socket.create_connection((parts.hostname, parts.port or address.PORTS[parts.scheme]))
    if parts.scheme == "https":
        from symhive_cli.tls import client_context

        connection = client_context(certificate).wrap_socket(connection, server_hostname=parts.hostname)
    return connection, parts.netloc, parts.path


def _through_tunnel(url: str) -> tuple[socket.socket, str, str]:
    """A tunnel that is down stays down. The agent's next tool call opens it."""
    from symhive_cli.tunnel.entrance import Tunnel

    connection = (tunnel := Tunnel.of(url)).enter(environment.data_folder())
    if tunnel.scheme == "https":
        from symhive_cli.tls import inside_tunnel

        connection = inside_tunnel(connection)
    return connection, tunnel.far_end, tunnel.prefix


if __name__ == "__main__":
    main()
