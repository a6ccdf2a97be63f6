"""Which project answers, however a client says where it works."""

import pytest

from symhive_cli.bridge import protocol
from tests.support.bridge import User
from tests.support.processes import children, novel_code, paused
from tests.support.service import PATIENCE

STATELESS = {
    "io.modelcontextprotocol/protocolVersion": protocol.STATELESS_VERSION,
    "io.modelcontextprotocol/clientCapabilities": {"roots": {}},
}


@pytest.fixture
def user(tmp_path, service):
    return User(tmp_path / "home", SYMHIVE_HOME=str(service.home), SYMHIVE_ADMIN_KEY=service.key)


def project(service, number, name=None):
    return service.new_folder({"a.py": f"def where(): return {number}\n"}, name)


def test_a_root_may_be_a_bare_path_and_a_bad_one_spoils_no_other(service, user):
    root = project(service, 1, "100%25 #1")
    with user.bridge(user.home) as bridge:
        bridge.open(roots={})
        bridge.send(id=bridge.receive()["id"], result={"roots": [{"uri": None}, {"uri": str(root)}]})
        assert bridge.text("get_symbol", symbol_id="where") == "a.py:1-1\ndef where(): return 1"


def test_the_stateless_revision_is_asked_for_its_roots_again(service, user):
    request = {"name": "get_symbol", "arguments": {"symbol_id": "where"}, "_meta": STATELESS}
    with user.bridge(user.home) as bridge:
        for number in (1, 2):
            assert bridge.ask("tools/call", **request)["result"]["resultType"] == "input_required"
            roots = {"roots": {"roots": [{"uri": project(service, number).as_uri()}]}}
            result = bridge.ask("tools/call", **request, inputResponses=roots)["result"]
            assert f"return {number}" in result["content"][0]["text"]


def test_a_loose_working_folder_is_not_indexed_and_what_answers_instead_is_named(service, user):
    loose, other = project(service, 1), service.index(project(service, 2))
    only_other = service.with_new_key("read", [other.repo]).key
    for folder in (loose, user.home):
        with user.bridge(folder, SYMHIVE_KEY=only_other) as bridge:
            bridge.open()
            assert f"the repository {other.repo};" in bridge.text("get_symbol", symbol_id="where")
    with user.bridge(loose) as bridge:
        bridge.open()
        assert loose.name not in bridge.text("list_repos")
        bridge.text("index_folder", path=".")
        assert bridge.text("get_symbol", symbol_id="where").endswith("return 1")


def test_a_fixed_default_is_named_outside_its_own_folder(service, user):
    here, other = service.index(project(service, 1)), service.index(project(service, 2))
    for repo in (here.repo, other.repo):
        with user.bridge(here.root, "--repo", repo) as bridge:
            bridge.open()
            assert (repo in bridge.text("get_symbol", symbol_id="where")) == (repo == other.repo)


def test_the_default_among_several_roots_is_named(service, user):
    first, second = project(service, 1), project(service, 2)
    with user.bridge(second) as bridge:
        bridge.open(roots={})
        bridge.send(id=bridge.receive()["id"], result={"roots": [{"uri": each.as_uri()} for each in (first, second)]})
        assert f"the repository {second.name};" in bridge.text("get_symbol", symbol_id="where")


def test_the_bridge_ends_with_its_input_while_a_call_runs(service, user):
    folder = service.new_folder({"go.mod": "", **novel_code(3)})
    with user.bridge(folder) as bridge, paused(children(service, "parse")):
        bridge.open()
        bridge.send(id="slow", method="tools/call", params={"name": "get_repo_map", "_meta": {"progressToken": 1}})
        assert bridge.receive()["method"] == "notifications/progress"
        bridge.process.stdin.close()
        assert bridge.process.wait(PATIENCE) == 0
        assert b"input ended" in bridge.process.stdout.read()
