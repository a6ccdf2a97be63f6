"""A user with a home of their own, and the clients that they start."""

import json
import os
import subprocess
from contextlib import contextmanager
from itertools import count

from tests.support.service import COMMON_SETTINGS, PATIENCE, SYMHIVE, free_port

_ELSEWHERE = ("SYMHIVE_", "FIREKEEP_", "GITHUB_", "XDG_", "CLAUDE", "CODEX_", "GEMINI_", "COPILOT_")


class User:
    def __init__(self, home, **settings):
        home.mkdir(parents=True, exist_ok=True)
        self.home = home
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith(_ELSEWHERE)},
            **COMMON_SETTINGS,
            "HOME": str(home),
            "SYMHIVE_PORT": str(free_port()),
            **settings,
        }

    def run(self, *arguments, stdin="", **settings):
        return subprocess.run(
            [SYMHIVE, *arguments], env=self.environment | settings, cwd=self.home,
            input=stdin, capture_output=True, text=True, timeout=PATIENCE,
        )  # fmt: skip

    @contextmanager
    def bridge(self, folder, *arguments, **settings):
        with subprocess.Popen(
            [SYMHIVE, "mcp", *arguments], env=self.environment | settings, cwd=folder,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE,
        ) as process:  # fmt: skip
            try:
                yield Bridge(process)
            finally:
                process.kill()


class Bridge:
    """MCP line by line, for what the official client hides or makes slow."""

    def __init__(self, process):
        self.process, self._ids = process, count(1)

    def send(self, **message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def ask(self, method, **params):
        self.send(id=next(self._ids), method=method, params=params)
        return self.receive()

    def open(self, **capabilities):
        client = {"name": "test", "version": "1"}
        reply = self.ask("initialize", protocolVersion="2025-11-25", capabilities=capabilities, clientInfo=client)
        self.send(method="notifications/initialized")
        return reply["result"]

    def text(self, tool, /, **arguments):
        return self.ask("tools/call", name=tool, arguments=arguments)["result"]["content"][0]["text"]
