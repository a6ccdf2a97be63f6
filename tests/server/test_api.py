import json

import pytest

from symhive.server.guard import MAX_REQUEST_BYTES
from symhive.tools.registry import all_tools
from tests.support.service import Refused

FILES = {"a.py": "def one(): ...\n", "id_rsa": "secret\n", "broken.py": "def (:\n"}


def test_a_job_streams_its_events_and_resumes_after_any_of_them(service):
    reply = service.http.post("/v1/jobs", json={"type": "index_folder", "path": str(service.new_folder(FILES))})
    assert reply.status_code == 202
    job = f"/v1/jobs/{reply.json()['job_id']}"
    events = list(service.events("GET", f"{job}/events"))
    assert (events[0][0], events[-1][0]) == ("queued", "done")
    assert list(service.events("GET", f"{job}/events", **{"Last-Event-ID": events[1][2]})) == events[2:]
    assert service.json("GET", job)["result"]["files"] == 2
    assert service.json("DELETE", job)["state"] == "done"
    assert "done" in service.text("get_job", job_id=reply.json()["job_id"])


def test_a_streamed_tool_sends_progress_and_then_its_result(service):
    body = {"path": str(service.new_folder(FILES))}
    *progress, (name, result, _) = service.events("POST", "/v1/tools/index_folder", body)
    assert {each[0] for each in progress} == {"progress"}
    assert (name, result["skipped"]) == ("result", [{"path": "id_rsa", "reason": "secret"}])


def test_a_streamed_tool_that_fails_at_once_has_its_status(service):
    with pytest.raises(Refused, match="no folder") as refusal:
        list(service.events("POST", "/v1/tools/index_folder", {"path": str(service.folder / "missing")}))
    assert refusal.value.status == 404


def test_health_names_skipped_files_and_parse_errors(service):
    project = service.index(FILES)
    (index,) = service.call("health", repo=project.repo)["sections"]["indexes"]["repos"]
    assert [each["path"] for each in index["skipped"] + index["parse_errors"]] == ["id_rsa", "broken.py"]
    assert " id_rsa: secret" in service.text("health", repo=project.repo)


def test_workers_and_queues_are_listed(service):
    kinds = {"interactive", "index", "network", "parse"}
    assert {each["queue"] for each in service.json("GET", "/v1/workers")["workers"]} == kinds
    assert {each["name"] for each in service.json("GET", "/v1/queues")["queues"]} == kinds


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("POST", "/v1/tools/list_repos", b"{", 400),
        ("POST", "/v1/tools/list_repos", b"[]", 400),
        ("POST", "/v1/tools/list_repos", b'{"x": "\xff"}', 400),
        ("POST", "/v1/tools/list_repos", b'{"x":' + b"[" * 100_000, 400),
        ("POST", "/v1/tools/list_repos", b'{"max_results": -1}', 400),
        ("POST", "/v1/tools/list_repos", b" " * (MAX_REQUEST_BYTES + 1), 413),
        ("POST", "/v1/tools/list_repo", b"{}", 404),
        ("POST", "/v1/jobs", b'{"type": ["index"]}', 400),
        ("POST", "/v1/jobs", b'{"type": "index_folder"}', 400),
        ("POST", "/v1/keys", b'{"name": "typo", "repo": ["one"]}', 400),
        ("GET", "/v1/jobs/unknown", b"", 404),
        ("GET", "/v1/nothing", b"", 404),
        ("PUT", "/v1/tools", b"", 405),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_input_gets_a_json_error(service, method, path, body, status):
    reply = service.http.request(method, path, content=body)
    assert (reply.status_code, set(reply.json()["error"])) == (status, {"code", "message"})


def test_arguments_are_read_as_shells_and_agents_send_them(service):
    project = service.index(FILES)
    for ids in ("one", '["one"]'):
        assert project.call("get_symbols", symbol_ids=ids, context_lines="1", max_tokens=None)["total"] == 1


def test_openapi_and_the_tool_list_cover_every_tool(service):
    document = service.json("GET", "/openapi.json")
    assert {f"/v1/tools/{name}" for name in all_tools()} < document["paths"].keys()
    assert {each["name"] for each in service.json("GET", "/v1/tools")["tools"]} == all_tools().keys()
    referred = {part.partition('"')[0] for part in json.dumps(document).split("#/components/schemas/")[1:]}
    assert referred <= document["components"]["schemas"].keys()
