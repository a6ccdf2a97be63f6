"""The accuracy benchmark must be able to find faults, or its figures mean nothing."""

import shutil
import subprocess
import sys

import pytest

from benchmarks.accuracy import clang, kotlin, node, roslyn, ruby, trace
from benchmarks.accuracy.__main__ import compare, report
from benchmarks.accuracy.truth import Call, Function, printed_calls
from tests.support.service import write_files


def test_each_line_gets_its_verdict():
    total, base = Function("a", 1, "total"), Function("base", 1, "total")
    calls = [Call("b", line, "total", (total, base)) for line in (1, 2, 3, 4)] + [Call("b", 5, "total", ())]
    answers = {
        total: {("b", 1): "high", ("b", 3): "low", ("b", 5): "medium", ("b", 6): "high"},
        base: {("b", 2): "high"},
    }
    assert list(report(compare(calls, answers.get, 10, 0), 0)) == [
        "1 functions",
        "precision 0.500 (1 of 2); of `high` alone 1.000 (1 of 1)",
        "recall 0.500 (2 of 4)",
        "1 missed calls were given as unsure, and 1 not at all",
        "1 listed calls could not be judged",
    ]


def test_a_trace_gives_the_calls_that_are_written_by_name(tmp_path, monkeypatch):
    source = """\
class Base:
    def pop(self): ...
class Cart(Base):
    def __init__(self): ...
    def pop(self): ...
def test_cart():
    cart = Cart()
    (cart
        .pop())
    [1].pop()
    list(map(Cart.pop, [cart]))
"""
    write_files(tmp_path, {"test_a.py": source})
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    found = trace.calls(tmp_path.resolve(), [sys.executable, "-q"])
    assert lines_of(found) == [(7, "Cart", [4]), (9, "pop", [5, 2]), (10, "pop", [])]


def test_libclang_binds_a_call_to_the_definition_in_another_file(tmp_path):
    pytest.importorskip("clang.cindex")
    files = {"a.cc": "int f(int);\nint f(char);\nint g() { return f(1); }\n", "b.cc": "int f(int a) { return a; }\n"}
    write_files(tmp_path, files)
    targets = (Function("b.cc", 1, "f"), Function("a.cc", 1, "f"))
    assert list(clang.calls(tmp_path.resolve(), [])) == [Call("a.cc", 3, "f", targets)]


def lines_of(calls):
    return sorted((each.line, each.name, [target.line for target in each.targets]) for each in calls)


@pytest.mark.skipif(not shutil.which("ruby"), reason="needs Ruby")
def test_a_trace_of_ruby(tmp_path):
    source = """\
class Base
  def pop; end
end
class Cart < Base
  def initialize; end
  def pop; end
end
cart = Cart.new
cart
  .pop
[1].pop
cart.send("pop")
"""
    write_files(tmp_path, {"a.rb": source})
    found = [each for each in ruby.calls(tmp_path.resolve(), ["ruby", "a.rb"]) if each.name in ("Cart", "pop")]
    assert lines_of(found) == [(8, "Cart", [5]), (10, "pop", [6, 2]), (11, "pop", [])]


def test_a_trace_of_javascript(tmp_path):
    if not shutil.which("node") or subprocess.run(["node", "-r", "typescript", "-e", ""], check=False).returncode:
        pytest.skip("needs Node.js, and typescript on NODE_PATH")
    source = """\
class Base { pop() {} }
class Cart extends Base { pop() { return super.pop(); } }
const make = () => new Cart();
make()
  .pop();
[1].pop();
make.call(null)?.missing?.pop();
"""
    write_files(tmp_path, {"a.mjs": source})
    assert lines_of(node.calls(tmp_path.resolve(), ["node", "a.mjs"])) == [
        (2, "pop", [1]),
        (3, "Cart", [2]),
        (4, "make", [3]),
        (5, "pop", [2, 1]),
        (6, "pop", []),
        (7, "make", [3]),
    ]


def test_a_call_that_did_not_bind_leaves_its_line_unjudged():
    printed = '["a", 1, "f", []]\n["a", 1, "f", null]\n["a", 1, "g", [["b", 2, "g"]]]'
    assert printed_calls(printed) == [Call("a", 1, "g", (Function("b", 2, "g"),))]


@pytest.mark.parametrize(
    ("source", "program", "path", "text"),
    [
        (roslyn, "dotnet", "A.cs", "class A { void f(char a) {}\nvoid f(int a) {}\nvoid g() { f(1); lost(); } }"),
        (kotlin, "kotlinc", "A.kt", "fun f(a: Char) {} /** Text. */\nfun f(a: Int) {}\nfun g() { f(1); lost() }"),
    ],
)
def test_a_compiler_chooses_the_overload(tmp_path, source, program, path, text):
    if not shutil.which(program):
        pytest.skip(f"There is no {program}.")
    write_files(tmp_path, {path: text})
    assert source.calls(tmp_path.resolve(), []) == [Call(path, 3, "f", (Function(path, 2, "f"),))]
