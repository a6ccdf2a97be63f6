"""Indexing by URL, from real git over HTTP."""

import pytest

from symhive.base.errors import SymhiveError
from symhive.base.git import git
from symhive.base.hosts.host import Token
from symhive.base.settings import Settings
from symhive.runtime.sources import url_source
from symhive.store import indexing, jobs
from symhive.store.indexing import ADMITTED_AT_ONCE, IndexRequest
from symhive_workers import clones
from tests.support.git import commit, run_git, serving_git
from tests.support.processes import novel_code, redis_of
from tests.support.service import Refused, running_service, wait_until

TOKEN = "token-for-tests"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving_git(tmp_path_factory.mktemp("git"), TOKEN) as running:
        yield running


@pytest.fixture(scope="module")
def service(tmp_path_factory, server):
    with running_service(tmp_path_factory.mktemp("urls"), SYMHIVE_GITHUB_URL=server.url, GITHUB_TOKEN=TOKEN) as running:
        yield running


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("octo/my.cat", "octo/my.cat"),
        (" https://github.com/octo/cat.git/ ", "octo/cat"),
        ("https://user:secret@www.GitHub.com/octo/cat?tab=readme#top", "octo/cat"),
        ("github.com/octo/cat/tree/feature/x", "octo/cat@feature/x"),
        ("https://github.com/octo/tree/tree/v1", "octo/tree@v1"),
        ("git@github.com:octo/cat.git", "octo/cat"),
        ("ssh://git@github.com/octo/cat", "octo/cat"),
        ("octo/cat@v1.0", "octo/cat@v1.0"),
    ],
)
def test_spellings(typed, name):
    source = url_source(typed, None, Settings())
    assert (source.name, source.url) == (name, f"https://github.com/{name.partition('@')[0]}.git")


@pytest.mark.parametrize(
    "typed",
    ["", "cat", "a/../b", "a/b@--all", "a/b@x:y", "file:///tmp/a", "https://github.com.test/a/b", "git@other.test:a/b"],
)
def test_other_hosts_and_malformed_names_are_refused(typed):
    with pytest.raises(SymhiveError):
        url_source(typed, None, Settings())


def test_any_ref_is_indexed_and_a_second_run_parses_only_the_change(service, server):
    tree = server.work_tree("team/app")
    first = commit(tree, {**novel_code(2), ".symhiveignore": "*.md", "a.md": "", ".env": "KEY=value"})
    run_git(tree, "tag", "-a", "-m", "One", "v1")
    assert service.call("index_repo", url="team/app")["parsed"] >= 2
    commit(tree, {"new.py": novel_code(1)["m0.py"]})
    again = service.call("index_repo", url=f"{server.url}/team/app.git")
    assert (again["repo"], again["files"], again["parsed"]) == ("team/app", 5, 1)
    for ref in ("v1", first, first[:8]):
        old = service.call("index_repo", url="team/app", ref=ref)
        assert (old["repo"], old["files"], old["parsed"]) == (f"team/app@{ref}", 4, 0)
    assert service.call("get_file_content", repo="team/app", file_path=".env")["content"] == "KEY=HIDDEN_BY_SYMHIVE"


def test_the_page_of_a_folder_names_the_branch_that_it_begins_with(service, server):
    tree = server.work_tree("team/pages")
    first = commit(tree, {"sub/dir/a.txt": "a"})
    run_git(tree, "branch", "fix/it")
    for ref in ("main", "fix/it", first):
        indexed = service.call("index_repo", url=f"{server.url}/team/pages/tree/{ref}/sub/dir")
        assert indexed["repo"] == f"team/pages@{ref}"
    for url in (f"{server.url}/team/pages/tree/none/sub", "team/pages@main/sub"):
        with pytest.raises(Refused, match="has no ref"):
            service.call("index_repo", url=url)


def test_a_private_repository_is_read_with_a_token_that_is_stored_nowhere(service, server):
    commit(server.work_tree("private/app"), {"a.txt": "a"})
    assert service.call("index_repo", url="private/app")["files"] == 1
    assert not [path for path in service.home.rglob("*") if path.is_file() and TOKEN.encode() in path.read_bytes()]


@pytest.mark.parametrize(("url", "cause"), [("team/none", "does not exist"), ("team/real@none", "has no ref")])
def test_what_cannot_be_fetched_says_why_and_leaves_no_repository(service, server, url, cause):
    commit(server.work_tree("team/real"), {"a.txt": "a"})
    with pytest.raises(Refused, match=cause):
        service.call("index_repo", url=url)
    assert url not in [each["repo"] for each in service.call("list_repos")["repos"]]


def test_history_is_fetched_when_asked_for_and_then_kept(server, tmp_path):
    settings, tree = Settings(home=str(tmp_path), github_url=server.url), server.work_tree("team/old")
    source = url_source("team/old", None, settings)

    def commits():
        head = clones.fetch(source, settings, Token())
        return int(git(clones.clone_path(source.url, settings), "rev-list", "--count", operands=[head]))

    for _ in range(3):
        commit(tree, {})
    assert commits() == 1
    clones.fetch_history(source, settings, Token())
    commit(tree, {})
    assert commits() == 4


def test_a_bulk_import_takes_turns_and_delays_no_other_request(service, server):
    redis, settings = redis_of(service), Settings(github_url=server.url)
    names = [f"bulk/r{each}" for each in range(6)]
    for name in names[1:]:
        commit(server.work_tree(name), {"a.txt": name})

    def states():
        return [jobs.get(redis, job.job_id).state for job in submitted]

    server.open.clear()
    submitted = [indexing.submit(redis, IndexRequest(url_source(name, None, settings), bulk=True)) for name in names]
    wait_until(lambda: states().count("running") == ADMITTED_AT_ONCE)
    assert service.index(novel_code(1)).indexed["state"] == "done"
    assert states().count("running") == ADMITTED_AT_ONCE
    server.open.set()
    wait_until(lambda: states() == ["failed"] + ["done"] * 5)
