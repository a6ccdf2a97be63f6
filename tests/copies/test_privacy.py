"""What leaves the user's machine, and who can read it."""

import base64
import zlib

import pytest

from symhive.base.text import blob_id_of, decompress
from symhive.store import copies
from symhive.tools.registry import all_tools
from symhive_api.routing import all_endpoints
from symhive_cli.project import Source
from symhive_cli.working_copy.scan import scan
from symhive_cli.working_copy.sender import Sender
from tests.support.processes import redis_of
from tests.support.service import Refused

FILES = {"shop.py": "def charge(amount): ...\n", "same.py": "def same(): ...\n"}
PRIVATE = "from shop import charge\ndef zanzibar():\n    charge('quokka')\n"
TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"


def test_only_what_differs_travels_and_no_secret(team, tmp_path):
    repo = team.publish(FILES | {".symhiveignore": "notes/\n", ".gitignore": "*.log\n"})
    me, sent = team.mate(repo), []
    me.write({"a.py": f"KEY = '{TOKEN}'\n", ".env": "PASSWORD=hunter2\n", "id_rsa": "k", "notes/a.md": "", "a.log": ""})
    me.write({"node_modules/x/index.js": "", "moved.py": FILES["same.py"]})
    (me.folder / "link.py").symlink_to(tmp_path / "outside.py")

    def request(method, path, body):
        sent.extend([body] if body else [])
        return me.caller.json(method, path, body)

    source = Source.of(me.caller.json("GET", f"/v1/repos/find?name={repo}"))
    Sender("mine", me.folder, tmp_path / "cache").send(request, source, scan(me.folder), {})
    [upload] = sent
    contents = {path: zlib.decompress(base64.b64decode(data)).decode() for path, data in upload["contents"]}
    assert (sorted(upload["files"]), upload["skipped"]) == ([".env", "a.py", "moved.py"], {"link.py": "symlink"})
    assert sorted(contents) == [".env", "a.py"]
    assert ("PASSWORD" in str(contents), "hunter2" in str(contents), TOKEN in str(contents)) == (True, False, False)


@pytest.fixture(scope="module")
def private(team):
    """A repository, and somebody's copy of it with a file that only they have."""
    repo = team.publish(FILES)
    me = team.mate(repo, role="write")
    me.write({"zanzibar.py": PRIVATE})
    with me.agent() as agent:
        assert "quokka" in agent.text("get_symbol", symbol_id="zanzibar")
        assert "quokka" in agent.text("get_context", focus="zanzibar")
    return repo, next(each for each in copies.every(redis_of(team.service)) if each.folder == str(me.folder))


def test_no_tool_or_route_shows_a_copy_to_another_key_even_an_admins(team, private):
    repo, copy = private
    admin, said = team.service.http, []
    claims = {"X-Symhive-Copy": f"{copy.id} {copy.revision} {repo}"}
    guesses = {"symbol_id": "charge", "query": "charge", "task": "charge", "focus": "charge", "file_path": "shop.py"}
    for tool in (each for each in all_tools().values() if each.role == "read"):
        arguments = {name: value for name, value in guesses.items() if name in tool.input_schema["properties"]}
        for named in [{"repo": repo}, *[{"repo": "*"}] * tool.across] if tool.needs_repo else [{}]:
            said.append(admin.post(f"/v1/tools/{tool.name}", json=arguments | named, headers=claims).text)
    for endpoint in all_endpoints():
        if endpoint.method == "GET" and "{" not in endpoint.path and not endpoint.path.endswith("events"):
            said.append(admin.get(endpoint.path, params={"name": repo, "copy_id": copy.id}, headers=claims).text)
    assert sum("shop.py" in each for each in said) > 10
    assert [each for each in said if "zanzibar" in each.lower() or "quokka" in each or copy.folder in each] == []
    assert "zanzibar" not in team.service.log()


def test_a_memory_keeps_no_unpushed_file(team):
    me = team.mate(team.publish(FILES), role="write")
    me.write({"mine.py": "def draft(): ...\n"})
    memory = me.call("learn_from_changes", message="`draft` is the new `charge`")["memory"]
    redis = redis_of(team.service)
    [files] = redis.scan_iter(f"symhive:repo:*:memory:{memory['id']}")
    assert (len(memory["symbols"]), redis.hkeys(files)) == (2, [b"shop.py"])


def upload_to(team, repo, files, contents=()):
    snapshot = team.service.json("GET", f"/v1/repos/find?name={repo}")["snapshot"]
    packed = [(path, base64.b64encode(zlib.compress(data)).decode()) for path, data in contents]
    return {"repo": repo, "snapshot": snapshot, "revision": "r", "files": files, "commits": {}, "contents": packed}


def test_naming_a_blob_id_never_grants_its_content(team, private):
    repo, _ = private
    team.publish({"pay.py": (payroll := "SALARY = 1\n")})
    other = team.service.with_new_key("read", [repo])
    ids = [blob_id_of(each.encode()) for each in (PRIVATE, payroll, "never stored")]
    files = {f"{number}.py": each for number, each in enumerate([*ids, blob_id_of(FILES["same.py"].encode())])}
    assert other.json("PUT", "/v1/copies/guess", upload_to(team, repo, files)) == {"wanted": sorted(ids)}
    claims = {"X-Symhive-Copy": f"guess r {repo}"}
    answer = other.http.post("/v1/tools/search_text", json={"repo": repo, "query": "a"}, headers=claims).json()
    assert ({each["path"] for each in answer["matches"]}, answer["stale"]) == ({"shop.py", "same.py"}, True)


def test_the_server_masks_for_a_client_that_did_not_and_refuses_what_is_no_file(team, private):
    repo, _ = private
    other, data = team.service.with_new_key("read"), f"KEY = '{TOKEN}'\n".encode()
    assert not other.json("PUT", "/v1/copies/a", upload_to(team, repo, {"a.py": blob_id_of(data)}, [("a.py", data)]))[
        "wanted"
    ]
    redis = redis_of(team.service)
    assert not any(TOKEN.encode() in decompress(redis.get(key)) for key in redis.scan_iter("symhive:blob:*"))
    with pytest.raises(Refused, match="not a path"):
        other.json("PUT", "/v1/copies/a", upload_to(team, repo, {"../a.py": ""}))
    with pytest.raises(Refused, match="over 64 MB"):
        other.json("PUT", "/v1/copies/a", upload_to(team, repo, {}, [("big.txt", bytes(65 * 2**20))]))
    for number in range(25):
        other.json("PUT", f"/v1/copies/c{number}", upload_to(team, repo, {}))
    assert other.json("DELETE", "/v1/copies") == {"deleted": 20}
