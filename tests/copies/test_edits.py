"""An edit of a working copy is written by the client, with the guards that a folder has."""

from symhive.tools.registry import all_tools
from symhive_cli.defaults import EDIT_TOOLS
from tests.copies.test_privacy import TOKEN

FILES = {"shop.py": "def charge(amount):\n    return 1\n", "till.py": "from shop import charge\ncharge(1)\n"}


def test_the_client_knows_every_tool_that_writes_files():
    assert set(EDIT_TOOLS) == {
        name for name, tool in all_tools().items() if (tool.toolset, tool.role) == ("edit", "write")
    }


def test_a_rename_reaches_unpushed_files_and_keeps_their_encoding_and_secrets(team):
    repo = team.publish(FILES)
    me = team.mate(repo, role="write")
    draft = f"# Größe für Müller, geändert\nfrom shop import charge\ndef f():\n    charge('{TOKEN}')\n".encode("cp1252")
    me.write({"draft.py": draft})
    with me.agent("--toolsets", "all") as agent:
        assert "would change 3 files" in agent.text("batch_rename", symbol_id="charge", new_name="bill", dry_run=True)
        assert (me.folder / "draft.py").read_bytes() == draft
        answer = agent.text("batch_rename", symbol_id="charge", new_name="bill")
        assert (f"Changed 3 files in {me.folder}" in answer, TOKEN in answer) == (True, False)
        assert (me.folder / "draft.py").read_bytes() == draft.replace(b"charge", b"bill")
        assert "2 calls" in agent.text("get_callers", symbol_id="bill")

        assert "syntax error" in agent.text("replace_symbol_body", symbol_id="bill", new_body="def bill(:")
        assert "secret" in agent.text("delete_symbol", symbol_id="draft.py::f")
        assert (me.folder / "draft.py").read_bytes() == draft.replace(b"charge", b"bill")
    assert me.call("edit_within_symbol", symbol_id="bill", find="1", replace="2")["files"][0]["path"] == "shop.py"
    assert (me.folder / "shop.py").read_text() == "def bill(amount):\n    return 2\n"
    assert team.service.call("get_symbol", repo=repo, symbol_id="charge")


def test_a_checkout_with_other_line_ends_keeps_them(team):
    me = team.mate(team.publish(FILES), "--config", "core.autocrlf=true", role="write")
    me.call("replace_symbol_body", symbol_id="charge", new_body="def charge(amount):\n    log()\n    return 1")
    assert (me.folder / "shop.py").read_bytes() == b"def charge(amount):\r\n    log()\r\n    return 1\r\n"


def test_a_copy_that_is_gone_never_lets_an_edit_reach_the_servers_folder(team):
    project = team.service.index(FILES)
    refused = team.service.http.post(
        "/v1/tools/delete_symbol",
        json={"repo": project.repo, "symbol_id": "charge"},
        headers={"X-Symhive-Copy": f"gone r {project.repo}"},
    )
    assert (refused.status_code, (project.root / "shop.py").read_text()) == (409, FILES["shop.py"])
