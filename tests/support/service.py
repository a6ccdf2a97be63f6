"""A real `symhive up`, and short ways to call it as users do."""

import asyncio
import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import time
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

import httpx

from tests.support.views import split_files

SYMHIVE = str(Path(sys.executable).with_name("symhive"))
PATIENCE = 60  # seconds; reached only by a failing test
COMMON_SETTINGS = {}  # for every service; the suite has some, and benchmarks have none


class Refused(Exception):  # noqa: N818
    def __init__(self, message, status=None, code=None):
        super().__init__(message)
        self.status, self.code = status, code


def wait_until(condition, what="the condition"):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Timed out waiting for {what}"
        time.sleep(0.02)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def write_files(folder, files):
    """`files` maps paths to text or bytes, or is one string with a line `#- path` before each file."""
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in (split_files(files) if isinstance(files, str) else files).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder


class Connection:
    """One key's way to a server. `options` are the caller's: `repo`, `agent` and `personal`."""

    def __init__(self, url, key, **options):
        self.url, self.key, self.options = url, key, options
        self.headers = {f"X-Symhive-{name}": str(value) for name, value in options.items()}
        if key:
            self.headers["Authorization"] = f"Bearer {key}"
        # No certificates to load: that takes longer than most tests.
        self.http = httpx.Client(base_url=url, headers=self.headers, timeout=PATIENCE, trust_env=False, verify=False)

    def using(self, key=None, **options):
        return Connection(self.url, self.key if key is None else key, **{**self.options, **options})

    def with_new_key(self, role="read", repos=("*",)):
        return self.using(self.json("POST", "/v1/keys", {"name": "test", "role": role, "repos": repos})["key"])

    def json(self, method, path, body=None):
        return _checked(self.http.request(method, path, json=body)).json()

    def call(self, tool, /, **arguments):
        """A tool's JSON, over REST."""
        return self.json("POST", f"/v1/tools/{tool}", arguments)

    def text(self, tool, /, **arguments):
        """A tool's text, through the official MCP client."""

        async def ask():
            async with self.mcp() as client:
                return await client.call_tool(tool, arguments)

        result = asyncio.run(ask())
        if result.is_error:
            raise Refused(result.content[0].text)
        return result.content[0].text

    def events(self, method, path, body=None, **headers):
        """Yields `(name, data, id)` for each server-sent event."""
        headers = {"Accept": "text/event-stream", **headers}
        with self.http.stream(method, path, json=body, headers=headers) as response:
            fields = {}
            for line in _checked(response).iter_lines():
                label, _, value = line.partition(": ")
                fields[label] = value
                if not line and "data" in fields:
                    yield fields["event"], json.loads(fields["data"]), fields.get("id")
                    fields = {}

    @asynccontextmanager
    async def mcp(self, query="toolsets=all", **client_options):
        import httpx2
        from mcp import Client
        from mcp.client.streamable_http import streamable_http_client

        async with (
            httpx2.AsyncClient(headers=self.headers, timeout=PATIENCE, trust_env=False, verify=False) as http,
            Client(streamable_http_client(f"{self.url}/mcp?{query}", http_client=http), **client_options) as mcp,
        ):
            yield mcp


def _checked(response):
    if response.is_error:
        error = json.loads(response.read())["error"]
        raise Refused(error["message"], response.status_code, error["code"])
    return response


class Project(Connection):
    """An indexed folder, and a connection whose default repository it is."""

    def __init__(self, service, root, **arguments):
        self.root = root
        self.indexed = service.call("index_folder", path=str(root), **arguments)
        self.repo = self.indexed["repo"]
        super().__init__(service.url, service.key, repo=self.repo)

    def write(self, files):
        """Changes the disk only."""
        write_files(self.root, files)

    def reindex(self):
        return self.call("index_folder", path=str(self.root))


class Service(Connection):
    def __init__(self, url, key, folder, environment, process):
        super().__init__(url, key)
        self.folder, self.environment, self.process = folder, environment, process
        self.home = Path(environment["SYMHIVE_HOME"])

    def new_folder(self, files, name=None):
        return write_files(self.folder / "projects" / (name or f"project-{secrets.token_hex(4)}"), files)

    def index(self, files, name=None, **arguments):
        """Indexes a folder (a `Path`), or a new one that holds `files`."""
        return Project(self, files if isinstance(files, Path) else self.new_folder(files, name), **arguments)

    def cli(self, *arguments, cwd=None, **environment):
        environment = {**self.environment, **environment}
        return subprocess.run(
            [SYMHIVE, *arguments], env=environment, cwd=cwd, capture_output=True, text=True, timeout=PATIENCE
        )

    def log(self):
        return (self.folder / "log").read_text(errors="replace")

    def is_healthy(self, path="/health"):
        assert self.process.poll() is None, f"symhive stopped:\n{self.log()}"
        with suppress(httpx.TransportError):
            return self.http.get(path).status_code == 200
        return False


@contextmanager
def running_service(folder, *arguments, ready="/health", **settings):
    """`symhive up ARGUMENTS` on a free port, with its data, log and projects under `folder`."""
    port = free_port()
    environment = {
        **{
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("SYMHIVE_", "FIREKEEP_", "GITHUB_"))
        },
        **COMMON_SETTINGS,
        "SYMHIVE_HOME": str(folder / "home"),
        "SYMHIVE_ADMIN_KEY": secrets.token_hex(24),
        **settings,
    }
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "log").open("ab") as log:
        process = subprocess.Popen(
            [SYMHIVE, "up", "--port", str(port), *arguments],
            env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True,
        )  # fmt: skip
    try:
        url, key = f"http://127.0.0.1:{port}", environment["SYMHIVE_ADMIN_KEY"]
        service = Service(url, key, folder, environment, process)
        wait_until(lambda: service.is_healthy(ready), "symhive to start")
        yield service
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(10)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
