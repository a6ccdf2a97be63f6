"""Arguments and requests as real clients send them, and far too long ones."""

import pytest

from symhive.tools.registry import all_tools
from tests.support.git import commit
from tests.support.service import Refused

CODE = {"shop.py": "def charge():\n    return 1\n\ndef pay():\n    charge()\n"}
HUGE = "x" * 200_000
FILLERS = {"integer": 0, "string": ""}
SAMPLES = {"integer": 1, "string": "a", "array": ["a"]}
# Code and notes may be long.
UNBOUNDED = {"new_body", "content", "find", "replace", "edits", "plan", "decisions", "progress"}


@pytest.fixture(scope="module")
def project(service):
    commit(folder := service.new_folder(CODE), {})
    return service.index(folder)


def required_of(tool):
    schema = tool.input_schema
    return {name: SAMPLES[schema["properties"][name]["type"]] for name in schema.get("required", ())}


@pytest.mark.parametrize("tool", all_tools().values(), ids=all_tools())
def test_optional_arguments_that_are_only_filled_in_change_nothing(tool):
    needed = required_of(tool)
    optional = {name: each for name, each in tool.input_schema["properties"].items() if name not in needed}
    plain = tool.parse(needed)
    assert tool.parse(dict.fromkeys(optional) | needed | {"wait_for_previous": True}) == plain
    assert tool.parse(dict.fromkeys(optional, "") | needed) == plain
    filled = tool.parse({name: FILLERS.get(each.get("type")) for name, each in optional.items()} | needed)
    assert {name for name in plain if filled[name] != plain[name]} <= {"context_lines", "start_line"}


def test_filled_in_calls_are_answered_in_full(project):
    assert "def charge" in project.text("get_context", focus="charge", budget_tokens=0, max_tokens=0, kind="")
    read = project.call("get_file_content", file_path="shop.py", start_line=0, end_line=0, max_tokens=0)
    assert read["content"] == CODE["shop.py"]
    edit = {"symbol_id": "pay", "operation": "edit_within", "find": "charge", "replace": "", "content": None}
    assert "+    ()" in project.text("batch_edit", edits=[edit | {"replace_all": None}], dry_run=True)


def test_no_lines_of_context_is_still_a_choice():
    assert all_tools()["inspect_match"].parse({"file_path": "a", "line": 1, "context_lines": 0})["context_lines"] == 0


def test_a_filled_in_plan_does_not_erase_the_saved_one(service):
    agent = service.with_new_key("write")
    agent.call("save_working_state", name="task", plan="Split billing", scratchpad="Ask Ana")
    agent.call("save_working_state", name="task", plan="", scratchpad="", progress=["Began"])
    restored = agent.call("restore_working_state", name="task")
    assert (restored["plan"], restored["scratchpad"]) == ("Split billing", {"notes": "Ask Ana"})


def test_every_tool_refuses_a_huge_argument_briefly(project):
    for tool in all_tools().values():
        for name, schema in tool.input_schema["properties"].items():
            if schema.get("type") in ("string", "array") and name not in UNBOUNDED:
                with pytest.raises(Refused, match=name) as refusal:
                    project.call(tool.name, **required_of(tool) | {name: HUGE})
                assert (refusal.value.status, len(str(refusal.value)) < 1100) == (400, True), (tool.name, name)


@pytest.mark.parametrize(
    ("method", "path", "options"),
    [
        ("POST", "/v1/tools/batch_edit", {"json": {"edits": [{"symbol_id": HUGE, "operation": "delete"}]}}),
        ("POST", "/v1/tools/batch_edit", {"json": {"edits": [f"{HUGE}.py::a => delete"]}}),
        ("POST", "/v1/tools/list_repos", {"json": {HUGE: 1}}),
        ("POST", "/v1/jobs", {"json": {"type": "index_folder", "path": f"/{HUGE}"}}),
        ("POST", "/v1/jobs", {"json": {"type": "index_repo", "url": "a/b", "ref": HUGE}}),
        ("POST", "/v1/hooks", {"json": {"event": "edit", "places": [[HUGE, HUGE]]}}),
        ("POST", "/v1/keys", {"json": {"name": HUGE}}),
        ("POST", "/v1/join", {"json": {"code": HUGE}}),
        ("POST", "/v1/tools/get_repo_map", {"headers": {"X-Symhive-repo": HUGE}}),
        ("POST", "/v1/tools/get_repo_map", {"params": {"repo": HUGE[:10_000]}}),
        *(
            ("GET", start + HUGE[:length], {})
            for start in ("/", "/static/", "/v1/jobs/", "/v1/repos/find?name=/")
            for length in (3000, 60_000)
        ),
    ],
    ids=lambda each: each[:24] if isinstance(each, str) else "",
)
def test_every_route_refuses_a_huge_value_briefly(project, method, path, options):
    response = project.http.request(method, path, **options)
    assert response.is_client_error
    assert len(response.json()["error"]["message"]) < 1100


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("resources/read", {"uri": f"symhive://repos/{HUGE}/map"}),
        ("prompts/get", {"name": HUGE}),
        ("prompts/get", {"name": "review", "arguments": {"base": HUGE}}),
        ("tools/call", {"name": HUGE}),
    ],
    ids=["uri", "prompt", "argument", "tool"],
)
def test_mcp_does_not_say_a_huge_value_back(project, method, params):
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    response = project.http.post("/mcp", json=request, headers={"Accept": "application/json, text/event-stream"})
    assert "rror" in response.text
    assert len(response.text) < 1500


@pytest.mark.parametrize(
    "path", ["/.well-known/oauth-protected-resource/mcp", "/.well-known/oauth-authorization-server", "/register"]
)
def test_a_client_that_looks_for_oauth_is_told_of_keys(service, path):
    response = service.using("").http.request("POST" if path == "/register" else "GET", path)
    assert response.status_code == 404
    assert "Bearer KEY" in response.text


def test_a_repository_that_nobody_named_is_named_in_the_answer(service, project):
    only = service.with_new_key("read", [project.repo])
    assert f"the repository {project.repo};" in only.text("get_symbol", symbol_id="charge")
    assert only.call("get_symbol", symbol_id="charge", repo=project.repo)["notes"] == []
    assert project.call("get_symbol", symbol_id="charge")["notes"] == []


def test_a_filter_that_no_repository_passes_is_named(service, project):
    found = project.call("search_text", query="charge", language="go", repo=f"{project.repo}*")
    assert found["notes"] == ["No file passes language."]
