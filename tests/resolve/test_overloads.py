"""Each row lists overloads, of which the compiler calls the first, and the call that must bind to it alone."""

import pytest

from symhive.resolve.graph import Graph
from tests.support.views import view_of


def bound(path, text, others=None):
    """The confidence and the target lines of the last call of `take` or `Take`."""
    view = view_of({path: text, **(others or {})})
    calls = view.derived(Graph).calls_in(view.files[path])
    call = [each for each in calls if each.name.lower() == "take"][-1]
    return call.confidence, sorted(each.definition.line for each in call.targets)


def in_both_orders(path, template, meant, other, call):
    assert bound(path, template % (meant, other, call)) == ("high", [2])
    assert bound(path, template % (other, meant, call)) == ("high", [3])


CSHARP = """static class Rules {
    public static void %s {}
    public static void %s {}
    static Rule<P> For<P>(Expression<Func<Person, P>> pick) => null;
    static void Run<U>(Person person, Rule<int> rule, List<int> list, U any, Span<int> span) { %s; }
}
interface Rule<P> {}
interface Named {}
delegate void Visitor(Person person, int depth);
class Person : Named { public string Name; public int Age; public int? Height; public void Wave() {} }
"""


@pytest.mark.parametrize(
    ("meant", "other", "call"),
    [
        ("Take(Func<int, bool> f)", "Take(Func<int, int, bool> f)", "Take(a => true)"),
        ("Take(Visitor f)", "Take(Action<Person> f)", "Take((a, _) => a.Wave())"),
        ("Take(Func<Person, string> f)", "Take(Func<Person, int> f)", "Take(a => a.Name)"),
        ("Take(Action<Person> f)", "Take(Func<Person, int> f)", "Take(a => { a.Wave(); })"),
        ("Take(Func<Task> f)", "Take(Action f)", "Take(async () => { })"),
        ("Take<T>(Expression<Func<Person, T>> f)", "Take<T>(T value)", "Take(a => a.Age)"),
        ("Take<A, B>()", "Take<A>()", "Take<int, int>()"),
        ("Take<T>(T value)", "Take(Named value)", "Take(person)"),
        ("Take<T>(T value)", "Take(string value)", "Take(any)"),
        ("Take(object value)", "Take<T>(T value) where T : struct", "Take(person)"),
        ("Take(object value)", "Take<T>(T value) where T : Named", "Take(1)"),
        ("Take(ReadOnlySpan<int> value)", "Take<T>(T value)", "Take(span)"),
        ("Take(this Rule<string> r)", "Take<P>(this Rule<P> r)", "For(a => a.Name).Take()"),
        ("Take<P>(this Rule<P> r)", "Take(this Rule<string> r)", "rule.Take()"),
        ("Take<P>(this Rule<P?> r) where P : struct", "Take<P>(this Rule<P> r)", "For(a => a.Height).Take()"),
        ("Take<P>(this Rule<P> r)", "Take<P>(this Rule<P?> r) where P : struct", "For(a => a.Age).Take()"),
        ("Take<T>(this T[] a, IEnumerable<T> b)", "Take<T>(this T[] a, params T[] b)", "new[] { 1 }.Take(list)"),
        ("Take(Action<int, int> f)", "Take(Action<int> f) {} static void Log(int a, int b)", "Take(Log)"),
        ("Take(Func<Task> f)", "Take<T>(Func<Task<T>> f)", "Func<Task> job = null; Take(job)"),
        ("Take(Action f)", "Take<T>(Func<T> f)", "Action job = null; Take(() => job())"),
        ("Take(Random value)", "Take(int value) {} static int Random()", "Take(new Random())"),
        ("Take(Span<int> a)", "Take(int[] a)", "Take(new int[1].AsSpan())"),
        ("Take(ReadOnlySpan<char> a)", "Take(string a)", 'Take("a".AsSpan())'),
        ("Take(IEnumerator<int> a)", "Take(IEnumerable<int> a)", "Take(list.GetEnumerator())"),
        ("Take(string a)", "Take(char a)", "Take(new string('a', 2))"),
        ("Take(Person a)", "Take(string a)", "Take(default(Person))"),
        ("Take(object a)", "Take(int a)", "Take(person?.Age)"),
        ("Take(int a)", "Take(object a)", "Take(person.Height ?? throw null)"),
        ("Take(Action f)", "Take(Named f)", "Take(() => {})"),
        ("Take<T>(T a)", "Take<T, E>(T a)", "Take(1)"),
        ("Take(char[] a)", "Take(int[] a)", 'Take("a".ToCharArray())'),
        ("Take(Func<int> f)", "Take(Func<string> f) {} static int Count()", "Take(Count)"),
        ("Take(Action<int> f)", "Take(Action<Person> f) {} static void Log(int a)", "Take(Log)"),
        ("Take(Func<Task> f)", "Take(Func<ValueTask> f) {} static Task Save()", "Take(Save)"),
        ("Take(Func<ValueTask> f)", "Take(Action f)", "Take(async () => { })"),
        ("Take(this Rule<Person> r)", "Take<P>(this Rule<Rule<P>> r)", "For(a => a).Take()"),
    ],
)
def test_csharp(meant, other, call):
    in_both_orders("Rules.cs", CSHARP, meant, other, call)


KOTLIN = """class Box<T>; open class Base; class Heir : Base(); object Only; typealias Texts = Box<String>
fun %s {}
fun %s {}
fun run(texts: Texts, maybe: Box<String?>, heir: Heir, `in`: Base, vararg rest: String) { %s }
"""


@pytest.mark.parametrize(
    ("meant", "other", "call"),
    [
        ("take(f: (Int, Int) -> Int)", "take(f: (Int) -> Int)", "take { a, b -> a }"),
        ("take(f: (Int) -> Int)", "take(f: (Int, Int) -> Int)", "take { it }"),
        ("take(f: () -> String)", "take(f: () -> Int)", 'take { "a" }'),
        ("Heir.take()", "Base.take()", "heir.take()"),
        ("Base.take()", "Heir.take()", "`in`.take()"),
        ("Texts.take()", "Box<Int>.take()", "texts.take()"),
        ("<T : Any> Box<T?>.take()", "<T : Any> Box<T>.take()", "maybe.take()"),
        ("<T : Any> Box<T>.take()", "<T : Any> Box<T?>.take()", "texts.take()"),
        ("<T : Base> take(a: T)", "<T> take(a: T)", "take(heir)"),
        ("Heir.take()", "Texts.take()", "with(heir) { with(1) { take() } }"),
        ("take(a: KClass<*>)", "take(a: Class<*>)", "take(Heir::class)"),
        ("take(a: Class<*>)", "take(a: KClass<*>)", "take(Heir::class.java)"),
        ("take(a: Set<Int>)", "take(a: List<Int>)", "take(setOf(1))"),
        ("take(a: Array<String>)", "take(vararg a: Int)", "take(rest)"),
        ("take(vararg a: String)", "take(a: Array<String>)", "take(*rest)"),
        ("take(a: Double)", "take(a: Float)", "take(1.toDouble())"),
        ("Heir.take()", "Texts.take()", "with(`in`) { when (this) { is Heir -> take() } }"),
        ("take(a: Only)", "take(a: Base)", "take(Only)"),
        ('take(a: String = "", b: Int = 0)', 'take(a: String = "", f: () -> Unit)', 'take("a")'),
        ("take(a: Base)", "take(a: Int)", "take(object : Base() {})"),
        ("take(f: () -> Unit)", "take(f: Job)", "take {} }\ninterface Job { fun run()"),
        ("Heir.take()", "Base.take()", "`in`.run { this as Heir; take() }"),
        ("Heir.take()", "Base.take()", "val one: Base = heir; one as Heir; one.take()"),
        ("Heir.take()", "Base.take()", "heir.apply { `in`.run { this@apply.take() } }"),
        (
            "List<Ints>.take()",
            "<T> List<Own<T>>.take()",
            "listOf(Ints()).take() }\nopen class Own<T>\nclass Ints : Own<Int>() {",
        ),
    ],
)
def test_kotlin(meant, other, call):
    in_both_orders("Run.kt", KOTLIN, meant, other, call)


JAVA = """class Use {
    %s {}
    %s {}
    void run(Use use) { %s; }
}
"""


@pytest.mark.parametrize(
    ("meant", "other", "call"),
    [
        ("void take(BiConsumer<Use, Use> f)", "void take(Consumer<Use> f)", "take((a, b) -> {})"),
        ("void take(Supplier<Use> f)", "void take(Runnable f)", "take(() -> new Use())"),
        ("void take(Runnable f)", "void take(Supplier<Use> f)", "take(() -> { run(use); })"),
        ("static void take(long a)", "void take(String a)", "Use.take(Library.value())"),
    ],
)
def test_java(meant, other, call):
    in_both_orders("Use.java", JAVA, meant, other, call)


@pytest.mark.parametrize(
    "method",
    [
        "void f(const Rows& rows) { rows.take(); }",
        "void f(Rows const* rows) { rows->take(); }",
        "void f(Rows& rows) { static_cast<const Rows&>(rows).take(); }",
        "void f(std::unique_ptr<const Rows> rows) { rows->take(); }",
        "void Rows::f() const { take(); }",
        "struct Table { Rows rows; void f() const { rows.take(); } };",
        "const Rows& all(); void f() { all().take(); }",
    ],
)
def test_constness_of_the_receiver(method):
    rows = "struct Rows { int take(); int take() const; };\nint Rows::take() {}\nint Rows::take() const {}\n"
    assert bound("rows.cpp", rows + method) == ("high", [3])
    assert bound("rows.cpp", rows + method.replace("const", "")) == ("high", [2])


def test_a_const_method_does_not_make_const_what_a_field_points_to():
    rows = "struct Rows {\nint take() {}\nint take() const {}\n};\n"
    assert bound("rows.cpp", rows + "struct Table { Rows* rows; void f() const { rows->take(); } };") == ("high", [2])
    assert bound("rows.cpp", rows + "void f(Rows* all) { all[0].take(); }") == ("medium", [2, 3])


@pytest.mark.parametrize(("hidden", "heir"), [("private", [2]), ("protected", [2, 3]), ("", [2])])
def test_an_overload_that_the_caller_may_not_use_is_ruled_out(hidden, heir):
    shop = {
        "a/Shop.java": f"package a; public class Shop {{\npublic void take(A a) {{}}\n{hidden} void take(B b) {{}} }}"
    }
    use = "package b; import a.Shop; class Use %s { void run(Shop shop) { %stake(Library.value()); } }"
    assert bound("b/Use.java", use % ("", "shop."), shop) == ("high", [2])
    assert bound("b/Use.java", use % ("extends Shop", ""), shop)[1] == heir


def test_types_that_differ_in_their_type_parameters_have_their_own_methods():
    plain = {"Result.cs": "partial class Result { public static void Take(int a) {} }"}
    generic = "partial class Result<T> {\npublic static void Take(int a) {}\nvoid Run() { %s.Take(1); } }"
    assert bound("Generic.cs", generic % "Result", plain) == ("high", [1])
    assert bound("Generic.cs", generic % "Result<int>", plain) == ("high", [2])


def test_a_prototype_is_not_taken_for_an_overload_that_is_defined_in_the_class():
    header = {"a.h": "struct Note { void take(int a) {} void take(Note a); };"}
    source = '#include "a.h"\nvoid Note::take(Note a) {}\nvoid f(Note a) { a.take(a); }'
    assert bound("a.cpp", source, header) == ("high", [2])


def test_overloads_stay_in_doubt_where_what_decides_is_unknown():
    for_results = "Take(Func<Person, string> f)", "Take(Func<Person, int> f)", "Take(a => Library.Value())"
    for_receivers = "Take(this Rule<string> r)", "Take<P>(this Rule<P> r)", "For(a => Library.Value()).Take()"
    assert bound("Rules.cs", CSHARP % for_results) == ("medium", [2, 3])
    assert bound("Rules.cs", CSHARP % for_receivers) == ("medium", [2, 3])


def test_a_closer_type_is_likely_meant_though_type_arguments_are_unknown():
    overloads = "Take(this Rule<char> r, string a)", "Take<P>(this Rule<P> r, ReadOnlySpan<P> a)"
    assert bound("Rules.cs", CSHARP % (*overloads, 'For(a => Library.Value()).Take("a")')) == ("medium", [2])


def test_a_reference_is_narrowed_by_what_it_would_be_passed():
    assert bound("Run.kt", KOTLIN % ("take(a: Base)", "take(a: Int)", "listOf(heir).map(::take)")) == ("medium", [2])
