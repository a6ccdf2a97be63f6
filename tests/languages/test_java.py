import pytest

from tests.support.markers import check_callers, check_outline


def test_outline():
    file = check_outline(
        "A.java",
        """
        package shop;
        /** A cart. */
        @Entity
        public class Cart {
            static final int MAX = 1;
            private int a, b;
            Cart() {}
            @Override
            public void add(int n) { int local = 0; }
            void add(String s) {}
            enum Size { S, M }
            record Line(String sku) {}
        }
        """,
        """
        Cart#class 4
        Cart.MAX#constant 5
        Cart.a#field 6
        Cart.b#field 6
        Cart.Cart#method 7
        Cart.add#method 9
        Cart.add#method~2 10
        Cart.Size#enum 11
        Cart.Size.S#constant 11
        Cart.Size.M#constant 11
        Cart.Line#class 12
        Cart.Line.sku#field 12
        """,
    )
    [cart, _] = file.named("Cart")
    assert (cart.doc, cart.definition.start_line, cart.signature) == ("A cart.", 3, "public class Cart")


def test_overloads_go_by_arity_and_argument_type():
    check_callers("""
        #- Log.java
        class Base {}
        class Item extends Base {}
        class Log {
            void put(Base base) {}
        //       ^ target
            void put(String text) {}
            void put(int number) {}
            void put(Object any) {}
            void put(Base a, Base... more) {}
            void run(Item item, long big, java.util.List<Item> items) {
                put(item);
        //      ^ caller
                put("a" + big); put(1); put(items); put(item, item);
                put(new Base());
        //      ^ caller
                items.forEach(each -> put(each));
        //                            ^ caller
            }
        }
    """)


def test_receivers():
    check_callers("""
        #- a/Account.java
        package a;
        public class Account {
            public void close() {}
        //              ^ target
            public static class Builder { public Account build() { return null; } }
            class Inner { void run() { close(); } }
        //                             ^ caller
        }
        #- b/Main.java
        package b;
        import a.*;
        import java.util.*;
        record Holder(Account account) {}
        class Main {
            Map<String, Account> accounts;
            void run(java.io.Reader reader, Holder holder, Object any) {
                reader.close();
                accounts.get("a").close();
        //                        ^ caller
                var made = new Account.Builder().build();
                made.close();
        //           ^ caller
                for (var each : accounts.values()) each.close();
        //                                              ^ caller
                holder.account().close();
        //                       ^ caller
                ((a.Account) any).close();
        //                        ^ caller
                accounts.values().forEach(Account::close);
        //                                         ^ caller
                new Account() { void go() { close(); } };
        //                                  ^ caller
            }
        }
    """)


def test_constructors():
    check_callers("""
        #- A.java
        class A {
            A(int n) {}
        //  ^ target
            A() { this(1); }
        //        ^ caller
        }
        class B extends A {
            B() { super(2); new A(); new A(3); }
        //        ^ caller
        //                               ^ caller
        }
    """)


def test_receivers_through_outer_this_maps_patterns_and_mocks():
    check_callers("""
        #- A.java
        class A {
          void hit() {}
        //     ^ target
          class Inner {
            void hit() {}
            void run(Map<String, A> all, Object pair) {
              A.this.hit();
        //           ^ caller
              all.forEach((key, value) -> value.hit());
        //                                      ^ caller
              if (pair instanceof Pair(A left, Inner right)) left.hit();
        //                                                        ^ caller
              Consumer<A> use = each -> each.hit();
        //                                   ^ caller
              verify(mock(A.class)).hit();
        //                          ^ caller
            }
          }
        }
    """)


def test_overloads_are_told_apart_by_library_types_and_by_delegation():
    check_callers("""
        #- A.java
        class A {
          void hit(Iterator<?> parts) {
        //     ^ target
            hit(Library.of(parts));
          }
          void hit(Collection<?> parts) {}
          void hit(String part) {}
          void run(Set<String> set, Charset charset, Iterator<String> rest) {
            hit(set);
            hit(charset.name());
            hit(rest);
        //  ^ caller
          }
        }
    """)


def test_type_arguments_may_stand_between_receiver_and_name():
    check_callers("""
        #- Maps.java
        class Maps {
            static <K> Maps builder() { return null; }
            Maps soft() { return this; }
        //       ^ target
        }
        class Use {
            static <K> Use builder() { return null; }
            Use soft() { return Use.<String>builder().soft(); }
            Object run() { return Maps.<String>builder().soft(); }
        //                                               ^ caller
        }
    """)


def test_a_lone_method_is_not_credited_with_calls_of_an_inherited_overload():
    check_callers("""
        #- Ring.java
        class Ring extends java.util.AbstractQueue<String> {
            String remove(int from, int to) { return null; }
        //         ^ target
            void run(Ring ring, int at) {
                ring.remove("a");
                ring.remove(at = 1, 2);
        //           ^ caller
            }
        }
    """)


@pytest.mark.parametrize(
    ("meant", "other", "passed"),
    [
        ("Object", "int", "Object"),
        ("Object", "T[]", "int[]"),
        ("Object", "long", "Long"),
        ("long", "Object", "int"),
        ("Object", "Iterator<T>", "Enumeration<T>"),
        ("Bag", "Collection<T>", "HashBag"),
        ("Iterable<T>", "Iterator<T>", "HashBag"),
        ("Predicate<T>[]", "Consumer<T>[]", "Rule[]"),
    ],
)
def test_the_nearest_overload_is_chosen(meant, other, passed):
    check_callers(f"""
        #- Use.java
        interface Bag extends Collection<String> {{}}
        interface Rule extends Predicate<String> {{}}
        class HashBag implements Bag {{}}
        class Use {{
            <T> T take({meant} a) {{}}
        //        ^ target
            <T> T take({other} a) {{}}
            void run({passed} a) {{ take(a); }}
        //  ^ caller
        }}
    """)


def test_an_anonymous_class_calls_its_own_methods_first():
    check_callers("""
        #- Ring.java
        class Ring {
            boolean hasNext() { return false; }
            Object iterator() {
                return new java.util.Iterator<String>() {
                    public boolean hasNext() { return true; }
        //                         ^ target
                    public String next() { return hasNext() ? "" : null; }
        //                                        ^ caller
                };
            }
        }
    """)


def test_super_in_an_anonymous_class_is_the_class_that_it_extends():
    check_callers("""
        #- Case.java
        class Base { void stop() {} }
        class Case extends Base {
            void stop() {}
        //       ^ target
            Object other = new Case() { void stop() { super.stop(); } };
        //                                                  ^ caller
        }
    """)
