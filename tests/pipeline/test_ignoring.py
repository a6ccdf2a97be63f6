import pytest

from symhive.store import garbage, repos, snapshots
from tests.pipeline.test_folders import listed
from tests.support.git import commit
from tests.support.processes import redis_of
from tests.support.service import Refused


def test_a_folder_whose_owner_ignored_everything_stays_unread_and_says_why(service):
    project = service.index({".gitignore": "*.o\n/*\n", "src/a.py": "def private(): ..."})
    [skipped] = project.indexed["skipped"]
    assert project.indexed["files"] == 0
    assert skipped["reason"] == "ignored by `/*` at .gitignore:2; a line `!/src` in .symhiveignore takes that in"
    project.write({".symhiveignore": "!/src"})
    project.reindex()
    assert listed(service, project) == ({"src/a.py"}, {})


def test_an_index_that_symhives_own_rules_leave_empty_says_so(service):
    assert ".symhiveignore" in service.index({".symhiveignore": "*", "a.py": ""}).indexed["notes"][0]


@pytest.mark.parametrize("in_git", [False, True])
def test_a_line_with_an_exclamation_mark_takes_ignored_source_in(service, in_git):
    rules = {
        ".gitignore": "build/\n*.gen.ts\nnode_modules/\n",
        ".symhiveignore": "!build/api/\n!*.gen.ts\n!node_modules/own/\nbuild/api/big.py\n".encode("utf-16"),
    }
    wanted = {"build/api/deep/a.py", "web/a.gen.ts", "node_modules/own/a.js"}
    unwanted = ["build/a.py", "build/api/big.py", "node_modules/x/a.gen.ts"]
    root = service.new_folder({})
    if in_git:
        commit(root, {".gitignore": rules[".gitignore"]})
    service.new_folder(rules | dict.fromkeys([*wanted, *unwanted], ""), root.name)
    project = service.index(root)
    assert listed(service, project)[0] == {*rules, *wanted}
    project.write({"build/api/new.py": "def fresh(): ..."})
    assert project.call("get_symbol", symbol_id="fresh")["symbol"]["path"] == "build/api/new.py"


def test_a_line_that_only_undoes_another_takes_nothing_in(service):
    files = {".gitignore": "local.py", ".symhiveignore": "*\n!src/\n!src/**", "src/a.py": "", "src/local.py": ""}
    assert listed(service, service.index(files))[0] == {"src/a.py"}


@pytest.mark.parametrize("rules", ["pay.py\nold.py", "pay.py\nold.py\n.symhiveignore"])
def test_a_file_that_joins_the_ignore_file_shows_in_no_history(service, rules):
    root = service.new_folder({})
    commit(root, {"a.py": "x = 1\n"})
    commit(root, {"pay.py": "def hush_one(): ...\n", "old.py": "def hush_old(): ...\n"})
    project = service.index(root)
    (root / "old.py").unlink()
    commit(root, {"pay.py": "def hush_two(): ...\n", "a.py": "x = 2\n"})
    assert "hush" in project.text("diff_since_index", generation=1)
    project.write({".symhiveignore": rules})
    questions = [
        ("diff_since_index", {"generation": 1}),
        ("diff_since_index", {}),
        ("what_changed", {"since": "HEAD~2"}),
        ("what_changed", {"since": "HEAD~1"}),
        ("diff_symbols", {"base": "HEAD~1", "target": "HEAD"}),
        ("get_review_context", {"base": "HEAD~1"}),
    ]
    for tool, arguments in questions:
        assert "hush" not in str(project.call(tool, **arguments)), tool
    with pytest.raises(Refused):
        project.call("get_symbol_history", symbol_id="pay.py::hush_two")

    redis = redis_of(service)
    [repo] = [each for each in repos.every(redis) if each.name == project.repo]
    garbage.collect(redis, 3600)
    assert len(snapshots.every_entry(redis, repo.id)) == len(snapshots.entries(redis, repo.id)) + 2  # a.py as it was
    assert "~ x" in project.text("diff_since_index", generation=1)


def test_a_file_that_git_comes_to_ignore_is_not_shown_as_removed(service):
    project = service.index({"own.py": "def hush(): ...", "old.py": "def gone(): ..."})
    (project.root / "old.py").unlink()
    project.write({".gitignore": "own.py"})
    assert [each["name"] for each in project.call("diff_since_index", generation=1)["removed"]] == ["gone"]


def test_one_line_takes_in_a_whole_folder_that_ignores_itself(service):
    files = {".gitignore": "/*", ".symhiveignore": "!/*", "fs/deep/open.c": ""}
    assert listed(service, service.index(files))[0] == set(files)


def test_a_file_that_has_just_joined_the_ignore_file_makes_no_answer_stale(service):
    project = service.index({"kept.py": "def kept(): ...", "private.py": "def hidden(): ..."})
    project.call("get_callers", symbol_id="kept")  # so that a loaded view sees the file leave
    project.write({".symhiveignore": "private.py\n"})
    project.reindex()
    assert "private.py" not in str(project.call("get_callers", symbol_id="kept")["notes"])
