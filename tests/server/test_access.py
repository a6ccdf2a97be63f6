"""Walks the registries, so a new route or tool is covered by being added."""

import asyncio
import re

import pytest
from mcp import MCPError

from symhive.base.settings import Settings
from symhive.store.connection import connect
from symhive.tools.registry import all_tools
from symhive_api.routing import all_endpoints
from tests.support.service import Refused, wait_until

# Requests name the repository and its job, so only words that no request holds can prove a leak.
PRIVATE_WORDS = re.compile("classified|hush_hush")
SAMPLES = {"string": "sample", "integer": 1, "number": 1, "boolean": False, "object": {}}


@pytest.fixture(scope="module")
def private(service):
    return service.index({"classified.py": "def hush_hush(): ...\n\ndef sample():\n    hush_hush()\n"})


@pytest.fixture(scope="module")
def outsider(service):
    service.index({"open.py": "def sample(): ...\n"}, name="outsiders-own")
    return service.with_new_key("admin", ["outsiders-*"])


def sample(schema):
    if "enum" in schema or "anyOf" in schema:
        return schema["enum"][0] if "enum" in schema else sample(schema["anyOf"][0])
    if "properties" in schema:
        return {name: sample(schema["properties"][name]) for name in schema.get("required", ())}
    return [sample(schema["items"])] if schema["type"] == "array" else SAMPLES[schema["type"]]


def tool_calls(private):
    """Each tool, aimed at the private repository by name, by path and by pattern."""
    for name, tool in all_tools().items():
        for repo in (private.repo, str(private.root), "*"):
            aimed = {"repo": repo, "path": str(private.root), "job_id": private.indexed["job_id"]}
            takes = tool.input_schema["properties"]
            yield name, sample(tool.input_schema) | {key: aimed[key] for key in aimed.keys() & takes}


def requests(private):
    for each in all_endpoints():
        if each.access != "open":
            body = {"type": "index_folder", "path": str(private.root)} if each.method == "POST" else None
            yield each.method, re.sub(r"\{.*?\}", private.indexed["job_id"], each.path), body
    for name, arguments in tool_calls(private):
        yield "POST", f"/v1/tools/{name}", arguments


def test_without_a_live_key_everything_is_refused(service, private):
    revoked = service.with_new_key("admin")
    revoked.call("list_repos")
    service.json("DELETE", f"/v1/keys/{revoked.json('GET', '/v1/keys/me')['id']}")
    for caller in (service.using(""), service.using("shk_unknown"), revoked):
        for method, path, body in [*requests(private), ("POST", "/mcp", {}), ("GET", "/unknown", None)]:
            assert caller.http.request(method, path, json=body).status_code == 401, path


def test_a_key_for_other_repositories_learns_and_changes_nothing(service, private, outsider):
    def state():
        return [each for each in service.call("list_repos")["repos"] if each["repo"] == private.repo]

    before = state()
    for method, path, body in requests(private):
        with outsider.http.stream(method, path, json=body) as reply:
            is_endless = reply.headers["content-type"].startswith("text/event-stream")
            text = next(reply.iter_text()) if is_endless else reply.read().decode()
        assert reply.status_code < 500, (path, text)
        assert not PRIVATE_WORDS.search(text), (path, text)
        if private.repo not in str(body):
            assert private.repo not in text, (path, text)
        elif path != "/v1/tools/{name}":
            assert reply.status_code in (400, 403, 404), (path, text)
    assert [(each["generation"], each["watched"]) for each in state()] == [(before[0]["generation"], True)]


def test_nor_does_it_over_mcp(private, outsider):
    async def everything():
        async with outsider.using(repo=private.repo).mcp() as client:
            said = [await client.call_tool(*each) for each in tool_calls(private)]
            with pytest.raises(MCPError, match="No repository"):
                await client.read_resource(f"symhive://repos/{private.repo}/symbol/sample")
            return str(said), str([await client.list_resources(), await client.read_resource("symhive://repos")])

    said, listed = asyncio.run(everything())
    assert not PRIVATE_WORDS.search(said + listed)
    assert "outsiders-own" in listed
    assert private.repo not in listed


def test_a_forbidden_repository_reads_like_an_unknown_one(private, outsider):
    def refusal(repo):
        reply = outsider.http.post("/v1/tools/get_file_tree", json={"repo": repo})
        return reply.status_code, reply.text.replace(repo, "")

    assert refusal(private.repo) == refusal(private.repo[:-1] + "x")


def test_roles_bound_what_a_key_does(service, private):
    reader, writer = service.with_new_key("read"), service.with_new_key("write")
    assert reader.call("get_symbol", repo=private.repo, symbol_id="sample")
    for name, arguments in tool_calls(private):
        if all_tools()[name].role != "read":
            assert reader.http.post(f"/v1/tools/{name}", json=arguments).status_code == 403, name
    with pytest.raises(Refused, match="SYMHIVE_ROOTS"):
        writer.call("index_folder", path=str(private.root))
    for caller in (reader, writer, service.with_new_key("admin", ["some/*"])):
        assert caller.http.post("/v1/keys", json={"name": "wider"}).status_code == 403


def test_a_key_expires(service):
    brief = service.using(service.json("POST", "/v1/keys", {"name": "brief", "expires_in_days": 1e-6})["key"])
    wait_until(lambda: "expired" in brief.http.get("/v1/tools").text)


def test_a_join_code_works_once_and_no_secret_is_stored(service):
    code = service.json("POST", "/v1/join-codes", {"name": "ana", "repos": ["acme/*"]})["code"]
    issued = service.using("").json("POST", "/v1/join", {"code": code, "device": "laptop"})
    assert (issued["name"], issued["role"], issued["repos"]) == ("ana (laptop)", "read", ["acme/*"])
    assert service.using("").http.get("/v1/tools", headers={"X-API-Key": issued["key"]}).status_code == 200
    with pytest.raises(Refused, match="used"):
        service.using("").json("POST", "/v1/join", {"code": code})
    connect(Settings(home=str(service.home))).execute_command("WAITAOF", 1, 0, 5000)
    written = b"".join(path.read_bytes() for path in (service.home / "redis").rglob("*.aof"))
    assert b"ana (laptop)" in written
    assert not any(secret.encode() in written for secret in (code, issued["key"], service.key))


@pytest.mark.parametrize("path", ["/health", "/version", "/v1/tools", "/mcp"])
@pytest.mark.parametrize(
    "header", [{"Host": "other.example"}, {"Origin": "http://other.example"}, {"Origin": "null"}, {"Host": "[oops"}]
)
def test_a_foreign_host_or_origin_is_refused_even_with_a_key(service, path, header):
    assert service.http.get(path, headers=header).status_code == 403


def test_the_servers_own_origin_passes(service):
    assert service.http.get("/v1/tools", headers={"Origin": service.url}).status_code == 200
