"""Watching within the system's limits. Where a limit is played, a watch runs in the test's own process."""

import errno
import logging
import os
import sys
import threading
from pathlib import Path

import pytest
from inotify_simple import INotify

from symhive.base.settings import Settings
from symhive.store import repos, snapshots
from symhive_workers import file_events, folder_watch
from symhive_workers.file_events import ROOT, FolderEvents, TreeEvents
from symhive_workers.folder_watch import FolderWatch, Shared
from symhive_workers.schedule import Schedule
from tests.support.processes import children, redis_of
from tests.support.service import PATIENCE, wait_until, write_files

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Needs inotify")


class Listener:
    def __init__(self, root):
        self.root = str(write_files(root, {}).resolve())


@pytest.fixture
def own_watch(service):
    """Starts a watch of a folder that the service has indexed and then let go."""
    project = service.index({"a.txt": "a"})
    service.call("unwatch_folder", path=str(project.root))
    redis = redis_of(service)
    repo = next(each for each in repos.every(redis) if each.name == project.repo)
    shared = Shared(redis, Settings(home=str(service.home)), FolderEvents(), Schedule(1), reconcile_seconds=3600)
    watch = FolderWatch(shared, repo)
    yield project, watch, lambda: repos.get(redis, repo.id)
    watch.stop()


def flush(watch):
    done = threading.Event()
    watch.flush(done.set)
    assert done.wait(PATIENCE)


def refusing(code):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    return refuse


def test_more_folders_take_no_more_threads_or_descriptors(service):
    def watch(count):
        names = {service.index({"a.txt": "a"}).repo for _ in range(count)}
        wait_until(
            lambda: (
                names <= {row["repo"] for row in service.call("list_watches")["watches"] if row["state"] == "watching"}
            )
        )
        [watcher] = children(service, "watcher")
        return watcher.num_threads() + watcher.num_fds()

    before = watch(2)
    assert watch(25) - before < 20  # each of the few threads may be running git, or have a new connection


@on_linux
@pytest.mark.parametrize(
    ("holder", "name", "code", "advice"),
    [
        (INotify, "add_watch", errno.ENOSPC, "fs.inotify.max_user_watches"),
        (file_events, "INotify", errno.EMFILE, "fs.inotify.max_user_instances"),
    ],
)
def test_past_a_limit_a_folder_is_polled_and_a_flush_compares_it(
    service, own_watch, monkeypatch, holder, name, code, advice
):
    project, watch, record = own_watch
    monkeypatch.setattr(holder, name, refusing(code))
    watch.start()
    wait_until(lambda: record().watch_note.startswith("polling") and advice in record().watch_note)
    project.write({"polled.txt": ""})
    wait_until(lambda: "polled.txt" in snapshots.entries(redis_of(service), record().id), "a poll")

    monkeypatch.setattr(folder_watch, "POLL_SECONDS", 3600)
    flush(watch)
    project.write({"new/flushed.txt": ""})
    assert watch.level_ticket() is None
    flush(watch)
    wait_until(lambda: "new/flushed.txt" in snapshots.entries(redis_of(service), record().id), "the flush")


@on_linux
def test_a_watch_that_keeps_failing_says_why_and_is_logged_once(own_watch, monkeypatch, caplog):
    _, watch, record = own_watch
    attempts = []
    with monkeypatch.context() as patch, caplog.at_level(logging.WARNING):
        patch.setattr(folder_watch, "Folder", lambda *_: attempts.append(1) or refusing(errno.EMFILE)())
        watch.start()
        wait_until(lambda: len(attempts) >= 3)
        assert "Too many open files" in record().watch_note
        assert len(caplog.records) == 1
    wait_until(lambda: record().watch_note == "watching")


@on_linux
def test_when_the_systems_queue_overflows_every_watch_is_told(tmp_path):
    if (room := int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())) > 100_000:
        pytest.skip("The queue is too long to fill")
    events, busy, quiet = FolderEvents(), Listener(tmp_path / "busy"), Listener(tmp_path / "quiet")
    files = [write_files(tmp_path / "busy", {name: ""}) / name for name in "ab"]
    for listener in (busy, quiet):
        events.add(listener, [""])
    for count in range(room + 1):
        os.utime(files[count % 2])  # equal events in a row would be merged
    assert events.take()[quiet] == {ROOT}


def test_trees_share_one_notifier_that_can_be_caught_up_with(tmp_path):
    events, first, second = TreeEvents(tmp_path / "markers"), Listener(tmp_path / "a"), Listener(tmp_path / "b")
    events.add(first, [""])
    write_files(tmp_path, {"a/before.txt": ""})
    events.add(second, [""])
    write_files(tmp_path, {"a/after.txt": "", "b/own.txt": ""})
    events.catch_up()
    heard = events.take()
    assert heard[first] >= {"before.txt", "after.txt"}
    assert heard[second] - {ROOT} == {"own.txt"}
