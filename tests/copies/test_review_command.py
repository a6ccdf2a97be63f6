"""`symhive review`, on a bare machine and with a team's server."""

import json
import shlex
import subprocess
from contextlib import suppress

import psutil
import pytest

from symhive.base.errors import SymhiveError
from symhive.store import copies
from symhive_cli.review.base import CI_VARIABLES, find_base
from tests.support.bridge import User
from tests.support.git import commit, run_git
from tests.support.processes import redis_of
from tests.support.service import PATIENCE, SYMHIVE, wait_until

LIBRARY = {
    "reviewed/__init__.py": "def charge(amount): ...\n",
    "reviewed/till.py": "from reviewed import charge\ndef pay():\n    charge(1)\n",
}
STRICTER = {"reviewed/__init__.py": "def charge(amount, card): ...\n"}


def start(user, folder, *arguments, **settings):
    environment = {name: value for name, value in user.environment.items() if name not in CI_VARIABLES} | settings
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([SYMHIVE, "review", *arguments], env=environment, cwd=folder, text=True, **pipes)


def review(*arguments, **settings):
    with start(*arguments, **settings) as process:
        printed = process.communicate(timeout=PATIENCE)
    return process.returncode, "".join(printed)


@pytest.fixture
def bare(tmp_path):
    """A user with no server and an empty temporary folder, and a branch that breaks a call."""
    commit(tmp_path / "work", LIBRARY)
    run_git(tmp_path / "work", "checkout", "-qb", "topic")
    commit(tmp_path / "work", STRICTER)
    (tmp_path / "t").mkdir()
    return User(tmp_path / "home", TMPDIR=str(tmp_path / "t"), SYMHIVE_REDIS_URL="unix:///nowhere"), tmp_path / "work"


def left_by(user):
    """The processes and the files. Empty folders hold only the sockets whose paths were too long."""
    found = [each for each in user.home.parent.glob("t/**/*") if each.is_file()] + list(user.home.iterdir())
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.cwd().startswith(user.environment["TMPDIR"]):
                found.append(process)
    return found


def test_a_bare_machine_needs_no_set_up_and_keeps_nothing(bare):
    user, folder = bare
    code, printed = review(user, folder / "reviewed", "--format", "sarif")
    [result] = json.loads(printed)["runs"][0]["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (code, result["level"]) == (1, "error")
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("reviewed/till.py", 3)
    assert left_by(user) == []


def test_the_output_is_utf8_whatever_the_pipe_takes(bare):
    user, folder = bare
    (folder / "店.py").write_text(LIBRARY["reviewed/till.py"])
    code, printed = review(user, folder, PYTHONIOENCODING="cp1252")
    assert code == 1 and "breaks 店.py:3 in pay" in printed


@pytest.mark.parametrize(("ending", "code"), [("terminate", 2), ("kill", -9)])
def test_an_interrupted_review_leaves_nothing_running(bare, ending, code):
    user, folder = bare
    with start(user, folder) as process:
        wait_until(lambda: any(user.home.parent.glob("t/*/redis/lock")), "the service to be starting")
        getattr(process, ending)()
        process.communicate(timeout=PATIENCE)
    assert process.returncode == code
    wait_until(lambda: not left_by(user), "the service to end")


def test_a_server_names_the_broken_callers_that_the_key_may_see_and_keeps_no_copy(team):
    library = team.publish(LIBRARY)
    user = team.publish({"shop.py": "import reviewed\n\ndef buy():\n    reviewed.charge(5)\n"})
    mate = team.mate(library, SYMHIVE_SYNC="")
    mate.commit({**STRICTER, "reviewed/till.py": LIBRARY["reviewed/till.py"].replace("(1)", "(1, 2)")})
    code, printed = review(mate.user, mate.folder, "--format", "markdown")
    assert code == 1 and f"breaks `shop.py:4` in `buy` of the repository `{user}`" in printed
    narrow = team.service.with_new_key("read", [library]).key
    code, printed = review(mate.user, mate.folder, "--format", "json", SYMHIVE_KEY=narrow)
    assert (code, json.loads(printed)["files"]) == (0, list(LIBRARY)) and "shop.py" not in printed
    assert not [each for each in copies.every(redis_of(team.service)) if each.folder == str(mate.folder)]
    code, printed = review(mate.user, mate.folder, SYMHIVE_KEY="wrong")
    assert code == 2 and "key" in printed


@pytest.mark.parametrize("base", ["main", "origin/main", "HEAD~1", "v1", "{fork}", ""])
@pytest.mark.parametrize("has_its_tip", [False, True])
def test_the_fetch_command_gives_a_shallow_clone_its_base(bare, monkeypatch, base, has_its_tip):
    _, origin = bare
    fork = run_git(origin, "rev-parse", "main")
    run_git(origin, "tag", "v1", fork)
    run_git(origin.parent, "clone", "-q", "--depth=1", "--branch=topic", origin.as_uri(), "clone")
    clone, base = origin.parent / "clone", base.format(fork=fork)
    if has_its_tip:
        run_git(clone, "fetch", "-q", "--depth=1", "origin", "main:refs/remotes/origin/main")
    monkeypatch.setenv("GITHUB_BASE_REF", "main")
    with pytest.raises(SymhiveError, match="This shallow clone lacks") as refusal:
        find_base(clone, base)
    run_git(clone, *shlex.split(str(refusal.value).partition("Fetch it: git ")[2]))
    assert find_base(clone, base).commit == fork


def test_a_clone_with_nothing_to_compare_does_not_pass(bare, monkeypatch):
    _, folder = bare
    for name in CI_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    run_git(folder, "branch", "-D", "main")
    with pytest.raises(SymhiveError, match="Pass --base"):
        find_base(folder, "")
    (folder / "new.py").touch()
    assert find_base(folder, "").name == "HEAD"
