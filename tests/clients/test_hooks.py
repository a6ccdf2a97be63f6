import json
import socket
import subprocess

import pytest

from tests.support.bridge import User
from tests.support.git import commit, run_git, serving_git
from tests.support.service import PATIENCE, running_service

SHOP = "def charge(amount):\r\n    return amount\r\n\r\ndef refund():\r\n    return 0\r\n"
FILES = {
    "shop.py": SHOP,
    "till.py": "from shop import charge, refund\ndef pay():\n    charge(1)\n    refund()\n",
    "other.py": "def run(charge):\n    charge()\n",
}


@pytest.fixture(scope="module")
def project(service):
    return service.index(FILES)


@pytest.fixture
def caller(service):
    return service.with_new_key("read")


@pytest.fixture
def user(tmp_path, caller):
    return user_of(caller, tmp_path)


def user_of(caller, tmp_path):
    user = User(tmp_path / "a user's home", SYMHIVE_URL=caller.url, SYMHIVE_KEY=caller.key)
    user.environment["SYMHIVE_HOOK_MS"] = str(PATIENCE * 1000)
    user.run("setup", "--yes", "--client", "claude-code")
    return user


def hook(user, folder, edit=None, stdin=None, name=None, **settings):
    """Runs the installed command as Claude Code does. Returns what it adds to the conversation."""
    name = name or ("PreToolUse" if edit else "SessionStart")
    installed = json.loads((user.home / ".claude/skills/symhive/hooks/hooks.json").read_text())
    event = {"hook_event_name": name, "cwd": str(folder), **({"tool_input": edit} if edit else {})}
    ended = subprocess.run(
        installed["hooks"][name][0]["hooks"][0]["command"], shell=True, env=user.environment | settings,
        input=stdin or json.dumps(event), capture_output=True, text=True, timeout=PATIENCE, check=True,
    )  # fmt: skip
    output = json.loads(ended.stdout)["hookSpecificOutput"] if ended.stdout else {"hookEventName": name}
    assert output.keys() <= {"hookEventName", "additionalContext"}, "a hook must not decide on permission"
    assert output["hookEventName"] == name
    return output.get("additionalContext", "")


def counts(caller):
    found = caller.call("health")["sections"]["hooks"]
    return [found[name] for name in ("start", "edit", "not_indexed", "missed")]


def test_a_start_gets_the_map_and_an_edit_its_real_callers(user, caller, project, tmp_path):
    shop = str(project.root / "shop.py")
    assert "hooks: none has arrived" in caller.text("health", repo=project.repo)
    assert "shop.py" in hook(user, project.root)
    edited = hook(user, tmp_path, {"file_path": shop, "old_string": "(amount):\n    return"})
    assert edited == "symhive: this edit touches shop.py::charge, which has\n1 call\ntill.py: pay 3"
    written = hook(user, tmp_path, {"file_path": shop, "content": SHOP.replace("0", "1")})
    assert "refund" in written
    assert "charge" not in written
    assert hook(user, project.root, {"file_path": "till.py", "old_string": "charge(1)"}) == ""
    assert hook(user, tmp_path) == ""
    assert "shop.py" in hook(user, project.root, SYMHIVE_PERSONAL="1")
    assert counts(caller) == [1, 3, 1, 0]


def test_hooks_find_this_machines_service(service, project, user):
    own = {"SYMHIVE_URL": "", "SYMHIVE_KEY": service.key, "SYMHIVE_HOME": str(service.home)}
    assert "shop.py" in hook(user, project.root, **own)


def test_a_checkout_stands_for_its_origin_at_its_branch_if_that_is_indexed(tmp_path):
    edit = {"file_path": "shop.py", "old_string": "def charge"}
    with serving_git(tmp_path / "git", "token") as host:
        origin = tmp_path / "git/acme/shop.git"
        commit(origin, FILES)
        run_git(origin, "switch", "-c", "topic")
        commit(origin, {"topic.py": "import shop\nshop.charge(2)\n"})
        run_git(origin, "switch", "main")
        run_git(tmp_path, "clone", f"{host.url}/acme/shop.git")
        with running_service(tmp_path / "team", SYMHIVE_GITHUB_URL=host.url) as team:
            for ref in (None, "topic"):
                team.call("index_repo", url="acme/shop", ref=ref)
            user = user_of(team.with_new_key("read"), tmp_path)
            for branch in ("main", "topic"):
                run_git(tmp_path / "shop", "switch", branch)
                with user.bridge(tmp_path / "shop") as bridge:
                    bridge.open()
                    callers = bridge.text("get_callers", symbol_id="charge")
                for answer in (callers, hook(user, tmp_path / "shop", edit)):
                    assert ("till.py" in answer, "topic.py" in answer) == (True, branch == "topic")


def test_hooks_fail_open_and_health_counts_that(user, caller, project):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        edit = {"file_path": "shop.py", "old_string": "def charge"}
        assert hook(user, project.root, edit, SYMHIVE_URL=url, SYMHIVE_HOOK_MS="") == ""
    assert hook(user, project.root, SYMHIVE_KEY="shk_wrong") == ""
    assert hook(user, project.root, stdin="{nonsense") == ""
    assert hook(user, project.root)
    assert counts(caller) == [1, 0, 0, 3]
