"""Keys as they come out of a CI system's secrets, or a file with Windows' line ends."""

import pytest

from symhive.base import address, local
from symhive.base.errors import InvalidError
from symhive.base.settings import Settings


@pytest.mark.parametrize("variable", ["SYMHIVE_KEY", "SYMHIVE_ADMIN_KEY"])
def test_space_around_a_key_is_dropped_and_a_broken_one_is_not_quoted(tmp_path, monkeypatch, variable):
    monkeypatch.delenv("SYMHIVE_KEY", raising=False)
    monkeypatch.setenv("SYMHIVE_URL", "http://127.0.0.1:1\r\n")
    monkeypatch.setenv(variable, " shk_secret\r\n")
    assert address.connected(tmp_path) == ("http://127.0.0.1:1", "shk_secret")
    for broken in ("shk_secret\nmore", "\u201cshk_secret\u201d"):
        monkeypatch.setenv(variable, broken)
        with pytest.raises(InvalidError, match=variable) as refusal:
            address.connected(tmp_path)
        assert "shk_secret" not in str(refusal.value)


def test_the_server_reads_its_admin_key_as_clients_send_it():
    assert local.admin_key(Settings(admin_key="shk_secret\r\n")) == "shk_secret"
