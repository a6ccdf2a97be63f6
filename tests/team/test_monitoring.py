import json

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.processes import redis_of
from tests.support.service import Refused, free_port


def metrics(connection):
    families = text_string_to_metric_families(connection.http.get("/metrics").text)
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def test_metrics_count_calls_but_no_personal_ones(team):
    project = team.index({"a.py": "def one(): ...\ndef two(): ..."})
    before = metrics(team)
    project.text("get_symbol", symbol_id="one")
    project.using(personal=1).call("get_symbol", symbol_id="one")
    with pytest.raises(Refused):
        project.call("get_symbol", symbol_id="three")
    after = metrics(team.with_new_key(repos=[project.repo]))

    def gain(*series):
        return after[series] - before.get(series, 0)

    assert gain("symhive_tool_calls_total", "ok", "get_symbol") == 1
    assert gain("symhive_tool_calls_total", "not_found", "get_symbol") == 1
    assert gain("symhive_tool_seconds_bucket", "+Inf", "get_symbol") == 2
    assert (after["symhive_repositories", "ready"], after["symhive_symbols",]) == (1, 2)
    assert after["symhive_workers", "interactive"] == 2


def test_logs_are_json_and_hold_no_arguments(team):
    with pytest.raises(Refused):
        team.call("get_job", job_id="typed-by-the-user")
    team.with_new_key()
    records = [json.loads(line) for line in team.log().splitlines() if line.startswith("{")]
    assert any(each.get("tool") == "get_job" and each["outcome"] == "not_found" for each in records)
    assert any(each.get("route") == "POST /v1/keys" and each["key_id"] == "admin" for each in records)
    assert "typed-by-the-user" not in team.log()


def test_doctor_passes_a_sound_service_and_names_each_fix(team):
    def failures(**settings):
        done = team.cli("doctor", **settings)
        found = [line for line in done.stdout.splitlines() if not line.startswith("ok")]
        assert (done.returncode, done.stderr) == (bool(found), "")
        return "\n".join(found)

    assert failures() == ""
    assert "symhive up" in failures(SYMHIVE_URL=f"http://127.0.0.1:{free_port()}")
    assert "symhive connect" in failures(SYMHIVE_KEY="shk_wrong")
    assert failures(SYMHIVE_KEY=team.with_new_key().key) == ""
    redis_of(team).config_set("maxmemory-policy", "allkeys-lru")
    try:
        assert "noeviction" in failures()
    finally:
        redis_of(team).config_set("maxmemory-policy", "noeviction")
