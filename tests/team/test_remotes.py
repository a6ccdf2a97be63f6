"""Fetching under the git set-ups that people have, from hosts that move, refuse or never answer."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from symhive.base.errors import SymhiveError
from symhive.base.hosts.host import Token
from symhive.base.settings import Settings
from symhive.runtime.sources import url_source
from symhive.store import indexing, repos
from symhive_workers import clones, poller
from tests.support.bridge import User
from tests.support.git import commit, run_git, serving_git
from tests.support.processes import children, is_gone, kill, novel_code, redis_of
from tests.support.service import running_service, wait_until


@pytest.fixture
def fetch(github, tmp_path, monkeypatch):
    """Fetches as a worker does. `config` is the user's own git configuration."""

    def fetch_with(name, token=github.token, config=""):
        (tmp_path / ".gitconfig").write_text(config)
        monkeypatch.setenv("HOME", str(tmp_path))
        monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        monkeypatch.delenv("GIT_CONFIG_GLOBAL", raising=False)
        settings = Settings(home=str(tmp_path / "home"), github_url=github.url)
        return clones.fetch(url_source(name, None, settings), settings, Token(token, "GITHUB_TOKEN"))

    return fetch_with


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def over_ssh(github, program):
    return f'[url "ssh://git@127.0.0.1{github.folder}/"]\ninsteadOf = {github.url}/\n[core]\nsshCommand = {program}\n'


def test_a_url_that_the_user_rewrites_is_fetched_over_ssh(github, fetch, tmp_path, monkeypatch):
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    head = commit(github.work_tree("private/ssh"), {"a.txt": "a"})
    ssh = script(tmp_path / "ssh", 'for command; do :; done; exec sh -c "git ${command#git-}"')
    assert fetch("private/ssh", token="", config=over_ssh(github, ssh)) == head
    script(ssh, 'echo "Permission denied (publickey)." >&2; exit 255')
    with pytest.raises(SymhiveError, match=r"Permission denied \(publickey\).*config set SSH_AUTH_SOCK"):
        fetch("private/ssh", config=over_ssh(github, ssh))


def test_a_credential_helper_is_asked_but_never_blamed_for_the_token(github, fetch, tmp_path):
    head, stored = commit(github.work_tree("private/helped"), {"a.txt": "a"}), tmp_path / "credentials"
    stored.write_text(github.url.replace("//", f"//x-access-token:{github.token}@") + "\n")
    config = f"[credential]\nhelper = store --file {stored}\n"
    with pytest.raises(SymhiveError, match="or set GITHUB_TOKEN"):
        fetch("private/helped", token="")
    with pytest.raises(SymhiveError, match="GITHUB_TOKEN: it has expired"):
        fetch("private/helped", token="expired", config=config)
    assert fetch("private/helped", token="", config=config) == head


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_the_defaults_of_git_3(github, fetch, object_format):
    name = f"future/{object_format}"
    run_git(github.folder, "init", "-q", "-b", "main", f"--object-format={object_format}", github.work_tree(name))
    first, second = (commit(github.work_tree(name), {"a.txt": text}) for text in "ab")
    config = "[safe]\nbareRepository = explicit\n[init]\ndefaultObjectFormat = sha256\ndefaultRefFormat = reftable\n"
    assert [fetch(each, config=config) for each in (name, f"{name}@{first}", f"{name}@{first[:8]}")] == [
        second, first, first,
    ]  # fmt: skip


def test_a_sha256_repository_is_indexed_polled_and_has_history(team, github):
    tree = github.work_tree("future/whole")
    run_git(github.folder, "init", "-q", "-b", "main", "--object-format=sha256", tree)
    heads = [commit(tree, {"a.py": f"def f():\n    return {each}\n"}) for each in range(2)]
    team.call("index_repo", url="future/whole")
    events = team.call("get_symbol_history", repo="future/whole", symbol_id="f")["events"]
    assert [each["commit"] for each in events] == heads[::-1]
    settings = Settings(github_url=github.url)
    assert clones.remote_commits([url_source("future/whole", None, settings)], settings, Token()) == heads[1:]


def test_a_renamed_repository_keeps_updating(github, fetch):
    commit(github.work_tree("private/before"), {"a.txt": "a"})
    fetch("private/before")
    github.work_tree("private/before").rename(github.work_tree("private/after"))
    github.moved["private/before"] = f"{github.url}/private/after.git"
    head = commit(github.work_tree("private/after"), {"a.txt": "b"})
    assert fetch("private/before") == head
    settings = Settings(github_url=github.url)
    source, moves = url_source("private/before", None, settings), []
    assert clones.remote_commits([source], settings, Token(github.token), moves.append) == [head]
    assert moves == [github.moved["private/before"]]


def test_a_move_to_another_host_takes_no_token_along(github, fetch, tmp_path, monkeypatch):
    with serving_git(tmp_path / "other") as other:
        head = commit(other.work_tree("new/app"), {"a.txt": "a"})
        github.moved["left/app"] = f"{other.url}/new/app.git"
        with pytest.raises(SymhiveError, match="SYMHIVE_GIT_HOSTS"):
            fetch("left/app")
        assert not other.requests
        monkeypatch.setenv("SYMHIVE_GIT_HOSTS", other.url)
        assert fetch("left/app") == head
        assert {authorization for _, authorization in other.requests} == {None}

        commit(github.work_tree("private/target"), {"a.txt": "a"})
        other.moved["new/pointer"] = f"{github.url}/private/target.git"
        with pytest.raises(SymhiveError, match="is private"):
            fetch(f"{other.url}/new/pointer")


def test_a_token_that_single_sign_on_blocks_is_to_be_authorised(github, fetch):
    github.refusals["sso/app"] = (403, "The 'sso' organization has enabled or enforced SAML SSO.\n")
    with pytest.raises(SymhiveError, match="Configure SSO"):
        fetch("sso/app")


def test_an_empty_repository_is_indexed_and_fills_with_the_first_push(team, github):
    run_git(github.folder, "init", "-q", "-b", "main", github.work_tree("fresh/empty"))
    github.api.add("orgs/fresh", "fresh/empty")
    assert team.cli("index", "--owner", "fresh").returncode == 0
    assert "no commits yet" in team.text("get_evolution_timeline", repo="fresh/empty")
    assert team.call("get_review_context", repo="fresh/empty")["files"] == []
    commit(github.work_tree("fresh/empty"), {"a.py": ""})
    assert team.call("index_repo", url="fresh/empty")["files"] == 1


@pytest.mark.parametrize("scheme", ["http", "https", "ssh"])
def test_a_silent_host_times_out(github, fetch, tmp_path, monkeypatch, scheme):
    monkeypatch.setenv("SYMHIVE_GIT_SILENCE_SECONDS", "0.3")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        config = f'[url "{scheme}://127.0.0.1:{silent.getsockname()[1]}/"]\ninsteadOf = {github.url}/\n'
        if scheme == "ssh":
            config = over_ssh(github, script(tmp_path / "ssh", "exec sleep 100"))
        with pytest.raises(SymhiveError, match=r"sent nothing for 0\.3 s"):
            fetch("silent/app", config=config)


@pytest.fixture
def silent(github):
    """Makes the host stop answering, once called."""
    yield github.open.clear
    github.open.set()


def transfers(service, count):
    """Every process of the fetches under way, once `count` of them wait for the host."""

    def found():
        with suppress(psutil.Error):
            tree = [each for worker in children(service, "network") for each in worker.children(recursive=True)]
            return tree if sum("git-remote-http" in each.name() for each in tree) == count else None

    return wait_until(found)


def test_local_work_goes_on_beside_silent_fetches_and_cancelling_ends_them(team, github, silent):
    for each in range(2):
        commit(github.work_tree("quiet/known"), {"a.py": f"def f():\n    return {each}\n"})
    team.call("index_repo", url="quiet/known")
    team.call("get_code_churn", repo="quiet/known")
    silent()
    started = [team.call("index_repo", url=f"quiet/{name}", wait=False) for name in ("known", "b", "c")]
    processes = transfers(team, 3)
    started.append(team.call("index_repos", urls=[f"quiet/bulk{each}" for each in range(3)], wait=False))

    project = team.index(novel_code(1))
    assert team.call("get_code_churn", repo="quiet/known")["commits"] == 2
    assert project.call("diff_since_index")["total"] == 0
    assert not any(map(is_gone, processes))

    for each in reversed(started):
        team.json("DELETE", f"/v1/jobs/{each['job_id']}")
    wait_until(lambda: all(map(is_gone, processes)))
    assert {team.json("GET", f"/v1/jobs/{each['job_id']}")["state"] for each in started} == {"cancelled"}
    assert "sent nothing" not in team.log()


def test_a_folder_does_not_wait_for_its_turn_behind_an_import(team, silent):
    project, redis = team.index(novel_code(1)), redis_of(team)
    repo_id = next(each.id for each in repos.every(redis) if each.name == project.repo)
    silent()
    started = team.call("index_repos", urls=[f"quiet/many{each}" for each in range(4)], wait=False)
    processes = transfers(team, indexing.ADMITTED_AT_ONCE)
    ticket = indexing.refresh(redis, repo_id, [indexing.EVERYTHING], bulk=True)
    wait_until(lambda: repos.get(redis, repo_id).settled >= ticket)
    assert not any(map(is_gone, processes))
    team.json("DELETE", f"/v1/jobs/{started['job_id']}")
    wait_until(lambda: all(map(is_gone, processes)))


def test_the_fetch_of_a_killed_worker_ends_with_it_and_is_made_again(team, github, silent):
    commit(github.work_tree("quiet/killed"), {"a.py": ""})
    silent()
    started = team.call("index_repo", url="quiet/killed", wait=False)
    processes = transfers(team, 1)
    kill([processes[0].parent()])
    wait_until(lambda: all(map(is_gone, processes)))
    github.open.set()
    wait_until(lambda: team.json("GET", f"/v1/jobs/{started['job_id']}")["state"] == "done")


def test_polling_gives_up_on_a_silent_host_without_asking_for_each_url(github, silent, tmp_path, monkeypatch):
    monkeypatch.setenv("SYMHIVE_GIT_SILENCE_SECONDS", "0.3")
    monkeypatch.setattr(poller, "AT_ONCE", 1)
    with running_service(tmp_path, SYMHIVE_POLL_SECONDS="0") as service:
        redis, settings = redis_of(service), Settings(home=str(service.home), github_url=github.url)
        for each in range(4):
            repos.register(redis, url_source(f"down/r{each}", None, settings))
        silent()
        poller.poll_once(redis, settings)
        assert ["sent nothing" in each.error for each in repos.every(redis)] == [True] * 4
        assert sum(path.startswith("/down/") for path, _ in github.requests) <= 1


@pytest.fixture
def old_git(tmp_path):
    """The PATH of a machine whose git says that it is 2.30, and notes each other use in the file `used`."""
    (tmp_path / "bin").mkdir()
    version = f'[ "$1" = version ] && touch {tmp_path}/asked && exec echo git version 2.30.2'
    script(tmp_path / "bin/git", f'{version}\ntouch {tmp_path}/used\nexec {shutil.which("git")} "$@"')
    return f"{tmp_path}/bin{os.pathsep}{os.environ['PATH']}"


@pytest.mark.parametrize("command", ["up --port 0", "worker --queue index", "watcher", "doctor"])
def test_an_old_git_is_refused(team, old_git, tmp_path, command):
    done = team.cli(*command.split(), PATH=old_git)
    assert done.returncode == 1
    assert "git 2.30.2 is too old" in done.stdout + done.stderr
    assert not (tmp_path / "used").exists()


def test_a_bridge_runs_no_old_git_and_says_why_no_service_starts(old_git, tmp_path):
    commit(tmp_path / "project", {"src/a.py": ""})
    with User(tmp_path / "user", PATH=old_git).bridge(tmp_path / "project/src") as bridge:
        bridge.open()
        assert "git 2.30.2 is too old" in str(bridge.ask("tools/call", name="list_repos", arguments={}))
    assert not (tmp_path / "used").exists()


def test_a_hook_runs_no_old_git(team, old_git, tmp_path):
    commit(tmp_path / "project", {"src/a.py": ""})
    user = User(tmp_path / "user", SYMHIVE_URL=team.url, SYMHIVE_KEY=team.key, SYMHIVE_HOOK_MS="60000")
    event = {"hook_event_name": "SessionStart", "cwd": str(tmp_path / "project/src")}
    command = [sys.executable, "-c", "from symhive_cli.hook import main; main()"]
    subprocess.run(command, input=json.dumps(event), env=user.environment | {"PATH": old_git}, text=True, check=True)
    assert (tmp_path / "asked").exists()
    assert not (tmp_path / "used").exists()
