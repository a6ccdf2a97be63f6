import json
import stat

from tests.support.service import free_port, running_service


def test_index_groups_the_thousands_of_a_count(service):
    folder = service.new_folder({"a.py": "".join(f"def step_{each}(): ...\n" for each in range(1200))})
    assert "1 file, 1,200 symbols" in service.cli("index", str(folder)).stdout


def test_index_then_call_from_inside_the_folder(tmp_path):
    with running_service(tmp_path) as service:  # the shared one may hold more repositories than `status` shows
        folder = service.new_folder({"src/a.py": "def one(): ...\ndef two(): ...\n"})
        indexed = service.cli("index", ".", "./missing", cwd=folder)
        assert indexed.returncode == 1
        assert "1 file, 2 symbols" in indexed.stdout
        assert indexed.stderr.startswith("symhive: There is no folder")
        called = service.cli("call", "get_symbols", "symbol_ids=one", "symbol_ids=two", "--json", cwd=folder / "src")
        assert json.loads(called.stdout)["total"] == 2
        assert folder.name in service.cli("status").stdout


def test_a_teammate_joins_with_a_code_until_the_key_is_revoked(service, tmp_path):
    project = service.index({"a.py": "def one(): ...\n"})
    laptop = {"SYMHIVE_HOME": str(tmp_path), "SYMHIVE_ADMIN_KEY": ""}
    _, *command = service.cli("keys", "invite", "bo", "--repo", project.repo).stdout.split()
    assert service.cli(*command, **laptop).stdout.startswith("Connected")
    assert stat.S_IMODE((tmp_path / "connection.json").stat().st_mode) == 0o600
    read = ("call", "get_symbol", "symbol_id=one")
    assert service.cli(*read, cwd=tmp_path, **laptop).stdout.startswith("a.py:1-1\ndef one(): ...\nThis is about the")
    (line,) = [each for each in service.cli("keys", "list").stdout.split("\n") if project.repo in each]
    service.cli("keys", "revoke", line.split()[0])
    assert "revoked" in service.cli(*read, **laptop).stderr


def test_no_server_is_one_sentence(service):
    result = service.cli("status", SYMHIVE_URL=f"http://127.0.0.1:{free_port()}")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "symhive up" in result.stderr


def test_a_port_in_use_is_one_sentence(service):
    result = service.cli("api", "--port", service.url.rpartition(":")[2])
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "--port" in result.stderr


def test_help_for_a_tool_gives_its_arguments(service):
    assert "| `symbol_id` | string | required |" in service.cli("call", "get_symbol", "--help").stdout
    assert service.cli("call", "-h").stdout.startswith("Usage: symhive call")


def test_help_loads_no_heavy_library(service):
    loaded = service.cli("--help", PYTHONPROFILEIMPORTTIME="1").stderr.split()
    assert "click" in loaded
    assert not {"redis", "httpx", "mcp", "starlette", "rich", "rq", "asyncio"} & set(loaded)
