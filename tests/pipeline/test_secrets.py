import pytest

from symhive.base.privacy import MASK, storable
from symhive.model.registry import detect_language
from symhive_workers.editing.syntax import problems_in
from tests.pipeline.secret_samples import ORDINARY_FILES, RANDOM, SECRET_FILES, TOKENS, WORD
from tests.support.git import commit, run_git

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


def test_no_tool_shows_a_secret_of_the_present_or_the_past(service):
    def files(token):
        code = f'def connect(token="{token}"):\n    return post("postgres://a:{WORD}@db/app", {len(token)})\n'
        return {"app.py": code, "prod.tfvars": f'shown{len(token)} = "{WORD}"\n'}

    root = service.new_folder({})
    commit(root, files(TOKENS[0]))
    run_git(root, "commit", "--amend", "-m", f"Log in with {TOKENS[0]}")
    commit(root, files(TOKENS[1]))
    project = service.index(root)
    project.write(files(TOKENS[2]))
    answers = [
        project.call("diff_since_index"),
        project.call("diff_symbols", base="HEAD~1", target="HEAD"),
        project.call("get_review_context", base="HEAD~1"),
        project.call("get_symbol_history", symbol_id="connect"),
        project.call("search_text", query="post("),
        project.call("search_text", query="post($A, $B)", structural=True, language="python"),
        project.call("get_symbol", symbol_id="connect"),
        project.call("get_file_content", file_path="prod.tfvars"),
        project.call("edit_within_symbol", symbol_id="connect", find="return post", replace="return send"),
    ]
    for answer in map(str, answers):
        assert "connect" in answer or "shown" in answer
        assert [each for each in (WORD, *TOKENS[:3]) if each in answer] == [], answer
    assert (root / "app.py").read_text() == files(TOKENS[2])["app.py"].replace("return post", "return send")
    project.write({"app.py": f'x = "{TOKENS[0]}\n'})
    problems = str(project.call("validate_file_syntax", file_path="app.py"))
    assert ("line" in problems, TOKENS[0][:12] in problems) == (True, False)


def test_a_bare_pass_is_a_password_only_if_it_looks_like_one():
    for path, text in {"profiles.yml": b"dev:\n  pass: %s\n", "mail.js": b"const auth = { pass: '%s' }"}.items():
        assert storable(path, text % b"winter2031") == text % MASK
        for ordinary in (b"12", b"true", b"inline"):
            assert storable(path, text % ordinary) == text % ordinary
