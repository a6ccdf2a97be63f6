"""One client's session. The handshake is answered here, so that it need not wait for the service to start."""

import os
import secrets
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from typing import NoReturn
from weakref import WeakValueDictionary

import msgspec

from symhive.base.address import AGENTS_FOLDER, is_personal
from symhive.base.errors import SymhiveError
from symhive.base.local import write_private
from symhive.base.platform import WINDOWS
from symhive.base.settings import Settings
from symhive_cli.background import START_SECONDS
from symhive_cli.bridge import boards, protocol
from symhive_cli.bridge.protocol import Json, Message
from symhive_cli.bridge.upstream import Link, Upstream
from symhive_cli.bridge.workspace import Workspace, folders_in
from symhive_cli.client import Client
from symhive_cli.defaults import Defaults, Folders
from symhive_cli.windows import client_pid

CALLS_AT_ONCE = 32  # the rest wait their turn
LAST_ANSWERS_SECONDS = 3  # how long calls may still take once the input has ended
INTRODUCTION_SECONDS = 7 * 86_400
ENDED = "The bridge's input ended before the answer came. Keep it open for as long as you wait."
ROOTS_ID = "symhive-roots"
BRINGS_NEW_ROOTS = ("notifications/initialized", "notifications/roots/list_changed")
USES_THE_PROJECT = ("tools/call", "resources/read", "prompts/get")
NAMES_A_FOLDER = ("index_folder", "watch_folder", "unwatch_folder")


@dataclass
class _Call:
    id: int | str
    link: Link | None = None  # set while the call uses the connection
    is_cancelled: bool = False


class Session:
    def __init__(self, toolsets: str, repo: str) -> None:
        settings = Settings.load()
        self._data_folder, self._toolsets = settings.data_folder, toolsets
        self._defaults = Defaults(repo, may_index=True)
        self._upstream, self._workspace = Upstream(settings), Workspace()
        self._agent, self._version = secrets.token_hex(8), ""
        self._offers_roots = False
        self._unanswered: dict[Future[None], tuple[_Call, Message]] = {}
        # Entries vanish when their call ends. Deleting by id would be wrong: a client may reuse an id at once.
        self._calls: WeakValueDictionary[int | str, _Call] = WeakValueDictionary()
        self._threads, self._output = ThreadPoolExecutor(CALLS_AT_ONCE), threading.Lock()

    def run(self) -> NoReturn:
        self._introduce_to_hooks()
        warming = threading.Thread(target=self._warm_up, daemon=True)
        warming.start()
        for line in filter(bytes.strip, sys.stdin.buffer):
            try:
                self._receive(msgspec.json.decode(line, type=Message), line)
            except msgspec.ValidationError as error:
                self._send(None, protocol.error(protocol.INVALID_REQUEST, f"Not an MCP message: {error}"))
            except (msgspec.DecodeError, ValueError, RecursionError) as error:
                self._send(None, protocol.error(protocol.PARSE_ERROR, f"This line is no JSON: {error}."))
        self._end(warming)

    def _introduce_to_hooks(self) -> None:
        """Leaves this agent's id under its client's process id, where that client's hooks look for it."""
        if not self._data_folder.is_dir():  # a bridge that needs none leaves none behind
            return
        with suppress(OSError):
            write_private(
                (agents := self._data_folder / AGENTS_FOLDER) / str(client_pid() if WINDOWS else os.getppid()),
                self._agent,
            )
            for each in agents.iterdir():
                if each.stat().st_mtime < time.time() - INTRODUCTION_SECONDS:
                    each.unlink()

    def _end(self, warming: threading.Thread) -> NoReturn:
        """Closing the input is how a client ends a server, so a slow call is not waited for.

        Requests that were piped in still get their answers, if those come soon after the service has started.
        """
        if self._unanswered and self._upstream.was_down:
            warming.join(START_SECONDS)
        wait(self._unanswered.copy(), LAST_ANSWERS_SECONDS)
        for work, (call, message) in self._unanswered.copy().items():
            if not work.done() and not call.is_cancelled:
                call.is_cancelled = True
                self._send(call.id, message.failure(ENDED))
        with self._output:
            os._exit(0)  # closes every connection, which cancels its call

    def _warm_up(self) -> None:
        """Starts the service and has it load its MCP code. A failure is reported with the first real answer."""
        with suppress(SymhiveError), self._upstream.link() as link:
            list(link.post(b'{"jsonrpc":"2.0","id":0,"method":"ping"}', link.client))

    def _receive(self, message: Message, line: bytes) -> None:
        if message.id is None:
            self._notice(message)
        elif not message.method:
            self._workspace.move_to(message.result)  # a response; the bridge only ever asks for roots
        elif (result := self._own_answer(message)) is not None:
            self._send(message.id, {"result": result})
        else:
            call = self._calls[message.id] = _Call(message.id)
            work = self._threads.submit(self._answer, call, message, line)
            self._unanswered[work] = call, message
            work.add_done_callback(self._unanswered.pop)

    def _notice(self, message: Message) -> None:
        if message.method == "notifications/cancelled":
            with suppress(TypeError):  # an id that is neither a number nor text
                if call := self._calls.get(message.param("requestId")):
                    call.is_cancelled = True
                    if link := call.link:
                        link.hang_up()
        elif message.method in BRINGS_NEW_ROOTS and self._offers_roots:
            self._workspace.expect_roots()
            self._send(ROOTS_ID, {"method": "roots/list"})

    def _own_answer(self, message: Message) -> Json | None:
        if message.method == "initialize":
            result = protocol.initialized(message.param("protocolVersion"))
            self._version, self._offers_roots = result["protocolVersion"], message.offers_roots
            return result
        if message.version != protocol.STATELESS_VERSION:
            return {} if message.method == "ping" else None
        if message.method == "server/discover":
            return protocol.DISCOVERED
        # In this revision a server asks for roots by answering with a question, and the client repeats its request with
        # them. Nothing announces a change of roots, so they are asked for with each request.
        if message.method in USES_THE_PROJECT and message.offers_roots and message.param("inputResponses") is None:
            return protocol.ROOTS_WANTED
        return None

    def _answer(self, call: _Call, message: Message, line: bytes) -> None:
        try:
            self._forward(call, message, line)
        except Exception as error:  # whatever it is, the client must not be left waiting
            if not call.is_cancelled:
                self._send(call.id, message.failure(str(error)))

    def _forward(self, call: _Call, message: Message, line: bytes) -> None:
        with self._upstream.link() as link:
            link.client.require_reach(message.param("name"))
            client = self._caller(link.client, message)
            if message.method == "tools/call" and not call.is_cancelled:
                edited = self._defaults.edit(client, self._folders(message), message.param("name"), message.arguments)
                if edited:
                    self._send(call.id, message.tool_result(edited["text"]))
                    return
            client = client.with_headers(message.headers(self._version))
            call.link = link
            if not call.is_cancelled:
                post = boards.ask_on_board if message.param("name") == boards.TOOL else Link.post
                for reply in post(link, self._for_the_server(message, line), client):
                    self._write(reply)
            call.link = None  # before another call can take it

    def _caller(self, client: Client, message: Message) -> Client:
        personal = "1" if is_personal(self._data_folder) else ""
        client = client.calling_as(agent=self._agent, toolsets=self._toolsets, personal=personal)
        # An agent that names a folder may want to exclude parts of it, so the project is not indexed beforehand.
        if message.method not in USES_THE_PROJECT or message.param("name") in NAMES_A_FOLDER:
            return client
        return self._defaults.applied(client, self._folders(message), message.arguments)

    def _folders(self, message: Message) -> Folders:
        return folders_in(message.param("inputResponses", "roots")) if message.version else self._workspace.folders

    def _for_the_server(self, message: Message, line: bytes) -> bytes:
        """The request without its roots, and with a relative folder made absolute, since the server runs elsewhere."""
        path = message.param("arguments", "path") if message.param("name") in NAMES_A_FOLDER else None
        is_relative = isinstance(path, str) and path.strip() and not path.startswith(("~", "file://"))
        if not is_relative and message.param("inputResponses") is None:
            return line
        request = msgspec.json.decode(line)
        request["params"].pop("inputResponses", None)
        if is_relative and (folders := self._folders(message).paths):
            request["params"]["arguments"]["path"] = str(folders[0] / str(path))
        return msgspec.json.encode(request)

    def _send(self, call_id: int | str | None, fields: Json) -> None:
        self._write(msgspec.json.encode({"jsonrpc": "2.0", "id": call_id, **fields}))

    def _write(self, message: bytes) -> None:
        try:
            with self._output:
                sys.stdout.buffer.write(message + b"\n")
                sys.stdout.buffer.flush()
        except OSError:
            os._exit(0)  # the client has gone
