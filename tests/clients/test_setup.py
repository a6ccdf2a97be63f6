import json
import stat
import sys
import tomllib

import json5
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symhive_cli.setup import jsonc
from tests.support.bridge import User
from tests.support.service import SYMHIVE, write_files

DESKTOP = "Library/Application Support" if sys.platform == "darwin" else ".config"
OTHER = '{"other": {"command": "x", "args": ["//no comment", "\\"}"]}}'
CODEX = '# mine\r\nmodel = "m"\r\n\r\n[mcp_servers.other]\r\ncommand = "x" # why\r\n\r\n[tui]\r\n'
COMMAND = {"command": SYMHIVE, "args": ["mcp"]}
TYPED, LOCAL = {"type": "stdio", **COMMAND}, {"type": "local", "command": [SYMHIVE, "mcp"]}
# Each client's file as a user might have it, where its servers are, and the entry that its manual asks for.
CONFIGS = {
    ".claude.json": ('{\n  "numStartups": 3,\n  "name": "Zoë"\n}', "mcpServers", TYPED),
    f"{DESKTOP}/Claude/claude_desktop_config.json": (f'{{"mcpServers":{OTHER}}}', "mcpServers", COMMAND),
    ".codex/config.toml": (CODEX, "mcp_servers", COMMAND),
    ".cursor/mcp.json": (f'\ufeff{{\r\n\t"mcpServers": {OTHER}\r\n}}\r\n', "mcpServers", TYPED),
    ".gemini/settings.json": ('{ // mine\n  "theme": "dark" /* , */\n}\n', "mcpServers", COMMAND),
    f"{DESKTOP}/Code/User/mcp.json": ('{\n  "servers": {\n    // none yet\n  },\n}\n', "servers", TYPED),
    ".config/kilo/kilo.jsonc": (f'// mine\n{{\n  "mcp": {OTHER},\n}}\n', "mcp", LOCAL),
    ".kiro/settings/mcp.json": (f'{{\n    "mcpServers": {OTHER}\n}}\n', "mcpServers", COMMAND),
    ".config/opencode/opencode.json": (f'{{"mcp": {{"servers": {OTHER}}}}}', "mcp.servers", LOCAL),
}  # fmt: skip


@pytest.fixture
def user(tmp_path):
    user = User(tmp_path / "home", PATH=str(tmp_path / "bin"))
    del user.environment["SYMHIVE_PORT"]  # nothing here reaches for a server
    return user


def files_of(user):
    return {str(each.relative_to(user.home)): each.read_bytes() for each in user.home.rglob("*") if each.is_file()}


def servers(user, path, table):
    found = (tomllib if path.endswith(".toml") else json5).loads((user.home / path).read_text("utf-8-sig"))
    for name in table.split("."):
        found = found[name]
    return found


@pytest.mark.parametrize("ending", ["", "\n", "\n\n\n"])
def test_a_toml_file_that_ends_with_another_server_is_restored_to_the_byte(user, ending):
    write_files(user.home, {".codex/config.toml": f'[mcp_servers.other]\ncommand = "x"{ending}'})
    before = files_of(user)
    user.run("setup", "--client", "codex", "--yes")
    assert list(servers(user, ".codex/config.toml", "mcp_servers")) == ["other", "symhive"]
    user.run("uninstall", "--client", "codex", "--yes")
    assert files_of(user) == before


def test_the_users_own_codex_hooks_stay(user):
    mine = {"hooks": {"PostToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "audit"}]}]}}
    write_files(user.home, {".codex/hooks.json": json.dumps(mine, indent=2)})
    for _ in range(2):
        user.run("setup", "--client", "codex", "--yes")
    groups = json.loads(files_of(user)[".codex/hooks.json"])["hooks"]["PostToolUse"]
    assert [each["matcher"] for each in groups] == ["Bash", "apply_patch|Bash"]
    user.run("uninstall", "--client", "codex", "--yes")
    assert json.loads(files_of(user)[".codex/hooks.json"]) == mine


def test_every_client_is_set_up_once_and_restored_to_the_byte(user):
    rules = {".codex/AGENTS.md": b"Caf\xe9 rules", ".gemini/GEMINI.md": "# Mine\r\n"}
    write_files(user.home, {path: text for path, (text, _, _) in CONFIGS.items()} | rules)
    before = files_of(user)
    assert ".cursor/mcp.json" in user.run("setup", "--dry-run").stdout
    assert user.run("setup", stdin="n\n").returncode == 1
    assert files_of(user) == before

    assert user.run("setup", "--yes").returncode == 0
    for path, (text, table, entry) in CONFIGS.items():
        assert servers(user, path, table)["symhive"] == entry
        assert ("other" in servers(user, path, table)) == ("other" in text)
    after = files_of(user)
    assert after[".codex/AGENTS.md"].startswith(b"Caf\xe9 rules\n")
    assert b"get_callers" in after[".kiro/steering/symhive.md"]
    assert "No file needs a change" in user.run("setup", "--yes").stdout

    assert user.run("uninstall", "--yes").returncode == 0
    assert files_of(user) == before


def test_only_installed_or_named_clients_are_touched_and_nothing_is_left(user):
    assert "No client is installed" in user.run("setup", "--yes").stderr
    assert "Use all, or one of" in user.run("setup", "--client", "emacs").stderr
    (user.home / ".cursor").mkdir()
    user.run("setup", "--yes")
    assert {path.split("/")[0] for path in files_of(user)} == {".cursor"}
    assert b"alwaysApply: true" in files_of(user)[".cursor/plugins/local/symhive/rules/symhive.mdc"]
    user.run("setup", "--yes", "--client", "all")
    user.run("uninstall", "--yes", "--client", "Claude Code")
    assert not list((user.home / ".claude").iterdir())
    assert "symhive" in servers(user, ".codex/config.toml", "mcp_servers")
    user.run("uninstall", "--yes")
    assert files_of(user) == {}


def test_a_file_that_cannot_be_understood_is_named_and_left(user):
    broken = {".cursor/mcp.json": '{"mcpServers": {', ".codex/config.toml": "[a", ".gemini/settings.json": "[]"}
    write_files(user.home, broken | {".kiro/settings/mcp.json": ""})
    ended = user.run("setup", "--yes")
    assert ended.returncode == 1
    for path, text in broken.items():
        assert f"{path} was left as it is" in ended.stderr
        assert (user.home / path).read_text() == text
    assert "symhive" in servers(user, ".kiro/settings/mcp.json", "mcpServers")


def test_links_modes_and_the_users_own_additions_are_kept(user):
    mine = {"command": "old", "autoApprove": ["get_symbol"], "env": {"SYMHIVE_PERSONAL": "1"}}
    write_files(
        user.home, {"dotfiles/mcp.json": json.dumps({"mcpServers": {"symhive": mine}}), ".claude/CLAUDE.md": "x"}
    )
    (user.home / "dotfiles/mcp.json").chmod(0o640)
    (link := user.home / ".kiro/settings/mcp.json").parent.mkdir(parents=True)
    link.symlink_to(user.home / "dotfiles/mcp.json")
    user.run("setup", "--yes", "--toolsets", "all", "--client", "kiro", "--client", "opencode")
    variables = {"SYMHIVE_PERSONAL": "1", "SYMHIVE_TOOLSETS": "all"}
    assert servers(user, "dotfiles/mcp.json", "mcpServers")["symhive"] == mine | COMMAND | {"env": variables}
    assert link.is_symlink()
    assert stat.S_IMODE(link.stat().st_mode) == 0o640
    assert not (user.home / ".config/opencode/AGENTS.md").exists()


def test_a_servers_key_goes_only_to_the_private_data_folder(user, service):
    user.run("setup", "--yes", "--client", "all", SYMHIVE_URL=service.url, SYMHIVE_KEY=service.key)
    holders = [path for path, content in files_of(user).items() if service.key.encode() in content]
    assert holders == [".symhive/connection.json"]
    assert stat.S_IMODE((user.home / holders[0]).stat().st_mode) == 0o600
    assert user.run("call", "list_repos").returncode == 0


def test_data_is_deleted_only_when_asked_and_only_our_own(user):
    write_files(user.home / "shared", {"admin.key": "k", "redis/log": "", "thesis.txt": "mine"})
    user.environment["SYMHIVE_HOME"] = str(user.home / "shared")
    user.run("uninstall", "--yes")
    user.run("uninstall", "--delete-data", stdin="\n")
    user.run("uninstall", "--delete-data", "--yes", "--dry-run")
    assert len(files_of(user)) == 3
    user.run("uninstall", "--delete-data", "--yes")
    assert list(files_of(user)) == ["shared/thesis.txt"]


GAPS = st.sampled_from(["", " ", "\n  ", "\r\n\t", ' // "a, }\n', "/* {, */"])
VALUES = st.sampled_from(["1", '"/* \\\\"', "[1, {},]", '{"symhive": null}'])


@st.composite
def objects(draw, members):
    written = [
        f'{draw(GAPS)}"{name}"{draw(GAPS)}:{value}{draw(GAPS)}' for name, value in draw(st.permutations(members))
    ]
    return f"{{{','.join(written)}{draw(st.sampled_from(['', ','])) if written else ''}{draw(GAPS)}}}"


@st.composite
def documents(draw):
    names = draw(st.sets(st.sampled_from(["a", "b", "symhive"])))
    table = [("servers", draw(objects([(name, draw(VALUES)) for name in sorted(names)])))]
    return draw(objects([("x", draw(VALUES)), *draw(st.sampled_from([table, []]))]))


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(documents())
def test_a_member_comes_and_goes_without_harm_to_values_or_comments(text):
    before = json5.loads(text)
    others = {name: value for name, value in before.get("servers", {}).items() if name != "symhive"}
    added = jsonc.with_member(text, ("servers", "symhive"), {"args": ["é"]})
    assert json5.loads(added) == before | {"servers": others | {"symhive": {"args": ["é"]}}}
    removed = jsonc.without_member(added, ("servers", "symhive"))
    assert {"servers": {}} | json5.loads(removed) == before | {"servers": others}
    assert removed.count('// "a') == added.count('// "a') == text.count('// "a')
    assert removed.count("/* {") == text.count("/* {")
