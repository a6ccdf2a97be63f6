import os
import signal
import sys

import psutil
import pytest

from tests.support.processes import children, is_gone, kill, novel_code
from tests.support.service import free_port, running_service, wait_until


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=["interrupted", "killed"])
def test_no_child_outlives_the_supervisor_and_indexes_and_watches_come_back(tmp_path, ending):
    folder = tmp_path / ("deep" * 30)  # too long for a socket's path
    with running_service(folder) as service:
        project = service.index(novel_code(1))
        descendants = psutil.Process(service.process.pid).children(recursive=True)
        service.process.send_signal(ending)
        wait_until(lambda: all(map(is_gone, descendants)))
        assert "Traceback" not in service.log()
    project.write({"later.txt": "written while nothing ran"})
    with running_service(folder) as service:
        wait_until(lambda: service.call("list_repos")["repos"][0]["files"] == 2)


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere only the guard ends them")
def test_no_child_outlives_a_supervisor_that_is_killed_with_its_guard(tmp_path):
    with running_service(tmp_path) as service:
        service.index(novel_code(1))
        supervisor = psutil.Process(service.process.pid)
        descendants = supervisor.children(recursive=True)
        kill([psutil.Process(os.getpgid(children(service, "server")[0].pid)), supervisor])
        wait_until(lambda: all(map(is_gone, descendants)))


def test_a_data_folder_in_use_is_one_sentence(service):
    [line] = service.cli("up", "--port", str(free_port())).stderr.splitlines()
    assert "already running" in line


@pytest.mark.parametrize(("url", "cause"), [("unix://{}/none", "cannot be reached"), ("nonsense", "malformed")])
def test_a_bad_redis_url_is_one_sentence(service, tmp_path, url, cause):
    [line] = service.cli("worker", SYMHIVE_REDIS_URL=url.format(tmp_path)).stderr.splitlines()
    assert cause in line
