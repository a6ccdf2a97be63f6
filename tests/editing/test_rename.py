"""In a fixture, `«old»` must be renamed and `¿old` listed as uncertain. Any other `old` is neither."""

import re

import pytest

from symhive.base.errors import SymhiveError
from symhive.features.rename.rename import plan_rename
from symhive_workers.editing.revision import revise
from tests.support.views import split_files, view_of


def renamed(files, symbol_id, name):
    plan = plan_rename(view_of(files), symbol_id, name)
    changed = {path: revise("", path, files[path].encode(), patch).after for path, patch in plan.patches.items()}
    return files | {path: data.decode() for path, data in changed.items()}, plan


def check(symbol_id, fixture, name="fresh"):
    marked, old = split_files(fixture), re.search(r"«(\w+)", fixture)[1]
    before = {path: re.sub(r"\|.*?»|[«»¿]", "", text) for path, text in marked.items()}
    after, plan = renamed(before, symbol_id, name)
    assert after == {
        path: re.sub(r"«\w+(?:\|(.*?))?»", lambda mark: mark[1] or name, text).replace("¿", "")
        for path, text in marked.items()
    }
    assert {(each.path, each.line) for each in plan.uncertain} == {
        (path, line) for path, text in marked.items() for line, each in enumerate(text.split("\n"), 1) if "¿" in each
    }
    assert renamed(after, symbol_id.replace(old, name), old)[0] == before
    return plan


def test_python_imports_re_exports_and_aliases():
    plan = check("pkg/a.py::old#function", """
        #- pkg/a.py
        try:
            def «old»(): ...
        except ImportError:
            def «old»(): ...
        #- pkg/__init__.py
        from .a import «old»
        __all__ = ["«old»"]
        __all__ += ["«old»"]
        #- use.py
        import pkg
        from pkg import «old» as other
        from pkg.a import «old»

        table = {«old»: f"{«old»()} old"}
        def run(thing):
            other(), pkg.«old»(), dict(old=«old»)
            thing.¿old()
        def shadowed(old):
            return old()
        #- README.md
        Call `old`.
    """)  # fmt: skip
    assert [(each.path, each.line) for each in plan.mentions] == [("use.py", 5), ("README.md", 1)]


def test_a_method_takes_its_whole_family_along():
    check("a.py::Left.old", """
        #- a.py
        class Base:
            @property
            def «old»(self): ...
            @«old».setter
            def «old»(self, value): ...
        class Left(Base):
            def «old»(self): return super().«old»
        class Right(Base):
            «old» = None
        class Stranger:
            def old(self): ...
        Right().«old», Stranger().old()
    """)  # fmt: skip


def test_a_keyword_argument_follows_a_field_only_where_the_field_makes_it():
    check("a.py::Data.old", """
        #- a.py
        @dataclass
        class Data:
            «old»: int
        Data(«old»=1).«old»
    """)  # fmt: skip
    check("a.py::Plain.old", """
        #- a.py
        class Plain:
            __slots__ = ("other", "«old»")
            def __init__(self, old):
                self.«old» = old
            def reset(self):
                self.«old» = 0
        Plain(old=1).«old»
    """)  # fmt: skip


def test_a_variable_that_is_assigned_again():
    check("a.py::old", """
        #- a.py
        «old» = 1
        «old» = «old» + 1
        «old» += 1
        def reset():
            global «old»
            «old» = 0
        def other():
            old = 2
            return old
        oldé = 3
    """)  # fmt: skip


@pytest.mark.parametrize(
    ("symbol_id", "fixture"),
    [
        ("old", "#- a.py\nfrom ¿old import a\nfrom b import ¿old as c\ndef «old»(): ...\n"),
        ("old", "#- a.py\nclass A:\n  «old» = 1\n  def __init__(self, **fields): ...\nA(¿old=2)\n"),
        ("a.py::old", "#- a.py\ndef «old»(): ...\nclass A:\n  @overload\n  def old(s): ...\n  def old(s): ...\n"),
        ("a.py::old", "#- a.py\ndef «old»(): ...\nclass A:\n  def old(s):\n    from a import «old»\n"),
        ("a.py::old", "#- a.py\ndef «old»(): ...\nclass A:\n  def old(s): ...\nclass B:\n  old = 1\n"),
        ("Old", '#- a.py\n«Old» = t.TypeVar("«Old»", bound="Older")\nlog("Old")\n'),
        ("A.old", "#- a.py\nclass A:\n  def «old»(self): ...\n  def f(self):\n    old = self.«old»\n    old()\n"),
        ("A.old", "#- a.ts\nclass A { «old»() {} }\nfunction f() {\n  const { ¿old } = new A()\n  old()\n}\n"),
        ("old", "#- a.ts\nconst «old» = [1]\ntype T = (typeof «old»)[keyof typeof «old»]\n"),
        ("a.ts::old", "#- a.ts\nconst «old» = Symbol()\nclass A { get [«old»]() { return 1 } }\n"),
        ("old#function", "#- a.ts\nfunction «old»() {}\ntype T = U & {\n  a: V\n  old?: V\n}\n"),
        ("old", "#- a.ts\nconst «old» = 1\nf({\n  // Why.\n  «old|old: fresh»,\n})\n"),
        ("old", "#- a.go\npackage a\ntype T struct{ in struct{ «old» bool } }\nfunc f(t T) { t.in.«old» = true }\n"),
        ("A.old", "#- a.py\nclass A(Base):\n  def f(self): self.«old» = 1\n  def g(self): return self.«old»\n"),
        ("old", "#- a.ts\nfunction «old»() {}\nconst all = { «old|old: fresh» }\nall.old()\nf(all.old)\n"),
        ("old", "#- a.ts\nfunction «old»() {}\nconst all = { «old|old: fresh», f() {} }\nall.old()\n"),
        ("old", "#- a.js\nfunction «old»() {}\nmodule.exports = { «old» }\n#- b.js\nrequire('./a').«old»()\n"),
        ("old", "#- a.js\nfunction «old»() {}\nmodule.exports = { «old» }\n#- b.js\nlet a = require('./a')\na.«old»\n"),
        ("old", "#- a.ts\nfunction «old»() {}\nlet a: Options['old']\n"),
        ("Old", "#- a.d.ts\ndeclare namespace N { interface «Old» {} }\n#- b.ts\nlet a: N.¿Old\n"),
        ("old", "#- a.py\nclass A:\n  «old» = 1\ndef f(a: int):\n  while isinstance(a, (A, B)):\n    a = a.¿old\n"),
        ("Old", "#- a.py\nif a:\n  «Old»: TypeAlias = int\nelse:\n  «Old»: TypeAlias = str\nb: «Old»\n"),
        ("A.old", "#- a.py\nclass A(X):\n  def «old»(s): ...\nclass B(A):\n  def «old»(s): super().«old»()\n"),
        ("a.ts::old", "#- a.ts\nconst «old»: Traps<A> = {}\n«old».set = function (a) {}\n"),
        ("oldOne", "#- a.ts\ntype A = { «oldOne»(): 1 }\nfunction f<K>(): Exclude<All[K], null> {}\nf().¿oldOne()\n"),
        ("A.old", "#- a.ts\nclass A { «old» = 1 }\ntype B = C & {\n  ¿old: undefined\n}\n"),
        ("OLD", '#- a.sh\n«OLD»=1\n«OLD»=2\necho $«OLD» "${«OLD»}"\n'),
        ("A.old", "#- a.rb\nclass A\n  attr_reader :«old»\n  def set\n    @¿old = 1\n  end\nend\n"),
        ("old", "#- a.php\n<?php class A { function __construct(private int $«old») {\necho $¿old; } }\n"),
        ("OLD", "#- A.java\nenum E { «OLD» }\nclass A { void f(Other o) { switch (o.e()) { case ¿OLD: } } }\n"),
    ],
)
def test_the_name_in_another_guise_is_renamed_or_listed(symbol_id, fixture):
    check(symbol_id, fixture)


def test_typescript_shorthands_keep_their_key():
    check("a.ts::old", """
        #- a.ts
        export function «old»(a: string): void;
        export function «old»(a: any) {}
        #- index.ts
        export { «old» } from "./a";
        export { «old» as other } from "./a";
        #- use.tsx
        import { «old» } from "./index";
        import * as all from "./a";
        const table = { «old|old: fresh», b: «old» }, view = <a b={«old»} />;
        type T = typeof all.«old»;
        function f() { const { ¿old } = all; }
    """)  # fmt: skip


def test_commonjs_exports():
    check("a.js::old", """
        #- a.js
        function «old»() {}
        module.exports = { «old» };
        #- b.js
        const { «old» } = require("./a");
        «old»();
    """)  # fmt: skip


def test_typescript_fields():
    check("a.ts::Box.old", """
        #- a.ts
        interface Sized { «old»: number }
        class Box implements Sized {
          constructor(public «old»: number) { log(«old», this.«old»); }
          other(old: number) { return old; }
        }
        function f(box: Box, old: number): Sized {
          if (box.«old») return { ¿old: 1 };
          return { ¿old };
        }
        function g({ ¿old }: Box) {}
    """)  # fmt: skip


def test_a_class_with_all_the_methods_of_an_interface_follows_it():
    check("Sink.old", """
        #- a.ts
        interface Sink { «old»: () => void; close(): void }
        class Pipe { «old»() {} close() {} }
        class Half { ¿old() {} }
        #- vendor/stream.ts
        class Stream { ¿old() {} close() {} }
    """)  # fmt: skip


def test_the_tag_of_a_union_keeps_one_name():
    check("Circle.old", """
        #- a.ts
        interface Circle { «old»: "circle" }
        interface Square { «old»: Kind.Square }
        interface Stranger { ¿old: "stranger" }
        type Shape = Circle | Square
        function f(square: Square) { return square.«old» }
    """)  # fmt: skip


def test_go_interfaces_literals_and_embedding():
    fixture = """
        #- go.mod
        module m
        #- a.go
        package a
        type Shape interface{ Area() int }
        type Base struct{ Size int }
        func (Base) Area() int { return 0 }
        type Outer struct{ Base }
        const Limit = 1
        var names = map[int]string{Limit: "a"}
        func g(n int) { switch n { case 0, Limit: } }
        func f(s Shape) int { return Outer{Base: Base{Size: Limit}}.Base.Size + s.Area() }
    """
    for symbol_id in ("Shape.Area", "Base.Size", "a.go::Base", "Limit"):
        old = re.split("[.:]", symbol_id)[-1]
        check(symbol_id, fixture.replace(old, f"«{old}»"), "Fresh")


@pytest.mark.parametrize(
    "fixture",
    [
        "#- A.java\nclass «Old» { «Old»() {} «Old»(int a) { this(); } «Old» f() { return new «Old»(1); } }\n",
        "#- A.cs\nclass «Old» { «Old»() {} ~«Old»() {} «Old» F() => new «Old»(); }\n",
        "#- a.cpp\nstruct «Old» { «Old»(); ~«Old»(); };\n«Old»::«Old»() {}\n«Old»::~«Old»() {}\n«Old» a;\n",
        "#- a.rs\nstruct «Old» { a: u8 }\nimpl «Old» { fn new(a: u8) -> «Old» { «Old» { a } } }\n",
    ],
)
def test_constructors_follow_their_class(fixture):
    view = view_of(re.sub("[«»]", "", fixture))
    check(view.named("Old")[0].id, fixture, "Fresh")


def test_a_method_that_an_heir_uses_to_implement_an_interface_is_tied_to_it():
    check("A.java::Sized.size", """
        #- A.java
        interface Sized { int «size»(); }
        class Base { public int «size»() { return 0; } }
        class Heir extends Base implements Sized {}
    """)  # fmt: skip
    check("Left.Size", """
        #- a.go
        package a
        type Node interface { «Size»() int; Kind() int }
        type Left struct{}
        type Right struct{}
        type Stranger struct{}
        func (Left) «Size»() int { return 0 }
        func (Right) «Size»() int { return 0 }
        func (Stranger) Size() int { return 0 }
        type A struct{ Left }
        type B struct{ Right }
        func (A) Kind() int { return 0 }
        func (B) Kind() int { return 0 }
    """, "Fresh")  # fmt: skip


def test_a_field_and_its_type_may_share_a_name():
    check("Config.Old", """
        #- a.go
        package a
        type Mode int
        type Config struct{ «Old» Mode }
        var plain = Config{«Old»: 1}
    """, "Mode")  # fmt: skip
    check("a.go::Old", "#- a.go\npackage a\ntype «Old» int\ntype Config struct{ Mode «Old» }\n", "Mode")


def test_an_overload_keeps_its_name():
    source = 'class A { void old(int a) { old(1); old("a"); } void old(String a) {} }'
    assert renamed({"A.java": source}, "A.java::A.old#method", "fresh")[0]["A.java"] == source.replace(
        "old", "fresh", 2
    )


PYTHON = """
    #- a.py
    import json
    def old(): return len([])
    def taken(): ...
    class Base:
        def __len__(self): ...
        def run(self): ...
    class Heir(Base):
        def stop(self): ...
    #- b.py
    from a import old
    def use(local): return old()
    def here(): ...
"""
GO = "#- go.mod\nmodule m\n#- a/a.go\npackage a\nfunc Old() {}\n#- a/b.go\npackage a\nfunc Taken() {}\n"


@pytest.mark.parametrize(
    ("fixture", "symbol_id", "name", "words"),
    [
        *((PYTHON, "old", name, "already means") for name in ("taken", "json", "len", "local", "here")),
        *((PYTHON, "old", name, "not a python name") for name in ("", "1a", "a b", "a.b", "a-b", "a$")),
        (PYTHON, "old", "class", "reserved"),
        (PYTHON, "old", "old", "already has"),
        (PYTHON, "run", "stop", "a.py:8"),
        (PYTHON, "__len__", "size", "must stay"),
        (GO, "Old", "Taken", "a/b.go:2"),
        (GO + '#- c.go\npackage c\nimport "m/a"\nvar f = a.Old\n', "Old", "old", "not be visible from c.go"),
        ("#- a.ts\nfunction f() {}\n", "f", "delete", "reserved"),
        ("#- a.ts\nclass A { #f() {} }\n", "A.#f", "g", "Rename it to #g"),
        ("#- A.java\nclass A implements Runnable { @Override public void run() {} }\n", "run", "go", "outside"),
        ("#- a.rs\nstruct A;\nimpl Drop for A { fn drop(&mut self) {} }\n", "drop", "end", "outside"),
        ("#- a.py\nimport io\nclass A(io.RawIOBase):\n  def readable(self): ...\n", "readable", "g", "outside"),
        ("#- a.py\nclass A:\n  def index(self): ...\nclass B(A, list): ...\n", "index", "g", "outside"),
        ("#- a.py\nclass A(B):\n  def f(self):\n    was = self.n\n    self.n = 0\n", "A.n", "g", "outside"),
        ("#- a.py\nclass A(B):\n  def save(self): super().save()\n", "save", "g", "outside"),
        (GO + "var _ Shape = T{}\n", "_", "x", "must stay"),
        ("#- a.ts\nclass A { toString() {} }\n", "toString", "g", "must stay"),
        ("#- A.java\nclass A { public int hashCode() { return 0; } }\n", "hashCode", "g", "must stay"),
        ("#- a.rb\nclass A\n  def to_s; end\nend\n", "to_s", "g", "must stay"),
        ("#- a.js\nconst socket = new WebSocket()\nsocket.onclose = () => {}\n", "onclose", "g", "outside"),
        (GO + "type T int\nfunc (T) String() string { return `` }\n", "String", "Text", "outside"),
        (GO + "type T int\nfunc (T) Len() {}\nfunc (T) Less() {}\nfunc (T) Swap() {}\n", "Swap", "Turn", "outside"),
        ('#- a.json\n{"a": 1}\n', "a", "b", "edit_within_symbol"),
    ],
)
def test_refusals(fixture, symbol_id, name, words):
    with pytest.raises(SymhiveError, match=words):
        plan_rename(view_of(fixture), symbol_id, name)
