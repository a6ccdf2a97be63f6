"""These read the store, because a tool would refresh the files that it quotes and so hide a missed event."""

import os
import random
import shutil
import sys
from itertools import takewhile
from pathlib import Path

import pytest

from symhive.store import repos, snapshots
from tests.support.git import commit, run_git
from tests.support.processes import children, redis_of
from tests.support.service import running_service, wait_until, write_files


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    """No reconciliation comes to the rescue."""
    with running_service(tmp_path_factory.mktemp("watching"), SYMHIVE_RECONCILE_SECONDS="3600") as running:
        yield running


def record(service, project):
    return next(repo for repo in repos.every(redis_of(service)) if repo.name == project.repo)


def stored(service, project):
    redis = redis_of(service)
    entries = snapshots.update_since(redis, record(service, project).id, 0).entries
    return {path: each.source.decode() for path, each in snapshots.load_contents(redis, entries).items()}


def watched(service, files):
    project = service.index(files)
    wait_until(lambda: record(service, project).watch_note == "watching")
    return project


def expect(service, project, files):
    wait_until(lambda: stored(service, project) == files, f"the index to hold {sorted(files)[:20]}")


def test_atomic_saves_renames_and_deleted_folders(service):
    project = watched(service, {"a.txt": "1", "sub/b.txt": "b"})
    root = project.root
    project.write({".a.tmp": "2"})
    (root / ".a.tmp").replace(root / "a.txt")
    expect(service, project, {"a.txt": "2", "sub/b.txt": "b"})
    (root / "sub").rename(root / "moved")
    expect(service, project, {"a.txt": "2", "moved/b.txt": "b"})
    project.write({"moved/b.txt": "changed", "moved/new/deep/c.txt": "c"})
    expect(service, project, {"a.txt": "2", "moved/b.txt": "changed", "moved/new/deep/c.txt": "c"})
    shutil.rmtree(root / "moved")
    project.write({"moved": "now a file"})
    expect(service, project, {"a.txt": "2", "moved": "now a file"})


def test_a_file_in_a_new_empty_folder(service):
    project = watched(service, {"a.txt": "a"})
    (project.root / "new").mkdir()
    project.write({"a.txt": "b"})
    expect(service, project, {"a.txt": "b"})
    project.write({"new/c.txt": "c"})
    expect(service, project, {"a.txt": "b", "new/c.txt": "c"})


def test_folders_come_and_go_without_interrupting_the_watch(service):
    files = {"a.txt": "a", "old/b.txt": "b", ".gitignore": "out/"}
    project = watched(service, files)
    with redis_of(service).monitor() as commands:
        shutil.rmtree(project.root / "old")
        del files["old/b.txt"]
        expect(service, project, files)
        for text in ("new", "saved"):
            for path in ("one/deep/c.txt", "two/d.txt", "old/b.txt"):
                files[path] = text
                project.write({path: text, "out/e.txt": text})
                expect(service, project, files)
        redis_of(service).echo("the end")
        change_of_note = f"{record(service, project).id} watch_note"
        seen = takewhile(lambda command: "the end" not in command, (each["command"] for each in commands.listen()))
        assert not any(change_of_note in command for command in seen)


def test_a_file_in_a_folder_that_was_empty_or_held_only_ignored_files(service):
    root = service.new_folder({".gitignore": "*.log", "logs/a.log": ""})
    (root / "empty/inner").mkdir(parents=True)
    project = watched(service, root)
    project.write({"empty/inner/a.txt": "a", "logs/b.txt": "b", "logs/c.log": ""})
    expect(service, project, {".gitignore": "*.log", "empty/inner/a.txt": "a", "logs/b.txt": "b"})


@pytest.mark.parametrize("name", [".gitignore", ".symhiveignore"])
def test_a_changed_ignore_file_takes_effect_both_ways(service, name):
    project = watched(service, {name: "a/", "a/x.txt": "a", "b/x.txt": "b"})
    project.write({name: "b/"})
    expect(service, project, {name: "b/", "a/x.txt": "a"})
    project.write({"a/x.txt": "now watched"})
    expect(service, project, {name: "b/", "a/x.txt": "now watched"})


def test_a_checkout_of_thousands_of_files(service):
    root, many = service.new_folder({}), {f"d{each % 20}/f{each}.txt": str(each % 7) for each in range(2500)}
    commit(root, {"a.txt": "a"})
    commit(root, many)
    project = watched(service, root)
    project.call("get_file_tree")  # a view that the gap in the log must reload
    run_git(root, "checkout", "-q", "HEAD~")
    expect(service, project, {"a.txt": "a"})
    run_git(root, "checkout", "-q", "main")
    expect(service, project, {"a.txt": "a", **many})
    assert project.call("get_file_content", file_path="d3/f3.txt")["content"] == "3"


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has such names")
def test_a_name_that_is_not_utf8_is_reported_and_the_watch_goes_on(service):
    project = watched(service, {"a.txt": "a"})
    project.write({os.fsdecode(b"caf\xe9.txt"): "x", "b.txt": "b"})
    expect(service, project, {"a.txt": "a", "b.txt": "b"})
    skipped = wait_until(lambda: snapshots.skipped(redis_of(service), record(service, project).id))
    assert skipped == {"caf\ufffd.txt": "name is not UTF-8"}


@pytest.mark.skipif(sys.platform != "linux", reason="Reads inotify's state")
def test_ignored_trees_cost_no_watches(service):
    files = {".gitignore": "out/", "src/a.txt": "", "out/deep/a.txt": "", "node_modules/x/a.txt": ""}
    root = watched(service, files).root
    [process] = children(service, "watcher")

    def is_watched(folder):
        state = "".join(each.read_text() for each in Path(f"/proc/{process.pid}/fdinfo").iterdir() if each.exists())
        return f" ino:{(root / folder).stat().st_ino:x} " in state

    assert [each for each in ("", "src", "out", "out/deep", "node_modules") if is_watched(each)] == ["", "src"]


def test_changes_that_raise_no_event_are_found_by_comparing(tmp_path):
    with running_service(tmp_path, SYMHIVE_RECONCILE_SECONDS="0.1") as service:
        root = service.new_folder({"a.txt": "a", "out/b.txt": "b"})
        commit(root, {".gitignore": "out/"})
        project = watched(service, root)
        run_git(root, "add", "--force", "out/b.txt")
        expect(service, project, {".gitignore": "out/", "a.txt": "a", "out/b.txt": "b"})
        os.link(root / "a.txt", tmp_path / "elsewhere")
        (tmp_path / "elsewhere").write_text("changed")
        expect(service, project, {".gitignore": "out/", "a.txt": "changed", "out/b.txt": "b"})


NAMES = ["alpha", "beta", "gamma", "delta"]


def random_source(path, chance):
    own, other, module = chance.choice(NAMES), chance.choice(NAMES), chance.choice(NAMES)
    if path.endswith(".py"):
        text = f"from pkg.{module} import {other} as used\n\ndef {own}():\n    return used()\n"
    else:
        text = f'import {{ {other} as used }} from "@app/{module}";\n'
        text += f"export function {own}() {{ return used(); }}\n"
    return "\n" * chance.randrange(3) + text + chance.choice(["", "", "", "( broken"])


def change_at_random(root, chance):
    present = sorted(path for path in root.rglob("*") if path.suffix in (".py", ".ts"))
    path = f"{chance.choice(['pkg', 'lib'])}/{chance.choice(NAMES)}{chance.choice(['.py', '.ts'])}"
    action = chance.choice(["write"] * 5 + ["rename", "delete", "swap", "manifest"]) if present else "write"
    if action == "write":
        write_files(root, {path: random_source(path, chance)})
    elif action == "rename":
        (root / path).parent.mkdir(exist_ok=True)
        chance.choice(present).replace(root / path)
    elif action == "delete":
        chance.choice(present).unlink()
    elif action == "swap":
        for old, new in (("pkg", "spare"), ("lib", "pkg"), ("spare", "lib")):
            (root / old).mkdir(exist_ok=True)
            (root / old).rename(root / new)
    else:
        paths = f'{{"@app/*": ["{chance.choice(["pkg", "lib"])}/*"]}}'
        write_files(root, {"tsconfig.json": f'{{"compilerOptions": {{"baseUrl": ".", "paths": {paths}}}}}'})


def answers(project, paths):
    outlines = [project.call("get_file_outline", file_path=path) for path in paths]
    symbols = [symbol["id"] for outline in outlines for symbol in outline["symbols"]]
    searches = [project.call("search_symbols", query=name) for name in NAMES]
    searches += [project.call("search_text", query=f"{name}(") for name in NAMES]
    callers = [project.call("get_callers", symbol_id=symbol) for symbol in symbols]
    return [repr(each).replace(project.repo, "") for each in (*outlines, *searches, *callers)]


@pytest.mark.parametrize("seed", range(3))
def test_a_live_index_answers_exactly_as_a_fresh_one(service, seed):
    chance = random.Random(seed)
    live = watched(service, {"README.txt": ""})
    for _ in range(20):  # so that most imports find their target
        change_at_random(live.root, chance)
    for _ in range(5):
        for _ in range(chance.randint(1, 8)):
            change_at_random(live.root, chance)
        files = {str(path.relative_to(live.root)): path.read_text() for path in live.root.rglob("*.*")}
        expect(service, live, files)
        wait_until(lambda: not record(service, live).pending)
        fresh = service.index(files)
        assert record(service, live).symbols == fresh.indexed["symbols"]
        assert answers(live, sorted(files)) == answers(fresh, sorted(files))
        service.call("remove_repo", repo=fresh.repo)
