import base64
from contextlib import contextmanager, suppress

import psutil
import pytest

from symhive.base.hosts.configured import all_hosts
from symhive.base.settings import Settings
from tests.support.git import commit, run_git
from tests.support.github import Api
from tests.support.processes import kill, novel_code, redis_of
from tests.support.service import Refused, running_service, wait_until


@pytest.fixture(autouse=True)
def api(github):
    github.api = Api()
    return github.api


def publish(github, owner, count):
    names = [f"{owner}/r{each}" for each in range(count)]
    for name in names:
        commit(github.work_tree(name), novel_code(1, functions=2))
        github.api.add(f"orgs/{owner}", name)
    return names


@contextmanager
def stalled(github):
    github.open.clear()
    try:
        yield
    finally:
        github.open.set()


def listed(service, owner):
    return [each["repo"] for each in service.call("list_repos")["repos"] if each["repo"].startswith(owner)]


def arguments_under(service):
    found = []
    for process in psutil.Process(service.process.pid).children(recursive=True):
        with suppress(psutil.Error):
            found += process.cmdline()
    return found


def bytes_of(path):
    with suppress(FileNotFoundError):  # such as a lock of git's
        return path.read_bytes()
    return b""


def job(service, started):
    return service.json("GET", f"/v1/jobs/{started['job_id']}")


def test_an_owner_is_listed_through_pages_and_limits_as_one_stream(team, github, api):
    names = publish(github, "paged", 4)
    api.add("orgs/paged", "paged/gone")
    api.git_refusals = [429]
    api.page_size, api.quota, api.left, api.window_seconds = 2, 2, 2, 0.1
    api.scripted = [(403, {"Retry-After": 1}, {"message": "secondary rate limit"})]
    started = team.json("POST", "/v1/jobs", {"type": "index_repos", "owner": f"{github.url}/paged"})
    events = [data for _, data, _ in team.events("GET", f"/v1/jobs/{started['job_id']}/events")]
    assert {data["done"] for data in events if "done" in data} >= {1, 2, 3, 4, 5}
    assert sum("rate limit" in data.get("message", "") for data in events) == 2
    result = events[-1]["result"]
    assert (result["indexed"], result["symbols"], list(result["failed"])) == (4, 8, ["paged/gone"])
    assert (listed(team, "paged/"), api.too_early) == (names, 0)
    assert not api.git_refusals


def test_forks_parse_nothing_and_can_be_left_out(team, github, api):
    team.call("index_repo", url=publish(github, "forked", 1)[0])
    for name, flag in (("forked/copy", "fork"), ("forked/old", "archived")):
        run_git(github.folder, "clone", "-q", "--bare", github.work_tree("forked/r0"), github.work_tree(name))
        api.add("orgs/forked", name, **{flag: True})
    assert team.text("index_repos", owner="forked", forks=False, archived=False).startswith("1 repository")
    everything = team.call("index_repos", owner="forked/*")
    assert (everything["indexed"], everything["files"], everything["parsed"]) == (3, 3, 0)


@pytest.mark.parametrize(("login", "route"), [("Ana", "user"), ("other", "users/ana")])
def test_a_user_is_listed_with_her_private_repositories_if_the_token_is_hers(team, github, api, login, route):
    commit(github.work_tree("ana/notes"), {"a.txt": "a"})
    api.login = login
    api.scripted = [(404, {}, {}), (502, {}, {})] if login == "other" else []
    api.add(route, "ana/notes")
    assert team.call("index_repos", owner="ana")["indexed"] == 1


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((401, {}, {}), "GITHUB_TOKEN"),
        ((200, {}, {"unlike": "GitHub"}), "SYMHIVE_GITHUB_API_URL"),
        ((302, {"Location": "https://{host}/page"}, []), "points outside itself"),
        ((404, {}, {}), "no organisation or user"),
    ],
)
def test_a_listing_that_fails_names_the_cause(team, github, api, reply, cause):
    status, headers, body = reply
    host = github.url.removeprefix("http://")
    api.scripted = [(status, {name: each.format(host=host) for name, each in headers.items()}, body)]
    with pytest.raises(Refused, match=cause):
        team.call("index_repos", owner="broken")


def test_an_enterprise_token_goes_to_its_own_api():
    assert all_hosts(Settings(github_url="https://git.test/"))[0].api_url == "https://git.test/api/v3"
    assert all_hosts(Settings())[0].api_url == "https://api.github.com"


def test_the_command_reads_a_file_as_people_write_it(team, github, tmp_path):
    first, second = publish(github, "filed", 2)
    lines = ["\ufeff# Ours", "", f"  {first}  # the API", f"{github.url}/{first}.git", second, "filed/typo", "a/b/c"]
    (tmp_path / "repos.txt").write_bytes("\r\n".join(lines).encode())
    done = team.cli("index", "--file", str(tmp_path / "repos.txt"))
    assert (done.returncode, listed(team, "filed/")) == (1, [first, second])
    assert "Indexed 2 of 4 repositories" in done.stdout
    assert "filed/typo.git does not exist" in done.stderr
    assert "'a/b/c' does not name a repository" in done.stderr


def test_a_key_imports_and_follows_only_what_it_covers(team, github):
    publish(github, "scoped", 2)
    holder, other = team.with_new_key("write", ["scoped/r0"]), team.with_new_key("write", ["scoped/r1"])
    result = holder.call("index_repos", owner="scoped", urls=["elsewhere/app"])
    assert (listed(team, "scoped/"), [each["repo"] for each in result["failed"]]) == (["scoped/r0"], ["elsewhere/app"])
    assert job(holder, result)["total"] == 2
    assert other.json("GET", "/v1/jobs")["jobs"] == []


def test_cancelling_a_batch_cancels_its_members_and_a_retry_runs_them(team, github):
    names = publish(github, "stopped", 4)
    with stalled(github):
        started = team.call("index_repos", urls=names, wait=False)
        wait_until(lambda: listed(team, "stopped/") == names)
        assert team.json("DELETE", f"/v1/jobs/{started['job_id']}")["state"] == "cancelled"
        wait_until(lambda: listed(team, "stopped/") == [])
    retried = team.json("POST", f"/v1/jobs/{started['job_id']}/retry")
    assert wait_until(lambda: job(team, retried)["result"])["indexed"] == 4


def test_a_batch_goes_on_after_every_process_is_killed(github, api, tmp_path):
    names = publish(github, "resumed", 4)
    api.page_size, api.quota, api.left = 3, 1, 1
    with stalled(github), running_service(tmp_path, **github.settings) as service:
        started = service.call("index_repos", owner="resumed", wait=False)
        wait_until(lambda: "rate limit" in job(service, started)["message"])
        redis_of(service).execute_command("WAITAOF", 1, 0, 5000)
        supervisor = psutil.Process(service.process.pid)
        kill([supervisor, *supervisor.children(recursive=True)])
    with running_service(tmp_path, **github.settings) as service:
        assert wait_until(lambda: job(service, started)["result"])["indexed"] == 4
        assert listed(service, "resumed/") == names


def test_no_token_is_in_redis_a_file_a_log_or_an_argument(team, github, api):
    commit(github.work_tree("private/app"), {"a.py": ""})
    api.add("orgs/private", "private/app")
    typed = [github.url.replace("//", "//ana:typed-secret@") + path for path in ("/private/app", "/bad")]
    with stalled(github):
        started = team.call("index_repos", owner="private", urls=[*typed, "ana:typed-secret@git.test/a/b"], wait=False)
        wait_until(lambda: any(path.startswith("/private/app.") for path, _ in github.requests))
        arguments = str(arguments_under(team))
    assert wait_until(lambda: job(team, started)["result"])["indexed"] == 1
    assert "private/app.git" in arguments
    redis_of(team).execute_command("WAITAOF", 1, 0, 5000)
    files = [team.folder / "log", *filter(lambda path: path.is_file(), team.home.rglob("*"))]
    written = b"".join([arguments.encode(), *map(bytes_of, files)])
    encoded = base64.b64encode(f"x-access-token:{github.token}".encode()).decode()
    assert b"private/app" in written
    assert not [each for each in (github.token, encoded, "typed-secret", team.key) if each.encode() in written]
