"""What users stored with the first release opens whole: keys, memories, working state and watches."""

import os
import subprocess

import pytest

from tests.support.released import ROOT, released_files
from tests.support.service import SYMHIVE, Refused, running_service, wait_until


def within(old, new):
    """`new` without the fields that `old` lacks, since a later version may add some."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: within(old[name], value) for name, value in new.items() if name in old}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(within, old, new))
    return new


def assert_same(old, new):
    assert within(old, new) == old


def restored_home(folder):
    environment = {"PATH": os.environ["PATH"], "SYMHIVE_HOME": str(folder)}
    subprocess.run([SYMHIVE, "restore", ROOT / "team.backup"], env=environment, check=True)
    return folder


@pytest.mark.parametrize("kept", ["data folder", "backup"])
def test_what_the_first_release_stored_opens_whole(tmp_path, kept):
    with released_files() as old:
        home = ROOT / "home" if kept == "data folder" else restored_home(tmp_path / "home")
        with running_service(tmp_path, "--workers", "1", SYMHIVE_HOME=str(home)) as service:
            wait_until(lambda: [each["state"] for each in service.call("list_repos")["repos"]] == ["ready"] * 2)
            users = {name: service.using(secret) for name, secret in old["secrets"].items()}
            check_keys(service, users, old)
            check_records(users["writer"], old)
            check_watches(service)
            assert "Traceback" not in service.log()


def check_keys(service, users, old):
    assert_same(old["keys"], service.json("GET", "/v1/keys")["keys"])
    for name, repos in {"reader": ["shop"], "pattern": ["billing"], "writer": ["billing", "shop"]}.items():
        assert sorted(each["repo"] for each in users[name].call("list_repos")["repos"]) == repos
    assert users["reader"].call("get_callers", repo="shop", symbol_id="total")["total"] == 1
    with pytest.raises(Refused, match="revoked"):
        users["revoked"].call("list_repos")


def check_records(writer, old):
    for repo, memories in old["memories"].items():
        assert_same(memories, writer.call("list_memories", repo=repo)["memories"])
    state = writer.call("restore_working_state", name="refunds")
    assert_same(old["working_state"], state)
    assert writer.call("restore_working_state", name="refunds", cursor=old["working_state"]["cursor"])["delta"]


def check_watches(service):
    def paths():
        return {each["path"] for each in service.call("get_file_tree", repo="shop")["files"]}

    assert [each["repo"] for each in service.call("list_watches")["watches"]] == ["shop"]
    (ROOT / "shop" / "refund.py").write_text("def refund(): ...\n")
    wait_until(lambda: "refund.py" in paths(), "the watch")
    assert paths() == {"cart.py", "checkout.py", "prod.tfvars", "refund.py"}  # draft.py is still ignored
