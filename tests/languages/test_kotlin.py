import pytest

from symhive.resolve.registry import rules_of
from tests.support.markers import check_callers, check_outline
from tests.support.views import view_of


def test_outline():
    file = check_outline(
        "Shop.kt",
        """
        package shop

        /** A basket. */
        @Serializable
        data class Basket(val items: List<Item>, note: String) : Priced by prices {
            constructor() : this(emptyList(), "")
            val size: Int
                get() {
                    val counted = items.size
                    return counted
                }
            internal fun total(tax: Int = 0): Int = 1
            companion object {
                const val LIMIT = 9
            }
        }
        fun interface Priced {
            fun price(): Int
        }
        enum class Size { SMALL, LARGE }
        object Till
        typealias Items = List<Item>
        private fun String.shout() = uppercase()
        val Basket.isEmpty: Boolean
            get() = size == 0
        """,
        """
        Basket#class 5
        Basket.items#field 5
        Basket.constructor#method 6
        Basket.size#field 7
        Basket.total#method 12
        Basket.Companion#class 13
        Basket.Companion.LIMIT#constant 14
        Priced#interface 17
        Priced.price#method 18
        Size#enum 20
        Size.SMALL#constant 20
        Size.LARGE#constant 20
        Till#class 21
        Items#type 22
        String.shout#method 23
        Basket.isEmpty#method 24
        """,
    )
    [basket], [total], [size] = map(file.named, ("Basket", "total", "size"))
    assert (basket.doc, basket.definition.start_line, size.definition.end_line) == ("A basket.", 4, 11)
    assert total.signature == "internal fun total(tax: Int = 0): Int"
    assert rules_of("kotlin").visibility(total) == "package"


def test_a_doc_comment_after_the_imports_is_kept():
    source = "import a.B\n\n/** Rings up. */\nclass Till\n"
    assert check_outline("Till.kt", source, "Till#class 4").symbols()[0].doc == "Rings up."


def test_receiver_types():
    check_callers("""
        #- Door.kt
        open class Door {
            fun slam() {}
        //      ^ target
            fun shut() = slam()
            // ^ caller
            companion object {
                fun make() = Door()
            }
        }
        class Book { fun slam() {} }
        class Gate : Door() {
            fun close() = super.slam()
            // ^ caller
        }
        class House(val front: Door?, side: Door, val book: Book) {
            val back by lazy { Door() }
            val all = listOf(Door())
            init {
                side.slam()
                // ^ caller
            }
            fun leave(any: Any, byName: Map<String, Door>, vararg more: Door) {
                front?.slam()
                // ^ caller
                front!!.slam()
                // ^ caller
                book.slam()
                back.slam()
                // ^ caller
                all[0].slam()
                // ^ caller
                all.first().slam()
                // ^ caller
                Door.make().slam()
                // ^ caller
                (any as Door).slam()
                // ^ caller
                if (any is Door) any.slam()
                // ^ caller
                when (any) {
                    is Book -> any.slam()
                    is Door -> any.slam()
                    // ^ caller
                }
                for (door in more) door.slam()
                // ^ caller
                for ((_, door) in byName) door.slam()
                // ^ caller
                byName.values.last().slam()
                // ^ caller
                mutableMapOf<String, Door>()["a"]?.slam()
                // ^ caller
                val chosen = if (all.isEmpty()) { Door() } else { Door() }
                chosen.slam()
                // ^ caller
                if (any !is Door) return
                any.slam()
                // ^ caller
                val door = front ?: return
                door.slam()
                // ^ caller
                println("${door.slam()} door.slam()")
                // ^ caller
                all.forEach(Door::slam)
                // ^ caller
                java.io.File("x").slam()
            }
        }
    """)


def test_lambdas_and_scope_functions():
    check_callers("""
        #- Door.kt
        class Door {
            fun slam() {}
        //      ^ target
        }
        class Book(val door: Door) { fun slam() {} }
        fun door(name: String = "", block: Door.() -> Unit) = Door().apply(block)
        fun visit(times: Int = 1, block: (Door) -> Unit) {}
        fun use(door: Door?, book: Book, books: List<Book>) {
            door?.let { it.slam() }
            // ^ caller
            book.let { it.slam() }
            book.let { it.door }.slam()
            // ^ caller
            Door().apply { slam() }
            // ^ caller
            Door().also { println(it) }.slam()
            // ^ caller
            with(book.door) { this.slam() }
            // ^ caller
            with(book) { slam() }
            books.forEach { book.apply { it.door.slam() } }
            // ^ caller
            books.filter { true }.map { each -> each.door }.forEach { it.slam() }
            // ^ caller
            visit { it.slam() }
            // ^ caller
        }
        fun build() = door { slam() }
        // ^ caller
    """)


def test_an_extension_of_a_foreign_type_needs_its_import():
    check_callers("""
        #- text/Shout.kt
        package text
        fun CharSequence.shout() = this
        //               ^ target
        fun String.twice() = shout()
        // ^ caller
        #- other/Shout.kt
        package other
        fun CharSequence.shout() = this
        fun own() = "a".shout()
        #- app/Main.kt
        package app
        import text.shout
        fun main(name: String, file: java.io.File) {
            name.shout()
            // ^ caller
            "a".shout()
            // ^ caller
            name.trim().shout()
            // ^ caller medium
            name.shout(1, 2)
            StringBuilder("a").shout()
            // ^ caller
            file.shout()
        }
        #- app/Third.kt
        package app
        import third.party.shout
        fun third(name: String) = name.shout()
    """)


def test_an_extension_of_a_type_parameter_passes_its_receiver_on():
    check_callers("""
        #- Door.kt
        class Door {
            fun slam() {}
        //      ^ target
        }
        class Book { fun slam() {} }
        fun <T> T.logged(): T = this
        fun <T> List<T>.second(): T = this[1]
        fun Door.twice() = slam()
        // ^ caller
        fun use(doors: List<Door>) {
            Door().logged().slam()
            // ^ caller
            Book().logged().slam()
            doors.second().slam()
            // ^ caller
        }
    """)


def test_imports_aliases_and_shadowing():
    check_callers("""
        #- a/Pay.kt
        package a.billing
        fun charge(cents: Int, note: String = "") {}
        //  ^ target
        fun charge(card: Card) {}
        class Card
        #- b/Shop.kt
        package b
        import a.billing.charge as pay
        import a.billing.*
        fun checkout(card: Card) {
            pay(1)
            // ^ caller
            charge(note = "x", cents = 2)
            // ^ caller
            charge(card)
            a.billing.charge(3)
            // ^ caller
        }
        fun retry(charge: (Int) -> Unit) = charge(1)
    """)


def test_a_secondary_constructor_is_told_from_the_primary():
    check_callers("""
        #- Box.kt
        open class Box(val width: Int, val height: Int = 1) {
            constructor(name: String) : this(1, 1)
        //  ^ target
        }
        class Crate : Box("crate")
        // ^ caller
        fun pack() {
            Box("small")
            // ^ caller
            Box(1)
            Box(1, 2)
            Crate()
        }
    """)


def test_kotlin_calls_java():
    check_callers("""
        #- Till.java
        package shop;
        public class Till {
            public void ring(int cents) {}
        //              ^ target
            public void ring(String note) {}
        }
        #- Main.kt
        package shop
        fun main(cents: Int) {
            Till().ring(cents)
            // ^ caller
            Till().ring("x")
        }
    """)


@pytest.mark.parametrize(
    ("declaration", "receiver"),
    [("object Till {", "Till.INSTANCE"), ("class Till { companion object {", "Till.Companion")],
)
def test_java_calls_an_object(declaration, receiver):
    check_callers(f"""
        #- Till.kt
        {declaration}
            fun ring() = 1
        //      ^ target
        {"}" * declaration.count("{")}
        class Bell {{ fun ring() = 2 }}
        #- Main.java
        class Main {{
            int main() {{ return {receiver}.ring(); }}
            // ^ caller
        }}
    """)


@pytest.mark.parametrize(("head", "facade"), [("", "PayKt"), ('@file:JvmName("Payments")', "Payments")])
def test_java_calls_a_top_level_function_through_its_file(head, facade):
    check_callers(f"""
        #- Pay.kt
        {head}
        package billing
        fun charge() = 1
        //  ^ target
        #- Main.java
        package shop;
        import billing.{facade};
        class Main {{
            int main() {{ return {facade}.charge(); }}
            // ^ caller
        }}
    """)


def test_expected_and_actual_declarations_are_one():
    check_callers("""
        #- commonMain/Clock.kt
        expect class Clock {
            fun now(): Long
        //      ^ target
        }
        #- jvmMain/Clock.kt
        actual class Clock
        // Only for tests.
        internal constructor(val zone: Int) {
            actual fun now() = 1L
        }
        #- commonTest/ClockTest.kt
        fun check(clock: Clock) = clock.now()
        // ^ caller
    """)


def test_a_member_without_the_named_parameter_is_not_the_one_called():
    check_callers("""
        #- Plugin.kt
        import androidx.compose.runtime.remember
        class Plugin {
            fun install(target: Project) {
        //      ^ target
                with(target) { install(id = "java") }
                remember { Plugin() }.install(target = target)
                // ^ caller
            }
        }
    """)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_annotated_top_level_declarations(line_end):
    source = """/** Shows it. */
@Preview(
    name = "a (b)",
)
@Composable
private fun Card() { }

@Retention(RUNTIME)
@Qualifier
annotation class Scoped
"""
    file = check_outline("Card.kt", source.replace("\n", line_end), "Card#function 6\nScoped#class 10")
    card = file.symbols()[0]
    assert (card.doc, card.signature, card.definition.start_line) == ("Shows it.", "private fun Card()", 2)


@pytest.mark.parametrize(
    "code",
    [
        "fun f() = !isReady(1)",
        "fun f(n: Int) { for (i in 0..<n) isReady(i) }",
        "fun f() = isReady(0b1000_0000)",
        "fun f(a: Any) = when (a) {  is Int if isReady(a) -> 1; else -> 2 }",
        "fun f(a: Int) = when (a) { 1, 2, -> isReady(a); else -> false }",
        "class Test { fun isReady() { isReady(1) } }",
        "fun f(isReady: Int) { isReady(isReady) }",
    ],
)
def test_calls_in_newer_syntax_and_past_a_namesake_that_cannot_take_them(code):
    assert view_of({"b.kt": code + "\n"}).files["b.kt"].content.shard.problem == ""
    check_callers(f"""
        #- a.kt
        fun isReady(n: Int) = true
        //  ^ target
        #- b.kt
        {code}
        // ^ caller
        fun g(isReady: (Int) -> Boolean) {{ isReady(1) }}
    """)


def test_a_class_is_constructed_beside_a_factory_of_its_name():
    check_callers("""
        #- State.kt
        class State(val done: Int, val total: Int)
        //    ^ target
        fun State(total: Int) { State(0, total) }
        //                      ^ caller
    """)


@pytest.mark.parametrize("made", ["retrofit.create(Api::class.java)", "Retrofit.Builder().build().create<Api>()"])
def test_a_library_makes_the_class_that_it_is_given(made):
    check_callers(f"""
        #- Api.kt
        interface Api {{ fun get() }}
        //                  ^ target
        fun main() {{ with({made}) {{ get() }} }}
        // ^ caller
    """)


def test_a_member_extension_is_likely_meant_in_a_lambda_of_a_library():
    check_callers("""
        #- Dao.kt
        class Dao {
            fun read() { query().apply { stringValue("url") } }
            //                           ^ caller medium
            private fun Cursor.stringValue(field: String) = 1
            //                 ^ target
        }
    """)


def test_a_call_is_not_guessed_to_be_of_an_extension_property():
    check_callers("""
        #- Http.kt
        val Response.contentType: String get() = ""
        //           ^ target
        fun read(response: Response) { response.body?.contentType() }
    """)


def test_a_function_whose_body_is_one_conditional_keeps_its_parameters():
    check_callers("""
        #- Max.kt
        fun larger(a: Int, b: Int) = if (a > b) a else b
        //  ^ target
        fun main() { larger(1, 2) }
        //           ^ caller
    """)
