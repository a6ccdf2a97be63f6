"""An edit changes only what was asked, or writes nothing."""

import pytest

from symhive.base.errors import SymhiveError
from symhive.features.rename.messages import Edit
from symhive_workers.editing.syntax import problems_in
from tests.editing.test_layout import edited, within
from tests.support.views import content_of

GROUP = "package a\n\nconst (\n\tA = 1\n\tB = 2\n)\n\ntype (\n\tT int\n\tU int\n)\n"
IOTA = "package a\n\nconst (\n\tA = iota\n\tB\n\tC\n)\n"
EMBED = "package a\n\n// Old.\n//\n//go:embed a.txt\nvar page string\n"
GENERATE = "package a\n\n// Old.\n//go:generate stringer\ntype T int\n"


def replace(name, text):
    return Edit(name, "replace", text)


def delete(name):
    return Edit(name, "delete")


@pytest.mark.parametrize(
    ("path", "source", "edits", "expected"),
    [
        (
            "a.go",
            GROUP,
            [replace("A", "A = 5"), replace("T", "T bool")],
            GROUP.replace("1", "5").replace("T int", "T bool"),
        ),
        ("a.go", GROUP, [delete("A"), delete("T")], GROUP.replace("\tA = 1\n", "").replace("\tT int\n", "")),
        ("a.go", IOTA, [delete("A"), replace("B", "B = iota")], IOTA.replace("A = iota\n\tB", "B = iota")),
        ("a.c", "int a, b;\nint c;\n", [delete("a"), delete("b")], "int c;\n"),
        ("a.c", "int a = 1, b = 2;\n", [within("a", "1", "3")], "int a = 3, b = 2;\n"),
        ("a.c", "int a = 1, b = 2;\n", [within("a", "a = 1, ", "")], "int b = 2;\n"),
        ("a.py", "A = B = 8\n", [replace("A", "A = 9\nB = 8")], "A = 9\nB = 8\n"),
        ("a.py", "w = 0\nx = 1\n", [Edit("w", "insert_before", "x = 2")], "x = 2\nw = 0\nx = 1\n"),
        ("a.md", "# A\n\n# B\n", [Edit("B", "insert_before", "More of A.")], "# A\n\nMore of A.\n\n# B\n"),
        (
            "a.ts",
            "function f() {\nfunction g() {}\n",
            [within("f", "f() {", "f() {}")],
            "function f() {}\nfunction g() {}\n",
        ),
    ],
)
def test_what_leaves_the_others_whole_is_written(path, source, edits, expected):
    assert edited(path, source, *edits) == expected


@pytest.mark.parametrize(
    ("path", "source", "edit", "words"),
    [
        ("A.java", "class A { int w = 1, h = 2; }", replace("w", "int w = 5;"), "remove A.java::A.h.*shares its"),
        ("a.c", "int a, b;\n", replace("b", "long b;"), "remove a.c::a"),
        ("a.cs", "class A { int w, h; }", delete("w"), "remove a.cs::A.h"),
        ("a.py", "A = B = 8\n", replace("A", "A = 9"), "remove a.py::B"),
        ("a.py", "A = B = 8\n", delete("A"), "remove a.py::B"),
        ("a.py", "A = B = 8\n", replace("B", "B = 9"), "change a.py::A.*edit_within_symbol on A"),
        ("a.rb", "AA = BB = 8\n", replace("AA", "AA = 9"), "remove a.rb::BB"),
        ("a.rb", "class A\n  attr_reader :a, :b\nend\n", replace("A.a#method", "attr_accessor :a"), "remove a.rb::A.b"),
        ("a.go", IOTA, delete("A"), "B takes its value from A"),
        ("a.py", "def f(): ...\ndef g(): ...\n", replace("f", "@cached"), "change a.py::g"),
        ("a.ts", "function f() {}\nfunction g() {}\n/* */\n", replace("f", "/* gone"), "remove a.ts::g"),
        ("a.toml", "a = 1\nb = 2\n", Edit("a", "insert_after", "[table]"), "remove a.toml::b"),
    ],
)
def test_what_would_harm_another_symbol_is_refused(path, source, edit, words):
    with pytest.raises(SymhiveError, match=words):
        edited(path, source, edit)


@pytest.mark.parametrize(
    ("path", "source", "edit", "expected"),
    [
        ("a.go", EMBED, replace("page", "// New.\nvar page string"), EMBED.replace("Old.\n//\n", "New.\n")),
        ("a.go", EMBED, replace("page", "//go:embed b.txt\nvar page string"), EMBED.replace("a.txt", "b.txt")),
        ("a.go", EMBED, delete("page"), "package a\n"),
        ("a.go", GENERATE, delete("T"), "package a\n\n//go:generate stringer\n"),
        ("a.go", GENERATE, replace("T", "// New.\ntype T int"), GENERATE.replace("Old", "New")),
        ("a.py", "# coding: utf-8\ndef f(): ...\nx = 1\n", delete("f"), "# coding: utf-8\nx = 1\n"),
        ("a.py", "# coding: utf-8\nx = 1\n", Edit("x", "insert_before", "w = 0"), "# coding: utf-8\nw = 0\nx = 1\n"),
        (
            "a.rb",
            "# frozen_string_literal: true\n# Old.\ndef f; end\n",
            replace("f", "# New.\ndef f; end"),
            "# frozen_string_literal: true\n# New.\ndef f; end\n",
        ),
        (
            "a.ts",
            "// @ts-expect-error\nconst a = b\n",
            replace("a", "/** New. */\nconst a = c"),
            "/** New. */\n// @ts-expect-error\nconst a = c\n",
        ),
        (
            "a.ts",
            "/// <reference types='x' />\nconst a = 1\nconst b = 2\n",
            delete("a"),
            "/// <reference types='x' />\nconst b = 2\n",
        ),
        ("a.rs", "//! The crate.\nfn f() {}\nfn g() {}\n", delete("f"), "//! The crate.\nfn g() {}\n"),
        ("a.c", "int a;\n// clang-format on\nint b;\nint c;\n", delete("b"), "int a;\n// clang-format on\nint c;\n"),
        (
            "a.c",
            "// Ours.\n// SPDX-License-Identifier: MIT\nint a;\nint b;\n",
            delete("a"),
            "// Ours.\n// SPDX-License-Identifier: MIT\nint b;\n",
        ),
        ("a.py", "x = 1\n# Region of the user.\ny = 2\n", delete("y"), "x = 1\n"),
    ],
)
def test_a_directive_is_no_doc_comment(path, source, edit, expected):
    assert edited(path, source, edit) == expected


NEWER_PYTHON = [
    "type Row = list[int]",
    "type Pair[T] = tuple[T, T]",
    "class Box[\n    T: (int, str) = int,\n]: ...",
    'x = f"{a["b"]}" "c"',
    'x = f"{\n    a\n}"',
    'x = t"{a}"',
    "try: ...\nexcept A, B: ...",
    "lazy import json",
]


@pytest.mark.parametrize("newer", NEWER_PYTHON)
def test_newer_python_is_accepted_and_the_rest_is_still_checked_strictly(newer):
    source = f"{newer}\ndef f(a):\n    if a:\n        return 1\n"
    assert problems_in("a.py", source.encode(), "python") == []
    with pytest.raises(SymhiveError, match=rf"a.py:{source.count(chr(10))}:"):
        edited("a.py", source, within("f", "        return", "    return"))


@pytest.mark.parametrize("path", ["a.jsx", "a.tsx"])
def test_an_ampersand_in_jsx_is_text(path):
    source = "function f() {\n  return <p>Terms</p>\n}\n"
    for markup in ("Terms & Conditions", "<a href='?a=1&b=2'>R&D &amp; {a & b}</a>"):
        assert content_of(path, edited(path, source, within("f", "Terms", markup))).shard.problem == ""
    assert "&&" in edited(path, source, within("f", "Terms", "make && run"))
    with pytest.raises(SymhiveError, match="syntax error"):
        edited(path, source, within("f", "Terms", "{a &&}"))


def test_go_new_takes_a_value_or_a_type():
    for argument in ['"a"', "1.5", "f(1) + 2", "T{}", "[]int{1}", "[]int", "*a.B", "map[string][]int", "A[B, C]"]:
        assert argument in edited("a.go", "package a\nvar x = new(int)\n", within("x", "int", argument))
    with pytest.raises(SymhiveError, match="syntax error"):
        edited("a.go", "package a\nvar x = new(int)\n", within("x", "int", "1 +"))
