"""Edits that are cut short. These kill processes, so they have a service of their own."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from symhive.base.errors import ConflictError
from symhive.base.settings import Settings
from symhive_workers.editing.journal import Write, locked
from tests.support.git import commit, serving_git
from tests.support.processes import children, kill, paused
from tests.support.service import Refused, running_service, wait_until, write_files

COUNT = 300
FILES = {f"m{each:03}.py": "x = 'old'\n" for each in range(COUNT)}
EDITS = [f"{path}::x => edit_within old >>> new" for path in FILES]


def contents(root):
    return {path.name: path.read_text() for path in root.iterdir()}


@contextmanager
def half_written(service, project):
    """Stops the workers once the first file has changed and the last has not. Yields the pending answer."""
    first, last = (project.root / name for name in (min(FILES), max(FILES)))
    workers = children(service, "interactive")
    with ThreadPoolExecutor(1) as pool:
        for _ in range(10):
            answer = pool.submit(project.call, "batch_edit", edits=EDITS)
            while "new" not in first.read_text() and not answer.done():
                pass  # the renames take a few milliseconds in all
            with paused(workers):
                if "old" in last.read_text():
                    yield answer
                    return
            answer.result()
            project.write(FILES)
    pytest.fail("The batch was never caught half way")


def test_a_batch_that_is_killed_half_way_is_undone_and_not_repeated(tmp_path):
    with running_service(tmp_path) as service:
        project = service.index(FILES)
        with half_written(service, project) as answer:
            kill(children(service, "interactive"))
        with pytest.raises(Refused, match="interrupted"):
            answer.result()
        assert contents(project.root) == FILES

        wait_until(lambda: len(children(service, "interactive")) == 2)
        with half_written(service, project):
            os.killpg(os.getpgid(children(service, "interactive")[0].pid), signal.SIGKILL)
            service.process.kill()
        assert contents(project.root) != FILES
    with running_service(tmp_path) as service:
        wait_until(lambda: not list(service.home.glob("edits/*.journal")), "the journal to be undone")
        assert contents(project.root) == FILES


def test_a_file_that_is_saved_meanwhile_stays_and_the_others_are_put_back(tmp_path):
    root = write_files(tmp_path / "project", {"a": "old", "b": "saved by an editor"})
    writes = [Write(str(root / name), b"old", b"new") for name in "ab"]
    with locked(Settings(home=str(tmp_path)), str(root)) as journal, pytest.raises(ConflictError):
        journal.write(writes)
    assert contents(root) == {"a": "old", "b": "saved by an editor"}


def test_a_repository_from_a_url_is_read_only(tmp_path):
    with serving_git(tmp_path / "git") as server:
        commit(server.work_tree("team/shop"), {"a.py": "x = 1\n"})
        with running_service(tmp_path, SYMHIVE_GITHUB_URL=server.url) as service:
            service.call("index_repo", url="team/shop")
            with pytest.raises(Refused, match="read-only"):
                service.call("delete_symbol", symbol_id="x")
            assert service.call("validate_file_syntax", file_path="a.py")["valid"]
