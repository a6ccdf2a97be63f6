"""A second server on the same store: it keeps no state of its own, and lives within its memory."""

import re
import subprocess

import pytest

from tests.support.processes import novel_code
from tests.support.service import SYMHIVE, Refused, Service, free_port, wait_until


@pytest.fixture(scope="module")
def second(service):
    port = free_port()
    environment = {**service.environment, "SYMHIVE_VIEW_MEMORY_MB": "0.002", "SYMHIVE_ALLOWED_HOSTS": "Code.Team"}
    with subprocess.Popen([SYMHIVE, "gateway", "--port", str(port)], env=environment) as process:
        try:
            gateway = Service(f"http://127.0.0.1:{port}", service.key, service.folder, environment, process)
            wait_until(gateway.is_healthy)
            yield gateway
        finally:
            process.terminate()


def test_it_sees_each_finished_job_at_once(service, second):
    project = service.index({"a.py": ""})
    for number in range(5):
        project.write({f"m{number}.py": f"def added_{number}(): ...\n"})
        project.reindex()
        assert second.text("get_symbol", repo=project.repo, symbol_id=f"added_{number}")


def test_it_sees_a_revocation_at_once(service, second):
    issued = service.json("POST", "/v1/keys", {"name": "brief"})
    holder = second.using(issued["key"])
    holder.text("list_repos")
    service.json("DELETE", f"/v1/keys/{issued['id']}")
    with pytest.raises(Refused, match="revoked"):
        holder.json("POST", "/mcp")


def test_evicted_views_load_again(service, second):
    projects = []

    def load_one_more():
        """Whether any has been dropped, which happens only once the process has really grown."""
        projects.append(project := service.index({"a.py": f"def only_{len(projects)}(): ...\n", **novel_code(50)}))
        second.text("get_complexity_metrics", repo=project.repo)
        return int(re.search(r"(\d+) views? ", second.text("health", repo=project.repo))[1]) < len(projects)

    wait_until(load_one_more)
    for number, project in enumerate(projects):
        assert f"only_{number}" in second.text("get_file_outline", repo=project.repo, file_path="a.py")


def test_it_answers_to_a_configured_name(second):
    headers = {"Host": "code.team", "Origin": "https://code.team"}
    assert second.http.get("/version", headers=headers).status_code == 200
