"""What stops a build although every name still resolves, and what only looks as if it did."""

import pytest

from symhive.features.changes.diff import Diff
from symhive.features.changes.risk import MAX_TRACED, findings_of
from symhive.resolve.graph import Graph
from tests.support.views import content_of, view_of

SHAPES = """\
interface Shape { int area(); }
class Base { void draw() {} }
class Box extends Base implements Shape, Comparable<Box> {
  public int area() { return 1; }
  @Override void draw() {}
  public int compareTo(Box other) { return 0; }
  @Override public String toString() { return ""; }
}
"""
PEN = """\
class Pen {
  int ink;
  int ink() { return ink; }
  void put(String text, Object... more) {}
  void put(Pen pen) {}
  void use() { put(this); }
  void also() { put("a", 1); ink(); }
}
"""
WRITER = """\
class Out extends java.io.Writer {
  @Override public void write(int c) {}
  void own() {}
  void use() { write(1); own(); }
}
"""
TRAITS = """\
struct P;
impl std::fmt::Display for P {
    fn fmt(&self, f: &mut Formatter) -> Result { Ok(()) }
}
trait Run { fn run(&self); fn stop(&self) {} }
impl Run for P {
    fn run(&self) {}
    fn stop(&self) { halt() }
}
"""
MATCHERS = """\
package p
type matcher interface{ Match() bool }
type host struct{}
func (h host) Match() bool { return true }
func add(name string, m matcher) {}
func all(names ...string) {}
func min(a, b int) int { return a }
func use(names []string, n *int) {
    add("", host{})
    all(names...)
    min(*n, 2)
}
"""
DEFAULT = "struct P;\nimpl Default for P { fn default() -> P { P } }"
DERIVED = f"{DEFAULT}\nfn f() {{ P::default(); }}\n"
PLAIN = "import orm\nclass A:\n    def save(self): ...\n    def use(self): self.save()\n"
EXPRESS = 'const app = require("express")()\napp.get("/user/:id/:op?", f)\nfetch("/user/1/edit")\n'
LINKED = "int f(void);\nint g(void) { return f(); }\nint f(void) { return 1; }\n"
MODEL = "from orm import Model\nclass A(Model):\n    def save(self): ...\n    def use(self): self.save()\n"
OVERLOADED = "export function f(a: string): void\nexport function f(a: any) { log(a) }\n"

CASES = {
    "a lost implementation": ("A.java", SHAPES, "public int area() { return 1; }", "", {3: "high"}),
    "a stricter interface": ("A.java", SHAPES, "int area();", "int area(int n);", {3: "high"}),
    "a default in the interface": ("A.java", SHAPES, "int area();", "default int area(int n) { return 0; }", {}),
    "an override of nothing": ("A.java", SHAPES, "Base { void draw() {}", "Base {", {5: "high"}),
    "an override that is dropped": ("A.java", SHAPES, "@Override void draw() {}", "", {}),
    "a standard interface": ("A.java", SHAPES, "compareTo(Box", "compareTo(int n, Box", {3: "high"}),
    "a method of any object": ("A.java", SHAPES, "toString()", "toString(int n)", {7: "high"}),
    "no overload is left for it": ("A.java", PEN, "void put(Pen pen) {}", "", {6: "high"}),
    "arguments shift": ("A.java", PEN, "put(String", "put(int n, String", {7: "high"}),
    "only a type is new": ("A.java", PEN, "put(Pen pen)", "put(int pen)", {6: "medium"}),
    "a heading": ("a.md", "# A\n\nSee Bob.\n\n## Bob\n", "## Bob", "", {3: "medium"}),
    "a route in a newer spelling": ("a.js", EXPRESS, "/:op?", "{/:op}", {}),
    "a wider overload": ("A.java", PEN, "put(Pen pen)", "put(Object pen)", {}),
    "only a field is left": ("A.java", PEN, "int ink() { return ink; }", "", {7: "high"}),
    "a library's method is left": ("A.java", WRITER, "@Override public void write(int c) {}", "", {4: "medium"}),
    "it overrode nothing": ("A.java", WRITER, "void own() {}", "", {4: "high"}),
    "a base may have it": ("a.py", MODEL, "def save(self): ...", "", {4: "medium"}),
    "a new base may have it": ("a.py", PLAIN, ":\n    def save(self): ...", "(orm.Model):\n", {4: "medium"}),
    "it is derived now": ("lib.rs", DERIVED, DEFAULT, "#[derive(Default)]\nstruct P;", {3: "medium"}),
    "a standard trait": ("lib.rs", TRAITS, "fn fmt(", "fn show(", {1: "high", 3: "high"}),
    "a trait's method": ("lib.rs", TRAITS, "fn run(&self) {}", "", {1: "high"}),
    "a trait's default": ("lib.rs", TRAITS, "fn stop(&self) { halt() }", "", {}),
    "an interface that is asked for": ("a.go", MATCHERS, "host) Match", "host) Matches", {9: "high"}),
    "a list fills no required parameter": ("a.go", MATCHERS, "all(names ...", "all(n int, names ...", {10: "high"}),
    "a pointer is one argument": ("a.go", MATCHERS, "a, b int", "a, b, c int", {11: "high"}),
    "a builtin is left": ("a.go", MATCHERS, "func min(a, b int) int { return a }", "", {11: "medium"}),
    "only a prototype is left": ("a.c", LINKED, "int f(void) { return 1; }", "", {2: "high"}),
    "a macro may define it": ("a.c", LINKED, "int f(void) { return 1; }", "CONSTANT(f, 1)", {2: "medium"}),
    "only its signatures are left": ("a.ts", OVERLOADED, "f(a: any)", "g(a: any)", {1: "high"}),
    "it is a local now": ("a.js", "let a\nfunction f() {\nlog(a)\n}", "let a\nfunction f()", "function f(a)", {}),
    "the file no longer parses": ("a.py", "def f(): ...\ndef g(): f()\n", "def f(): ...", "deff ) f", {2: "medium"}),
}  # fmt: skip


def broken(files, path, edited):
    before = view_of(files)
    after = before.overlaid({path: content_of(path, edited)})
    diff = Diff("old", "new", {path: before.files[path]}, {path: after.files[path]})
    findings, _ = findings_of(after.derived(Graph), diff, diff.changes)
    return {use.line: use.confidence for each in findings for use in each.broken}


@pytest.mark.parametrize(("path", "source", "old", "new", "expected"), CASES.values(), ids=CASES)
def test_what_breaks_and_how_surely(path, source, old, new, expected):
    assert old in source
    assert broken({path: source}, path, source.replace(old, new, 1)) == expected


def test_an_untyped_caller_may_leave_arguments_out():
    files = {"a.ts": "export function f() {}\n", "b.js": "import { f } from './a'\nf()\n"}
    assert broken(files, "a.ts", "export function f(a: A) {}\n") == {2: "medium"}


def test_a_large_change_does_not_hide_what_breaks():
    many = "".join(f"def f{number}(): ...\n" for number in range(MAX_TRACED))
    helper = "def test_a(): helper()\ndef helper({}): ...\n"
    before, after = view_of({"a.py": many, "test_a.py": helper.format("")}), view_of({"test_a.py": helper.format("a")})
    diff = Diff("old", "new", before.files, {"a.py": None, **after.files})
    assert [use.line for use in findings_of(after.derived(Graph), diff, diff.changes)[0][0].broken] == [1]
