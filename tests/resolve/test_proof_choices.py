"""Among overloads and namesakes, a call is `high` only where the others are ruled out."""

import pytest

from symhive.resolve.graph import Graph
from tests.support.verdicts import calls_named, verdict
from tests.support.views import view_of


def lines(code, path):
    """Each call of `hit`: its confidence, and the lines of its targets."""
    files = code if isinstance(code, dict) else {path: code}
    calls = calls_named(files, path, "hit")
    return [(call.confidence, sorted(each.definition.line for each in call.targets)) for call in calls]


@pytest.mark.parametrize(
    ("argument", "expected"), [('"a"', ("high", [2])), ("Lib.any()", ("medium", [2, 3])), ("null", ("medium", [2, 3]))]
)
def test_an_argument_of_unknown_type_leaves_each_overload_possible(argument, expected):
    code = f"class A {{\nvoid hit(String a) {{}}\nvoid hit(Object... a) {{}}\nvoid use() {{ hit({argument}); }} }}"
    assert lines(code, "A.java") == [expected]


def test_an_unknown_argument_is_harmless_where_the_overloads_agree():
    code = "class A {\nvoid hit(Job a, int b) {}\nvoid hit(Job a, String b) {}\nvoid use() { hit(Lib.job(), 1); } }"
    assert lines(code, "A.java") == [("high", [2])]


def test_what_undecided_overloads_all_return_is_proven():
    code = """class A { void hit() {}
    A add(Job a) {} A add(Task a) {}
    void use() { add(Lib.any()).hit(); } }"""
    assert lines(code, "A.java") == [("high", [1])]


def test_a_private_overload_is_not_called_from_another_file():
    files = {
        "A.cs": "class A {\npublic void hit(IEnumerable<int> a) {}\nvoid hit(List<int> a) {} }",
        "B.cs": "class B { void Use(A a, List<int> all) { a.hit(all); } }",
    }
    assert lines(files, "B.cs") == [("high", [2])]


def test_an_extension_takes_the_call_that_a_method_refuses():
    code = """class A { public void hit(string a) {} }
    static class More { public static void hit(this A self, B b) {} }
    class B { void Use(A a) { a.hit(this); } }"""
    assert lines(code, "A.cs") == [("high", [2])]


def test_a_spread_needs_a_variadic_parameter():
    code = "fun hit(vararg a: Job) {}\nfun hit(a: Iterable<Job>) {}\nfun use(vararg a: Job) { hit(*a) }\n"
    assert lines(code, "a.kt") == [("high", [1])]


@pytest.mark.parametrize(
    ("argument", "expected"), [('"a"', ("high", [1])), ("this", ("high", [4])), ("library()", ("medium", [1, 4]))]
)
def test_a_function_further_out_takes_what_the_nearest_refuses(argument, expected):
    code = f"""class Writer {{ fun hit(text: String) {{}} }}
    fun write(block: Writer.() -> Unit) {{}}
    class Spec {{
      fun hit(writer: Writer) {{}}
      fun use() {{ write {{ hit({argument}) }} }}
    }}
    """
    assert lines(code, "a.kt") == [expected]


def test_an_extension_of_classes_does_not_take_every_receiver():
    code = "fun KClass<*>.hit() {}\nfun Class<*>.hit() {}\nfun use(a: Class<*>, b: Method) { a.hit(); b.type.hit() }\n"
    assert lines(code, "a.kt") == [("high", [2]), ("low", [])]


def test_the_words_in_a_companion_object_are_no_variables():
    code = """class Job { fun hit() {} }
    class Spec {
      companion object {
        fun use(job: Job) {
          listOf(1).forEach { job.hit() }
        }
      }
    }
    """
    assert lines(code, "a.kt") == [("high", [1])]


def test_a_qualified_class_is_the_one_in_the_included_header():
    files = {
        "example.h": "namespace port { class Lock { public: void hit(); }; }",
        "real.h": "\nnamespace port { class Lock { public: void hit() {} }; }",
        "use.cc": '#include "real.h"\nvoid use(port::Lock lock) { lock.hit(); }',
    }
    assert lines(files, "use.cc") == [("high", [2])]


def test_a_keyword_that_the_allocator_reads_may_give_another_class():
    code = """class Field:
    def __new__(cls, **options):
        if options.pop("many", False):
            return several(cls)
        return super().__new__(cls)
    def hit(self): ...
Field(label="a").hit()
Field(many=True).hit()
"""
    assert verdict({"use.py": code}) == [("high", ["Field"]), ("medium", ["Field"])]


def test_a_class_body_does_not_call_its_instances_methods():
    code = "class List\n  hit Cloneable\n  def hit(a); end\nend\n"
    assert verdict({"a.rb": code}, "a.rb") == [("low", [])]


@pytest.mark.parametrize(
    ("path", "code", "expected"),
    [
        ("a.py", "if old:\n    def hit(): ...\nelse:\n    def hit(): ...\nhit()", ("high", [2, 4])),
        (
            "lib.rs",
            "struct X;\nimpl A for X { fn hit() {} }\nimpl B for X { fn hit() {} }\nfn f() { X::hit(); }",
            ("medium", [2, 3]),
        ),
        (
            "lib.rs",
            "struct X;\nimpl A for X { fn hit() {} }\nimpl X { fn hit() {} }\nfn f() { X::hit(); }",
            ("high", [3]),
        ),
    ],
    ids=["conditional", "two traits", "inherent"],
)
def test_a_name_with_several_definitions(path, code, expected):
    assert lines(code, path) == [expected]


def test_two_wildcards_that_bring_one_name():
    files = {"a.py": "def hit(): ...", "b.py": "def hit(): ...", "use.py": "from a import *\nfrom b import *\nhit()"}
    assert verdict(files) == [("medium", ["a.py", "b.py"])]


@pytest.mark.parametrize(
    ("path", "name", "code", "expected"),
    [
        ("A.java", "start", "class A { void start() {} class B extends Thread { void f() { start(); } } }", "medium"),
        ("A.java", "start", "class A { void start() {} class B { void f() { start(); } } }", "high"),
        ("A.java", "hashCode", "class A { int hashCode() {} class B { void f() { hashCode(); } } }", "medium"),
        ("a.kt", "cancel", "class A {\nfun cancel() {}\nfun f() { launch { cancel() } }\n}", "medium"),
        ("a.kt", "cancel", "class A {\nfun cancel() {}\nfun f() { all.forEach { cancel() } }\n}", "high"),
        ("a.py", "get", "from lib import L\nclass A:\n  def get(self): ...\nclass B(L, A): ...\nB().get()", "medium"),
        ("a.py", "get", "from lib import L\nclass A:\n  def get(self): ...\nclass B(A, L): ...\nB().get()", "high"),
    ],
)
def test_a_library_that_comes_first_may_have_a_common_method(path, name, code, expected):
    assert verdict({path: code}, path, name) == [(expected, ["A"])]


def test_an_undecided_constructor_is_medium_while_its_class_is_high():
    view = view_of({"A.java": "class A {\nA(String a) {}\nA(Job a) {}\nvoid f() { new A(Lib.any()); } }"})
    graph = view.derived(Graph)
    for ask in (graph.calls_to, lambda symbol: graph.account(symbol).references):
        found = [[each.confidence for each in ask(symbol) if each.line == 4] for symbol in view.named("A")]
        assert found == [["high"], ["medium"], ["medium"]]


def test_the_call_of_a_field_is_a_likely_call_of_the_function_that_it_holds():
    code = "def hit(): ...\nclass A:\n  def __init__(self):\n    self.hit = hit\n  def f(self):\n    self.hit()\n"
    view = view_of({"a.py": code})
    calls = view.derived(Graph).calls_to(view.files["a.py"].named("hit")[0])
    assert [(each.line, each.confidence) for each in calls] == [(6, "medium")]


@pytest.mark.parametrize(
    ("written", "expected"), [("String", [("high", [1])]), ("Any?", [("medium", [1])]), ("(Int) -> Unit", [])]
)
def test_only_a_variable_that_can_be_called_hides_a_function(written, expected):
    assert lines(f"fun hit(a: Int) {{}}\nfun use(hit: {written}) {{ hit(1) }}\n", "a.kt") == expected


def test_an_overload_may_be_in_a_base_from_a_library():
    code = 'class A extends Lib {\nvoid hit(String a) {}\nvoid use() { hit("a"); hit(1); } }'
    assert lines(code, "A.java") == [("high", [2]), ("medium", [2])]


def test_a_default_value_is_only_one_of_the_things_that_callers_pass():
    assert verdict({"use.py": "class A:\n  def hit(self): ...\ndef use(a=A()):\n  a.hit()"}) == [("medium", ["A"])]


def test_two_library_types_of_one_name_do_not_decide():
    code = """import java.util.Date; class A {
    void hit(Date a, int b) {}
    void hit(java.sql.Date a, long b) {}
    void use(java.sql.Date day) { hit(day, 1); } }"""
    assert lines(code, "A.java") == [("medium", [2, 3])]
