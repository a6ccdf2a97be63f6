import hmac
import json
from urllib.parse import urlencode

import msgspec
import pytest

from symhive.store import repos, scrubbing
from tests.pipeline.secret_samples import TOKENS
from tests.pipeline.test_scrubbing import stored_unmasked
from tests.support.git import commit, run_git
from tests.support.processes import children, kill, paused, redis_of
from tests.support.service import running_service, wait_until


def deliver(service, payload, secret="hush", event="push", form=False):
    body = (urlencode({"payload": json.dumps(payload)}) if form else json.dumps(payload)).encode()
    signature = f"sha256={hmac.digest(secret.encode(), body, 'sha256').hex()}"
    headers = {"X-Hub-Signature-256": signature, "X-GitHub-Event": event}
    return service.using("").http.post("/v1/webhooks/github", content=body, headers=headers)


def push(name, ref, after):
    return {"ref": ref, "after": after, "repository": {"full_name": name, "default_branch": "main"}}


def row(service, name):
    return next(each for each in service.call("list_repos")["repos"] if each["repo"] == name)


@pytest.mark.parametrize("form", [False, True])
def test_a_signed_push_refreshes_the_ref_that_moved_and_only_once(team, github, form):
    name = f"hooked/{form}"
    commit(github.work_tree(name), {"a.py": ""})
    run_git(github.work_tree(name), "branch", "dev")
    team.call("index_repos", urls=[name, f"{name}@dev", f"{name}@main"])
    event = push(name.upper(), "refs/heads/main", commit(github.work_tree(name), {"a.py": "def pushed(): ..."}))
    assert deliver(team, event | {"ref": "refs/heads/old/main"}).json() == {"refreshed": []}
    assert deliver(team, event, form=form).json() == {"refreshed": [name, f"{name}@main"]}
    wait_until(lambda: {row(team, each)["commit"] for each in (name, f"{name}@main")} == {event["after"]})
    assert team.call("get_symbol", repo=name, symbol_id="pushed")
    assert deliver(team, event).json() == {"refreshed": []}


def test_a_push_may_be_as_large_as_github_allows(team, github):
    commit(github.work_tree("hooked/large"), {"a.py": ""})
    team.call("index_repo", url="hooked/large")
    event = push("hooked/large", "refs/heads/main", "1" * 40)
    assert deliver(team, event | {"commits": "x" * 25_000_000}).json() == {"refreshed": ["hooked/large"]}
    assert deliver(team, event | {"commits": "x" * 27_000_000}).json()["error"]["code"] == "too_large"


def test_other_deliveries_change_nothing(team, service):
    event = push("hooked/unknown", "refs/heads/main", "1" * 40)
    assert deliver(team, event).json() == deliver(team, {}, event="ping").json() == {"refreshed": []}
    assert deliver(team, event, secret="guess").status_code == 401
    assert deliver(team, {"ref": 1}).status_code == 400
    assert deliver(service, event, secret="").status_code == 403


def test_polling_follows_branches_and_tags_and_fetches_only_what_moved(github, tmp_path):
    def requests(name, kind):
        return sum(path.startswith(f"/{name}.git/{kind}") for path, _ in github.requests)

    moving, still = github.work_tree("polled/moving"), github.work_tree("polled/still")
    for tree in (moving, still):
        commit(tree, {"a.py": ""})
        run_git(tree, "tag", "-a", "-m", "Latest", "latest")
    names = ["polled/moving", "polled/moving@latest", "polled/still", "polled/still@latest"]
    with running_service(tmp_path, SYMHIVE_POLL_SECONDS="0.1", **github.settings) as service:
        service.call("index_repos", urls=names)
        before, asked = [row(service, name) for name in names[2:]], requests("polled/still", "info")
        head = commit(moving, {"a.py": "def polled(): ..."})
        run_git(moving, "tag", "-f", "-a", "-m", "Latest", "latest")
        wait_until(lambda: {row(service, name)["commit"] for name in names[:2]} == {head})
        wait_until(lambda: requests("polled/still", "info") >= asked + 2)
        assert [row(service, name) for name in names[2:]] == before  # a run would have changed `indexed_at`

        still.rename(still.with_name("away"))
        wait_until(lambda: "does not exist" in row(service, "polled/still")["error"])
        assert service.call("get_file_tree", repo="polled/still")["stale"]
        still.with_name("away").rename(still)
        wait_until(lambda: row(service, "polled/still")["state"] == "ready")


def test_a_push_to_a_renamed_repository_is_matched_once_the_move_is_known(team, github):
    commit(github.work_tree("hooked/before"), {"a.py": ""})
    team.call("index_repo", url="hooked/before")
    github.work_tree("hooked/before").rename(github.work_tree("hooked/after"))
    github.moved["hooked/before"] = f"{github.url}/hooked/after.git"
    team.call("index_repo", url="hooked/before")
    event = push("hooked/after", "refs/heads/main", commit(github.work_tree("hooked/after"), {"a.py": "x = 1"}))
    assert deliver(team, event).json() == {"refreshed": ["hooked/before"]}
    wait_until(lambda: row(team, "hooked/before")["commit"] == event["after"])


def test_only_the_webhook_takes_a_large_body_without_a_key(team):
    stranger, body = team.using("").http, json.dumps({"code": "x" * 100_000}).encode()
    assert stranger.post("/v1/join", content=body).json()["error"]["code"] == "too_large"
    assert stranger.post("/v1/join", content=iter([body])).status_code == 413  # its length is not declared


def test_after_an_upgrade_masked_files_are_parsed_without_waiting_for_their_host(github, tmp_path):
    code = 'def connect(token="{}"): ...\n'.format
    commit(github.work_tree("upgraded/lib"), {"a.py": code("")})
    with running_service(tmp_path, "--workers", "1", SYMHIVE_POLL_SECONDS="0", **github.settings) as service:
        service.call("index_repo", url="upgraded/lib")
        [repo] = repos.every(redis := redis_of(service))
        entry = stored_unmasked(redis, code(TOKENS[0]), "python")
        redis.hset(repos.key(repo.id, "files"), "a.py", msgspec.msgpack.encode(entry))
        repos.update(redis, repo.id, extractor="released")
        asked = len(github.requests)
        github.open.clear()
        try:
            with paused(children(service, "network")):
                scrubbing.scrub(redis)
                assert repos.get(redis, repo.id).pending  # so no answer takes the missing symbols for the truth
            kill(children(service, "janitor"))  # it looks for outdated repositories when it starts
            wait_until(lambda: any("upgraded/lib" in path for path, _ in github.requests[asked:]), "the fetch")
            assert "HIDDEN_BY_SYMHIVE" in str(service.call("get_symbol", repo="upgraded/lib", symbol_id="connect"))
        finally:
            github.open.set()
        wait_until(lambda: row(service, "upgraded/lib")["state"] == "ready")
