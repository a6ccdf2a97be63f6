"""The edit tools, through a real service."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.git import commit, run_git
from tests.support.service import Refused, write_files

FILES = {
    "src/a.py": "def price():\n    return 1\n\n\ndef tax():\n    return 2\n",
    "src/b.py": "from a import price\n\nprice()  # the price\n",
}
RAISE = {"symbol_id": "src/a.py::price", "find": "1", "replace": "3"}


def on_disk(root):
    paths = [path for path in root.rglob("*") if path.is_file() and ".git" not in path.parts]
    return {path.relative_to(root).as_posix(): path.read_bytes().decode() for path in paths}


def refusal(connection, tool, **arguments):
    with pytest.raises(Refused) as raised:
        connection.call(tool, **arguments)
    assert 400 <= raised.value.status < 500
    return str(raised.value)


@pytest.fixture
def project(service):
    return service.index(FILES)


def test_an_edit_keeps_the_mode_and_is_in_the_index_when_it_answers(project):
    (project.root / "src/a.py").chmod(0o750)
    text = project.text("replace_symbol_body", symbol_id="tax", new_body="def duty():\n    return 5")
    assert "-def tax():\n-    return 2\n+def duty():\n+    return 5" in text
    assert str(project.root) in text
    assert project.call("search_symbols", query="duty")["symbols"][0]["id"] == "src/a.py::duty#function"
    assert (project.root / "src/a.py").stat().st_mode & 0o777 == 0o750
    assert on_disk(project.root).keys() == FILES.keys()


def test_a_dry_run_writes_nothing_and_its_diff_is_what_the_edit_does(service):
    project = service.index({"a.py": "a = 1\r\nb = 2"})
    arguments = {"symbol_id": "b", "content": "c = 3"}
    diff = project.call("insert_symbol", dry_run=True, **arguments)["diff"]
    assert on_disk(project.root) == {"a.py": "a = 1\r\nb = 2"}
    copy = service.new_folder(on_disk(project.root))
    subprocess.run(["git", "apply"], input=diff.encode(), cwd=copy, check=True)
    assert project.call("insert_symbol", **arguments)["diff"] == diff
    assert on_disk(project.root) == on_disk(copy) == {"a.py": "a = 1\r\nb = 2\r\nc = 3"}


def test_the_symbol_is_found_in_the_file_as_it_is_now(project):
    project.call("unwatch_folder", path=str(project.root))
    project.write({"src/a.py": "import os\n" + FILES["src/a.py"], "src/c.py": FILES["src/b.py"]})
    project.call("edit_within_symbol", **RAISE | {"symbol_id": f"{project.root}/src/a.py::price"})
    assert on_disk(project.root)["src/a.py"] == "import os\n" + FILES["src/a.py"].replace("1", "3")
    assert project.call("batch_rename", symbol_id="price", new_name="cost")["renamed"] == 5


def test_a_key_that_only_reads_cannot_edit(service, project):
    arguments = {"repo": project.repo, **RAISE}
    assert "write" in refusal(service.with_new_key("read"), "edit_within_symbol", **arguments)
    assert on_disk(project.root) == FILES
    assert service.with_new_key("write").call("edit_within_symbol", **arguments)["diff"]


def test_a_batch_is_all_or_nothing(project):
    edits = [
        "src/a.py::tax => delete",
        "price => edit_within 1 >>> 3",
        {"symbol_id": "price", "operation": "insert_before", "content": "RATE = 1"},
    ]
    project.write({"src/c.py": "x = 1\n"})
    assert "src/c.py:1:5" in refusal(project, "batch_edit", edits=[*edits, "src/c.py::x => replace x = )"])
    assert "not an edit" in refusal(project, "batch_edit", edits=[*edits, "price => remove"])
    assert on_disk(project.root) == FILES | {"src/c.py": "x = 1\n"}
    answer = project.call("batch_edit", edits=[*edits, "src/c.py::x => replace x = 2"])
    assert [each["path"] for each in answer["files"]] == ["src/a.py", "src/c.py"]
    assert on_disk(project.root)["src/a.py"] == "RATE = 1\n\n\ndef price():\n    return 3\n"


def test_a_rename_lists_what_it_left(project):
    project.write({"src/c.py": "def f(thing):\n    return thing.price\n"})
    text = project.text("batch_rename", symbol_id="price", new_name="cost")
    assert "NOT changed; check each:\n src/c.py:2 return thing.price" in text
    assert " src/b.py:3 price()  # the price" in text
    assert project.call("get_callers", symbol_id="cost")["total"] == 1


def test_agents_that_edit_one_file_at_once_all_land(service):
    project = service.index({"a.py": "".join(f"v{each} = 'old'\n" for each in range(8))})

    def edit(each):
        return project.using().call("edit_within_symbol", symbol_id=f"v{each}", find="old", replace="new")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(edit, range(8)))
    assert on_disk(project.root)["a.py"].count("new") == 8


@pytest.mark.parametrize("below", ["", "src"])
def test_working_directory_sends_edits_to_a_sibling_worktree_only(service, below):
    main, stranger = service.new_folder({}), service.new_folder({})
    commit(main, FILES)
    commit(stranger, FILES)
    tree = main.with_name(f"{main.name}-tree")
    run_git(main, "worktree", "add", "-q", tree)
    write_files(tree, {"src/only_here.py": FILES["src/b.py"]})
    project, arguments = service.index(main / below), RAISE | {"symbol_id": "price"}
    for elsewhere in (stranger, tree.parent, tree / "missing", "tree"):
        assert "worktree" in refusal(project, "edit_within_symbol", working_directory=str(elsewhere), **arguments)
    answer = project.call("edit_within_symbol", working_directory=str(tree / "src"), **arguments)
    assert (answer["rerouted"], answer["wrote_to"]) == (True, str(tree / below))
    project.call("batch_rename", symbol_id="price", new_name="cost", working_directory=str(tree))
    assert on_disk(tree)["src/a.py"].startswith("def cost():\n    return 3")
    assert "cost()" in on_disk(tree)["src/only_here.py"]
    assert on_disk(main) == on_disk(stranger) == FILES
    assert not project.call("delete_symbol", symbol_id="tax", working_directory=str(main))["rerouted"]

    service.index(tree / below)
    narrow = project.with_new_key("write", [project.repo])
    assert "key" in refusal(narrow, "delete_symbol", symbol_id="price", working_directory=str(tree))


def test_only_writable_source_inside_the_root_is_edited(service):
    outside = service.new_folder({"a.py": "x = 1\n"})
    files = {"a.py": "x = 1\n", "locked.py": "x = 1\n", ".env": "x=1\n", ".gitignore": "own.py", "own.py": "x = 1"}
    project = service.index(files)
    assert "write role" in refusal(project.with_new_key("read"), "delete_symbol", symbol_id="a.py::x")
    project.call("unwatch_folder", path=str(project.root))
    (project.root / "locked.py").chmod(0o444)
    (project.root / "a.py").unlink()
    (project.root / "a.py").symlink_to(outside / "a.py")
    for path in ("a.py", "locked.py", ".env", "own.py", f"../{outside.name}/a.py", str(outside / "a.py")):
        for folder in ("", str(project.root)):
            refusal(project, "delete_symbol", symbol_id=f"{path}::x", working_directory=folder)
    assert on_disk(project.root) == files
    assert (project.root / "a.py").is_symlink()


def test_edit_plan_takes_a_symbol_or_a_file(service):
    project = service.index(FILES | {"src/test_a.py": "import a\ndef test_price():\n    a.price()\n"})
    for target in ("price", "src/a.py::price", "./src/a.py"):
        plan = project.call("edit_plan", target=target)
        assert {each["path"] for each in plan["users"]} == {"src/b.py", "src/test_a.py"}
        assert plan["tests"] == ["src/test_a.py"]
    assert "Nothing here refers to it" in project.text("edit_plan", target="tax")
    assert "No file" in refusal(project, "edit_plan", target="src/missing.py")


def test_validate_file_syntax(service):
    broken = {
        "a.py": ("def f():\nreturn 1\n", 2),
        "a.ts": ("let a = 1;\nlet b = (;\n", 2),
        "package.json": ('{\n"a": 1,}', 2),
        "data.json": ('{\n"a": 1,}', 2),
        "a.toml": ("a = 1\na = 2\n", 2),
        "a.yaml": ("a: 1\n  b: 2\n", 2),
    }
    sound = {"tsconfig.json": '// why\n{"a": 1,}', "b.py": "\ufeffa = 1\r\n", "b.yaml": "a: !Ref {{ b }}\n"}
    project = service.index({path: text for path, (text, _) in broken.items()} | sound | {"a.txt": ""})
    for path, (_, line) in broken.items():
        assert project.call("validate_file_syntax", file_path=path)["errors"][0]["line"] == line, path
    for path in sound:
        assert project.call("validate_file_syntax", file_path=path)["valid"], path
    assert "no grammar" in refusal(project, "validate_file_syntax", file_path="a.txt")
