import random

from tests.support.markers import check_callers, check_outline
from tests.support.views import view_of

SOURCE = r'''
    package shop
    @CompileStatic
    sealed class Cart<T> extends Base implements Priced, Sized {
        static final int LIMIT = 3
        Map<String, List<T>> items = [:]
        Cart(String name) { super(name) }
        def "adds up #n"() {
            given: "a cart"
            def pattern = ~/[({]'/
            def text = """ } ${items.collect { "$it)" }} """ + $/ ( /$
            switch (n) { case 1 -> 4 / 2 }
        }
    }
    trait Priced { abstract int price() }
    enum Size {
        SMALL(1),
        LARGE(2)
        Size(int n) {}
    }
    record Point(int x) {}
    def helper(a, b = 1) {}
    pipeline(a) { stage('one') { sh 'make' } }
'''


def test_outline_with_current_syntax():
    expected = """
        Cart#class 3
        Cart.LIMIT#constant 4
        Cart.items#field 5
        Cart.Cart#method 6
        Cart.adds up #n#method 7
        Priced#interface 14
        Priced.price#method 14
        Size#enum 15
        Size.SMALL#constant 16
        Size.LARGE#constant 17
        Size.Size#method 18
        Point#class 20
        Point.x#field 20
        helper#function 21
    """
    check_outline("Cart.groovy", SOURCE, expected)


def test_broken_text_never_fails_and_an_open_bracket_is_reported():
    chance = random.Random(0)
    pieces = SOURCE.replace("(", " ( ").replace(")", " ) ").split(" ")
    for _ in range(100):
        view_of({"a.groovy": " ".join(each for each in pieces if chance.random() < 0.8)})
    view_of({"a.groovy": "f({\n" * 2000 + '"${\n' * 2000})
    file = view_of({"a.groovy": "class A {\n  void f() { g( }\n}\nclass B {}\n"}).files["a.groovy"]
    assert file.content.shard.problem
    assert file.named("A")


def test_calls_of_java_in_every_form():
    check_callers("""
        #- shop/Cart.java
        package shop;
        public class Cart { public int total(int n) { return n; } }
        //                             ^ target
        #- app/Run.groovy
        package app
        import shop.*
        class Run {
            Cart cart
            void run(List<Cart> carts, String text, any) {
                cart.total 1
                //   ^ caller
                def made = new Cart()
                println "${made?.total(2)} total(3)"
                //               ^ caller
                carts.each { it.total(4) }
                //              ^ caller
                for (each in carts) each.total(5)
                //                       ^ caller
                getCart()
                    .total(6)
                //   ^ caller
                (any as Cart).total(7)
                //            ^ caller
                text.total(8)
            }
        }
    """)


def test_a_closure_calls_its_delegate():
    check_callers("""
        #- Steps.groovy
        class Steps { void shell(String line) {} }
        //                 ^ target
        class Job {
            void steps(@DelegatesTo(strategy = Closure.DELEGATE_FIRST, value = Steps) Closure body) {}
        }
        #- jobs.groovy
        new Job().steps { shell 'make' }
        //                ^ caller
        new Steps().with { shell('make') }
        //                 ^ caller
        unknown { shell 'make' }
    """)


def test_an_unknown_delegate_puts_the_method_of_the_class_in_doubt():
    check_callers("""
        #- A.groovy
        class A {
            void total() {}
            //   ^ target
            void run(List items) {
                items.each { total() }
                //           ^ caller
                builder.section { total() }
                //                ^ caller medium
            }
        }
    """)


def test_a_function_of_a_script_stays_in_its_file():
    check_callers("""
        #- build.gradle
        def version() { 1 }
        //  ^ target
        println version()
        //      ^ caller
        #- Jenkinsfile
        version()
        #- Main.java
        class Main { int run() { return version(); } }
    """)


def test_a_string_in_either_quotes_chooses_its_overload():
    check_callers("""
        #- A.groovy
        class A {
            void load(String path) {}
            //   ^ target
            void load(A other) {}
            void run() {
                load 'a'
            //  ^ caller
                load("b")
            //  ^ caller
                load(this)
            }
        }
    """)
