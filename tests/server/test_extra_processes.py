"""Heavy questions spread over several processes, and no caller can tell."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest

from tests.support.processes import children, is_gone, kill, novel_code
from tests.support.service import Refused, running_service, wait_until

HEAVY = {"query": r"return '\w+'", "regex": True, "max_results": 1000, "max_tokens": 100_000}


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with running_service(tmp_path_factory.mktemp("two"), "--servers", "2", "--workers", "1") as running:
        yield running


@pytest.fixture(scope="module")
def project(service):
    return service.index(novel_code(30))


def extras(service):
    return service.call("health")["sections"]["capacity"]["servers"][1:]


def answered(service):
    return sum(each["answered"] for each in extras(service))


@contextmanager
def crowded(project):
    """Every answer meanwhile must be the one that a quiet server gives."""
    expected, done = project.call("search_text", **HEAVY)["matches"], threading.Event()

    def keep_asking():
        client = project.using()
        while not done.is_set():
            assert client.call("search_text", **HEAVY)["matches"] == expected

    with ThreadPoolExecutor() as pool:
        asking = [pool.submit(keep_asking) for _ in range(4)]
        try:
            yield
        finally:
            done.set()
    for each in asking:
        each.result()


def test_processes_come_with_the_load_and_hold_nothing_that_matters(service, project):
    for _ in range(5):
        project.using().call("search_text", **HEAVY)
    assert children(service, "server")[0].children() == []

    with crowded(project):
        wait_until(lambda: answered(service))
        for number in range(8):
            project.call("insert_symbol", **beside_the_last(project), content=f"def added_{number}(): ...")
            assert project.call("search_text", query=f"def added_{number}")["total"] == 1
            with pytest.raises(Refused, match="regex") as refusal:
                project.call("search_text", query="(", regex=True)
            assert refusal.value.status == 400

        (first,) = extras(service)
        kill([psutil.Process(first["pid"])])
        wait_until(lambda: any(each["pid"] != first["pid"] and each["answered"] for each in extras(service)))

    second = psutil.Process(extras(service)[0]["pid"])
    before = answered(service)
    for _ in range(5):
        project.using().call("search_text", **HEAVY)
    assert answered(service) == before

    kill(children(service, "server"))
    wait_until(lambda: is_gone(second))
    assert project.call("search_text", **HEAVY)["total"] == 1200
    assert "Traceback" not in service.log()


def beside_the_last(project):
    last = project.call("get_file_outline", file_path="m9.py")["symbols"][-1]
    return {"symbol_id": last["id"], "position": "after"}
