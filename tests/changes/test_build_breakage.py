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
SHIFTED = """\
package p
type box struct{}
type level int
func log(parts ...any) {}
func use(name string, b box, l level, v any) {
    log("a")
    log(name, 1)
    log(b)
    log(1, 'c'); log('c'); log(l); log(v); log(name[0]); log(len(name))
}
"""
OPTIONAL = """\
interface Scope { id: number }
type Id = number & { brand: 1 }
function open(scope?: unknown, name?: unknown) {}
function use(scope: Scope, id: Id, either: Scope | number, loose: any, more: [number]) {
  open(scope)
  open("a")
  open(1); open(id); open(either); open(loose); open(scope as any); open(...more); open(scope.id)
  // @ts-expect-error
  open(true)
}
const CODES = { ok: 200 }
function derive(code: (typeof CODES)[keyof typeof CODES], id: Scope["id"]) {
  open(code); open(id)
}
"""
KEYS = (
    "interface A { id: 1 }\nfunction f(a?: unknown) {}\nfunction g(key: keyof A, of: Omit<A, 1>[2]) { f(key); f(of) }"
)
SIGNATURES = "function f(a: string): void\nfunction f(a: boolean): void\nfunction f(a: any) {}\nf(true)\n"
RIVALS = """\
import java.util.List;
import java.lang.reflect.Type;
import lib.Other;
class Name implements Comparable<Name> {
  void add(Name name) {}
  void add(List<Name> names) {}
  void add(Class<?> type) {}
  void add(Other other) {}
  void add(Type... types) {}
  void one(Name name) { add(name); }
  void many(List<Name> names) { add(names); }
  void known(Class<?> type) { add(type); }
  void unknown(Other other) { add(other); }
}
"""
GENERIC = "import java.util.List;\nclass A {\n<T> void f(T t) {}\nvoid f(List<A> l) {}\nvoid g(List<A> l) { f(l); }\n}"
TRAPS = "const traps: ProxyHandler<A> = {\n  has(target, key) { return key in target },\n}\n"
HOOKS = "interface Hooks { start?(a: A): void }\nconst hooks: Hooks = {\n  start(a) { log(a) },\n}\n"

CASES = {
    "a shift into a list": ("a.go", SHIFTED, "log(parts", "log(n int, parts", dict.fromkeys((6, 7, 8), "high")),
    "or into an option": ("a.ts", OPTIONAL, "n(scope?", "n(n: number, scope?", {5: "high", 6: "high", 9: "medium"}),
    "the new parameter takes them": ("a.ts", OPTIONAL, "n(scope?", "n(n: number | {}, scope?", {}),
    "a key is text": ("a.ts", KEYS, "f(a?", "f(name: string, a?", {}),
    "another signature takes it": ("a.ts", SIGNATURES, "a: string", "a: number", {}),
    "a class with known bases": ("A.java", RIVALS, "void add(Name name) {}", "", {10: "high"}),
    "a standard type": ("A.java", RIVALS, "void add(List<Name> names) {}", "", {11: "high"}),
    "its supertype is left": ("A.java", RIVALS, "void add(Class<?> type) {}", "", {12: "medium"}),
    "a type with unknown bases": ("A.java", RIVALS, "void add(Other other) {}", "", {13: "medium"}),
    "a generic overload is left": ("A.java", GENERIC, "void f(List<A> l) {}", "", {}),
    "a key that a standard type lacks": ("a.ts", TRAPS, "has(", "holds(", {2: "high"}),
    "a key that it has": ("a.ts", TRAPS, "has(", "get(", {}),
    "more than it is passed": ("a.ts", TRAPS, "has(", "has(n, ", {2: "high"}),
    "a key that our type lacks": ("a.ts", HOOKS, "start(a)", "begin(a)", {3: "high"}),
    "our type takes any key": ("a.ts", HOOKS.replace("void", "void; [key: string]: any"), "start(a)", "begin(a)", {}),
    "the literal is cast": ("a.ts", HOOKS.replace("\n}", "\n} as any"), "start(a)", "begin(a)", {}),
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
