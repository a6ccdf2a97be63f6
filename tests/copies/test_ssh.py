"""Joining through a real sshd."""

import json
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from symhive.base import address
from symhive.base.errors import InvalidError, UnavailableError
from symhive_cli import joining
from symhive_cli.client import Client
from symhive_cli.doctor import examine
from symhive_cli.tunnel import entrance, ssh
from symhive_cli.tunnel.entrance import Listener, Tunnel
from tests.support.bridge import User
from tests.support.service import PATIENCE, wait_until, write_files
from tests.support.sshd import ALIAS, running_sshd

SHOP = "def charge(amount):\n    return amount\n"


@pytest.fixture(scope="module")
def host(team, tmp_path_factory):
    admin = {"SYMHIVE_HOME": team.service.home, "SYMHIVE_ADMIN_KEY": team.service.key}
    with running_sshd(tmp_path_factory.mktemp("sshd"), **admin) as running:
        yield running


@pytest.fixture
def data_folder():
    with tempfile.TemporaryDirectory(prefix="50% a:b", dir="/tmp") as folder:  # a socket's path must be short
        yield Path(folder)


def is_open(tunnel, data_folder):
    try:
        tunnel.enter(data_folder).close()
    except OSError:
        return False
    return True


def test_a_tunnel_is_opened_reopened_and_closed(team, host, data_folder, tmp_path):
    mate = team.mate(team.publish({"shop.py": SHOP}))
    user = User(tmp_path / "home", PATH=host.path, SYMHIVE_HOME=str(data_folder), SYMHIVE_HOOK_MS=str(PATIENCE * 1000))
    name = f"--ann's $(touch {tmp_path}/ran); é"
    joined = user.run("connect", ALIAS, f"--name={name}")
    assert (joined.returncode, "sends your working copies" in joined.stderr) == (0, True), joined.stderr
    assert f"as {name} ({socket.gethostname()}) (write, until" in joined.stdout
    assert "ok    working copies     sent" in joined.stdout and "FAIL" not in joined.stdout
    assert not (tmp_path / "ran").exists()
    tunnel = Tunnel.of(address.saved_url(data_folder))

    def briefing(folder=mate.folder):
        event = json.dumps({"hook_event_name": "SessionStart", "cwd": str(folder)})
        command = [sys.executable, "-m", "symhive_cli.hook"]
        return subprocess.run(command, env=user.environment, input=event, capture_output=True, text=True).stdout

    def drop():
        host.drop_sessions()
        wait_until(lambda: not is_open(tunnel, data_folder), "ssh to end")

    mate.write({"till.py": "from shop import charge\ndef pay():\n    charge(1)\n"})
    assert "till.py" in briefing()
    with user.bridge(mate.folder) as agent:
        agent.open()
        assert "pay" in agent.text("get_callers", symbol_id="charge")
        drop()
        assert (briefing(), is_open(tunnel, data_folder)) == ("", False)
        with host.refusing_logins():
            assert "Permission denied" in agent.text("get_callers", symbol_id="charge")
        assert "pay" in agent.text("get_callers", symbol_id="charge")

    # This server could read the folder, and the key could index it.
    private = write_files(tmp_path / "private", {"pyproject.toml": "", "mine.py": SHOP})
    with user.bridge(private) as agent:
        agent.open()
        assert "mine.py" not in agent.text("search_symbols", query="charge")
        assert "cannot see this machine's folders" in agent.text("index_folder", path=".")
        assert "cannot see this machine's folders" in user.run("index", str(private)).stderr
        assert str(private) not in json.dumps(team.service.call("list_repos"))
        team.service.index(private)  # as if the host had another folder at the same path
        assert "mine.py" not in agent.text("search_symbols", query="charge") + briefing(private)

    assert user.run("disconnect").returncode == 0
    wait_until(lambda: not host.sessions(), "the tunnel to close")


def test_a_failure_on_the_host_is_named_and_saves_nothing(host, data_folder, tmp_path):
    user = User(tmp_path, PATH=host.path, SYMHIVE_HOME=str(data_folder))
    assert "symhive was not found there" in user.run("connect", ALIAS, "--command", "./elsewhere/symhive").stderr
    assert not list(data_folder.iterdir())


def test_a_forwarded_port_is_used_only_while_our_ssh_has_it(team, host, data_folder, monkeypatch):
    """As on Windows."""
    monkeypatch.setattr(entrance, "USES_A_PORT", True)
    monkeypatch.setenv("PATH", host.path)
    monkeypatch.setenv("SYMHIVE_HOME", str(data_folder))
    client = Client(joining.url_from_here(ALIAS, team.service.url, allow_http=False), team.service.key)
    assert client.request("GET", "/v1/keys/me")["name"] == "admin"
    first = Listener.read(client.tunnel.file(data_folder, "port"))
    host.drop_sessions()
    wait_until(lambda: not first.is_listening(), "ssh to end")
    with socket.create_server(("127.0.0.1", first.port)) as successor:
        assert client.request("GET", "/v1/keys/me")["name"] == "admin"
        successor.setblocking(False)
        with pytest.raises(BlockingIOError):
            successor.accept()
    ssh.close(client.tunnel, data_folder)
    wait_until(lambda: not host.sessions(), "the tunnel to close")
    with host.refusing_logins(), pytest.raises(UnavailableError, match="Permission denied"):
        client.request("GET", "/v1/keys/me")


@pytest.mark.parametrize(
    "typed", ["-oProxyCommand=id", "-l@host", "ann@-host", "ann@host;id", "a b", "", "host:9120", "https://host"]
)
def test_only_a_host_reaches_ssh(typed):
    with pytest.raises(InvalidError, match="not a host for ssh"):
        joining.login_in(typed)


@pytest.mark.parametrize(
    ("typed", "there", "allow_http", "here"),
    [
        ("ann@localhost", "http://127.0.0.1:9120", True, "http+ssh://ann@localhost/127.0.0.1:9120"),
        ("ssh://ann@build:2222", "https://[::1]:9120", False, "https+ssh://ann@build:2222/[::1]:9120"),
        ("build", "http://index.example/hive", False, "http+ssh://build/index.example:80/hive"),
        ("build", "http://index.example", True, "http://index.example"),
        ("build", "https://index.example", False, "https://index.example"),
    ],
)
def test_a_server_without_a_safe_address_gets_a_tunnel(typed, there, allow_http, here):
    assert joining.url_from_here(joining.login_in(typed), there, allow_http) == here
    assert not address.is_on_this_machine(here)


@pytest.mark.parametrize(("days", "is_warned"), [(13.9, True), (14.1, False), (None, False)])
def test_doctor_warns_in_a_keys_last_days(team, tmp_path, monkeypatch, days, is_warned):
    key = team.service.json("POST", "/v1/keys", {"name": "ann", "expires_in_days": days})["key"]
    for name, value in {"HOME": tmp_path, "URL": team.service.url, "KEY": key, "SYNC": 0}.items():
        monkeypatch.setenv(f"SYMHIVE_{name}", str(value))
    found = {each.name: each for each in examine()}
    assert (found["key"].ok, found["key"].is_warning, "It expires on" in found["key"].detail) == (
        True,
        *[is_warned] * 2,
    )
    assert found["working copies"].detail.startswith("not sent")
