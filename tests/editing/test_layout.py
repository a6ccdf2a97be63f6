"""Where new text goes, and what goes with a deleted symbol."""

import pytest

from symhive.base.errors import SymhiveError
from symhive.features.rename.messages import Edit
from symhive_workers.editing.revision import revise

CLASS = "class A:\n    def f(self):\n        return 1\n\n    def g(self):\n        return 1\n\n\nx = 1\n"
JSON = '{\n  "a": 1,\n  "b": 2\n}\n'
BUILT = "class A {\n    /// Builds.\n    A() {}\n}"
REBUILT = BUILT.replace("class A", "class B")
USAGE = "package a\nconst usage = `\n  -a\n  -b\n`\nfunc f() {\n\tg()\n}\n"
LABELLED = "struct A {\n  void f() {\n    goto out;\nout:\n    g();\n  }\n};\n"


def edited(path, source, *edits):
    return revise("sample", path, source.encode(), list(edits)).after.decode()


def within(name, find, replace, **more):
    return Edit(name, "edit_within", find=find, replace=replace, **more)


@pytest.mark.parametrize(
    ("path", "source", "names", "expected"),
    [
        ("a.py", CLASS, "f", "class A:\n    def g(self):\n        return 1\n\n\nx = 1\n"),
        ("a.py", CLASS, "g", "class A:\n    def f(self):\n        return 1\n\n\nx = 1\n"),
        ("a.py", CLASS, "A", "x = 1\n"),
        ("a.py", "a = 1\n\nb = 2\n\nc = 3\n", "a b", "c = 3\n"),
        ("a.py", "a = 1\r\nb = 2  # why\r\nc = 3", "b c", "a = 1"),
        ("a.py", "\ufeffa = 1\nb = 2\n", "a", "\ufeffb = 2\n"),
        ("a.py", "#!/bin/python\n# Doc.\n@d\ndef f(): ...\nb = 2\n", "f", "#!/bin/python\nb = 2\n"),
        ("a.json", JSON, "a", '{\n  "b": 2\n}\n'),
        ("a.json", JSON, "b", '{\n  "a": 1\n}\n'),
        ("a.json", '{\n  "z": 0,\n  "a": 1,\n  "b": 2\n}\n', "a b", '{\n  "z": 0\n}\n'),
        ("a.ts", "enum E { A, B, C }\n", "A C", "enum E { B }\n"),
        ("a.ts", "const a = 1, b = 2;\n", "b", "const a = 1;\n"),
        ("a.ts", "class A {\n  x = 1;\n  y = 2;\n}\n", "x", "class A {\n  y = 2;\n}\n"),
        ("a.toml", "t = { a = 1, b = 2 }\n", "b", "t = { a = 1 }\n"),
        ("a.yaml", "a:\n  x: 1\n  y: 2\nb: 3\n", "x", "a:\n  y: 2\nb: 3\n"),
        ("a.md", "# A\n\nDear you,\n\n# B\n\nb\n\n# C\n", "B", "# A\n\nDear you,\n\n# C\n"),
    ],
)
def test_deleting(path, source, names, expected):
    assert edited(path, source, *(Edit(name, "delete") for name in names.split())) == expected


@pytest.mark.parametrize(
    ("path", "source", "edit", "expected"),
    [
        ("a.json", JSON, Edit("b", "insert_after", '"c": 3'), '{\n  "a": 1,\n  "b": 2,\n  "c": 3\n}\n'),
        ("a.json", JSON, Edit("a", "insert_before", '"c": 3'), '{\n  "c": 3,\n  "a": 1,\n  "b": 2\n}\n'),
        ("a.ts", "enum E { A, B }", Edit("A", "insert_after", "C"), "enum E { A, C, B }"),
        ("a.ts", "class A {\n  x = 1;\n}", Edit("x", "replace", "x = 2;"), "class A {\n  x = 2;\n}"),
        ("a.py", "def f(): ...\n", Edit("f", "insert_after", "def g(): ..."), "def f(): ...\n\ndef g(): ...\n"),
        (
            "a.py",
            "class A:\n\tdef f(self):\n\t\treturn 1\n",
            Edit("f", "replace", "def f(self):\n    if self:\n        return 2"),
            "class A:\n\tdef f(self):\n\t\tif self:\n\t\t\treturn 2\n",
        ),
        (
            "a.py",
            CLASS,
            Edit("f", "replace", "def f(\n    self,\n):\n    return 1"),
            CLASS.replace("f(self)", "f(\n        self,\n    )"),
        ),
        ("a.py", CLASS, Edit("f", "replace", "def f(self):\n    return 2"), CLASS.replace("return 1", "return 2", 1)),
        ("a.py", CLASS, within("f", "return 1", r"return '\1\n'"), CLASS.replace("1", r"'\1\n'", 1)),
        ("a.py", CLASS, within("f", "return", "a = 2\nreturn"), CLASS.replace("ret", "a = 2\n        ret", 1)),
        ("a.py", "def f():\r\n  a\r\n  b\r\n", within("f", "a\n  b", "b\n  a"), "def f():\r\n  b\r\n  a\r\n"),
        ("a.py", CLASS, within("A", "1", "2", replace_all=True), CLASS.replace("1", "2", 2)),
        ("a.go", "package a\n// Old.\nfunc f() {}", within("f", "Old", "New"), "package a\n// New.\nfunc f() {}"),
        ("a.py", "def f(): 1\ndef g(: 1\n", within("f", "1", "2"), "def f(): 2\ndef g(: 1\n"),
        ("a.cs", f"/// Doc.\n{BUILT}", Edit("A#class", "replace", REBUILT), f"/// Doc.\n{REBUILT}"),
        ("a.cs", f"/// Doc.\n{BUILT}", Edit("A#class", "replace", f"/// New.\n{REBUILT}"), f"/// New.\n{REBUILT}"),
        ("a.go", USAGE, Edit("f", "replace", "func f() {\n    h()\n}"), USAGE.replace("g()", "h()")),
        (
            "a.cpp",
            LABELLED,
            Edit("f", "replace", LABELLED[13:-4].replace("g()", "h()")),
            LABELLED.replace("g()", "h()"),
        ),
        (
            "a.py",
            CLASS,
            Edit("f", "replace", "# See:\n    def f(self):\n        return 1"),
            CLASS.replace("def f", "# See:\n    def f"),
        ),
        ("a.py", "def f(): 1\n", Edit("f", "replace", "def f[T](): 1"), "def f[T](): 1\n"),
    ],
)
def test_placing(path, source, edit, expected):
    assert edited(path, source, edit) == expected


@pytest.mark.parametrize(
    ("path", "source", "edits", "words"),
    [
        ("a.py", CLASS, [Edit("f", "delete"), Edit("g", "delete")], "syntax error"),
        ("a.py", CLASS, [Edit("A", "delete"), within("g", "1", "2")], "overlap"),
        ("a.py", CLASS, [within("A", "return", "yield")], r"2 times .* \(lines 3, 6\)"),
        ("a.py", CLASS, [within("f", "x = 1", "")], "is not in"),
        ("a.py", CLASS, [Edit("a.py::f#function", "delete")], "Near: a.py::A.f#method"),
        ("a.py", "def f(): 1\ndef g(: 1\n", [within("f", "1", "1 +* 1")], "a.py:1:"),
        ("a.go", "package a\nvar a, b int\n", [Edit("a", "delete")], "shares its statement with b"),
        ("a.toml", "a = 1\n", [Edit("a", "insert_after", "a = 2")], "a.toml:2:"),
        ("a.py", "a = 1\n", [within("a", "1", "'\0'")], "a.py"),
    ],
)
def test_refusals(path, source, edits, words):
    with pytest.raises(SymhiveError, match=words):
        edited(path, source, *edits)


def test_a_latin_1_file_gets_no_utf_8():
    source = b"# caf\xe9\nx = 'a'\n"
    with pytest.raises(SymhiveError, match="is saved as cp1252"):
        revise("sample", "a.py", source, [within("x", "a", "表")])
    assert revise("sample", "a.py", source, [within("x", "a", "é")]).after == b"# caf\xe9\nx = '\xe9'\n"
    assert revise("sample", "a.py", source, [within("x", "a", r"\xe9")]).after == b"# caf\xe9\nx = '\\xe9'\n"


def test_a_private_key_in_code_is_neither_shown_nor_overwritten():
    key = "-----BEGIN " + "PRIVATE KEY-----\n" + "Zq7" * 30 + "\n-----END PRIVATE KEY-----"
    source = f'KEY = """{key}"""\nx = 1\n'
    revision = revise("sample", "a.py", source.encode(), [within("x", "1", "2")])
    assert revision.after.decode() == source.replace("x = 1", "x = 2")
    assert "Zq7" not in revision.diff
    with pytest.raises(SymhiveError, match="hidden secret"):
        edited("a.py", source, Edit("KEY", "replace", "KEY = 1"))
