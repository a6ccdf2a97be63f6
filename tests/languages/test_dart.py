from symhive.resolve.graph import Graph
from tests.support.markers import check_callers, check_outline
from tests.support.views import view_of


def test_outline():
    file = check_outline(
        "shop.dart",
        """
        /// A basket.
        @immutable
        class Basket with Audited {
          static const limit = 9;
          final List<Item> items;
          const Basket(this.items);
          Basket.empty() : items = [];
          factory Basket.parse(String text) => Basket([]);
          int get size => items.length;
          @override
          Future<int> total({int tax = 0}) async {
            final sum = 1;
            return sum;
          }
          Basket operator +(Item item) => this;
        }
        mixin Audited {
          void audit();
        }
        enum Size { small, large }
        extension Loud on String {
          String shout() => this;
        }
        typedef Items = List<Item>;
        final till = Till();
        void main() {}
        """,
        """
        Basket#class 3
        Basket.limit#field 4
        Basket.items#field 5
        Basket.Basket#method 6
        Basket.empty#method 7
        Basket.parse#method 8
        Basket.size#method 9
        Basket.total#method 11
        Basket.+#method 15
        Audited#class 17
        Audited.audit#method 18
        Size#enum 20
        Size.small#constant 20
        Size.large#constant 20
        Loud#class 21
        Loud.String.shout#method 22
        Items#type 24
        till#variable 25
        main#function 26
        """,
    )
    [total] = file.named("total")
    assert file.symbols()[0].doc == "A basket."
    assert total.signature == "Future<int> total({int tax = 0})"
    assert (total.definition.start_line, total.definition.end_line) == (10, 14)
    assert file.named("till")[0].source.startswith(b"final till = Till()")


def test_receiver_types():
    check_callers("""
        #- door.dart
        mixin Hinged {
          void slam() {}
        //     ^ target
        }
        class Book { void slam() {} }
        class Door extends Book with Hinged {
          int width = 0;
          Door();
          Door.open();
          factory Door.parse(String text) => Door();
          void shut() => slam();
          // ^ caller
        }
        final shared = Door();
        void visit({int times = 1, required void Function(Door door) then}) {}
        class House {
          final Door? front;
          final all = <Door>[];
          Door get back => Door();
          House(this.front) {
            front?.slam();
            // ^ caller
          }
          Future<Door> fetch() async => back;
          void leave(Object any, Book book, Map<String, Door> byName) async {
            this.front!.slam();
            // ^ caller
            book.slam();
            back.slam();
            // ^ caller
            shared.slam();
            // ^ caller
            all[0].slam();
            // ^ caller
            all.first.slam();
            // ^ caller
            byName['a']?.slam();
            // ^ caller
            Door.open().slam();
            // ^ caller
            new Door.open().slam();
            // ^ caller
            final parsed = Door.parse('a');
            parsed.slam();
            // ^ caller
            (await fetch()).slam();
            // ^ caller
            fetch().then((door) => door.slam());
            // ^ caller
            visit(then: (door) { door.slam(); });
            // ^ caller
            for (final door in all) door.slam();
            // ^ caller
            (any as Door).slam();
            // ^ caller
            if (any is Door) any.slam();
            // ^ caller
            var built = Door()
              ..width = 2
              ..slam();
              // ^ caller
            built.slam();
            // ^ caller
            print('${built.slam()}');
            // ^ caller
          }
        }
    """)


def test_constructors():
    check_callers("""
        #- box.dart
        class Box {
          const Box(int width);
        //      ^ target
          const Box.small() : this(1);
          // ^ caller
        }
        class Crate extends Box {
          Crate() : super(2);
          // ^ caller
          Crate.small() : super.small();
        }
        class Bag extends Box {
          Bag.small() : super.small();
        }
        void pack() {
          Box(3);
          // ^ caller
          const Box(4);
          // ^ caller
          Box.small();
          Crate();
        }
    """)


def test_a_named_constructor():
    check_callers("""
        #- box.dart
        class Box<T> {
          const Box.small();
        //          ^ target
        }
        class Crate extends Box<int> {
          Crate.small() : super.small();
          // ^ caller
        }
        void pack() {
          Box.small();
          // ^ caller
          const Box.small();
          // ^ caller
          Box<int>.small();
          // ^ caller
          Crate.small();
        }
    """)


def test_imports():
    check_callers("""
        #- billing/pubspec.yaml
        name: billing
        #- billing/lib/billing.dart
        export 'src/cards.dart' show charge;
        #- billing/lib/src/cards.dart
        void charge() {}
        //   ^ target
        #- app/lib/plain.dart
        import 'package:billing/billing.dart';
        void plain() => charge();
        // ^ caller
        void shadowed(void Function() charge) => charge();
        #- app/lib/prefixed.dart
        import "package:billing/billing.dart" as pay;
        void prefixed() => pay.charge();
        // ^ caller
        #- app/lib/hidden.dart
        import 'package:billing/billing.dart' hide charge;
        import 'package:stripe/stripe.dart';
        void hidden() => charge();
        #- app/lib/library.dart
        import '../../billing/lib/src/cards.dart' show charge;
        part 'piece.dart';
        #- app/lib/piece.dart
        part of 'library.dart';
        void piece() => charge();
        // ^ caller
    """)


def test_a_part_shares_its_names():
    check_callers("""
        #- shop.dart
        library shop;
        part 'till.dart';
        part 'clerk.dart';
        void open() => ring();
        // ^ caller
        #- till.dart
        part of shop;
        void ring() {}
        //   ^ target
        #- clerk.dart
        part of shop;
        void serve() => ring();
        // ^ caller
        #- main.dart
        import 'shop.dart';
        void main() => ring();
        // ^ caller
    """)


def test_an_extension_needs_its_import():
    check_callers("""
        #- loud.dart
        extension on String {
          String twice() => shout();
          // ^ caller
        }
        extension Loud on String {
          String shout() => this;
        //       ^ target
        }
        #- main.dart
        import 'loud.dart';
        void main() => 'a'.shout();
        // ^ caller
        #- other.dart
        import 'package:third/party.dart';
        void other(String name) => name.shout();
    """)


def test_a_type_argument_types_callbacks_and_providers():
    check_callers("""
        #- counter.dart
        library;
        class Counter {
          Counter._();
          void bump() {}
        //     ^ target
          static void reset() => Counter._().bump();
          // ^ caller
        }
        class Road { void bump() {} }
        void verify<B>({required dynamic Function(B subject)? act}) {}
        void build(BuildContext context) {
          verify<Counter>(act: (it) => it.bump());
          // ^ caller
          verify<Road>(act: (it) => it.bump());
          context.read<Counter>().bump();
          // ^ caller
        }
    """)


def test_the_text_of_an_interpolated_string_is_not_code():
    view = view_of({"a.dart": "const name = 1;\nfinal a = 'name is $name, name';\n"})
    references = view.derived(Graph).references_to(view.named("name")[0])
    assert [each.usage for each in references if each.line == 2 and each.targets] == ["use"]


def test_inside_a_class_its_name_is_not_the_unnamed_constructor():
    check_callers("""
        #- entry.dart
        class Entry {
          Entry();
          Entry.parsed(String text);
        //      ^ target
          Entry copy() => Entry.parsed('');
        //                      ^ caller
        }
    """)
