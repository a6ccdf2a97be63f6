"""Calls whose receiver or callee is written nowhere near them."""

import pytest

from tests.support.markers import check_callers, check_outline


def test_kotlin_invoke_is_found_on_whatever_holds_the_object():
    check_callers("""
        #- Load.kt
        class Load {
            operator fun invoke(page: Int) = page
            //           ^ target
        }
        #- Parts.kt
        fun factory() = Load()
        class Parts {
            val load = factory()
            val all = listOf(load)
        }
        #- Use.kt
        fun use(parts: Parts, plain: (Int) -> Int) {
            val made = factory()
            made(1)
        //  ^ caller
            parts.load(2)
            //    ^ caller
            parts.all.forEach { it(3) }
            //                  ^ caller
            plain(4)
        }
    """)


@pytest.mark.parametrize(
    "use",
    [
        "fun use() = aliased { log() }",
        "fun use() = Journal().configured { log() }",
        "val block: Block = { log() }",
        "fun use(block: Journal.() -> Unit = { log() }) {}",
        "fun use(log: String) = aliased { log() }",
        "fun use() = aliased { with(Other()) { log() } }",
        "fun Journal.again() = apply { }\nfun use() = Journal().again().log()",
        "fun <R> mapped(f: (Other) -> R): R = f(Other())\nfun use() = mapped { it.journal }.log()",
        "fun use() = Other().journal.log()",
        "class Made(parts: Parts) {\n class Parts(val journal: Journal)\n val done = parts.journal.log()\n}",
        "context(_: Journal) fun use() = contextOf<Journal>().log()",
        "fun within(f: context(Other) (Journal) -> Unit) {}\nfun use() = within { it.log() }",
    ],
)
def test_kotlin_receivers(use):
    before, _, after = use.rpartition("log()")
    line, *rest = after.split("\n")
    check_callers(f"""#- Journal.kt
class Journal {{
    fun log() {{}}
    //  ^ target
}}
class Other {{
    fun log(level: Int) {{}}
    val journal
        get() = Journal()
}}
typealias Block = Journal.() -> Unit
fun aliased(block: Block) {{}}
fun <T> T.configured(block: T.() -> Unit) {{}}
{before}log(){line}
// ^ caller
{chr(10).join(rest)}
""")


def test_a_kotlin_extension_takes_the_call_that_no_member_can():
    check_callers("""
        #- Command.kt
        open class Command {
            fun parse(words: List<String>) {}
        }
        fun <T : Command> T.parse(line: String) {}
        //                  ^ target
        fun use(command: Command) {
            command.parse("a b")
            //      ^ caller
            command.parse(listOf("a"))
        }
    """)


def test_a_csharp_extension_comes_from_the_nearest_namespace_and_never_hides_a_method():
    check_callers("""
        #- Far.cs
        namespace Shop { static class Far { public static void Split<T>(this IEnumerable<T> all, T at) {} } }
        #- Near.cs
        namespace Shop.Extras { static class Near { public static void Split<T>(this IEnumerable<T> all, T at) {} } }
        //                                                             ^ target
        #- Use.cs
        namespace Shop.Web {
            using Extras;
            class Use {
                void Run(List<int> list, string text) {
                    list.Split(1);
                    //   ^ caller
                    text.Split(',');
                }
            }
        }
        namespace Shop.Other { class Use { void Run(List<int> list) { list.Split(1); } } }
    """)


def test_a_csharp_lambda_is_typed_by_a_delegate_or_a_collection_initializer():
    check_callers("""
        #- Rules.cs
        class Rule { public void Run(
        //                       ^ target
        #if SPANS
            ReadOnlySpan<char> text,
        #else
            string text,
        #endif
            int times) {} }
        delegate void Step(Rule rule);
        class Rules { public void Add(Step step) {} }
        class Use {
            Step first = each => each.Run("a", 1);
            //                        ^ caller
            Rules all = new Rules { each => each.Run("a", 1) };
            //                                   ^ caller
        }
    """)


def test_go_helpers_that_return_a_function():
    check_callers("""
        #- client.go
        package client
        import "sync"
        type Client struct{}
        func (c *Client) Run() {}
        //               ^ target
        func open() (*Client, error) { return nil, nil }
        func Lazy[T any](f func() T) func() T { return f }
        func Must[T any](value T, err error) T { return value }
        var shared = sync.OnceValue(func() *Client { return nil })
        var checked = sync.OnceValues(open)
        var own = Lazy(shared)
        func use() {
            shared().Run()
            //       ^ caller
            client, _ := checked()
            client.Run()
            //     ^ caller
            own().Run()
            //    ^ caller
            Must(open()).Run()
            //           ^ caller
        }
    """)


@pytest.mark.parametrize("path", ["use.c", "use.cpp"])
def test_a_pointer_to_a_function_gives_its_result_through_a_typedef(path):
    check_callers(f"""
        #- {path}
        struct job {{ int (*run)(int); }};
        //                 ^ target
        typedef struct job *(*maker)(void);
        struct plugin {{ maker make; int (*run)(int); }};
        void use(maker make, struct plugin *plugin) {{
            make()->run(1);
            //      ^ caller
            plugin->make()->run(1);
            //              ^ caller
            plugin->run(1);
        }}
    """)


def test_a_cpp_macro_is_called_where_a_declaration_would_stand():
    check_callers("""
        #- use.cpp
        #define REGISTER(name) int name##_done
        //      ^ target
        REGISTER(first);
        // ^ caller
        REGISTER(char);
        // ^ caller
        class URL {
            REGISTER(second);
            // ^ caller
        };
    """)


def test_cpp_macros_and_conversions_leave_the_outline_whole():
    source = """
        REGISTER(char);
        class URL {
            REGISTER(second);
            URL(int port);
            void clear() {
                LIB_IF_CONSTEVAL { reset(); }
                LIB_IF_CONSTEXPR(Limits<int>::size > 4) { reset(); }
            }
        };
        inline URL::operator bool() const { return true; }
    """
    expected = """
        URL#class 2
        URL.URL#method 4
        URL.clear#method 5
        URL.operator bool#method 10
    """
    check_outline("url.cpp", source, expected)


def test_a_nested_cpp_class_may_be_defined_outside_and_a_header_that_nothing_includes_is_no_rival():
    check_callers("""
        #- src/table.h
        class Table { class Rows; Rows* rows; void load(); };
        #- src/table_old.h
        class Table { class Rows { void read() {} }; Rows* rows; void load(); };
        #- src/table.cpp
        #include "table.h"
        class Table::Rows { public: void read(); };
        void Table::Rows::read() {}
        //                ^ target
        void Table::load() { rows->read(); }
        //                         ^ caller
    """)


@pytest.mark.parametrize(
    "use",
    [
        "bool use(Size size) { return size == .of(1); }",
        "Size use(bool big) { return big ? .of(1) : Size.none; }",
        "void use(Size? size) { final chosen = size ?? .of(1); }",
        "Size use() => .of(1);",
        "void use([Size size = const .of(1)]) {}",
        "Future<Size> use() async { return .of(1); }",
    ],
)
def test_a_dart_shorthand_takes_the_type_that_its_place_expects(use):
    check_callers(f"""
        #- size.dart
        class Size {{ const Size.of(int side); }}
        //                      ^ target
        class Other {{ const Other.of(int side); }}
        {use}
        // ^ caller
    """)
