"""Memories belong to the project."""

import secrets
import shutil

import pytest

from symhive_workers.upkeep import Upkeep
from tests.support.git import commit, run_git
from tests.support.processes import redis_of
from tests.support.released import ROOT, released_files
from tests.support.service import running_service

CODE = {"a.py": "def charge(card, amount):\n    return card.take(round(amount, 2))\n"}


@pytest.fixture
def shop(service):
    root = service.new_folder({}, f"{secrets.token_hex(3)}/shop-{secrets.token_hex(3)}")
    commit(root, CODE | {"draft.py": ""}, f"Start {root.name}")
    run_git(root, "remote", "add", "origin", "https://git.invalid/acme/shop.git")
    project = service.index(root, extra_ignore_patterns=["draft.py"])
    learn(project, "Round to cents")
    return project


def learn(project, message):
    project.call("learn_from_changes", message=message, symbol_ids=["charge"])


def remembered(project):
    return sorted(each["message"] for each in project.call("list_memories")["memories"])


def worktree_of(service, project):
    run_git(project.root, "worktree", "add", folder := project.root.with_name(f"feature-{secrets.token_hex(3)}"))
    return service.index(folder)


def to_another_disk(old, new):
    shutil.copytree(old, new)
    shutil.rmtree(old)


@pytest.mark.parametrize("move", [shutil.move, to_another_disk])
def test_a_moved_folder_keeps_its_name_options_and_memories(service, shop, move):
    move(shop.root, root := service.new_folder({}) / shop.root.name)
    moved = service.index(root)
    assert (moved.repo, moved.indexed["files"]) == (shop.repo, 1)
    assert [each["path"] for each in service.call("list_repos")["repos"] if shop.repo in each["repo"]] == [str(root)]
    moved.write({"a.py": CODE["a.py"].replace("charge", "bill")})
    [memory] = moved.with_new_key("read", [moved.repo]).call("list_memories")["memories"]
    assert memory["symbols"][0]["id"] == "a.py::bill#function"
    assert remembered(service.index(service.new_folder(CODE).rename(shop.root))) == []


def test_a_renamed_plain_folder_keeps_its_memories_and_a_deleted_one_passes_them_to_nobody(service):
    plain = service.index(CODE)
    learn(plain, "Round to cents")
    renamed = service.index(plain.root.rename(plain.root.with_name(f"{plain.repo}-renamed")))
    assert (renamed.repo, remembered(renamed)) == (f"{plain.repo}-renamed", ["Round to cents"])
    commit(renamed.root, {})
    assert remembered(worktree_of(service, renamed)) == ["Round to cents"]
    shutil.rmtree(renamed.root)
    assert remembered(service.index(CODE)) == []  # though it may well get the same inode


def test_worktrees_share_memories_as_far_as_the_key_reaches(service, shop):
    feature = worktree_of(service, shop)
    learn(feature, "Retry once")
    assert remembered(shop) == remembered(feature) == ["Retry once", "Round to cents"]
    assert remembered(feature.with_new_key("read", [feature.repo])) == ["Retry once"]
    assert remembered(shop.with_new_key("read", [shop.repo])) == ["Round to cents"]

    run_git(shop.root, "worktree", "remove", feature.root)
    assert remembered(shop) == ["Retry once", "Round to cents"]
    commit(other := service.new_folder({}), CODE)
    run_git(other, "worktree", "add", feature.root)
    assert remembered(service.index(feature.root)) == []


def test_a_clone_or_a_copy_is_another_project(service, shop):
    run_git(shop.root.parent, "clone", shop.root, "clone")
    shutil.copytree(shop.root, shop.root.with_name("copy"))
    for name in ("clone", "copy"):
        assert remembered(service.index(shop.root.with_name(name))) == []
    assert remembered(shop) == ["Round to cents"]


@pytest.mark.parametrize(
    ("origin", "kept"), [("git@git.invalid:acme/shop", ["Round to cents"]), ("git@x:ana/shop", [])]
)
def test_a_new_clone_at_the_same_path_inherits_unless_it_is_a_fork(service, shop, origin, kept):
    aside = shop.root.rename(shop.root.with_name(f"{shop.repo}-aside"))
    run_git(aside.parent, "clone", aside, shop.root)
    run_git(shop.root, "remote", "set-url", "origin", origin)
    assert remembered(service.index(shop.root)) == kept
    assert remembered(service.index(aside)) == ["Round to cents"]


def test_another_project_at_the_same_path_inherits_nothing_even_unasked(service, shop):
    commit(stranger := service.new_folder({}), CODE, "Something else")
    shop.root.rename(stranger.with_name(f"{shop.repo}-aside"))
    stranger.rename(shop.root)
    Upkeep(redis_of(service), "local").make_round()
    assert remembered(shop) == []


def test_what_the_first_release_remembered_joins_the_project(tmp_path):
    with released_files() as old, running_service(tmp_path, "--workers", "1", SYMHIVE_HOME=str(ROOT / "home")) as new:
        run_git(ROOT / "shop", "worktree", "add", ROOT / "feature")
        (ROOT / "feature/cart.py").write_text((ROOT / "shop/cart.py").read_text().replace("total", "amount_due"))
        new.index(ROOT / "shop")
        [memory] = new.index(ROOT / "feature").call("list_memories")["memories"]
        assert memory["message"] == old["memories"]["shop"][0]["message"]
        assert memory["symbols"][0]["id"] == "cart.py::amount_due#function"  # by its copy of the file

        (ROOT / "moved").mkdir()
        assert new.index((ROOT / "shop").rename(ROOT / "moved/shop")).repo == "shop"
        assert remembered(new.using(old["secrets"]["reader"], repo="shop")) == [memory["message"]]
