import pytest

from tests.support.markers import check_callers, check_outline


def test_outline():
    file = check_outline(
        "Shop.scala",
        """
        package shop

        /** A basket. */
        @deprecated
        case class Basket(items: List[Item]) extends Priced {
          val limit = 9
          def +(item: Item): Basket = {
            val more = item :: items
            Basket(more)
          }
          type Id = Int
        }
        object Basket {
          def empty[A](size: Int)(implicit tax: Tax): Basket = Basket(Nil)
        }
        trait Priced:
          def price: Int
        enum Size:
          case Small, Large
          case Exact(grams: Int)
        extension (basket: Basket)
          def isEmpty = true
        given tax: Tax = Tax()
        """,
        """
        Basket#class 5
        Basket.items#field 5
        Basket.limit#field 6
        Basket.+#method 7
        Basket.Id#type 11
        Basket#class~2 13
        Basket.empty#method 14
        Priced#interface 16
        Priced.price#method 17
        Size#enum 18
        Size.Small#constant 19
        Size.Large#constant 19
        Size.Exact#class 20
        Size.Exact.grams#field 20
        Basket.isEmpty#method 22
        tax#variable 23
        """,
    )
    assert file.symbols()[0].doc == "A basket."
    assert file.named("empty")[0].signature == "def empty[A](size: Int)(implicit tax: Tax): Basket"


def test_receiver_types():
    check_callers("""
        #- Door.scala
        trait Hinged {
          def slam(): Unit = ()
        //    ^ target
        }
        class Door extends Base with Hinged {
          def shut() = slam()
          // ^ caller
        }
        object Door {
          def apply(name: String): Door = new Door
          def slam(): Unit = ()
        }
        case class House(front: Door, others: List[Door], spare: Option[Door]) {
          def back: Door = front
          def leave(any: Any, byName: Map[String, Door]): Unit = {
            front.slam()
            // ^ caller
            Door.slam()
            back.slam()
            // ^ caller
            this.back.slam()
            // ^ caller
            new Door().slam()
            // ^ caller
            Door("side").slam()
            // ^ caller
            copy(others = Nil).front.slam()
            // ^ caller
            others.head.slam()
            // ^ caller
            others(0).slam()
            // ^ caller
            others.foreach(_.slam())
            // ^ caller
            others.filter(_ != null).foreach { door => door.slam() }
            // ^ caller
            others.map(door => House(door, Nil, None)).foreach(_.front.slam())
            // ^ caller
            for (door <- others) door.slam()
            // ^ caller
            byName.get("a").get.slam()
            // ^ caller
            any.asInstanceOf[Door].slam()
            // ^ caller
            spare match {
              case Some(door) => door.slam()
              // ^ caller
            }
            any match {
              case door: Door => door.slam()
              // ^ caller
              case text: String => text.slam()
            }
          }
        }
    """)


def test_a_method_without_brackets():
    check_callers("""
        #- Basket.scala
        class Basket {
          def weight: Int = 1
        //    ^ target
          def heavy = weight > 9
          // ^ caller
          def scaled(weight: Int) = weight * 2
        }
        class Crate { def weight: Int = 2 }
        object Main:
          def total(basket: Basket, crate: Crate, all: Seq[Basket]) =
            println(basket.weight)
            // ^ caller
            println(crate.weight)
            all.map: each =>
              each.weight
              // ^ caller
    """)


def test_an_infix_call():
    check_callers("""
        #- Path.scala
        class Path {
          def /(part: String): Path = this
        //    ^ target
        }
        object Main {
          def run(root: Path, size: Int) = {
            val inner = root / "a"
            // ^ caller
            inner / "b"
            // ^ caller
            size / 2
          }
        }
    """)


def test_apply_is_called_by_the_name_of_its_object():
    check_callers("""
        #- Money.scala
        case class Money(cents: Int, currency: String)
        object Money {
          def apply(text: String): Money = Money(1, "EUR")
        //    ^ target
        }
        #- Main.scala
        object Main {
          val one = Money("1 EUR")
          // ^ caller
          val two = Money.apply("2 EUR")
          // ^ caller
          val three = new Money(3, "EUR")
        }
    """)


def test_import_selectors():
    check_callers("""
        #- Billing.scala
        package shop.billing
        object Cards {
          def charge(cents: Int) = ()
        //    ^ target
          def refund(cents: Int) = ()
        }
        #- Renamed.scala
        package app
        import shop.billing.Cards.{charge => pay, refund}
        object Renamed { pay(1) }
        // ^ caller
        #- As.scala
        package app
        import java.io.File, shop.billing.Cards.charge as take
        object As { take(1) }
        // ^ caller
        #- Hidden.scala
        package app
        import shop.billing.Cards.{charge => _, _}
        object Hidden { charge(1) }
        #- Relative.scala
        package shop
        object Relative {
          def inside() = {
            import billing.Cards._
            charge(1)
            // ^ caller
          }
          def outside() = charge(1)
        }
    """)


def test_a_package_object_shares_its_members_with_the_package():
    check_callers("""
        #- package.scala
        package shop
        package object billing {
          def charge(cents: Int) = ()
        //    ^ target
        }
        #- Cards.scala
        package shop.billing
        object Cards { charge(1) }
        // ^ caller
    """)


def test_an_implicit_class_extends_its_parameter():
    check_callers("""
        #- Syntax.scala
        object Syntax {
          implicit class Loud(val text: String) extends AnyVal {
            def shout(): String = text
        //      ^ target
          }
        }
        object Main {
          import Syntax._
          def run(name: String) = name.shout()
          // ^ caller
        }
    """)


def test_an_extension_method():
    check_callers("""
        #- Shapes.scala
        class Circle
        class Square:
          def area: Double = 1
        extension (circle: Circle)
          def area: Double = 3
        //    ^ target
        def total(circle: Circle, square: Square) =
          println(circle.area)
          // ^ caller
          println(square.area)
    """)


def test_a_case_class_pattern_types_its_parts():
    check_callers("""
        #- Door.scala
        class Door {
          def slam() = ()
        //    ^ target
        }
        class Book { def slam() = () }
        case class Room(book: Book, door: Door)
        def leave(any: Any) = any match {
          case Room(first, second) =>
            first.slam()
            second.slam()
            // ^ caller
        }
    """)


def test_a_function_in_a_block_is_no_member():
    check_callers("""
        #- Spec.scala
        class Spec {
          test("one") {
            def attempt() = 1
        //      ^ target
            attempt()
            // ^ caller
          }
          test("two") {
            def attempt() = 2
            attempt()
          }
        }
    """)


def test_only_chained_package_clauses_open_the_outer_package():
    check_callers("""
        #- Cards.scala
        package shop
        object Cards {
          def charge(cents: Int)(a: Int, b: Int) = ()
        //    ^ target
          def charge(cents: Int)(a: Int) = ()
        }
        #- Chained.scala
        package shop
        package web
        object Chained {
          Cards.charge(1)(2, 3)
          // ^ caller
          Cards.charge(1)(2)
        }
        #- Dotted.scala
        package shop.web
        object Dotted { Cards.charge(1)(2, 3) }
    """)


def test_a_function_type_without_brackets_types_its_lambda():
    check_callers("""
        #- Door.scala
        class Door {
          def slam() = ()
        //    ^ target
        }
        class Book { def slam() = () }
        def visit[T](times: Int)(body: Door => T): T = body(new Door)
        def run() = visit(1) { it => it.slam() }
        // ^ caller
    """)


@pytest.mark.parametrize(
    "code",
    [
        "def f(context: Context) = { import context._; tool.run() }",
        "import Mock.context._; def f() = tool.run()",
        "def f(tools: List[(String, Tool)]) = tools.map { case (name, each) => each.run() }",
        "def f(tools: Map[String, Tool]) = tools.foreach { case (name, each) => each.run() }",
    ],
)
def test_types_pass_through_an_imported_value_and_a_case_lambda(code):
    check_callers(f"""
        #- Tool.scala
        class Tool {{ def run() = 1 }}
        //               ^ target
        class Job {{ def run() = 2 }}
        class Context(val tool: Tool)
        object Mock {{ val context: Context = null }}
        #- Main.scala
        object Main {{
          {code}
          // ^ caller
        }}
    """)


def test_a_project_of_the_build_does_not_hide_the_package_of_its_name():
    check_callers("""
        #- build.sbt
        lazy val shop = project
        #- Till.scala
        package shop.money
        object Till { def ring() = 1 }
        //                ^ target
        #- Main.scala
        package app
        import shop.money.Till
        object Main { Till.ring() }
        //                 ^ caller
    """)
