"""The properties of edits, on projects that are put together by chance from shapes that have caused damage."""

import random

import pytest

from symhive.base.errors import SymhiveError
from tests.support.edit_properties import PROPERTIES
from tests.support.views import view_of

NAMES = ["alpha", "beta", "gamma", "delta", "omega", "sigma", "kappa"]  # few, so that they meet
# A file's head and tail, and the pieces between. Each of `A`, `B` and `C` becomes some name.
SHAPES = {
    "py": ("", "", [
        "A = B = 8", "A, B = 1, 2", "# Says A.\n@B\ndef A(C):\n    return C.B()", "from one import A",
        "class A:\n    B = 1\n\n    def C(self):\n        return self.B, other.A, 'C'", "print(A(B=C))",
    ]),
    "go": ("package p\n", "", [
        "const (\n\tA = iota\n\tB\n)", "const (\n\t// A is one.\n\tA = 1\n\tB = C\n)", "var A, B = 1, C",
        "type (\n\tA int\n\tB struct{ C, other A }\n)", "//go:noinline\nfunc A() { B(); lib.C() }",
    ]),
    "ts": ("", "", [
        "export const A = 1, B = C;", "/** A. */\nexport function A() { return { B, C: lib.A } }",
        "class A {\n  B = 1;\n  C() { return this.B + any.C() }\n}", "import { A } from './one';", "enum A { B, C }",
    ]),
    "java": ("class Main {\n", "}\n", [
        "int A = 1, B = C;", "/** A. */\n@Deprecated\nint A(Lib lib) { return B + lib.C(); }", "enum A { B, C }",
        'String A = "B";',
    ]),
    "c": ("", "", [
        "int A, B = 2;", "#define A (B + 1)", "/* A */\nint A(void) { return B(C); }", "struct A { int B, C; };",
    ]),
    "rb": ("class Main\n", "end\n", [
        "attr_reader :A, :B", "# A.\ndef A\n  B + thing.C\nend", "def A(B)\n  @C = <<~TEXT\n    B\n  TEXT\nend",
    ]),
}  # fmt: skip


def project(extension, chance):
    head, tail, pieces = SHAPES[extension]

    def piece():
        return chance.choice(pieces).translate(dict(zip(b"ABC", chance.sample(NAMES, 3), strict=True)))

    def file():
        text = head + "".join(piece() + "\n" * chance.randint(1, 2) for _ in range(4)) + tail
        return text.replace("\n", chance.choice(["\n", "\r\n"]))

    others = {"page.html": f"{{{{ item.{chance.choice(NAMES)} }}}}\n", "README.md": "\n".join(NAMES)}
    return {f"one.{extension}": file(), f"two.{extension}": file()} | others


@pytest.mark.parametrize("check", PROPERTIES, ids=lambda each: each.__name__)
@pytest.mark.parametrize("extension", SHAPES)
def test_an_edit_is_refused_or_has_the_property(extension, check):
    chance, made = random.Random(1), 0
    for _ in range(3):
        view = view_of(files := project(extension, chance))
        for symbol in view.symbols():
            try:
                faults = check(view, symbol)
            except SymhiveError:
                continue
            assert faults == [], (symbol.id, files)
            made += 1
    assert made >= 10, "nearly everything was refused"
