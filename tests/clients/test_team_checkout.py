"""A team's server answers from pushed code. A client whose checkout differs must be told so."""

import json
import subprocess

import pytest

from tests.clients.test_hooks import hook, user_of
from tests.support.git import commit, run_git, serving_git
from tests.support.service import PATIENCE, SYMHIVE, running_service, write_files

FILES = {"shop.py": "def charge(amount): ...\n", "till.py": "from shop import charge\ndef pay():\n    charge(1)\n"}


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with serving_git(tmp_path_factory.mktemp("git")) as serving:
        yield serving


@pytest.fixture(scope="module")
def team(host, tmp_path_factory):
    with running_service(tmp_path_factory.mktemp("team"), SYMHIVE_GITHUB_URL=host.url) as running:
        yield running


@pytest.fixture
def user(team, tmp_path):
    return user_of(team.with_new_key("read"), tmp_path)


def published(host, team, name, folder):
    """The commit that the server has, and a clone of it."""
    pushed = commit(host.work_tree(name), FILES, name)
    team.call("index_repo", url=name)
    run_git(folder, "clone", f"{host.url}/{name}.git", "mine")
    return pushed[:10], folder / "mine"


def call(user, folder, *arguments):
    command = [SYMHIVE, "call", "--json", *arguments]
    done = subprocess.run(command, env=user.environment, cwd=folder, capture_output=True, timeout=PATIENCE, check=True)
    return json.loads(done.stdout)


def test_every_client_says_how_many_files_differ_from_the_commit(host, team, user, tmp_path):
    pushed, mine = published(host, team, "acme/shop", tmp_path)
    published(host, team, "acme/other", write_files(tmp_path / "other", {}))
    with user.bridge(mine) as bridge:
        bridge.open()
        clean = bridge.text("get_symbol", symbol_id="charge", verify=True)
        assert "stale" not in clean + hook(user, mine)
        assert "Verified against the file" not in clean
        assert call(user, mine, "get_callers", "symbol_id=charge")["stale"] is False

        commit(mine, {"shop.py": "def charge(amount, tax): ...\n"})
        assert "differs from it in 1 file," in bridge.text("get_callers", symbol_id="charge")
        write_files(mine, {"shop.py": "", "new.py": "def unpushed(): ...\n", ".git/info/exclude": "*.log", "a.log": ""})
        (mine / "till.py").unlink()
        warning = f"stale: this describes acme/shop at commit {pushed}. Your checkout differs from it in 3 files,"
        review = bridge.text("get_review_context", base="HEAD")
        for answer in (
            review,
            bridge.text("search_symbols", query="charge", repo="acme/*"),
            bridge.text("get_symbol", symbol_id="unpushed"),
            bridge.text("get_repo_map", max_tokens=5),
            hook(user, mine),
        ):
            assert warning in answer
            assert "still being indexed" not in answer
        assert "Nothing has changed" not in review
        filled = bridge.text("get_context", focus="charge", budget_tokens=75)
        assert warning in filled
        assert "def charge" in filled
        assert "lines cut" not in filled
        verified = call(user, mine, "get_symbol", "symbol_id=charge", "verify=true")
        assert (verified["stale"], verified["verified"]) == (True, False)
        assert "stale" not in bridge.text("get_symbol", symbol_id="charge", repo="acme/other")

        run_git(mine, "reset", "--hard", pushed)
        run_git(mine, "clean", "--force")
        assert "stale" not in bridge.text("get_callers", symbol_id="charge")


def test_a_checkout_that_lags_behind_the_server_is_stale_too(host, team, user, tmp_path):
    _, mine = published(host, team, "acme/busy", tmp_path)
    with user.bridge(mine) as bridge:
        bridge.open()
        assert "stale" not in bridge.text("get_callers", symbol_id="charge")
        newer = commit(host.work_tree("acme/busy"), {"a.py": "", "b.py": ""})[:10]
        team.call("index_repo", url="acme/busy")
        assert f"commit {newer}, which your checkout lacks" in bridge.text("get_callers", symbol_id="charge")
        run_git(mine, "fetch")
        assert "differs from it in 2 files" in bridge.text("get_callers", symbol_id="charge")


def test_a_folder_on_the_server_is_not_the_clients_clone_of_it(team, user, tmp_path):
    pushed = commit(theirs := team.new_folder(FILES), {})[:10]
    repo = team.index(theirs).repo
    run_git(tmp_path, "clone", theirs, "mine")
    for folder in (theirs, tmp_path / "mine"):
        write_files(folder, {"draft.py": ""})
    with user.bridge(tmp_path / "mine", "--repo", repo) as bridge, user.bridge(theirs) as beside_it:
        bridge.open(), beside_it.open()
        answer = bridge.text("get_symbol", symbol_id="charge", verify=True)
        assert f"at commit {pushed}. Your checkout differs from it in 1 file," in answer
        assert "Verified" not in answer
        assert beside_it.text("get_symbol", symbol_id="charge", verify=True).endswith("\nVerified against the file.")
