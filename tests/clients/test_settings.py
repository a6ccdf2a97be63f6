"""Saved settings reach the service, whichever client starts it."""

import json
import os

import pytest

from symhive.base import environment
from symhive.base.errors import SymhiveError
from symhive.base.privacy import read_storable
from symhive_cli import saved_settings
from tests.support.service import Connection, write_files


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {"SYMHIVE_HOME": str(tmp_path)})
    monkeypatch.setattr(environment, "_added", set())
    return tmp_path


def settings_line(user, **variables):
    return [line for line in user.run("doctor", **variables).stdout.splitlines() if line.split()[1] == "settings"]


def test_a_bridge_with_a_bare_environment_starts_the_service_with_what_is_saved(newcomer, tmp_path):
    def roots_in_use():
        folder = newcomer.home / ".symhive"
        server = Connection((folder / "server.url").read_text(), (folder / "admin.key").read_text().strip())
        bodies = {name: {"path": str(tmp_path / name)} for name in "ab"}
        return [name for name in bodies if server.http.post("/v1/tools/index_folder", json=bodies[name]).is_success]

    write_files(tmp_path, {"a/x.py": "", "b/x.py": ""})
    assert newcomer.run("config", "set", "roots", stdin=f"{tmp_path}/a\n").stdout == "Saved SYMHIVE_ROOTS.\n"
    saved = newcomer.home / ".symhive/settings.env.json"
    assert saved.stat().st_mode & 0o777 == 0o600
    with newcomer.bridge(newcomer.home) as bridge:
        bridge.open()
        bridge.text("list_repos")
        assert roots_in_use() == ["a"]
        [sound] = settings_line(newcomer)
        assert sound.startswith("ok") and "SYMHIVE_ROOTS" in sound

        saved.write_text(json.dumps({"SYMHIVE_ROOTS": f"{tmp_path}/b"}))
        lacking, outdated = settings_line(newcomer, GITHUB_TOKEN="only in this shell")
        assert lacking.startswith("FAIL") and "runs without GITHUB_TOKEN. Run `symhive config set" in lacking
        assert "has another SYMHIVE_ROOTS. Run `symhive down`" in outdated

        newcomer.run("down")
        bridge.text("list_repos")
        assert roots_in_use() == ["b"]


def test_the_environment_wins_in_either_case_of_a_proxy(home):
    proxy = "http://127.0.0.1:1"
    for name, value in {"HTTPS_PROXY": proxy, "HTTP_PROXY": proxy, "SYMHIVE_PORT": "1", "GITHUB_TOKEN": "t"}.items():
        saved_settings.save(name, value)
    given = {"https_proxy": "mine", "SYMHIVE_PORT": "2", "GITHUB_TOKEN": ""}
    os.environ.update(given)
    environment.add_saved()
    added = {"HTTP_PROXY": proxy, "http_proxy": proxy, "GITHUB_TOKEN": "t", "SYMHIVE_HOME": str(home)}
    assert {name: os.environ[name] for name in os.environ if "PYTEST" not in name} == given | added


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("GITHUB_TOKN", "t", "Use one of: GITHUB_TOKEN"),
        ("port", "eighty", "SYMHIVE_PORT is wrong"),
        ("log-level", "loud", "SYMHIVE_LOG_LEVEL is wrong"),
        ("SYMHIVE_URL", "https://team.example", "symhive connect"),
        ("roots", "", "needs a value"),
    ],
)
def test_what_the_service_could_not_use_is_not_saved(home, name, value, words):
    with pytest.raises(SymhiveError, match=words):
        saved_settings.save(saved_settings.named(name), value)
    assert environment.saved() == {}


def test_the_file_gives_nothing_away_inside_an_indexed_folder(home):
    saved_settings.save("SYMHIVE_MODEL_KEY", "of no known shape")
    assert b"no known shape" not in read_storable(str(home.resolve()), environment.SETTINGS_FILE)


def test_a_list_hides_secrets_and_a_damaged_file_is_named(newcomer):
    saved = {"GITHUB_TOKEN": "hunter2", "SYMHIVE_REDIS_URL": "redis://:hun/ter2@db:6379", "SYMHIVE_ROOTS": "/srv"}
    write_files(newcomer.home, {".symhive/settings.env.json": json.dumps(saved)})
    listed = "GITHUB_TOKEN=(hidden)\nSYMHIVE_REDIS_URL=redis://(hidden)@db:6379\nSYMHIVE_ROOTS=/srv\n"
    assert newcomer.run("config", "list").stdout == listed
    newcomer.run("config", "unset", "GITHUB_TOKEN")
    assert "GITHUB_TOKEN" not in newcomer.run("config", "list").stdout
    write_files(newcomer.home, {".symhive/settings.env.json": "{"})
    assert "settings.env.json cannot be read" in newcomer.run("status").stderr


def test_an_ssh_agent_can_be_saved_for_a_client_that_strips_it(home):
    saved_settings.save(saved_settings.named("ssh_auth_sock"), "/run/agent")
    environment.add_saved()
    assert os.environ["SSH_AUTH_SOCK"] == "/run/agent"
