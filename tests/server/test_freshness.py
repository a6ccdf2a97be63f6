"""Quoted code is never old. Most of these folders are not watched, so only the check on disk can help."""

import os
import shutil

import pytest

from tests.support.processes import children
from tests.support.service import Refused, running_service, wait_until


@pytest.fixture
def project(service):
    project = service.index({"a.py": "def one():\n    return 1\n", ".env": "TOKEN=hunter2\n"})
    project.call("unwatch_folder", path=str(project.root))
    return project


def test_each_save_is_quoted_at_once_though_its_size_and_time_stay(project):
    before = (project.root / "a.py").stat()
    for number in range(2, 7):
        project.write({"a.py": f"def one():\n    return {number}\n"})
        os.utime(project.root / "a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
        answer = project.call("get_symbol", symbol_id="one")
        assert answer["symbol"]["source"][-1] == str(number)
        assert not any("Changed on disk" in note for note in answer["notes"])


@pytest.mark.parametrize("was_asked_before", [True, False])
def test_a_file_that_was_indexed_in_the_middle_of_its_save_loses_no_symbol(project, was_asked_before):
    assert not was_asked_before or project.call("get_symbol", symbol_id="one")
    project.write({"a.py": ""})
    project.reindex()
    project.write({"a.py": "def one():\n    return 2\n"})
    assert project.call("get_symbol", symbol_id="one")["symbol"]["source"].endswith("2")


def test_a_file_or_symbol_that_was_just_written_is_found_by_its_path(project):
    project.write({"new/b.py": "def two(): ...\n", "a.py": "def three(): ...\n"})
    assert project.call("get_file_outline", file_path="new/b.py")["total"] == 1
    assert project.call("get_symbol", symbol_id="a.py::three")


def test_a_deleted_file_is_not_quoted(project):
    (project.root / "a.py").unlink()
    with pytest.raises(Refused, match="No symbol"):
        project.call("get_symbol", symbol_id="one")


def test_a_file_that_is_stored_redacted_is_not_taken_for_changed(project):
    project.call("watch_folder", path=str(project.root))
    answer = project.call("get_file_content", file_path=".env")
    assert (answer["content"], answer["stale"]) == ("TOKEN=HIDDEN_BY_SYMHIVE\n", False)


def test_naming_an_ignored_file_does_not_index_it(project):
    project.write({".gitignore": "private.py\n", "private.py": "def hidden(): ...\n"})
    with pytest.raises(Refused, match="No file"):
        project.call("get_file_content", file_path="private.py")


def test_a_vanished_folder_answers_from_its_last_index_and_says_so(project):
    shutil.rmtree(project.root)
    text = project.text("get_symbol", symbol_id="one")
    assert "return 1" in text
    assert "is gone" in text
    assert "stale" in text


def test_a_removed_repository_leaves_nothing_to_its_successor(service, project):
    project.call("get_symbol", symbol_id="one")
    service.call("remove_repo", repo=project.repo)
    with pytest.raises(Refused, match="No repository"):
        project.call("get_symbol", symbol_id="one")
    project.write({"a.py": "def other(): ...\n"})
    project.reindex()
    assert project.call("get_symbol", symbol_id="other")


def test_a_watched_folder_is_followed_until_unwatched(service, project):
    def watched():
        return {each["repo"]: each["state"] for each in service.call("list_watches")["watches"]}

    assert project.repo not in watched()
    service.call("watch_folder", path=str(project.root))
    wait_until(lambda: watched().get(project.repo) == "watching")
    project.write({"b.py": "def two(): ...\n"})
    wait_until(lambda: "b.py" in [each["path"] for each in project.call("get_file_tree")["files"]])


def test_a_question_during_the_first_index_waits_for_it(service):
    folder = service.new_folder({f"m{n}.py": f"def first_index_{n}(): ...\n" for n in range(300)})
    started = service.call("index_folder", path=str(folder), wait=False)
    assert service.call("get_symbol", repo=started["repo"], symbol_id="first_index_299")


def test_what_no_worker_has_parsed_yet_is_owned_up_to(tmp_path):
    with running_service(tmp_path, "--workers", "0", ready="/version") as service:
        project = service.index({"notes.txt": "plain text needs no parser\n"})
        service.call("unwatch_folder", path=str(project.root))  # the watcher would have an interactive worker parse it
        project.reindex()  # ends after whatever the watcher last asked for
        waiting = service.call("index_folder", path=str(service.new_folder({"a.py": "x = 1\n"})), wait=False)
        assert service.call("search_symbols", repo="*", query="x")["unsearched"] == [waiting["repo"]]
        project.write({"b.py": "y = 1\n"})
        project.call("index_folder", path=str(project.root), wait=False)
        assert project.call("get_file_content", file_path="notes.txt")["stale"]
        with pytest.raises(Refused, match="may yet appear"):
            project.call("get_symbol", symbol_id="y")


def test_a_change_made_before_the_watch_begins_is_owned_up_to_and_then_found(tmp_path):
    with running_service(tmp_path) as service:
        [watcher] = wait_until(lambda: children(service, "watcher"))
        watcher.suspend()
        project = service.index({"a.py": "def one(): ...\n"})
        project.write({"b.py": "def two(): ...\n"})
        assert project.call("search_symbols", query="two")["stale"]
        watcher.resume()
        assert wait_until(lambda: not (answer := project.call("search_symbols", query="two"))["stale"] and answer)[
            "total"
        ]
