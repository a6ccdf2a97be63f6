import gzip

import pytest

from symhive.base.saved_text import read_text
from symhive.base.text import decode

CODE = "def helper(number):\n    return number + 1\n\n\n" * 40


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", "Größe ändern, 5 €"),
        ("cp1251", "Список заказов"),
        ("gbk", "获取用户信息，返回结果"),  # noqa: RUF001
        ("shift_jis", "売上の一覧表"),
        ("euc_kr", "주문 목록"),
        ("utf-16-le", "déjà"),
        ("utf-16-be", "déjà"),
    ],
)
def test_a_few_words_in_much_code_are_read_and_saved_again_in_their_encoding(encoding, words):
    source = f'{CODE}TITLE = "{words}"\n{CODE}'
    text = read_text(source.encode(encoding))
    assert text.utf8.decode() == source
    assert text.saved(text.utf8) == source.encode(encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_byte_order_mark_is_kept(encoding):
    data = "\ufeffclass Café {}\r\n".encode(encoding)
    text = read_text(data)
    assert (text.utf8.decode(), text.saved(text.utf8)) == ("\ufeffclass Café {}\r\n", data)


def test_a_stray_byte_is_marked_and_the_other_characters_stay():
    data = "# naïve\n".encode() + b"# caf\xe9\n"
    text = read_text(data)
    assert (decode(text.utf8), text.saved(text.utf8)) == ("# naïve\n# caf\ufffd\n", data)


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", gzip.compress(CODE.encode(), mtime=0), bytes(100)])
def test_a_binary_file_is_no_text(data):
    assert read_text(data) is None


def test_however_a_caller_is_saved_it_is_found(service):
    caller = 'from lib import work\n\ndef run():\n    return work("{}")\n'
    files = {
        "wide.py": caller.format("é").replace("\n", "\r\n").encode("utf-16"),
        "japanese.py": caller.format("売上の一覧表").encode("shift_jis"),
        "nul.py": caller.format("a\0b"),
        "classic.py": caller.format("").replace("\n", "\r"),
    }
    project = service.index({"lib.py": "def work(text): ...\n", **files})
    callers = project.call("get_callers", symbol_id="work")["callers"]
    assert {(each["path"], each["line"]) for each in callers} == {(path, 4) for path in files}
    assert "japanese.py" in project.text("search_text", query="一覧表")
    assert "Could not parse" not in project.text("get_file_outline", file_path="nul.py")
