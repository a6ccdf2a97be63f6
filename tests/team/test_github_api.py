"""Reaching GitHub's API from a company's network, and what its refusals mean."""

import os
import select
import shutil
import socket
import ssl
import subprocess
import threading
from socketserver import StreamRequestHandler, ThreadingTCPServer

import httpx
import pytest

from symhive.base.errors import InvalidError, SymhiveError
from symhive.base.hosts.configured import all_hosts
from symhive.base.hosts.host import Token
from symhive.base.settings import Settings
from symhive.store.completions import ModelSettings
from symhive_workers.hosts.api import HostApi
from symhive_workers.llm import Model
from tests.support.github import Api, serving_github


@pytest.fixture(autouse=True)
def plain_network(github, monkeypatch):
    github.api = Api()
    for name in [name for name in os.environ if name.lower().endswith("_proxy") or "SSL_C" in name]:
        monkeypatch.delenv(name)


def ask(server, url=None, token=None):
    [host] = all_hosts(Settings(github_url=url or server.url))
    with HostApi(host, Token(server.token if token is None else token, "GITHUB_TOKEN")) as api:
        return api.ask(dict, "rate_limit").value["login"]


def test_the_api_of_a_ghe_com_site():
    assert all_hosts(Settings(github_url="https://octo.ghe.com/"))[0].api_url == "https://api.octo.ghe.com"


def test_each_refusal_gets_its_own_advice(github):
    with pytest.raises(SymhiveError, match="set GITHUB_TOKEN"):
        ask(github, token="")
    with pytest.raises(SymhiveError, match="has expired"):
        ask(github, token="expired")
    github.api.scripted = [(403, {"X-GitHub-SSO": f"required; url={github.url}/orgs/a/sso"}, {})]
    with pytest.raises(SymhiveError, match="Configure SSO"):
        ask(github)


def test_a_listing_that_single_sign_on_shortens_says_so(team, github):
    github.api.scripted = [(200, {"X-GitHub-SSO": "partial-results; organizations=1"}, [])]
    [failed] = team.call("index_repos", owner="guarded")["failed"]
    assert (failed["repo"], "Configure SSO" in failed["error"]) == ("guarded/*", True)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_a_certificate_that_the_system_trusts_is_accepted(tmp_path, monkeypatch):
    making = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test -addext"
    subprocess.run([*making.split(), "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    with serving_github(tmp_path) as server:
        server.finish_request = lambda plain, address: server.RequestHandlerClass(
            tls.wrap_socket(plain, server_side=True), address, server
        )
        server.handle_error = lambda *_: None
        url = server.url.replace("http", "https")
        with pytest.raises(InvalidError, match="is not trusted"):
            ask(server, url)
        # Stands in for installing it on this machine.
        monkeypatch.setattr(
            ssl.SSLContext, "set_default_verify_paths", lambda self: self.load_verify_locations(tmp_path / "cert")
        )
        assert ask(server, url) == "nobody"


class Socks(StreamRequestHandler):
    """SOCKS 5 without a password, to a port on loopback."""

    rbufsize = 0

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\5\0")
        port = int.from_bytes(self.rfile.read(10)[-2:])
        self.server.ports.append(port)
        with socket.create_connection(("127.0.0.1", port)) as target:
            self.wfile.write(b"\5\0\0\1" + bytes(6))
            other = {target: self.connection, self.connection: target}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)


def test_a_socks_proxy_is_used_except_for_the_hosts_in_no_proxy(github, monkeypatch):
    with ThreadingTCPServer(("127.0.0.1", 0), Socks) as proxy:
        proxy.ports = []
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        try:
            monkeypatch.setenv("ALL_PROXY", f"socks5h://127.0.0.1:{proxy.server_address[1]}")
            assert ask(github) == "nobody"
            monkeypatch.setenv("NO_PROXY", "localhost, 127.0.0.1")
            assert ask(github) == "nobody"
            assert proxy.ports == [github.server_port]
        finally:
            proxy.shutdown()


def test_a_proxy_of_an_unknown_kind_is_named_without_its_password(github, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks4://ana:secret@127.0.0.1:{github.server_port}")
    with pytest.raises(InvalidError, match="ALL_PROXY") as raised:
        ask(github)
    assert "secret" not in str(raised.value)


def test_no_client_of_a_worker_asks_the_system_for_proxies(github, monkeypatch):
    """On macOS, `getproxies` may crash a forked process."""
    monkeypatch.setattr(httpx._utils, "getproxies", lambda: pytest.fail("getproxies was called"))
    assert ask(github) == "nobody"
    Model(ModelSettings(model_url=github.url)).close()
