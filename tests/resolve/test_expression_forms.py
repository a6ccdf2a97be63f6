"""An expression is read as the grammar reads it. One that is not understood is unknown."""

import pytest

from symhive.resolve.files import language_in
from symhive.resolve.graph import Graph
from symhive.snapshot.origin import is_test
from tests.resolve.test_flow import hit_by, in_function
from tests.support.markers import check_callers
from tests.support.views import view_of


@pytest.mark.parametrize(
    ("extension", "body", "expected"),
    [
        ("py", "x = yield A()\nx.hit()", "low"),
        ("py", 'x = "a" in A()\nx.hit()', "low"),
        ("py", "out = 2\nx = out * A()\nx.hit()", "low"),
        ("py", 'pools = {"a": A()}\npools: dict[str, A] = o\npools[f"{c}:{o}"].hit()', "A high"),
        ("py", "xs = [A()]\nxs[1:][0].hit()", "A high"),
        ("py", "xs = [A()]\nxs[(lambda: 0)()].hit()", "A high"),
        ("py", "xs = [A()]\nxs [0].hit()", "A high"),
        ("py", "return(A()).hit()", "A high"),
        ("py", "xs = [*o]\nxs[0].hit()", "low"),
        ("js", "const xs = [new A()]; xs[c ? 0 : 1].hit();", "A high"),
        ("js", "const x = yield new A(); x.hit();", "low"),
        ("js", "const x = 'a' == new A(); x.hit();", "low"),
        ("ts", "type Pick<T> = A extends T ? B : C; const x: Pick<B> = o; x.hit();", "low"),
        ("ts", "let x: (A extends B ? B : C)[] = o; x[0].hit();", "low"),
        ("ts", "let x: A[K] = o; x.hit();", "low"),
        ("php", "$xs = [new A]; $xs[$c ? 0 : 1]->hit();", "A high"),
        ("rb", "xs = [A.new]\nxs[c ? 0 : 1].hit", "A high"),
    ],
)
def test_the_value_of_an_expression(extension, body, expected):
    assert hit_by(extension, in_function(extension, body)) == expected


def test_a_formatted_string_is_not_its_last_operand():
    check_callers("""
        #- main.py
        class A:
            def hit(self): ...
        #       ^ target

        def run(a: A):
            s = "%s" % a
            s.hit()
    """)


def test_a_default_in_a_pattern_binds_nothing():
    check_callers("""
        #- main.js
        function hit() {}
        //       ^ target
        function run(o) {
          const {cb=hit, [hit]: other, deep: [first=hit]} = o;
          hit();
        //^ caller
        }
    """)


def overloads_called(path, source):
    """For each call of `take`, the signatures that it may mean."""
    view = view_of({path: source})
    calls = [each for each in view.derived(Graph).calls_in(view.files[path]) if each.name == "take"]
    return [sorted(each.signature.partition("take")[2] for each in call.targets) for call in calls]


@pytest.mark.parametrize(
    ("argument", "parameter"),
    [
        ("1e3", "double"),
        ("1e-3f", "float"),
        ("0xFE", "int"),
        ("0x1F", "int"),
        ("1_000L", "long"),
        ("i + 0.5", "double"),
        ("i << 2L", "int"),
        ("i + s", "String"),
        ("o instanceof Map<?, ?>", "boolean"),
    ],
)
def test_java_arguments_choose_their_overload(argument, parameter):
    types = ("int", "long", "float", "double", "boolean", "String", "Object a, Object")
    overloads = "".join(f"void take({each} v) {{}}\n" for each in types)
    source = f"class M {{ {overloads} void run(Object o, int i, String s) {{ take({argument}); }} }}"
    assert overloads_called("M.java", source) == [[f"({parameter} v)"]]


def test_a_comma_in_template_arguments_starts_no_argument():
    source = "void take(bool a) {}\nvoid take(int a, int b) {}\nvoid run() { take(same<int, long>::value); }"
    assert overloads_called("m.cpp", source) == [["(bool a)"]]


def test_a_comma_in_a_comment_moves_no_result():
    check_callers("""
        #- main.go
        package main
        type A struct{}
        type B struct{}
        func (A) Hit() {}
        //       ^ target
        func (B) Hit() {}
        func f() (int, A, B) { return 0, A{}, B{} }
        func run() {
            _ /* a, b */, x, y := f()
            x.Hit()
        //    ^ caller
            y.Hit()
        }
    """)


@pytest.mark.parametrize("path", ["log.h", "log.hpp"])
@pytest.mark.parametrize(
    "prototype",
    [
        "void say(int level, const char *format, ...) printflike(2, 3);",
        "struct item *say(const char *format, ...)\n    printflike(1, 2);",
        "static void say(const char *format, ...) printflike(1, 2) nonnull_all;",
        "struct logger { void (*say)(const char *format, ...) printflike(1, 2); };",
        "void printflike(2, 3) say(int level, const char *format, ...);",
    ],
)
def test_a_prototype_with_an_attribute_macro_calls_nothing(path, prototype):
    view = view_of({path: f"{prototype}\nint after(void);\n"})
    file = view.files[path]
    assert [each.name for each in file.symbols() if each.kind != "class"] == ["say", "after"]
    assert not view.calling["say"]


def test_self_survives_a_comment_before_it():
    check_callers("""
        #- main.py
        class A:
            def hit(self): ...
        #       ^ target
            def run(  # type: ignore
                self,
            ):
                self.hit()
        #            ^ caller
    """)


def test_only_a_decorator_itself_marks_a_test():
    view = view_of("""
        #- api.py
        @router.post(
            "/test-email/",
        )
        def send_email(): ...
        #- lib.rs
        #[inline] #[tokio::test]
        fn sends() {}
    """)
    assert [is_test(each) for name in ("send_email", "sends") for each in view.named(name)] == [False, True]


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.hpp", "class A {\npublic: // not private: yet\n  void shown();\nprivate: /* public: */ void hidden(); };"),
        ("a.rb", "class A\n  def shown; end\n    private; def hidden; end\nend"),
        ("a.rb", "class A\nclass << self\nprivate\ndef hidden; end\nend\ndef shown; end\nend"),
        (
            "A.java",
            "class A { @Api /* private */ public void shown() {} static /* public */ private void hidden() {} }",
        ),
    ],
)
def test_visibility_ignores_comments_and_indentation(path, source):
    view = view_of({path: source})
    found = [language_in(each.file).visibility(each) for name in ("shown", "hidden") for each in view.named(name)]
    assert found == ["public", "private"]
