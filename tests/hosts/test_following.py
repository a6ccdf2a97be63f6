"""An indexed owner stays current, and a host's passing fault removes nothing."""

import pytest

from symhive.base.settings import Settings
from symhive.store import owners
from symhive_workers import poller
from tests.support.hosts import commits
from tests.support.processes import redis_of
from tests.support.service import Refused, wait_until


@pytest.fixture
def gitlab(hosts):
    return hosts["gitlab"]


def followed(service, name):
    return next((each for each in service.json("GET", "/v1/hosts")["owners"] if each["owner"] == name), None)


def list_again(service, name):
    """Returns the names of the owner's repositories after a listing."""
    redis = redis_of(service)
    [before] = [each for each in owners.every(redis) if each.name == name]
    owners.ask_listing(redis, before)
    wait_until(lambda: getattr(owners.get(redis, before.id), "tried_at", 0) != before.tried_at)
    wait_until(lambda: all(commits(service, f"{name}/").values()))
    return sorted(each.removeprefix(f"{name}/") for each in commits(service, f"{name}/"))


def test_new_renamed_archived_and_deleted_repositories_are_followed(hive, gitlab):
    for name in ("old", "retired", "deleted", "unwanted", "missed", "leaving"):
        gitlab.create(f"grown/{name}", {"a.py": f"def {name}(): ...\n"})
    hive.call("index_repos", owner=f"{gitlab.url}/grown", urls=[f"{gitlab.url}/grown/old@main"], archived=False)
    hive.call("learn_from_changes", repo="grown/old", message="It rounds down", symbol_ids=["old"])
    hive.call("remove_repo", repo="grown/unwanted")
    gitlab.rename("grown/old", "grown/sub/new")
    gitlab.rename("grown/unwanted", "grown/still-unwanted")
    gitlab.rename("grown/leaving", "elsewhere/left")
    gitlab.projects["grown/retired"].is_archived = True
    del gitlab.projects["grown/deleted"]
    gitlab.unlisted.add("grown/missed")
    assert list_again(hive, "grown") == ["missed", "sub/new", "sub/new@main"]
    assert hive.call("get_symbol", repo="elsewhere/left", symbol_id="leaving")
    assert "It rounds down" in str(hive.call("recall_with_code", repo="grown/sub/new", task="rounds"))
    for former in ("grown/old", f"{gitlab.url}/grown/old.git"):
        assert hive.call("get_symbol", repo=former, symbol_id="old")
    with pytest.raises(Refused, match="No repository"):
        hive.with_new_key("read", ["grown/old"]).call("get_symbol", repo="grown/old", symbol_id="old")

    gitlab.projects["grown/retired"].is_archived = False
    gitlab.create("grown/old", {"a.py": "def namesake(): ...\n"})
    assert list_again(hive, "grown") == ["missed", "old", "retired", "sub/new", "sub/new@main"]
    assert hive.call("get_symbol", repo="grown/old", symbol_id="namesake")
    state = followed(hive, "grown")
    assert [state[each] for each in ("state", "listed", "wanted", "indexed")] == ["current", 5, 4, 4]


def test_a_token_that_is_wrong_or_gone_removes_nothing_and_a_new_one_needs_no_restart(hive, gitlab):
    gitlab.create("locked/app")
    hive.call("index_repos", owner=f"{gitlab.url}/locked")
    entry = f"host/{gitlab.url}"
    try:
        hive.call("vault_store", key=entry, value="expired")
        assert list_again(hive, "locked") == ["app"]
        assert "has expired" in followed(hive, "locked")["error"]
        hive.call("vault_delete", key=entry)
        assert list_again(hive, "locked") == ["app"]
        assert "symhive vault store host/127.0.0.1" in followed(hive, "locked")["error"]
    finally:
        hive.call("vault_store", key=entry, value=gitlab.token)
    gitlab.create("locked/next")
    assert list_again(hive, "locked") == ["app", "next"]
    assert followed(hive, "locked")["state"] == "current"


def test_polling_adds_what_the_key_covers_until_the_owner_is_unfollowed(hive, gitlab):
    gitlab.create("polled/app-1")
    hive.with_new_key("write", ["polled/app-*"]).call("index_repos", owner=f"{gitlab.url}/polled")
    gitlab.create("polled/secret")
    gitlab.create("polled/app-2")
    poller.list_owners_due(redis_of(hive), Settings(), 0)
    wait_until(lambda: commits(hive, "polled/").get("polled/app-2"))
    assert sorted(commits(hive, "polled/")) == ["polled/app-1", "polled/app-2"]
    assert hive.cli("hosts", "unfollow", "polled").stdout == f"{gitlab.url}/polled is no longer followed.\n"
    assert followed(hive, "polled") is None


def test_a_repository_that_fails_to_index_is_named_and_tried_again(hive, gitlab):
    gitlab.create("flaky/app")
    gitlab.server.refusals["flaky/app"] = (403, "")
    assert hive.call("index_repos", owner=f"{gitlab.url}/flaky")["failed"]
    assert "Not indexed: flaky/app" in hive.cli("hosts", "list").stdout
    del gitlab.server.refusals["flaky/app"]
    assert list_again(hive, "flaky") == ["app"]


def test_an_import_that_is_cancelled_does_not_go_on_by_itself(hive, gitlab):
    gitlab.create("regretted/app")
    gitlab.server.open.clear()
    try:
        job_id = hive.call("index_repos", owner=f"{gitlab.url}/regretted", wait=False)["job_id"]
        wait_until(lambda: followed(hive, "regretted"))
        hive.json("DELETE", f"/v1/jobs/{job_id}")
    finally:
        gitlab.server.open.set()
    assert list_again(hive, "regretted") == []
    assert followed(hive, "regretted") is None
