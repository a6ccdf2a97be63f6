import json

import pytest

from tests.support.git import commit, run_git, serving_git
from tests.support.service import Refused, running_service

OLD = {"a.py": "def keep(): ...\n\ndef edit():\n    return 1\n\ndef drop(): ...\n"}
NEW = {"a.py": "def fresh(x): ...\n\ndef keep(): ...\n\ndef edit():\n    return 2\n"}
EXPECTED = {"added": ["fresh"], "removed": ["drop"], "modified": ["edit"]}
NOTHING = {"added": [], "removed": [], "modified": []}


def names(answer):
    return {side: [row["name"] for row in answer[side]] for side in EXPECTED}


def test_refs_ranges_dates_and_the_working_tree_are_compared(committed):
    project = committed(OLD, NEW)
    for arguments in (
        {"base": "HEAD~1", "target": "main"},
        {"base": "HEAD^..HEAD"},
        {"target": "HEAD"},
        {"base": "@~"},
    ):
        assert names(project.call("diff_symbols", **arguments)) == EXPECTED
    assert names(project.call("diff_symbols", base="2001-01-01"))["added"] == ["fresh", "keep", "edit"]
    project.write({"a.py": NEW["a.py"].replace("\n", "\r\n"), "né w.py": "def untracked(): ...\n"})
    assert project.call("what_changed")["files"] == [
        {"path": "né w.py", "status": "added", "lines_added": 1, "lines_removed": 0, "symbols": ["+untracked"]}
    ]


def test_a_renamed_symbol_leaves_under_one_id_and_arrives_under_another(committed):
    project = committed({"a.py": "def add(a, b):\n    return a + b\n"}, {"a.py": "def plus(a, b):\n    return a + b\n"})
    answer = project.call("diff_symbols", base="HEAD~1")
    assert names(answer) == {"added": ["plus"], "removed": ["add"], "modified": []}
    assert answer["added"][0]["was"]["id"] == "a.py::add#function"
    assert "> plus 1 renamed from add" in project.text("diff_symbols", base="HEAD~1")


def test_indexes_are_compared_without_git(service):
    project = service.index(OLD)
    assert names(project.call("compare_repos", other=service.index(NEW).repo)) == EXPECTED
    project.write(NEW)
    assert names(project.call("diff_since_index")) == EXPECTED
    project.reindex()
    assert names(project.call("diff_since_index")) == NOTHING
    assert names(project.call("diff_since_index", generation=1)) == EXPECTED
    assert [each["change"] for each in project.call("get_symbol_history", symbol_id="edit")["events"]] == [
        "body changed"
    ]


def test_a_key_cannot_compare_with_a_repository_that_it_may_not_read(service):
    project, other = service.index(OLD), service.index(NEW)
    with pytest.raises(Refused):
        project.with_new_key("read", [project.repo]).call("compare_repos", other=other.repo)


def test_a_bad_ref_or_date_is_refused_and_never_read_as_an_option(committed):
    project = committed(OLD)
    for ref in ("nope", f"--output={project.root}/written", "-p", "HEAD:a.py", "a\0b", "^HEAD", "HEAD~9"):
        with pytest.raises(Refused, match="Give a branch") as refusal:
            project.call("diff_symbols", base=ref)
        assert refusal.value.status in (400, 404)
    with pytest.raises(Refused, match="not a date"):
        project.call("get_code_churn", since="--all")
    assert not (project.root / "written").exists()


def test_secrets_and_ignored_files_stay_out_of_history(committed):
    def version(value):
        keys = {"credentials.json": json.dumps({"token": value}), "hidden/a.py": f"TOKEN = '{value}'"}
        return {".env": f"TOKEN={value}\nNEXT_{len(value)}={value}\n", ".symhiveignore": "hidden/\n", **keys}

    project = committed(version("hunter2"), version("hunter22"))
    project.write(version("hunter222"))
    texts = [
        json.dumps(project.call("diff_symbols", base="2001-01-01", target="HEAD~1")),
        json.dumps(project.call("get_review_context", base="HEAD~1")),
        json.dumps(project.call("get_review_context", base="HEAD~1..HEAD")),
        json.dumps(project.call("get_code_churn")),
    ]
    assert all(".env" in text and "hunter" not in text and "credentials" not in text for text in texts)
    assert "hunter" not in project.text("get_symbol_history", symbol_id=".env::TOKEN")


def test_a_folder_inside_a_repository_sees_nothing_outside_itself(service):
    root = service.new_folder({})
    commit(root, {"app/a.py": OLD["a.py"], "private.py": "def moved(password='hunter2'): ...\n" + "#\n" * 50})
    run_git(root, "mv", "private.py", "app/b.py")
    commit(root, {"app/a.py": NEW["a.py"], "app/b.py": "def moved(): ...\n" + "#\n" * 50, "c.py": "def c(): ..."})
    project = service.index(root / "app")
    assert names(project.call("diff_symbols", base="HEAD~1")) == EXPECTED | {"added": ["fresh", "moved"]}
    assert [row["path"] for row in project.call("get_code_churn")["files"]] == ["a.py", "b.py"]
    story = project.text("get_symbol_history", symbol_id="moved") + project.text(
        "get_evolution_timeline", file_path="b.py"
    )
    assert "hunter2" not in story
    assert "private" not in story
    with pytest.raises(Refused, match="not inside"):
        project.call("diff_symbols", base="HEAD~1", file_path="../c.py")


def test_an_empty_repository_and_a_shallow_clone_say_what_they_are(service, committed):
    empty = service.new_folder(OLD)
    run_git(empty, "init", "-q")
    project = service.index(empty)
    assert project.call("get_review_context")["total"] == 3
    for tool in ("get_contributors", "get_code_churn", "get_evolution_timeline"):
        assert "no commits yet" in project.text(tool, file_path="a.py")
    shallow = service.new_folder({})
    run_git(shallow, "clone", "-q", "--depth=1", f"file://{committed(OLD, NEW).root}", ".")
    project = service.index(shallow)
    assert "shallow clone" in project.text("get_code_churn")
    with pytest.raises(Refused, match="shallow clone"):
        project.call("diff_symbols", base="HEAD~1")


def test_a_url_repository_fetches_its_history_when_first_asked(tmp_path):
    with serving_git(tmp_path) as server, running_service(tmp_path / "run", SYMHIVE_GITHUB_URL=server.url) as service:
        work = server.work_tree("octo/cat")
        commit(work, OLD)
        commit(work, {**NEW, ".mailmap": "Ada <ada@example.com> <test@example.com>\n"})
        service.call("index_repo", url="octo/cat")
        assert "fetched when first asked" in service.text("health")
        assert names(service.call("diff_symbols", base="HEAD~1", target="HEAD")) == EXPECTED
        assert service.call("get_review_context")["total"] == 3
        assert service.call("get_symbol_history", symbol_id="edit")["total"] == 2
        assert [row["name"] for row in service.call("get_contributors", file_path="a.py")["contributors"]] == ["Ada"]
        run_git(work, "checkout", "-qb", "topic")
        commit(work, {"b.py": "from a import keep\n\ndef pushed():\n    keep()\n"})
        assert [row["name"] for row in service.call("get_review_context", base="main...topic")["changed"]] == ["pushed"]
        service.call("index_repo", url="octo/cat@main")
        confined = service.with_new_key("read", ["octo/cat@main"])
        assert names(confined.call("diff_symbols", base="HEAD~1")) == EXPECTED
        with pytest.raises(Refused, match="reads only octo/cat@main"):
            confined.call("diff_symbols", base="main", target="topic")
