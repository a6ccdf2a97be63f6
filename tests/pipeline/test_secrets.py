import pytest

from symhive.languages.registry import detect_language
from symhive.privacy import MASK, storable
from symhive_workers.editing.syntax import problems_in
from tests.pipeline.secret_samples import ORDINARY_FILES, RANDOM, SECRET_FILES, TOKENS, WORD

SAVINGS = [
    str.encode,
    lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(),
    lambda text: text.encode("utf-16"),
]


@pytest.mark.parametrize("path", SECRET_FILES)
def test_values_are_hidden_and_names_lines_and_syntax_stay(path):
    text = SECRET_FILES[path]
    for save in SAVINGS:
        stored = storable(path, save(text))
        assert (WORD.encode() in stored, RANDOM.encode() in stored, MASK in stored) == (False, False, True), stored
        assert (stored.count(b"shown"), stored.count(b"\n")) == (text.count("shown"), text.count("\n")), stored
        assert problems_in(path, stored, detect_language(path, stored)) == [], stored
        assert storable(path, stored) == stored


@pytest.mark.parametrize("path", ["app.py", "tests/test_app.py", "notes.md", "config.yaml"])
def test_a_token_of_a_known_shape_is_hidden_in_any_file(path):
    for token in TOKENS:
        assert storable(path, f'connect("{token}")\n'.encode()) == b'connect("%s")\n' % MASK


@pytest.mark.parametrize("path", ORDINARY_FILES)
def test_ordinary_files_are_stored_as_they_are(path):
    assert storable(path, ORDINARY_FILES[path].encode()).decode() == ORDINARY_FILES[path]


def test_an_empty_value_looks_empty():
    assert storable(".env", b"SET=1\nUNSET=\n") == b"SET=%s\nUNSET=\n" % MASK
