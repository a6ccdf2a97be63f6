"""An edit keeps a file's encoding, secrets, owner and mode, or is refused."""

import os
import shutil
import subprocess
import sys

import msgspec
import pytest

from symhive.base.errors import SymhiveError
from symhive.base.privacy import MASK
from symhive.base.settings import Settings
from symhive.features.rename.messages import Edit
from symhive_workers.editing.journal import Write, locked, recover
from symhive_workers.editing.revision import revise
from tests.editing.test_layout import within

SECRET = "Zq7" * 30
KEY = "-----BEGIN " + f"PRIVATE KEY-----\n{SECRET}\n-----END PRIVATE KEY-----"
WITH_KEY = f'before = 1\ndef key():\n    return """{KEY}"""\nafter = 2\n'.encode()


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("utf-16-le", "\ufeff# Größe"),
        ("utf-16-be", "\ufeff# Größe"),
        ("gbk", "# 这是订单列表的标题，请不要修改"),  # noqa: RUF001
        ("shift_jis", "# 売上の一覧表を表示します"),
        ("cp1252", "# Größe der Bestellung für später"),
    ],
)
def test_the_encoding_stays(encoding, words):
    source, letter = f"{words}\r\n\r\nx = 'a'\r\n", words[4]
    revision = revise("", "a.py", source.encode(encoding), [within("x", "a", letter)])
    assert revision.after == source.replace("'a'", f"'{letter}'").encode(encoding)
    assert f"+x = '{letter}'" in revision.diff


def test_an_ascii_file_that_declares_an_encoding_gets_no_utf_8():
    with pytest.raises(SymhiveError, match="saved as latin-1"):
        revise("", "a.py", b"# -*- coding: latin-1 -*-\n\nx = 'a'\n", [within("x", "a", "é")])
    assert "é".encode() in revise("", "a.py", b"# coding: UTF-8\n\nx = 'a'\n", [within("x", "a", "é")]).after


def test_a_secret_stays_through_edits_in_and_beside_its_symbol():
    edits = [Edit("before", "delete"), within("key", "key()", "key(a)"), within("after", "2", "3")]
    revision = revise("", "a.py", WITH_KEY, edits)
    assert revision.after == WITH_KEY.replace(b"before = 1\n", b"").replace(b"()", b"(a)").replace(b"2", b"3")
    assert "Zq7" not in revision.diff


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (Edit("key", "delete"), "covers a hidden secret"),
        (Edit("key", "replace", f"def key():\n    return '{MASK.decode()}'"), "covers a hidden secret"),
        (Edit("after", "insert_after", f"copy = '{MASK.decode()}'"), "only stands for a secret"),
        (within("key", "BEGIN PRIVATE KEY", "BEGIN"), "would uncover"),
        (within("key", '"""-----BEGIN PRIVATE KEY-----\n', "1 "), "syntax error"),
    ],
)
def test_a_secret_is_never_lost_or_shown_and_a_mask_never_written(edit, words):
    with pytest.raises(SymhiveError, match=words) as refusal:
        revise("", "a.py", WITH_KEY, [edit])
    assert "Zq7" not in str(refusal.value)


WRITE = """
import sys
from symhive.base.settings import Settings
from symhive_workers.editing.journal import Write, locked
with locked(Settings(home=sys.argv[1]), sys.argv[1]) as journal:
    journal.write([Write(sys.argv[2], b"the old text", b"new")])
"""


@pytest.mark.skipif(os.geteuid() != 0 or not shutil.which("setpriv"), reason="needs root and setpriv")
@pytest.mark.parametrize("rights", [[], ["setpriv", "--bounding-set=-all", "--inh-caps=-all"]])
def test_a_root_worker_leaves_a_file_to_its_owner_even_without_capabilities(tmp_path, rights):
    """compose.yaml drops them all."""
    file = tmp_path / "a.py"
    file.write_bytes(b"the old text")
    file.chmod(0o776)
    os.chown(file, 1234, 5678)
    subprocess.run([*rights, sys.executable, "-c", WRITE, tmp_path, file], check=True)
    status = file.stat()
    assert (file.read_bytes(), status.st_uid, status.st_gid, status.st_mode & 0o777) == (b"new", 1234, 5678, 0o776)
    assert not list(tmp_path.glob("*.tmp"))


@pytest.mark.parametrize(("left", "expected"), [(b"new old text", b"the old text"), (b"somebody's", b"somebody's")])
def test_a_file_that_was_half_overwritten_is_put_back(tmp_path, left, expected):
    settings, file = Settings(home=str(tmp_path)), tmp_path / "a.py"
    with locked(settings, str(tmp_path)):
        [lock] = tmp_path.rglob("*.lock")
    lock.with_suffix(".journal").write_bytes(msgspec.msgpack.encode([Write(str(file), b"the old text", b"new words")]))
    file.write_bytes(left)
    recover(settings)
    assert file.read_bytes() == expected
