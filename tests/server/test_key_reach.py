"""A key never gains a source that its maker did not grant."""

import secrets

import pytest

from symhive.store import migrations, repos
from symhive.store.connection import FORMAT_KEY, PREFIX
from tests.support.git import commit, run_git, serving_git
from tests.support.processes import redis_of
from tests.support.service import Refused, running_service

CODE = {"a.py": "def one(): ...\n"}


@pytest.fixture(scope="module")
def hosts(tmp_path_factory):
    with serving_git(tmp_path_factory.mktemp("first")) as first, serving_git(tmp_path_factory.mktemp("other")) as other:
        yield first, other


@pytest.fixture(scope="module")
def service(tmp_path_factory, hosts):
    folder = tmp_path_factory.mktemp("reach")
    urls = {"SYMHIVE_GITHUB_URL": hosts[0].url, "SYMHIVE_GIT_HOSTS": hosts[1].url}
    with running_service(folder, "--workers", "1", SYMHIVE_ROOTS=str(folder / "projects"), **urls) as running:
        yield running


@pytest.fixture
def api():
    return f"api{secrets.token_hex(3)}"


def seen(caller):
    return [each["repo"] for each in caller.call("list_repos")["repos"]]


def add(caller, folder):
    return caller.call("index_folder", path=str(folder))["repo"]


def add_url(service, host, name, ref=None):
    commit(host.work_tree(name), CODE)
    return service.call("index_repo", url=f"{host.url}/{name}", ref=ref)["repo"]


def test_a_namesake_is_outside_an_older_key_whoever_indexes_it(service, api):
    service.index(CODE, f"shop/{api}")
    key, payroll = service.with_new_key("write", [f"{api}*"]), service.new_folder(CODE, f"payroll/{api}")
    with pytest.raises(Refused, match="outside it"):
        add(key, payroll)
    namesake = service.index(payroll)
    assert (namesake.repo, seen(key)) == (f"{api}-2", [api])
    with pytest.raises(Refused, match="outside it"):
        add(key, payroll)
    with pytest.raises(Refused, match="no job"):
        key.call("get_job", job_id=namesake.indexed["job_id"])
    assert seen(service.with_new_key("read", [f"{api}*"])) == [api, f"{api}-2"]


def test_a_removed_name_comes_back_to_an_old_key_only_with_its_own_source(service, api):
    first = service.index(CODE, f"shop/{api}")
    key = service.with_new_key("write", [api])
    code = service.json("POST", "/v1/join-codes", {"name": "late", "repos": [api]})["code"]
    service.call("remove_repo", repo=api)
    assert add(key, first.root) == api
    service.call("remove_repo", repo=api)

    made_for_the_next = service.with_new_key("read", [api])
    payroll = service.new_folder(CODE, f"payroll/{api}")
    with pytest.raises(Refused, match="outside it"):
        add(key, payroll)
    assert add(service, payroll) == api
    with pytest.raises(Refused, match="No repository"):
        key.call("get_symbol", repo=api, symbol_id="one")
    assert seen(service.using(service.json("POST", "/v1/join", {"code": code})["key"])) == []
    assert seen(made_for_the_next) == [api]
    assert [job["arguments"]["source"]["root"] for job in made_for_the_next.json("GET", "/v1/jobs")["jobs"]] == [
        str(payroll)
    ]


def test_an_edit_reaches_no_worktree_that_is_a_namesake(service, api):
    commit(root := service.new_folder({}, f"main/{api}"), CODE)
    key = service.index(root).with_new_key("write", [f"{api}*"])
    run_git(root, "worktree", "add", worktree := service.new_folder({}, "feature") / api)
    service.index(worktree)
    with pytest.raises(Refused, match="not for the worktree"):
        key.call("delete_symbol", symbol_id="one", working_directory=str(worktree))


def test_a_key_adds_new_folders_that_it_names_but_no_part_of_a_hidden_one(service, api):
    key = service.with_new_key("write", [f"{api}*"])
    commit(hidden := service.new_folder({}, f"{api}-around/payroll-{api}"), {f"{api}/a.py": ""})
    service.index(hidden)
    run_git(hidden, "worktree", "add", worktree := service.folder / "projects" / f"{api}-worktree")
    for folder in (hidden / api, hidden.parent, worktree, worktree / api):
        with pytest.raises(Refused, match="outside it"):
            add(key, folder)

    commit(own := service.new_folder({}, f"{api}-own"), {f"{api}-part/a.py": ""})
    run_git(own, "worktree", "add", worktree := own.with_name(f"{api}-feature"))
    added = [add(key, each) for each in (own, own / f"{api}-part", worktree)]
    assert seen(key) == sorted(added)


def test_a_key_follows_its_folders_move_and_gains_no_other_by_one(service, api):
    own, hidden = service.index(CODE, f"before/{api}"), service.index(CODE, f"hidden-{api}")
    key = service.with_new_key("write", [f"{api}*"])
    assert add(key, own.root.rename(service.new_folder({}, "after") / api)) == api
    with pytest.raises(Refused, match="outside it"):
        add(key, hidden.root.rename(hidden.root.with_name(f"{api}-renamed")))
    assert seen(key) == [api]


@pytest.mark.parametrize("is_upgraded", [False, True])
def test_an_owners_pattern_covers_later_repositories_on_that_host_alone(service, hosts, api, is_upgraded):
    first, other = hosts
    owner_key, repo_key = service.with_new_key("read", [f"{api}/*"]), service.with_new_key("read", [f"{api}/one"])
    add_url(service, first, f"{api}/one")
    if is_upgraded:
        as_the_first_release_stored_it(redis := redis_of(service), f"{api}/one")
        migrations.upgrade(redis)
    add_url(service, other, f"{api}/foreign")
    add_url(service, other, f"{api}/one", "main")
    add_url(service, first, f"{api}/two")
    add_url(service, first, f"{api}/two", "main")
    assert seen(owner_key) == [f"{api}/one", f"{api}/two", f"{api}/two@main"]
    assert seen(repo_key) == [f"{api}/one"]


def as_the_first_release_stored_it(redis, name):
    redis.hdel(repos.key(redis.hget(f"{PREFIX}names", name).decode()), "keys_from")
    redis.delete(f"{PREFIX}sites")
    redis.set(FORMAT_KEY, 1)


def test_a_mistyped_host_costs_a_key_nothing(service, hosts, api):
    key = service.with_new_key("write", [f"{api}/*"])
    with pytest.raises(Refused):
        key.call("index_repo", url=f"{api}/one")
    assert [add_url(key, hosts[1], f"{api}/one")] == seen(key)
