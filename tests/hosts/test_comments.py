"""The one comment on a pull request: whom it may name, and how it gets through faults."""

import pytest

from tests.support.service import wait_until

SERVER = 'from flask import Flask\napp = Flask(__name__)\n\n@app.get("/invoices/{0}")\ndef invoices(): ...\n'.format
CLIENT = 'import requests\n\ndef load():\n    return requests.get("http://billing:8000/invoices/{0}")\n'.format


@pytest.fixture
def gitlab(hosts):
    return hosts["gitlab"]


def reviews_of(service, name):
    found = service.json("GET", "/v1/jobs?limit=200")["jobs"]
    return [each for each in found if (each["type"], each["repo"]) == ("review_pull", name) and each["finished_at"]]


def review(service, host, name):
    """The comments after one more review."""
    before = len(reviews_of(service, name))
    host.deliver(service, *host.proposed(name))
    wait_until(lambda: len(reviews_of(service, name)) > before)
    return list(host.comments_on(name).values())


def test_a_comment_names_only_what_all_its_readers_may_see(hive, hosts, gitlab):
    clients = {"users/open": gitlab, "users/shared": gitlab, "users/secret": gitlab, "users/afar": hosts["forgejo"]}
    for name, host in clients.items():
        host.create(name, {f"{name[6:]}.py": CLIENT("unpaid")}, is_public=name in ("users/open", "users/afar"))
    gitlab.create("once/billing", {"app.py": SERVER("unpaid")})
    hive.call("index_repos", urls=[f"{host.url}/{name}" for name, host in (clients | {"once/billing": gitlab}).items()])
    gitlab.propose("once/billing", {"app.py": SERVER("due")})

    def named(text):
        return [name for name in clients if name[6:] in text]

    [text] = review(hive, gitlab, "once/billing")
    assert named(text) == ["users/open", "users/shared"]
    assert "code in 2 other repositories" in text
    gitlab.projects["once/billing"].is_public = True
    [text] = review(hive, gitlab, "once/billing")
    assert named(text) == ["users/open"]
    assert "other repositories" not in text and "not public were not checked" in text
    gitlab.projects["users/open"].is_public = False
    assert named(*review(hive, gitlab, "once/billing")) == []


def test_there_stays_one_comment_and_it_never_outlives_its_commit(hive, gitlab):
    name = "only/app"
    gitlab.create(name)
    hive.call("index_repo", url=f"{gitlab.url}/{name}")
    head = gitlab.propose(name, {"@everyone #1.py": "def added(): ..."})
    gitlab.loses_replies = 1
    [text] = review(hive, gitlab, name)
    assert head[:7] in text

    gitlab.server.refusals[name] = (403, "")
    [text] = review(hive, gitlab, name)
    assert "could not be reviewed" in text
    failed = reviews_of(hive, name)[0]
    assert "does not exist or is private" in failed["error"]["message"]

    del gitlab.server.refusals[name]
    del gitlab.comments[next(iter(gitlab.comments_on(name)))]
    hive.json("POST", f"/v1/jobs/{failed['job_id']}/retry")
    [text] = wait_until(lambda: gitlab.comments_on(name)).values()
    assert head[:7] in text


def test_no_pull_request_is_reviewed_unasked(hive, gitlab):
    gitlab.create("unasked/app")
    hive.call("index_repo", url=f"{gitlab.url}/unasked/app")
    assert gitlab.deliver(hive, *gitlab.proposed("unasked/app")).json() == {"refreshed": []}


def test_a_push_during_a_review_is_reviewed_after_it(hive, gitlab):
    name = "ongoing/app"
    gitlab.create(name)
    hive.call("index_repo", url=f"{gitlab.url}/{name}")
    gitlab.propose(name, {"a.py": "x = 1"})
    asked = len(gitlab.server.requests)
    gitlab.server.open.clear()
    try:
        gitlab.deliver(hive, *gitlab.proposed(name))
        wait_until(lambda: gitlab.server.requests[asked:], "the fetch")
        head = gitlab.propose(name, {"a.py": "x = 2"})
        gitlab.deliver(hive, *gitlab.proposed(name))
    finally:
        gitlab.server.open.set()
    wait_until(lambda: len(reviews_of(hive, name)) == 2)
    [text] = gitlab.comments_on(name).values()
    assert head[:7] in text
