"""Rotations, other hosts, restores and a lost key."""

import gzip
import shutil

import pytest

from symhive.base.cipher import KeyFile, MissingKeyError
from symhive.base.settings import Settings
from symhive.store import vault
from symhive_cli.doctor import _data_folder
from tests.support.processes import redis_of
from tests.support.service import Refused


@pytest.fixture
def redis(service, monkeypatch):
    monkeypatch.setenv("SYMHIVE_HOME", str(service.home))
    service.call("vault_store", key="kept", value="a kept value")
    service.call("vault_store", key="host/kept.test", value="a kept token")
    return redis_of(service)


def is_whole(service, redis):
    values = service.call("vault_retrieve", key="kept")["value"], vault.host_token(redis, "kept.test")
    return values == ("a kept value", "a kept token")


def test_after_a_rotation_the_new_key_alone_opens_everything(service, redis):
    old = vault.key_in_use(redis)
    assert service.cli("vault", "rotate").returncode == 0
    path = KeyFile().path
    # Saved again as an editor on Windows would.
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().splitlines()[-1] + b"\r\n")
    assert old not in KeyFile()
    assert is_whole(service, redis)


def test_an_interrupted_rotation_loses_nothing(service, redis, monkeypatch):
    old, keys = vault.key_in_use(redis), KeyFile()
    with keys.path.open("a") as file:
        file.write("\nshv_cut-sho")
    keys.add()
    real, sealed = keys.seal, []

    def seal_once(*arguments):
        if sealed:
            raise KeyboardInterrupt
        sealed.append(real(*arguments))
        return sealed[0]

    monkeypatch.setattr(keys, "seal", seal_once)
    with pytest.raises(KeyboardInterrupt):
        vault.rotate(redis, keys, drop_lost=False)
    service.call("vault_store", key="kept", value="a kept value")
    assert {each.sealed.key_id for each in vault.every(redis)} == {old}
    assert is_whole(service, redis)
    vault.rotate(redis, KeyFile(), drop_lost=False)
    assert {each.sealed.key_id for each in vault.every(redis)} == {keys.newest()}
    assert is_whole(service, redis)


def test_a_write_during_a_rotation_is_kept(service, redis, monkeypatch):
    keys, waiting = KeyFile(), ["a newer value"]
    real = keys.seal
    keys.add()

    def seal(*arguments):
        if waiting:
            service.call("vault_store", key="kept", value=waiting.pop())
        return real(*arguments)

    monkeypatch.setattr(keys, "seal", seal)
    vault.rotate(redis, keys, drop_lost=False)
    assert service.call("vault_retrieve", key="kept")["value"] == "a newer value"
    assert vault.get(redis, "kept").sealed.key_id == keys.newest()


def test_another_host_neither_reads_nor_writes_until_it_has_the_key(service, redis, tmp_path, monkeypatch):
    monkeypatch.setenv("SYMHIVE_VAULT_KEY_FILE", str(tmp_path / "mounted"))
    KeyFile().add()
    for use in (lambda: vault.host_token(redis, "kept.test"), lambda: vault.save(redis, "split", "value")):
        with pytest.raises(MissingKeyError, match=r"mounted on .* lacks"):
            use()
    assert vault.host_token(redis, "tokenless.test") == ""
    shutil.copy(service.home / "vault.key", tmp_path / "mounted")
    assert is_whole(service, redis)


def test_a_backup_holds_no_key_and_a_restore_asks_for_it(service, redis, tmp_path):
    saved, new = tmp_path / "backup", {"SYMHIVE_HOME": str(tmp_path / "new")}
    assert "vault.key" in service.cli("backup", str(saved)).stderr
    plain, keys = gzip.decompress(saved.read_bytes()), KeyFile()
    assert not any(each in plain for each in (b"a kept", b"shv_", keys.require(vault.key_in_use(redis))))
    assert "Copy the vault's key file there" in service.cli("restore", str(saved), **new).stdout
    shutil.copy(keys.path, tmp_path / "new")
    assert f": {len(vault.every(redis))}. Save a copy" in service.cli("vault", "rotate", **new).stdout


def test_a_lost_key_is_named_and_only_an_explicit_command_drops_its_entries(service, redis):
    KeyFile().path.unlink()
    with pytest.raises(Refused, match="--drop-lost"):
        service.call("vault_retrieve", key="kept")
    assert "lacks" in service.call("vault_list")["notes"][0]
    with pytest.raises(MissingKeyError):
        vault.rotate(redis, KeyFile(), drop_lost=False)
    assert "host/kept.test, " in service.cli("vault", "rotate", "--drop-lost").stdout
    service.call("vault_store", key="kept", value="anew")
    assert service.call("vault_retrieve", key="kept")["value"] == "anew"


def test_doctor_notices_a_key_file_that_others_can_read(tmp_path):
    (tmp_path / "vault.key").touch()
    (tmp_path / "vault.key").chmod(0o644)
    finding = _data_folder(Settings(home=str(tmp_path)))
    assert not finding.ok and "vault.key" in finding.detail
