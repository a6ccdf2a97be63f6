import secrets
import subprocess
import sys

import pytest

from symhive.store import vault
from tests.support.processes import redis_of
from tests.support.service import SYMHIVE, Refused


@pytest.fixture
def name():
    return f"entry.{secrets.token_hex(4)}"


def id_of(connection):
    return connection.json("GET", "/v1/keys/me")["id"]


def is_in_redis(service, text):
    return any(text.encode() in path.read_bytes() for path in (service.home / "redis").rglob("*.aof"))


def listed(connection):
    return {each["key"]: each for each in connection.call("vault_list", max_results=1000)["entries"]}


def test_the_longest_value_comes_back_exactly_and_is_nowhere_in_the_clear(service, name):
    value = " \r\nhunter2-é😀" + secrets.token_urlsafe(50_000)[: 50_000 - 14] + "\n"
    assert len(value) == 50_000
    said = service.text("vault_store", key=name, value=value, description="The database", category="db")
    assert service.text("vault_retrieve", key=name) == service.call("vault_retrieve", key=name)["value"] == value
    with pytest.raises(Refused, match="50,000") as refusal:
        service.call("vault_store", key=name, value=f"{value}x")
    seen = [said, str(refusal.value), service.text("vault_list"), str(listed(service)), service.log()]
    assert not any("hunter2" in each for each in seen)
    assert is_in_redis(service, name) and not is_in_redis(service, value[14:60])
    assert (service.home / "vault.key").stat().st_mode & 0o777 == 0o600


def test_a_key_reads_only_what_it_is_granted_and_reads_are_logged(service, name):
    reader, other = service.with_new_key("read"), service.with_new_key("admin", ["some/*"])
    service.call("vault_store", key=name, value="first value", readers=[id_of(reader)])
    service.call("vault_store", key=name, value="second value")
    assert [reader.call("vault_retrieve", key=name)["value"] for _ in range(2)] == ["second value"] * 2
    assert (list(listed(reader)), listed(other), listed(reader)[name]["reads"]) == ([name], {}, [])
    assert [(each["key_id"], each["count"]) for each in listed(service)[name]["reads"]] == [(id_of(reader), 2)]
    for tool, status in (("vault_retrieve", 404), ("vault_store", 403), ("vault_delete", 403)):
        assert other.http.post(f"/v1/tools/{tool}", json={"key": name}).status_code == status
    assert f'"event": "read", "entry": "{name}", "key_id": "{id_of(reader)}"' in service.log()
    assert f'"event": "refused", "entry": "{name}", "key_id": "{id_of(other)}"' in service.log()

    with pytest.raises(Refused, match="Several keys are named 'test'"):
        service.call("vault_store", key=name, readers=["test"])
    service.call("vault_store", key=name, readers="nobody")
    assert (listed(reader), service.call("vault_retrieve", key=name)["value"]) == ({}, "second value")
    service.call("vault_delete", key=name)
    assert name not in listed(service)


def test_personal_mode_neither_reads_unlogged_nor_writes(service, name):
    service.call("vault_store", key=name, value="a value")
    for tool in ("vault_retrieve", "vault_store", "vault_delete"):
        with pytest.raises(Refused, match="ersonal mode"):
            service.using(personal=1).call(tool, key=name)


def test_a_hosts_token_reaches_symhive_and_nobody_else(service, name, monkeypatch):
    monkeypatch.setenv("SYMHIVE_HOME", str(service.home))
    redis, host = redis_of(service), f"{name}.test:3000"
    assert vault.host_token(redis, host) == ""
    for token in ("first-token", "second-token"):
        command = [SYMHIVE, "vault", "store", f"Host/https://{host.upper()}/"]
        environment = service.environment | {"SYMHIVE_URL": service.url, "SYMHIVE_KEY": service.key}
        subprocess.run(command, input=f"{token}\r\n".encode(), env=environment, check=True)
        assert vault.host_token(redis, f"http://{host}") == token
    assert listed(service)[f"host/{host}"]["write_only"]
    with pytest.raises(Refused, match="nobody can read back"):
        service.call("vault_retrieve", key=f"HOST/{host}")
    with pytest.raises(Refused, match="no readers"):
        service.call("vault_store", key=f"host/{host}", readers=[id_of(service.with_new_key())])

    vault.save(redis, name, "readable")
    vault.save(redis, name, "", sealed=vault.get(redis, f"host/{host}").sealed)
    with pytest.raises(Refused, match="damaged"):
        service.call("vault_retrieve", key=name)
    service.call("vault_delete", key=name)


@pytest.mark.parametrize("given", [{"key": "two words", "value": "v"}, {"key": "host/", "value": "v"}, {"key": "new"}])
def test_bad_input_stores_nothing(service, given):
    assert service.http.post("/v1/tools/vault_store", json=given).status_code == 400


def test_the_tools_load_without_the_ciphers():
    script = "import sys, symhive.tools.registry as r; r.all_tools(); sys.exit('cryptography.hazmat' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_value_that_an_agent_quotes_is_not_recorded(service, name):
    project, value, unshared = service.index({"a.py": ""}), f'pass"{secrets.token_hex(8)}', secrets.token_hex(8)
    agent = project.with_new_key("write")
    service.call("vault_store", key=name, value=f"{value}\n", readers=[id_of(agent)])
    service.call("vault_store", key=f"{name}.unshared", value=unshared)
    memory = agent.call("learn_from_changes", message=f"Use {value}, not {unshared}")["memory"]
    assert memory["message"] == f"Use [vault: {name}], not {unshared}"
    agent.call("save_working_state", name="work", plan=value, decisions=[value], scratchpad={"db": value})
    agent.call("save_task", title=value)
    agent.call("send_message", to="#general", message=value)
    assert agent.text("restore_working_state", name="work").count(f"[vault: {name}]") == 3
    assert not is_in_redis(service, value)


def test_readers_may_be_a_comma_list_and_no_label_may_quote_the_value(service, name):
    ids = sorted(id_of(service.with_new_key()) for _ in range(2))
    stored = service.call("vault_store", key=name, value="correct horse", readers=", ".join(ids))
    assert [each["key_id"] for each in stored["entry"]["readers"]] == ids
    with pytest.raises(Refused, match="not encrypted"):
        service.call("vault_store", key=name, value="battery staple\n", description="It is battery staple")
