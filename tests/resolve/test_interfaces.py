"""An edit keeps what was resolved in other files exactly when that cannot have changed."""

from random import Random

import pytest

from symhive.resolve.binder import Binder
from symhive.resolve.graph import Graph
from symhive.resolve.hierarchy import Hierarchy
from symhive.resolve.values import Instance
from tests.support.body_edits import compare_after, edited_body
from tests.support.views import content_of, view_of

PYTHON = """
    #- shapes.py
    class A:
        def hit(self): ...
    class B(A):
        def hit(self): ...
    current = A()
    #- make.py
    from shapes import A, B
    chosen = A()
    class Holder:
        def __init__(self, flag):
            spare = B()
            first = A()
            self.field = first
            log("made")
    def build(flag):
        unused = A()
        inner = A()
        if flag:
            inner = B()
            raise Error
        result = inner
        log("built")
        return result
    def declared() -> A:
        made = A()
        return made
    def switch():
        global chosen
        chosen = A()
        log("switched")
    #- use.py
    from make import Holder, build, chosen, declared
    def run():
        build(1).hit()
        Holder(1).field.hit()
        declared().hit()
        chosen.hit()
"""
TYPESCRIPT = """
    #- shapes.ts
    export class A { hit() {} }
    export class B { hit() {} }
    #- make.ts
    import { A, B } from "./shapes";
    export let chosen;
    export function choose() {
      log("choosing");
      chosen = new A();
    }
    export const build = (flag) => {
      const unused = new A();
      let inner = new A();
      if (flag) {
        inner = new B();
        throw flag;
      }
      log("built");
      return inner;
    };
    export function last(first: A[], second: B[]) {
      let found;
      first
        .forEach((each) => { found = each; });
      return found;
    }
    #- use.ts
    import { build, chosen, last } from "./make";
    export function run() {
      build(1).hit();
      chosen.hit();
      last([], []).hit();
    }
"""
REACT = """
    #- page.tsx
    export class A { hit() {} }
    export function Page(flag) {
      const title = new A();
      if (flag) return new A();
      return (
        <main>{title.hit()}</main>
      );
    }
    #- use.tsx
    import { Page } from "./page";
    Page(1).hit();
"""
JAVASCRIPT = """
    #- make.js
    class A { hit() {} }
    class B { hit() {} }
    class Holder {
      constructor() {
        const spare = new B();
        const first = new A();
        this.field = first;
        log("made");
      }
      get() {
        const kept = this.field;
        log("got");
        return kept;
      }
    }
    module.exports = { A, B, Holder };
    #- use.js
    const { Holder } = require("./make");
    new Holder().field.hit();
    new Holder().get().hit();
"""
GO = """
    #- go.mod
    module shop
    #- make/make.go
    package make
    type A struct{}
    type B struct{}
    func (A) Hit() {}
    func (B) Hit() {}
    func Build() A {
        made := A{}
        spare := B{}
        spare.Hit()
        made.Hit()
        return made
    }
    #- main.go
    package main
    import "shop/make"
    func main() {
        made := make.Build()
        made.Hit()
    }
"""
JAVA = """
    #- A.java
    class A {
        void hit() {}
        static A build() {
            A made = new A();
            B spare = new B();
            spare.hit();
            made.hit();
            return made;
        }
    }
    #- B.java
    class B extends A {
        void hit() {
            A.build().hit();
            super.hit();
        }
    }
"""
KOTLIN = """
    #- make.kt
    class A {
        fun hit() {}
    }
    class B {
        fun hit() {}
    }
    fun declared(): A {
        val made = A()
        return made
    }
    fun inferred() = A()
    #- use.kt
    fun run() {
        declared().hit()
        inferred().hit()
    }
"""
PHP = """
    #- make.php
    <?php
    class A { function hit() {} }
    class B { function hit() {} }
    function build($flag) {
        $spare = new B();
        $made = new A();
        $made->hit();
        return $made;
    }
    #- use.php
    <?php
    build(1)->hit();
"""
GUESSED = """
    #- shapes.py
    class A:
        def hit(self): ...
        def only_a(self): ...
        def size(self): ...
    class B:
        def hit(self): ...
        def only_b(self): ...
        def size(self): ...
    #- settings.py
    def defaults():
        log("defaults")
        return {"SHAPE_CLASS": "shapes.A"}
    #- give.py
    from shapes import A, B
    from take import Holder, passed
    def first():
        made = A()
        passed(made)
        Holder(B())
    def second():
        log("second")
        spare = B()
    def found(thing):
        thing.only_a(), thing.size()
        log("found")
        return thing
    def visit(then):
        log("visiting")
        then(A())
    #- take.py
    from give import found, visit
    def passed(shape):
        log("passed")
        shape.hit()
    class Holder:
        def __init__(self, shape):
            self.shape = shape
        def run(self):
            self.shape.hit()
    def others(options):
        found(options.thing).hit()
        options.SHAPE_CLASS().hit()
        visit(lambda each: each.hit())
"""


def all_symbols(view):
    return list(view.symbols())


def replaced(view, old, new):
    (file,) = (each for each in view.files.values() if old.encode() in each.content.source)
    return file.path, content_of(file.path, file.content.source.replace(old.encode(), new.encode(), 1))


@pytest.mark.parametrize(
    ("program", "old", "new", "is_kept"),
    [
        (PYTHON, 'log("built")', 'log("built")\n    log(A().hit())', True),
        (PYTHON, "unused = A()", "unused = B()", True),
        (PYTHON, "spare = B()", "spare = A()", True),
        (PYTHON, "made = A()", "made = B()", True),
        (PYTHON, "return result", "return unused", False),
        (PYTHON, "inner = A()", "inner = B()", False),
        (PYTHON, "raise Error", "log(Error)", False),
        (PYTHON, "first = A()", "first = B()", False),
        (PYTHON, "self.field = first", "self.field = spare", False),
        (PYTHON, 'log("made")', "self.field = spare", False),
        (PYTHON, 'log("switched")', "chosen = B()", False),
        (PYTHON, 'log("built")', "def hit(): ...", False),
        (PYTHON, 'log("built")', "from shapes import B as inner", False),
        (PYTHON, 'log("built")', "log(", False),
        (PYTHON, "-> A", "-> B", False),
        (TYPESCRIPT, 'log("built")', "new B().hit()", True),
        (TYPESCRIPT, "unused = new A()", "unused = new B()", True),
        (TYPESCRIPT, "let inner = new A()", "let inner = new B()", False),
        (TYPESCRIPT, "chosen = new A()", "chosen = new B()", False),
        (TYPESCRIPT, "  first\n", "  second\n", False),
        (REACT, "<main>{title.hit()}</main>", "<p onClick={() => title.hit()} />", True),
        (REACT, "title = new A()", "title = other()", True),
        (REACT, "<main>{title.hit()}</main>", "title", False),
        (JAVASCRIPT, "spare = new B()", "spare = new A()", True),
        (JAVASCRIPT, "first = new A()", "first = new B()", False),
        (JAVASCRIPT, "kept = this.field", "kept = new B()", False),
        (GO, "made := A{}", "made := A(A{})", True),
        (GO, "Build() A", "Build() B", False),
        (GO, "module shop", "module store", True),  # but it is a manifest
        (JAVA, "A made = new A();", "B made = new B();", True),
        (KOTLIN, "made = A()", "made = A().also { it.hit() }", True),
        (KOTLIN, "inferred() = A()", "inferred() = B()", False),
        (GUESSED, "made = A()", "made = B()", True),
        (GUESSED, "passed(made)", "log(made)", True),
        (GUESSED, 'log("second")', "passed(B())", True),
        (GUESSED, "Holder(B())", "Holder(A())", True),
        (GUESSED, "thing.only_a()", "thing.only_b()", True),
        (GUESSED, "then(A())", "then(B())", True),
        (PHP, "$spare = new B()", "$spare = new A()", True),
        (PHP, "$made = new A()", "$made = new B()", False),
    ],
    ids=lambda each: each[:24] if isinstance(each, str) and "#-" not in each else "",
)
def test_only_what_other_files_can_read_changes_the_interface(program, old, new, is_kept):
    view = view_of(program)
    outcome = compare_after(view, *replaced(view, old, new), all_symbols)
    assert (outcome.is_kept, outcome.differences) == (is_kept, [])


@pytest.mark.parametrize(
    "program",
    [PYTHON, TYPESCRIPT, JAVASCRIPT, GO, JAVA, PHP, GUESSED],
    ids=["py", "ts", "js", "go", "java", "php", "guessed"],
)
def test_a_view_that_lived_through_edits_answers_as_a_fresh_one(program):
    chance, kept = Random(0), 0
    for _ in range(8):
        view = view_of(program)
        for _ in range(6):
            file = chance.choice([each for each in view.files.values() if each.content.shard.syntax])
            if content := edited_body(file, chance):
                view, is_kept, differences = compare_after(view, file.path, content, all_symbols)
                assert differences == [], content.source.decode()
                kept += is_kept
    assert kept > 2


def test_after_a_body_edit_only_the_edited_file_is_resolved_again(monkeypatch):
    def calls_of_build(view):
        found = view.derived(Graph).account(*view.named("build")).references
        return [(each.file.path, each.line) for each in found if each.usage == "call"]

    view, searched, accounted = view_of(PYTHON), [], Binder.accounted
    assert calls_of_build(view) == [("use.py", 3)]
    monkeypatch.setattr(Binder, "accounted", lambda *given: searched.append(given[1].path) or accounted(*given))
    view = view.overlaid(dict([replaced(view, 'log("made")', 'log("one")\n        build(1)')]))
    view = view.overlaid(dict([replaced(view, 'log("one")', 'log("two")')]))
    assert calls_of_build(view) == [("make.py", 9), ("use.py", 3)]
    assert searched == ["make.py"]


def test_after_a_body_edit_only_the_steps_that_point_into_the_edited_file_are_taken_again(monkeypatch):
    def ancestors(view, name):
        return view.derived(Graph).hierarchy.ancestors(Instance(*view.named(name)))

    base = "class Base:\n    def run(self):\n        log(1)\n"
    heirs = "from base import Base\nclass Near(Base): ...\nclass Root: ...\nclass Apart(Root): ...\n"
    view, read, base_facts = view_of({"base.py": base, "heirs.py": heirs}), [], Hierarchy.base_facts
    assert [len(ancestors(view, name)) for name in ("Near", "Apart")] == [1, 1]
    monkeypatch.setattr(Hierarchy, "base_facts", lambda *given: read.append(given[1].name) or base_facts(*given))
    view = view.overlaid({"base.py": content_of("base.py", base.replace("1", "2"))})
    assert (ancestors(view, "Apart"), read) == (view.named("Root"), [])
    assert ancestors(view, "Near") == view.named("Base")


def test_a_guess_is_made_again_only_if_a_function_that_it_read_was_edited(monkeypatch):
    def searched_after(old, new):
        view, searched = view_of(GUESSED), []
        assert len(view.derived(Graph).account(view.named("hit")[0]).references) == 5
        view = view.overlaid(dict([replaced(view, old, new)]))
        with monkeypatch.context() as patch:
            patch.setattr(Binder, "accounted", lambda *given: searched.append(given[1].path) or accounted(*given))
            view.derived(Graph).account(view.named("hit")[0])
        return searched

    accounted = Binder.accounted
    assert searched_after('log("second")', 'log("other")') == []
    assert searched_after("made = A()", "made = B()") == ["take.py"]


def test_a_new_or_removed_file_drops_what_was_resolved():
    def calls_of_hit(view):
        return len([each for each in view.derived(Graph).calls_to(*view.files["a.py"].named("hit")) if each.targets])

    view = view_of({"a.py": "def hit(): ...\n", "use.py": "from b import hit\nhit()\n"})
    assert calls_of_hit(view) == 0
    assert calls_of_hit(view := view.overlaid({"b.py": content_of("b.py", "from a import hit\n")})) == 1
    assert calls_of_hit(view.overlaid({"b.py": None})) == 0
