"""Finds the server and its key, and calls it. It uses `http.client`, which loads much faster than httpx."""

import json
import socket
import ssl
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote, urlsplit

from symhive.base import address, environment
from symhive.base.errors import InvalidError, RefusedError, SymhiveError, UnavailableError
from symhive.base.platform import require_service_platform
from symhive.base.settings import Settings
from symhive_cli import tls
from symhive_cli.tunnel.entrance import Tunnel

CONNECT_SECONDS = 10
INDEXES_A_FOLDER = ("index_folder", "watch_folder")


@dataclass(frozen=True)
class Client:
    url: str
    key: str = field(default="", repr=False)
    headers: Mapping[str, str] = field(default_factory=dict)
    certificate: str = ""  # for this machine's own server: the only certificate to accept
    is_connected: bool = False  # the user named this server, so it may not see this machine's files
    connection: HTTPConnection | None = None  # an open one to use, instead of a new one for each request

    @classmethod
    def find(cls) -> Self:
        """The server that the environment names, else the connected one, else the one on this machine."""
        settings = Settings.load()
        found = cls.connected(settings) or cls.local(settings)
        return found.calling_as(personal="1") if address.is_personal(settings.data_folder) else found

    @classmethod
    def connected(cls, settings: Settings) -> Self | None:
        found = address.connected(settings.data_folder)
        return cls(*found, is_connected=True) if found else None

    @classmethod
    def local(cls, settings: Settings) -> Self:
        require_service_platform()
        url, key = address.own(settings.data_folder)
        if not url:  # no server has started here, and SYMHIVE_HOST may name any machine
            address.require_privacy(url := _url_of(settings.host, settings.port))
        return cls(url, key, certificate=address.own_certificate(settings.data_folder))

    @classmethod
    def listening(cls, settings: Settings, key: str = "") -> Self:
        """The server on this machine that listens as `settings` say."""
        has_tls = settings.tls_cert or settings.tls_key
        certificate = tls.server_certificate(settings.tls_cert, settings.tls_key) if has_tls else ""
        return cls(_url_of(settings.host, settings.port, "https" if has_tls else "http"), key, certificate=certificate)

    @property
    def tunnel(self) -> Tunnel | None:
        return Tunnel.of(self.url) if address.is_tunnel(self.url) else None

    def name_of(self, folder: Path) -> str:
        """A folder as a default repository. Through a tunnel, the host's folder at that path must not answer."""
        return f"{folder} on {socket.gethostname()}" if self.tunnel else str(folder)

    def require_reach(self, tool: str) -> None:
        """Two machines often have the same paths, so the server could index a folder that the user never meant."""
        if tool in INDEXES_A_FOLDER and (tunnel := self.tunnel):
            raise InvalidError(
                f"The server is on {tunnel.login}, and cannot see this machine's folders. Index the repository by its "
                "URL, with index_repo or `symhive index URL`. For a folder of that host, run `symhive index` there."
            )

    def calling_as(self, **options: str) -> Self:
        """With the caller's `repo`, `agent` or `personal` set."""
        return self.with_headers(
            {f"X-Symhive-{name}": quote(value, errors="replace") for name, value in options.items()}
        )

    def with_headers(self, headers: Mapping[str, str]) -> Self:
        return replace(self, headers={**self.headers, **headers})

    def request(self, method: str, path: str, body: object = None) -> Any:
        with self._open(method, path, body, "application/json") as response:
            return json.load(response)

    def tool(self, name: str, /, **arguments: Any) -> Any:
        return self.request("POST", f"/v1/tools/{name}", arguments)

    def text(self, name: str, /, **arguments: Any) -> str:
        """A tool's answer as an agent reads it."""
        with self._open("POST", f"/v1/tools/{name}", arguments, "text/plain") as response:
            return response.read().decode()

    def events(self, method: str, path: str, body: object = None) -> Iterator[tuple[str, Any]]:
        with self._open(method, path, body, "text/event-stream") as response:
            name = ""
            for line in response:
                label, _, value = line.decode().rstrip("\r\n").partition(": ")
                if label == "event":
                    name = value
                elif label == "data" and name == "error":
                    raise RefusedError(json.loads(value)["error"])
                elif label == "data":
                    yield name, json.loads(value)

    def send(self, connection: HTTPConnection, method: str, path: str, body: bytes | None) -> HTTPResponse:
        headers = {"Content-Type": "application/json", **self.headers}
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        prefix = tunnel.prefix if (tunnel := self.tunnel) else urlsplit(self.url).path
        connection.request(method, prefix.rstrip("/") + path, body, headers)
        return connection.getresponse()

    @contextmanager
    def _open(self, method: str, path: str, body: object, accept: str) -> Iterator[HTTPResponse]:
        self.require_reach(path.removeprefix("/v1/tools/"))
        payload = None if body is None else json.dumps(body).encode()
        with (
            self.reaching(),
            nullcontext(self.connection) if self.connection else closing(self.connect()) as connection,
        ):
            response = self.with_headers({"Accept": accept}).send(connection, method, path, payload)
            if response.status >= 300:
                raise self.refusal(response.status, response.read())
            yield response

    @contextmanager
    def reaching(self) -> Iterator[None]:
        try:
            yield
        except ssl.SSLCertVerificationError as error:
            raise UnavailableError(
                f"The certificate of {self.url} is not trusted ({error.verify_message}). If it is your team's own, "
                "run `symhive config set SSL_CERT_FILE FILE` with its authority's certificate."
            ) from None
        except ssl.SSLError as error:
            raise UnavailableError(f"{self.url} did not answer in TLS ({error.reason}). Check the URL.") from None
        except (OSError, HTTPException) as error:
            advice = (
                f"Start one on {tunnel.login} with `symhive up`. If its port has changed, run `symhive connect` again."
                if (tunnel := self.tunnel)
                else "Start one with `symhive up`."
            )
            raise UnavailableError(f"No symhive server answers at {self.url} ({error}). {advice}") from None

    def connect(self) -> HTTPConnection:
        if tunnel := self.tunnel:
            return _TunnelConnection(tunnel)
        parts = urlsplit(self.url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise InvalidError(f"{self.url!r} is not a server's URL. Write it as http://HOST:PORT.")
        connection = (
            HTTPSConnection(parts.netloc, timeout=CONNECT_SECONDS, context=tls.client_context(self.certificate))
            if parts.scheme == "https"
            else HTTPConnection(parts.netloc, timeout=CONNECT_SECONDS)
        )
        connection.connect()
        connection.sock.settimeout(None)  # indexing takes as long as it takes
        return connection

    def refusal(self, status: int, body: bytes) -> SymhiveError:
        try:
            return RefusedError(json.loads(body)["error"], status)
        except (ValueError, KeyError, TypeError):
            return UnavailableError(f"{self.url} answered {status}, and not as symhive. Check the URL.")


class _TunnelConnection(HTTPConnection):
    """`HTTPConnection` reconnects by itself. It must go through the tunnel, never to that address here."""

    def __init__(self, tunnel: Tunnel) -> None:
        super().__init__(tunnel.far_end)
        self._through = tunnel
        self.connect()

    def connect(self) -> None:
        connection = _entered(self._through)
        self.sock = tls.inside_tunnel(connection) if self._through.scheme == "https" else connection


def _entered(tunnel: Tunnel) -> socket.socket:
    try:
        return tunnel.enter(environment.data_folder())
    except OSError:
        from symhive_cli.tunnel import ssh

        return ssh.entered(tunnel, environment.data_folder())


def _url_of(host: str, port: int, scheme: str = "http") -> str:
    """Where a server that listens on `host` is reached from its own machine."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"
