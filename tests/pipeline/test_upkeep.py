"""A removed worktree leaves the index by itself, and nothing else does."""

import shutil

from symhive_workers import upkeep
from tests.support.git import commit, run_git
from tests.support.processes import redis_of
from tests.support.service import wait_until


def names(service):
    return {each["repo"] for each in service.call("list_repos")["repos"]}


def with_worktrees(service, *folders):
    commit(root := service.new_folder({}), {"a.py": "def one(): ...\n"})
    base = service.new_folder({})
    for folder in folders:
        run_git(root, "worktree", "add", "--detach", base / folder)
    return [service.index(each) for each in (root, *(base / folder for folder in folders))]


def test_a_worktree_that_git_removes_leaves(service):
    main, feature = with_worktrees(service, "short-lived")
    run_git(main.root, "worktree", "remove", feature.root)
    wait_until(lambda: feature.repo not in names(service), "the worktree to leave")
    assert main.repo in names(service)


def test_a_deleted_worktree_leaves_after_a_grace_and_an_absent_folder_stays(service, monkeypatch):
    main, deleted, locked, aside, unmounted = with_worktrees(service, "deleted", "locked", "aside", "disk/unmounted")
    plain = service.index({"a.py": ""})
    run_git(main.root, "worktree", "lock", locked.root)
    aside.root.rename(aside.root.with_name("for-a-while"))
    unmounted.root.parent.rename(service.new_folder({}) / "away")
    unmounted.root.parent.mkdir()  # as a mount point is left
    for each in (deleted, locked, plain):
        shutil.rmtree(each.root)
    kept = {each.repo for each in (main, locked, aside, unmounted, plain)}

    rounds = upkeep.Upkeep(redis_of(service), "local")
    rounds.make_round()
    assert deleted.repo in names(service)
    monkeypatch.setattr(upkeep, "GRACE_SECONDS", 0)
    rounds.make_round()
    wait_until(lambda: deleted.repo not in names(service))
    assert kept <= names(service)
    for each in kept:
        service.call("remove_repo", repo=each)
