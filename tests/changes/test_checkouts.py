"""Folders that are not a plain, full clone."""

import re
import shlex
import shutil

import pytest

from tests.support.git import commit, run_git
from tests.support.service import Refused, wait_until

FIRST = {
    "app/main.py": "from lib.pay import charge\n\ndef run():\n    charge(1)\n",
    "lib/pay.py": "def charge(card):\n    return 1\n",
    "lib/old.py": "def legacy(): ...\n",
}


@pytest.fixture
def origin(tmp_path):
    folder = tmp_path / "origin"
    commit(folder, FIRST, "First")
    (folder / "lib/old.py").unlink()
    changed = {"lib/pay.py": "def charge(card, amount):\n    return 2\n", "lib/new.py": "def refund(): ...\n"}
    commit(folder, changed, "Second")
    run_git(folder, "config", "uploadpack.allowFilter", "true")
    return folder


def clone(origin, *options):
    run_git(origin.parent, "clone", "-q", *options, origin.as_uri(), "copy")
    return origin.with_name("copy")


def fates(review):
    return {row["name"]: row["change"] for row in review["changed"]}


@pytest.mark.parametrize("base", ["HEAD~1", "HEAD~1..HEAD"])
def test_a_file_outside_a_sparse_checkout_is_reviewed_as_it_is_committed(service, origin, base):
    root = clone(origin, "--sparse")
    run_git(root, "sparse-checkout", "set", "app")
    service.index(shutil.copytree(root, root.with_name("sibling")))  # it is no importer of this clone's `lib`
    project = service.index(root)
    review = project.call("get_review_context", base=base)
    assert fates(review) == {"charge": "modified", "refund": "added", "legacy": "removed"}
    assert [site["path"] for row in review["changed"] for site in row["breaks"]] == ["app/main.py"]
    files = project.call("what_changed", since=base)["files"]
    assert [each["status"] for each in files] == ["added", "removed", "modified"]
    assert not project.call("get_review_context")["changed"]


def test_a_blobless_clone_lists_commits_and_says_what_it_lacks(service, origin):
    project = service.index(clone(origin, "--filter=blob:none"))
    for path in ("lib", "lib/pay.py"):
        timeline = project.call("get_evolution_timeline", file_path=path)
        assert [each["subject"] for each in timeline["events"]] == ["Second", "First"]
        assert "lines are not counted" in timeline["notes"][0]
    assert project.call("get_code_churn")["files"][0]["path"] == "lib/pay.py"
    assert project.call("get_contributors", file_path="lib/pay.py")["contributors"][0]["commits"] == 2
    with pytest.raises(Refused, match=r"lacks other versions of lib/pay.py\. Run `git log --follow"):
        project.call("get_symbol_history", symbol_id="charge")
    with pytest.raises(Refused, match=r"lacks other versions of lib/old.py, lib/pay.py") as refusal:
        project.call("get_review_context", base="HEAD~1")

    run_git(project.root, *shlex.split(re.search("`git (.+?)`", str(refusal.value))[1]))
    assert fates(project.call("get_review_context", base="HEAD~1"))["charge"] == "modified"
    assert project.call("get_code_churn", file_path="lib/pay.py")["added"] == 4


@pytest.mark.parametrize("url", ["ssh://127.0.0.1/x", "none::x"])
def test_a_partial_clone_never_runs_its_own_commands_to_fetch(service, origin, tmp_path, url):
    root, ran = clone(origin, "--filter=tree:0"), tmp_path / "ran"
    settings = {"remote.origin.url": url, "core.sshCommand": f"touch {ran}; :", "alias.remote-none": f"!touch {ran}; :"}
    for setting in settings.items():
        run_git(root, "config", *setting)
    project = service.index(root)
    for tool, arguments in (("get_code_churn", {}), ("diff_symbols", {"base": "HEAD~1"})):
        with pytest.raises(Refused, match="is a partial clone"):
            project.call(tool, **arguments)
    assert not ran.exists()


def test_a_sha256_folder_has_history_and_reviews(service, tmp_path):
    run_git(tmp_path, "init", "-q", "-b", "main", "--object-format=sha256")
    first = commit(tmp_path, FIRST)
    project = service.index(tmp_path)
    project.write({**FIRST, "lib/pay.py": "def charge(card):\n    return 2\n"})
    assert project.call("get_review_context", base=first)["files"] == ["lib/pay.py"]
    assert [each["commit"] for each in project.call("get_symbol_history", symbol_id="charge")["events"]] == [
        None,
        first,
    ]
    assert project.call("get_contributors", file_path="lib/pay.py")["uncommitted_lines"] == 1


def test_the_index_names_what_a_sparse_checkout_lacks_until_it_is_checked_out(service, origin):
    root = clone(origin, "--sparse")
    run_git(root, "sparse-checkout", "set", "app")
    project = service.index(root)
    assert project.indexed["skipped"] == [{"path": "lib/", "reason": "outside the sparse checkout"}]
    run_git(root, "sparse-checkout", "add", "lib")
    wait_until(lambda: "sparse" not in project.text("health", repo=project.repo))
    assert project.call("get_symbol", symbol_id="refund")
