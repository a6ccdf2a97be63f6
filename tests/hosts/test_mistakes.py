"""Ordinary mistakes in setting up a host."""

import pytest

from symhive.base.errors import InvalidError
from symhive_cli import saved_settings


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SYMHIVE_GIT_HOSTS", "gitlub=git.test"),
        ("SYMHIVE_GIT_HOSTS", "gitea=http://[git.test"),
        ("SYMHIVE_GIT_HOSTS", "gitlab=a.test gitea=b.test"),
        ("SYMHIVE_GIT_HOSTS", "a.test b.test"),
        ("SYMHIVE_GIT_HOSTS", "gitlab:https://git.test"),
        ("SYMHIVE_GIT_HOSTS", "gitea="),
        ("SYMHIVE_GIT_HOSTS", "gitea=https://ana:hunter2@git.test"),
        ("SYMHIVE_GIT_TOKENS", "hunter2"),
        ("SYMHIVE_GIT_TOKENS", "a.test=one,hunter2=="),
    ],
)
def test_a_malformed_list_is_not_saved_nor_quoted(tmp_path, monkeypatch, name, value):
    monkeypatch.setenv("SYMHIVE_HOME", str(tmp_path))
    with pytest.raises(InvalidError, match=name) as refusal:
        saved_settings.save(name, value)
    assert "hunter2" not in str(refusal.value)
    saved_settings.save("SYMHIVE_GIT_HOSTS", "gitlab.com, Gitea = http://[::1]:3000/git/,git_1.test:8443,")


def test_an_owner_listed_without_a_token_says_that_private_ones_are_missing(hive, hosts):
    host = hosts["forgejo"]
    host.create("half/open", is_public=True)
    host.create("half/closed")
    hive.call("vault_delete", key=f"host/{host.url}")
    try:
        without = hive.call("index_repos", owner=f"{host.url}/half")
    finally:
        hive.call("vault_store", key=f"host/{host.url}", value=host.token)
    assert without["indexed"] == 1 and "Only public repositories" in without["notes"][0]
    again = hive.call("index_repos", owner=f"{host.url}/half")
    assert (again["indexed"], again["notes"]) == (2, [])
