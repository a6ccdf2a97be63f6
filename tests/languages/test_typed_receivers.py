"""In each case the last call of `hit` must bind to the definition on the first line, and to no other."""

import pytest

from symhive.resolve.graph import Graph
from tests.support.views import view_of


def bound(path, text, others=None):
    view = view_of({path: text, **(others or {})})
    call = [each for each in view.derived(Graph).calls_in(view.files[path]) if each.name.lower() == "hit"][-1]
    return call.confidence, [(each.path, each.definition.line) for each in call.targets]


CSHARP = """using static Box<Bell>; class Bell { public void Hit() {} }
class Drum { public void Hit() {} public Action<Bell> OnRing; }
static partial class Box { public static int Size() => 0; }
partial class Box<T> { public static T Make() => default; }
partial class Box<T> { public T Open() => default; }
%s
"""


@pytest.mark.parametrize(
    "code",
    [
        "class Use { void Run(Box<Bell> box) { box.Open().Hit(); } }",
        "class Use { void Run() { Box<Bell>.Make().Hit(); } }",
        "class Use { void Run() { Make().Hit(); } }",
        "class Use { class Make {} void Run() { Make().Hit(); } }",
        "class Use { void Run(Drum drum) { drum.OnRing = bell => bell.Hit(); } }",
        "delegate T Maker<T>(int a); class Use { void Run(Maker<Bell> make) { make(1).Hit(); } }",
        "namespace A { class Box {} class Use { void Run(Box<Bell> box) { box.Open().Hit(); } } }",
        "partial class Box<T> { Bell Of(Box<T> a) => null; Drum Of(object a) => null; void F() { Of(this).Hit(); } }",
    ],
)
def test_csharp(code):
    assert bound("Use.cs", CSHARP % code) == ("high", [("Use.cs", 1)])


def test_a_query_over_a_type_of_ours_likely_gives_that_type():
    code = "class Use { void Run(Bell bell) { (from each in bell select each).Hit(); } }"
    assert bound("Use.cs", CSHARP % code) == ("medium", [("Use.cs", 1)])


KOTLIN = """class Bell { fun hit() {} }
class Drum { fun hit() {} }
%s
"""


@pytest.mark.parametrize(
    "code",
    [
        "typealias Block<T> = suspend T.() -> Unit\nfun ring(block: Block<Bell>) {}\nfun Drum.play() = ring { hit() }",
        "class Rule(var guard: suspend Bell.() -> Unit)\nfun Drum.play(rule: Rule) { rule.guard = { hit() } }",
        "class Rule {\nlateinit var guard: suspend Bell.() -> Unit\n}\nfun Rule.play() { guard = { hit() } }",
        "interface Ring {\ncompanion object { operator fun invoke(f: Bell.() -> Unit) {} }\n}\nval a = Ring { hit() }",
        "class Ring(a: Int) {\ncompanion object { operator fun invoke() = Bell() }\n}\nval a = Ring().hit()",
        "val Drum.bell get() = Bell()\nfun play(drum: Drum) = drum.bell.hit()",
        "infix fun Drum.with(a: Int) = Bell()\nfun play(drum: Drum) = (drum with 1).hit()",
        "fun const(a: Int) = Bell()\nfun play() {\nconst(1).hit()\n}",
        "class Band(val bell: Drum)\nfun bell() = Bell()\nfun Band.play() = bell().hit()",
        """class Band(val bell: Bell)
        infix fun <R> KProperty1<Band, R>.has(f: R.() -> Unit) {}
        fun play() = Band::bell has { hit() }""",
        "fun Bell.play(drum: Drum) = drum.run { this@play.hit() }",
        "fun play(bells: List<Bell>, all: MutableSet<Unit>) = bells.mapTo(all) { it.hit() }",
        "fun play(bell: Bell) = object : Runnable by make() {\noverride fun run() = bell.hit()\n}",
        "class Band {\nval bell = Bell()\nval b get() = bell\nval late by lazy { b }\n}\nval a = Band().late.hit()",
    ],
)
def test_kotlin(code):
    assert bound("Use.kt", KOTLIN % code) == ("high", [("Use.kt", 1)])


@pytest.mark.parametrize(
    "code",
    [
        "interface A { fun Bell.hit() {} }\ninterface B { fun Bell.hit() {} }\nclass C : A { val a = Bell().hit() }",
        """interface A { fun hit(a: Ear) {}
        interface Ear {}
        }
        interface B : A { fun hit(a: Ear) {}
        interface Ear {}
        }
        fun f(b: B, ear: A.Ear) = b.hit(ear)""",
    ],
)
def test_kotlin_namesakes(code):
    assert bound("Use.kt", code + "\nclass Bell") == ("high", [("Use.kt", 1)])


def test_a_local_kotlin_extension_stays_in_its_file():
    other = {"Other.kt": "fun other() {\nfun String.hit() {}\n}"}
    assert bound("Use.kt", 'fun String.hit(a: Int = 0) {}\nval a = "".hit()', other) == ("high", [("Use.kt", 1)])


def test_a_kotlin_invoke_may_be_an_extension():
    code = "operator fun <S : Bell> S.invoke(f: S.() -> Unit) {}\nopen class Bell\nfun f(bell: Bell) { bell { } }"
    view = view_of({"Use.kt": code})
    [invoke] = view.named("invoke")
    assert [(each.line, each.confidence) for each in view.derived(Graph).calls_to(invoke)] == [(3, "high")]


CPP = """namespace band { struct Bell { void hit() {} }; }
struct Drum { void hit() {} };
#define LIB_SAME(...) __VA_ARGS__
#define LIB_SECOND(a, b) b
#define LIB_BOXED(a) Box<a>
#include "names.h"
%s
"""
NAMES = {"names.h": "namespace music = band;\n", "unused.hpp": "using namespace band;\n"}


@pytest.mark.parametrize(
    "code",
    [
        "class Pool\n: LIB_SAME(Other, band::Bell)\n{ public: void f() { hit(); } };",
        "struct Pool : LIB_SECOND(Drum, band::Bell) {};\nvoid f(Pool pool) { pool.hit(); }",
        "struct Pool : decltype(make(1)) { band::Bell bell; };\nvoid f(Pool pool) { pool.bell.hit(); }",
        "using Loud = LIB_SAME(band::Bell);\nvoid f(Loud loud) { loud.hit(); }",
        "template <class T> typename std::decay<T>::type pass(T&& a);\nvoid f(band::Bell a) { pass(a).hit(); }",
        "struct Row { Row operator|(int a); band::Bell bell; };\nvoid f(Row a) { auto b = a | 1 | 2; b.bell.hit(); }",
        "struct A { Drum get(int a); }; struct B : A { band::Bell get(long a); };\nvoid f(B b) { b.get(1).hit(); }",
        """struct A { band::Bell get(int a); }; struct B : A { using A::get; Drum get(); };
        void f(B b) { b.get(1).hit(); }""",
        """template <class T> struct Box { Drum item; };
        template <> struct Box<void> { band::Bell item; };
        void f(Box<void> box) { box.item.hit(); }""",
        """template <class T> struct Box { band::Bell item; };
        template <> struct Box<void> { Drum item; };
        void f(Box<int> box) { box.item.hit(); }""",
        "void f(music::Bell bell) { bell.hit(); }",
    ],
)
def test_cpp(code):
    assert bound("use.cpp", CPP % code, NAMES) == ("high", [("use.cpp", 1)])


@pytest.mark.parametrize("code", ["using Loud = LIB_BOXED(band::Bell);", "using Loud = typename Pick<Drum>::type;"])
def test_a_cpp_type_that_is_worked_out_stays_open(code):
    assert bound("use.cpp", CPP % f"{code}\nvoid f(Loud loud) {{ loud.hit(); }}", NAMES) == ("low", [])


@pytest.mark.parametrize(
    "declared", ["struct Bell {}; void hit(Bell& a);", "struct Bell { friend void hit(Bell& a); };"]
)
def test_a_cpp_function_may_be_defined_with_its_nested_namespace(declared):
    header = {"a.h": f"namespace lib {{ namespace band {{ {declared} }} }}"}
    code = 'void lib::band::hit(Bell& a) {}\n#include "a.h"\nusing namespace lib::band;\nvoid f(Bell a) { hit(a); }'
    assert bound("use.cpp", code, header) == ("high", [("use.cpp", 1)])


def test_a_friend_is_found_through_its_argument():
    code = "struct Bell { friend void hit(Bell& a) {} };\nvoid f(Bell bell) { hit(bell); }"
    assert bound("use.cpp", code) == ("high", [("use.cpp", 1)])


def test_a_partial_specialization_leaves_a_member_in_doubt():
    code = """template <class T> struct Box { void hit() {} };
    template <class T> struct Box<T*> { void hit() {} };
    void f(Box<Item> box) { box.hit(); }"""
    assert bound("use.cpp", code) == ("medium", [("use.cpp", 1)])


def test_a_csharp_extension_further_out_takes_the_lambda_that_a_nearer_one_cannot():
    code = """static class Far { public static void Hit(this Bell a, Func<string> f) {} }
    namespace A { static class Near { public static void Hit(this Bell a, Func<int> f) {} }
    class Use { void Run(Bell bell) { bell.Hit(() => "a"); } } }
    class Bell {}"""
    assert bound("Use.cs", code) == ("high", [("Use.cs", 1)])
