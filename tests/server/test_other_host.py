"""A server that shares only Redis with the rest: it builds its own index files, and keeps what fits in its memory."""

import subprocess

import psutil
import pytest

from symhive.base.limits import MB
from symhive.base.settings import Settings
from symhive.store.connection import embedded_socket
from tests.support.packages import installed_in_venv
from tests.support.processes import children, novel_code
from tests.support.service import SYMHIVE, Service, free_port, wait_until


@pytest.fixture(scope="module")
def far(service, tmp_path_factory):
    port, folder = free_port(), tmp_path_factory.mktemp("far")
    environment = {
        **service.environment,
        "SYMHIVE_HOME": str(folder / "home"),
        "SYMHIVE_NODE": "far-away",
        "SYMHIVE_REDIS_URL": f"unix://{embedded_socket(Settings(home=str(service.home)))}",
        "SYMHIVE_VIEW_MEMORY_MB": "100",
    }
    with subprocess.Popen([SYMHIVE, "api", "--port", str(port)], env=environment) as process:
        try:
            server = Service(f"http://127.0.0.1:{port}", service.key, folder, environment, process)
            wait_until(lambda: server.is_healthy("/version"))
            yield server
        finally:
            process.terminate()


def test_it_builds_its_own_index_files_and_follows_saves(service, far):
    project = service.index({**novel_code(25), "pay.py": 'def refund():\n    """Give the money back."""\n'})
    asking = far.using(repo=project.repo)
    wait_until(lambda: any(far.home.glob("indexes/*/packs/*")), "a pack on that host")
    for tool, arguments in {"search_text": {"query": "money"}, "suggest_symbols": {"task": "give money back"}}.items():
        assert asking.call(tool, **arguments) == project.call(tool, **arguments)
    project.write({"late.py": "def arrived_late(): ...\n"})
    assert asking.call("search_symbols", query="arrived_late")["symbols"][0]["path"] == "late.py"


def test_repositories_that_fit_stay_loaded_and_health_gives_the_real_memory(service, far):
    def capacity():
        return far.call("health", repo=projects[0].repo)["sections"]["capacity"]

    projects = [service.index(novel_code(5)) for _ in range(2)]
    before = capacity()["views"]
    for project in projects * 3:
        assert far.call("search_text", repo=project.repo, query="return")["total"] == 200
    assert capacity()["views"] == before + 2

    def is_true():
        memory = children(far, "server")[0].memory_info() if psutil.LINUX else None
        return not memory or abs(capacity()["servers"][0]["memory_bytes"] - (memory.rss - memory.shared)) < 2 * MB

    wait_until(is_true)


def test_it_reads_installed_packages_through_the_workers_of_their_host(service, far):
    def library(version):
        return installed_in_venv("sealer", version, {"sealer.py": f"def seal():\n    return {version}\n"})

    project = service.index({"app.py": "import sealer\n", **library("1.0")})
    asking = far.using(repo=project.repo)
    assert "return 1.0" in asking.call("get_symbol", symbol_id="sealer.seal")["symbol"]["source"]
    project.write(library("2.0"))
    assert "return 2.0" in asking.call("get_symbol", symbol_id="sealer.seal")["symbol"]["source"]
