"""One client's conversation. Its opening is answered here, so that it need not wait for the service."""

import os
import secrets
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from weakref import WeakValueDictionary

import msgspec

from symhive.address import is_personal
from symhive.errors import SymhiveError
from symhive.settings import Settings
from symhive_cli.bridge import protocol
from symhive_cli.bridge.protocol import Json, Message
from symhive_cli.bridge.upstream import Link, Upstream
from symhive_cli.bridge.workspace import Workspace
from symhive_cli.client import Client

CALLS_AT_ONCE = 32  # the rest wait their turn
ROOTS_ID = "symhive-roots"
USES_THE_PROJECT = ("tools/call", "resources/read", "prompts/get")
NAMES_A_FOLDER = ("index_folder", "watch_folder", "unwatch_folder")


@dataclass
class _Call:
    id: int | str
    link: Link | None = None  # while the call has it
    is_cancelled: bool = False


class Session:
    def __init__(self, toolsets: str, repo: str) -> None:
        settings = Settings.load()
        self._data_folder, self._toolsets, self._repo = settings.data_folder, toolsets, repo
        self._upstream, self._workspace = Upstream(settings), Workspace()
        self._agent, self._version = secrets.token_hex(8), ""
        self._offers_roots = self._has_roots = False
        # Weak, and so never cleared by id: a client may use an id again as soon as it has the answer.
        self._calls: WeakValueDictionary[int | str, _Call] = WeakValueDictionary()
        self._threads, self._output = ThreadPoolExecutor(CALLS_AT_ONCE), threading.Lock()

    def run(self) -> None:
        """Until the input has ended, and all of it is answered."""
        threading.Thread(target=self._warm_up, daemon=True).start()
        with self._threads:
            for line in filter(bytes.strip, sys.stdin.buffer):
                try:
                    self._receive(msgspec.json.decode(line, type=Message), line)
                except msgspec.ValidationError as error:
                    self._send(None, protocol.error(protocol.INVALID_REQUEST, f"Not an MCP message: {error}"))
                except (msgspec.DecodeError, ValueError, RecursionError) as error:
                    self._send(None, protocol.error(protocol.PARSE_ERROR, f"This line is no JSON: {error}."))

    def _warm_up(self) -> None:
        """Starts the service, and has it load its MCP side. A failure is told with the first answer."""
        with suppress(SymhiveError), self._upstream.link() as link:
            list(link.post(b'{"jsonrpc":"2.0","id":0,"method":"ping"}', link.client))

    def _receive(self, message: Message, line: bytes) -> None:
        if message.id is None:
            self._notice(message)
        elif not message.method:
            self._workspace.move_to(message.result)  # roots are all that is ever asked
        elif (result := self._own_answer(message)) is not None:
            self._send(message.id, {"result": result})
        else:
            call = self._calls[message.id] = _Call(message.id)
            self._threads.submit(self._answer, call, message, line)

    def _notice(self, message: Message) -> None:
        if message.method == "notifications/cancelled":
            with suppress(TypeError):  # an id that is neither a number nor text
                if call := self._calls.get(message.param("requestId")):
                    call.is_cancelled = True
                    if link := call.link:
                        link.hang_up()
        elif message.method in ("notifications/initialized", "notifications/roots/list_changed"):
            self._has_roots = False
            if self._offers_roots:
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
        if message.method in USES_THE_PROJECT and message.offers_roots and not self._has_roots:
            # In this revision a server asks by answering, and the client repeats its request with the roots.
            if message.param("inputResponses") is None:
                return protocol.ROOTS_WANTED
            self._workspace.move_to(message.param("inputResponses", "roots"))
            self._has_roots = True
        return None

    def _answer(self, call: _Call, message: Message, line: bytes) -> None:
        try:
            self._forward(call, message, line)
        except Exception as error:  # whatever it is, the client must not be left waiting
            if not call.is_cancelled:
                self._send(call.id, message.failure(str(error)))

    def _forward(self, call: _Call, message: Message, line: bytes) -> None:
        with self._upstream.link() as link:
            client = self._caller(link.client, message).with_headers(message.headers(self._version))
            call.link = link
            if not call.is_cancelled:
                for reply in link.post(self._with_absolute_path(message, line), client):
                    self._write(reply)
            call.link = None  # before another call can take it

    def _caller(self, client: Client, message: Message) -> Client:
        personal = "1" if is_personal(self._data_folder) else ""
        client = client.calling_as(agent=self._agent, toolsets=self._toolsets, personal=personal)
        # An agent that names a folder may be about to leave parts of it out, so nothing is indexed before.
        if message.method not in USES_THE_PROJECT or message.param("name") in NAMES_A_FOLDER:
            return client
        return client.calling_as(repo=self._repo or self._workspace.repo(client))

    def _with_absolute_path(self, message: Message, line: bytes) -> bytes:
        path = message.param("arguments", "path")
        if message.param("name") not in NAMES_A_FOLDER or not isinstance(path, str) or not path.strip():
            return line
        request = msgspec.json.decode(line)
        request["params"]["arguments"]["path"] = self._workspace.absolute(path)
        return msgspec.json.encode(request)

    def _send(self, call_id: int | str | None, fields: Json) -> None:
        self._write(msgspec.json.encode({"jsonrpc": "2.0", "id": call_id, **fields}))

    def _write(self, message: bytes) -> None:
        try:
            with self._output:
                sys.stdout.buffer.write(message + b"\n")
                sys.stdout.buffer.flush()
        except BrokenPipeError:
            os._exit(0)  # the client has gone
