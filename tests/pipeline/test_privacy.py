import pytest

from symhive.base.git import git
from symhive.base.privacy import MASK, SkippedError, storable
from symhive.base.text import BOM
from tests.support.git import commit, run_git

MATERIAL = "QUJD" * 16
KEY = f"-----BEGIN RSA PRIVATE KEY-----\n{MATERIAL}\n{MATERIAL}\nQQ==\n-----END RSA PRIVATE KEY-----\n"


@pytest.mark.parametrize("path", ["id_ed25519", "a/.aws/config", ".npmrc", "tls.KEY", "id_rsa.bak", ".git/config"])
def test_credential_files_are_never_stored(path):
    with pytest.raises(SkippedError, match="secret"):
        storable(path, b"text")


@pytest.mark.parametrize("path", ["secrets.py", "credentials/store.go", "id_rsa.pub", "app.env.ts", ".github/ci.yml"])
def test_code_with_such_a_name_is_stored(path):
    data = b'HEADER = "-----BEGIN RSA PRIVATE KEY-----"'
    assert storable(path, data) == data


def test_a_private_key_is_skipped_under_any_name_and_masked_inside_code():
    with pytest.raises(SkippedError, match="secret"):
        storable("server.pem", KEY.encode())
    for code in (f'KEY = """{KEY}"""', f"KEY = {KEY!r}"):
        stored = storable("test.py", code.encode())
        assert b"QUJD" not in stored
        assert (stored.count(b"\n"), stored.count(b"\\n")) == (code.count("\n"), code.count("\\n"))


def test_only_the_names_of_an_env_file_stay_each_on_its_line():
    text = f'\ufeffA=hush\r\n# OLD=hush\nexport B = "hush\nhush=hush"\nC=hush\\\nhush=1\nhush\nD={KEY}E=\'hush'
    assert (
        storable("app/.env.local", text.encode()).removeprefix(BOM).replace(MASK, b"?")
        == b"A=?\r\n# ?\nB=?\n\nC=?\n\n# ?\nD=?\n\n\n\n\nE=?"
    )


def test_git_runs_no_command_that_a_repository_configures(tmp_path):
    commit(tmp_path, {".gitattributes": "*.txt filter=own diff=own", "a.txt": "old\n"})
    for name in ("filter.own.clean", "diff.own.textconv", "diff.external", "core.fsmonitor"):
        run_git(tmp_path, "config", name, f"touch {tmp_path}/ran; cat")
    run_git(tmp_path, "config", "filter.own.required", "true")
    (tmp_path / "a.txt").write_text("new\n")
    assert b"+new" in git(tmp_path, "diff", operands=["HEAD"], paths=["a.txt"])
    assert b"a.txt" in git(tmp_path, "status", "--porcelain")
    assert b"new" in git(tmp_path, "blame", paths=["a.txt"])
    assert b"+old" in git(tmp_path, "log", "--patch")
    assert not (tmp_path / "ran").exists()
