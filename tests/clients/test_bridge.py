import asyncio
import json
import shutil
import socket
from contextlib import ExitStack

import psutil
import pytest
from mcp import Client, StdioServerParameters, types
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS

from symhive.base.settings import Settings
from symhive_cli import background
from symhive_cli.bridge import protocol
from symhive_cli.project import project_of
from tests.support.bridge import User
from tests.support.git import run_git
from tests.support.processes import children, is_gone, kill, novel_code, paused
from tests.support.service import SYMHIVE, wait_until, write_files

CODE = {"go.mod": "", "src/shop.py": "def charge(): ...\n"}


@pytest.fixture
def user(tmp_path, service):
    """One whose own service is the shared one."""
    return User(tmp_path / "home", SYMHIVE_HOME=str(service.home), SYMHIVE_ADMIN_KEY=service.key)


def service_of(user):
    return psutil.Process(int((user.home / ".symhive/service.pid").read_text()))


def indexed_paths(service):
    return {each["path"] for each in service.call("list_repos")["repos"]}


def checkout(folder, origin=None):
    run_git(folder, "init", "-b", "main")
    if origin:
        run_git(folder, "remote", "add", "origin", origin)
    return folder


def test_clients_share_one_service_which_outlives_them_and_comes_back(newcomer, tmp_path):
    project = write_files(tmp_path / "shop", CODE)
    with ExitStack() as stack:
        taken = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        newcomer.environment["SYMHIVE_PORT"] = str(taken.getsockname()[1])
        bridges = [stack.enter_context(newcomer.bridge(project)) for _ in range(10)]
        for bridge in bridges:
            bridge.open()
        assert all("def charge" in bridge.text("get_symbol", symbol_id="charge") for bridge in bridges)
        assert "already running" not in (newcomer.home / ".symhive/service.log").read_text()
        first = service_of(newcomer)
        family = [first, *first.children()]
        kill([psutil.Process(bridge.process.pid) for bridge in bridges[1:]])
        assert bridges[0].text("list_repos").count("shop: ") == 1
        assert service_of(newcomer) == first

        assert newcomer.run("down").stdout == "symhive has stopped.\n"
        wait_until(lambda: all(map(is_gone, family)))
        assert newcomer.run("down").stdout == "symhive is not running.\n"
        write_files(project, {"till.py": "from src.shop import charge\ncharge()\n"})
        answer = bridges[0].text("get_callers", symbol_id="charge")
        assert "till.py: 2" in answer or "stale" in answer

        kill([service_of(newcomer), *service_of(newcomer).children()])
        answers = [bridges[0].text("get_symbol", symbol_id="charge") for _ in range(2)]
        assert "def charge" in answers[0] or "Ask again" in answers[0]  # its sockets may outlast it a moment
        assert "def charge" in answers[1]


def test_a_client_that_was_installed_later_replaces_the_service_once(newcomer, tmp_path, monkeypatch):
    project = write_files(tmp_path / "shop", CODE)
    with newcomer.bridge(project) as old:
        old.open()
        assert "def charge" in old.text("get_symbol", symbol_id="charge")
        first = service_of(newcomer)
        wait_until((newcomer.home / ".symhive/service.log").read_text)
        monkeypatch.setattr("tests.support.bridge.SYMHIVE", shutil.copy(SYMHIVE, tmp_path))
        services = []
        for _ in range(2):
            with newcomer.bridge(project) as new:
                new.open()
                assert "def charge" in new.text("get_symbol", symbol_id="charge")
                services.append(service_of(newcomer))
        assert first != services[0] == services[1]
        assert "def charge" in old.text("get_symbol", symbol_id="charge")


def test_a_service_that_was_started_by_hand_is_never_outdated(service, tmp_path, monkeypatch):
    monkeypatch.setattr(background, "PROGRAM", shutil.copy(SYMHIVE, tmp_path))
    assert not background.is_outdated(Settings(home=str(service.home)))


def test_a_service_that_cannot_start_is_explained_to_the_agent(newcomer, tmp_path):
    with newcomer.bridge(tmp_path, SYMHIVE_REDIS_URL=f"unix://{tmp_path}/none") as bridge:
        assert bridge.open()["serverInfo"]["name"] == "symhive"
        assert "did not start" in bridge.text("list_repos")


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_official_client_is_answered_about_its_root_with_progress(service, user, mode):
    project, progress = service.new_folder({**CODE, **novel_code(3)}, f"{mode} röot"), []

    async def roots(_):
        return types.ListRootsResult(roots=[types.Root(uri=project.as_uri())])

    async def talk():
        server = StdioServerParameters(command=SYMHIVE, args=["mcp"], env=user.environment, cwd="/")
        async with Client(server, mode=mode, list_roots_callback=roots) as client:
            with paused(children(service, "parse")) as workers:

                async def heard(done, total, message):
                    progress.append(message)
                    for worker in workers:
                        worker.resume()

                found = await client.call_tool("get_symbol", {"symbol_id": "charge"}, progress_callback=heard)
            outline = await client.read_resource(f"symhive://repos/{project.name}/outline/src/shop.py")
            return found.content[0].text, outline.contents[0].text

    assert all("charge()" in text for text in asyncio.run(talk()))
    assert "for the first time" in progress[0]


def test_the_bridge_opens_as_the_gateway_does(service, user):
    asked = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": asked}
    [(_, direct, _)] = service.events("POST", "/mcp", request, Accept="application/json, text/event-stream")
    with user.bridge(user.home, "--toolsets", "edit,admin") as bridge:
        assert bridge.open() | {"instructions": ""} == direct["result"] | {"instructions": ""}
        assert "health" in [tool["name"] for tool in bridge.ask("tools/list")["result"]["tools"]]
    assert protocol.HANDSHAKE_VERSIONS == HANDSHAKE_PROTOCOL_VERSIONS
    assert (protocol.STATELESS_VERSION,) == MODERN_PROTOCOL_VERSIONS


def test_the_default_repository_follows_the_roots(service, user):
    first, second = (service.new_folder({"a.py": f"def where(): return {n}\n"}) for n in (1, 2))
    with user.bridge(user.home) as bridge:
        bridge.open(roots={"listChanged": True})
        for number, root in enumerate((first, second), 1):
            bridge.send(id=bridge.receive()["id"], result={"roots": [{"uri": root.as_uri()}]})
            assert f"return {number}" in bridge.text("get_symbol", symbol_id="where")
            bridge.send(method="notifications/roots/list_changed")


def test_neither_a_home_folder_nor_one_above_it_is_indexed(service, user):
    checkout(write_files(user.home, CODE))
    for folder in (user.home, user.home.parent, "/"):
        with user.bridge(folder) as bridge:
            bridge.open()
            bridge.text("list_repos")
        assert str(folder) not in indexed_paths(service)


@pytest.mark.parametrize(
    ("folder", "project"),
    [("repo/web/src", "repo"), ("repo/scratch/a", "repo/scratch/a"), ("app/src", "app"), ("loose", "loose")],
)
def test_the_project_is_the_checkout_or_what_a_manifest_marks(tmp_path, monkeypatch, folder, project):
    monkeypatch.setenv("HOME", str(tmp_path))
    files = {"repo/.gitignore": "scratch/", "repo/web/package.json": "{}", "app/go.mod": "", f"{folder}/a": ""}
    checkout(checkout(write_files(tmp_path, files)) / "repo")
    assert project_of(tmp_path / folder, is_root=True) == tmp_path / project
    assert project_of(tmp_path / folder) == (None if project == folder else tmp_path / project)


def test_a_folder_that_the_agent_indexes_itself_keeps_its_options(service, user):
    project = service.new_folder({**CODE, "big/a.py": ""})
    with user.bridge(project) as bridge:
        bridge.open()
        assert "2 files" in bridge.text("index_folder", path=".", extra_ignore_patterns=["big"])
        assert "big" not in bridge.text("get_file_tree")


def test_a_connected_server_answers_from_the_origin_and_nothing_starts_here(service, newcomer, tmp_path):
    folder = checkout(write_files(tmp_path / "mine", CODE), "https://me:token@example.test/acme/till.git")
    other = service.index(CODE)
    reader = service.with_new_key("read", [other.repo, "acme/*"])
    with newcomer.bridge(folder, SYMHIVE_URL=service.url, SYMHIVE_KEY=reader.key) as bridge:
        bridge.open()
        assert bridge.text("get_symbol", symbol_id="charge").startswith("No repository 'acme/till'")
        assert "def charge" in bridge.text("get_symbol", symbol_id="charge", repo=other.repo)
    with newcomer.bridge(folder, SYMHIVE_URL=service.url, SYMHIVE_KEY="shk_wrong") as bridge:
        bridge.open()
        assert "key" in bridge.ask("tools/list")["error"]["message"]
    assert not (newcomer.home / ".symhive").exists()


def test_each_bridge_has_its_own_history_and_personal_mode_holds_at_once(service, newcomer):
    project = service.index({"a.py": "def secret(): ...\ndef public(): ...\n"})
    newcomer.environment |= {"SYMHIVE_URL": service.url, "SYMHIVE_KEY": service.key}
    with newcomer.bridge(project.root) as bridge, newcomer.bridge(project.root) as other:
        bridge.open(), other.open()
        assert newcomer.run("personal", "on").stdout == "Personal mode is on.\n"
        bridge.text("get_symbol", symbol_id="secret")
        newcomer.run("personal", "off")
        bridge.text("get_symbol", symbol_id="public")
        wait_until(lambda: "public" in bridge.text("context_inventory"))
        assert "secret" not in bridge.text("context_inventory")
        assert "public" not in other.text("context_inventory")


def test_a_waiting_call_blocks_no_other_and_can_be_cancelled(service, user):
    ready = service.index(CODE)
    with user.bridge(service.new_folder({**CODE, **novel_code(3)})) as bridge, paused(children(service, "parse")):
        bridge.open()
        bridge.send(id="slow", method="tools/call", params={"name": "get_repo_map"})
        assert "def charge" in bridge.text("get_symbol", symbol_id="charge", repo=ready.repo)
        bridge.send(method="notifications/cancelled", params={"requestId": "slow"})
        bridge.process.stdin.close()
        assert bridge.process.stdout.read() == b""


def test_an_id_can_be_used_again_once_it_is_answered(service, user):
    with user.bridge(service.new_folder(CODE)) as bridge:
        bridge.open()
        for _ in range(100):
            bridge.send(id=1, method="tools/call", params={"name": "list_repos"})
            assert "result" in bridge.receive()


def test_bad_lines_are_refused_and_piped_requests_are_all_answered(user):
    lines = ["{nonsense", "[]", "", json.dumps({"jsonrpc": "2.0", "id": 7, "method": "prompts/list"})]
    ended = user.run("mcp", stdin="\r\n".join(lines))
    unparsed, invalid, listed = map(json.loads, ended.stdout.splitlines())
    assert (unparsed["error"]["code"], invalid["error"]["code"]) == (-32700, -32600)
    assert (listed["id"], ended.returncode, ended.stderr) == (7, 0, "")
