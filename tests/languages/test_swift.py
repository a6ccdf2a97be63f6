from symhive.resolve.registry import rules_of
from tests.support.markers import check_callers, check_outline


def test_outline():
    file = check_outline(
        "Shop.swift",
        """
        /// A basket.
        @MainActor
        public final class Basket: Priced {
            static let shared = Basket(), spare = Basket()
            var size: Int {
                let counted = 1
                return counted
            }
            init?(items: [Item]) {}
            deinit {}
            func total(with tax: Int = 0) async throws -> Int { 1 }
            subscript(index: Int) -> Item { Item() }
        }
        protocol Priced {
            associatedtype Currency
            var price: Int { get }
        }
        enum Size {
            case small, exact(grams: Int)
            case large = big
        }
        extension Basket {
            struct Receipt {}
            static func == (a: Basket, b: Basket) -> Bool { true }
        }
        typealias Items = [Item]
        """,
        """
        Basket#class 3
        Basket.shared#field 4
        Basket.spare#field 4
        Basket.size#field 5
        Basket.init#method 9
        Basket.deinit#method 10
        Basket.total#method 11
        Basket.subscript#method 12
        Priced#interface 14
        Priced.Currency#type 15
        Priced.price#field 16
        Size#enum 18
        Size.small#constant 19
        Size.exact#constant 19
        Size.large#constant 20
        Basket.Receipt#class 23
        Basket.==#method 24
        Items#type 26
        """,
    )
    [total] = file.named("total")
    assert file.symbols()[0].doc == "A basket."
    assert total.signature == "func total(with tax: Int = 0) async throws -> Int"
    assert rules_of("swift").visibility(total) == "package"


def test_receiver_types():
    check_callers(r"""
        #- Door.swift
        class Door {
            static let shared = Door()
            func slam() -> Int { 1 }
        //       ^ target
            func copy() -> Self { self }
        }
        struct Book { func slam() -> Int { 2 } }
        #- House.swift
        extension Door {
            var noise: Int { slam() }
            // ^ caller
        }
        class House {
            weak var front: Door?
            var all: [Door] = []
            func visit(times: Int = 1, _ body: @escaping (Door) -> Void) {}
            func leave(any: Any, book: Book, byName: [String: Door]) async throws {
                front?.slam()
                // ^ caller
                self.front!.slam()
                // ^ caller
                book.slam()
                Door.shared.copy().slam()
                // ^ caller
                all[0].slam()
                // ^ caller
                all.first?.slam()
                // ^ caller
                byName["a"]?.slam()
                // ^ caller
                let none = [Door]()
                none[0].slam()
                // ^ caller
                guard let door = front, let other = any as? Book else { return }
                door.slam()
                // ^ caller
                other.slam()
                if let book = any as? Door { book.slam() }
                // ^ caller
                for one in all { one.slam() }
                // ^ caller
                all.forEach { $0.slam() }
                // ^ caller
                all.filter { _ in true }.map { one in one.slam() }
                // ^ caller
                visit { [weak self] door in door.slam() }
                // ^ caller
                let sum = 1 + door.slam()
                // ^ caller
                let made = try await Door()
                print("\(made.slam()) made.slam()")
                // ^ caller
                #if DEBUG
                made.slam()
                // ^ caller
                #endif
            }
        }
    """)


def test_labels_choose_among_overloads():
    check_callers("""
        #- Robot.swift
        struct Robot {
            func move(to place: Int, fast: Bool = false, done: (() -> Void)? = nil) {}
        //       ^ target
            func move(by steps: Int) {}
            func move(_ steps: Int) {}
            func dance() {
                move(to: 1)
                // ^ caller
                move(to: 1, fast: true)
                // ^ caller
                move(to: 1) { }
                // ^ caller
                move(by: 1)
                move(1)
            }
        }
    """)


def test_initialisers():
    check_callers("""
        #- Box.swift
        class Box {
            init(width: Int) {}
        //  ^ target
            init(name: String) {}
            convenience init() { self.init(width: 1) }
            // ^ caller
        }
        class Crate: Box {
            init(size: Int) { super.init(width: size) }
            // ^ caller
        }
        func ship(_ box: Box) {}
        func pack() -> Box {
            _ = Box(width: 1)
            // ^ caller
            _ = Box(name: "small")
            _ = Crate(size: 1)
            let box: Box = .init(width: 2)
            // ^ caller
            ship(.init(width: 3))
            // ^ caller
            return .init(width: 4)
            // ^ caller
        }
    """)


def test_a_protocol_extension_serves_the_types_that_conform():
    check_callers("""
        #- Greeter.swift
        protocol Greeter {}
        extension Greeter {
            func greet() {}
        //       ^ target
        }
        struct Host {}
        struct Guest: Greeter { func greet() {} }
        #- Party.swift
        extension Host: Greeter {}
        func party<T: Greeter>(one: T, other: any Greeter) {
            Host().greet()
            // ^ caller
            Guest().greet()
            one.greet()
            // ^ caller
            other.greet()
            // ^ caller
        }
    """)


def test_an_extension_of_a_foreign_type_takes_only_calls_with_its_labels():
    check_callers("""
        #- Lists.swift
        extension Array {
            mutating func append(unique item: Element) {}
        //                ^ target
        }
        func fill(names: inout [String]) {
            names.append(unique: "a")
            // ^ caller
            names.append("b")
        }
    """)


def test_a_target_sees_itself_and_what_it_imports():
    check_callers("""
        #- Package.swift
        let package = Package(name: "Shop", targets: [
            .target(name: "Billing", dependencies: [.product(name: "Log", package: "log")], path: "Money"),
        ])
        #- Money/Till.swift
        public struct Till {
            public func ring() {}
        //              ^ target
        }
        #- Sources/App/Main.swift
        import Billing
        func main() { Till().ring() }
        // ^ caller
        #- Sources/Toy/Till.swift
        struct Till { func ring() {} }
        #- Sources/Toy/Play.swift
        import Billing
        func play() { Till().ring() }
        #- Sources/Other/Other.swift
        import ThirdParty
        func other() { Till().ring() }
    """)


def test_the_payload_of_an_enum_case():
    check_callers("""
        #- Door.swift
        struct Door {
            func slam() {}
        //       ^ target
        }
        struct Book { func slam() {} }
        enum Thing { case door(Door), both(book: Book, door: Door) }
        func use(thing: Thing, result: Result<Door, Error>) {
            switch thing {
            case .door(let found): found.slam()
            // ^ caller
            case let .both(first, second):
                first.slam()
                second.slam()
                // ^ caller
            }
            switch result {
            case .success(let found): found.slam()
            // ^ caller
            default: break
            }
        }
    """)


def test_an_implied_type_chooses_the_overload_and_the_member():
    check_callers("""
        #- Paint.swift
        struct Color {
            static func named(_ name: String) -> Color { Color() }
        //              ^ target
        }
        struct Font { static func named(_ name: String) -> Font { Font() } }
        func paint(with color: Color, font: Font) {}
        func stripe(_ colors: [Color]) {}
        func main() {
            paint(with: .named("red"),
            // ^ caller
                  font: .named("mono"))
            stripe([.named("red")])
            // ^ caller
        }
    """)


def test_conditional_members_stay_in_their_type():
    source = "class A {\n#if os(iOS)\nlet a = f(())\n#else\nlet b = 2\n#endif\nfunc c() {}\n}\n"
    check_outline("A.swift", source, "A#class 1\nA.a#field 3\nA.b#field 5\nA.c#method 7")


def test_an_implied_member_takes_its_type_from_the_literal_around_it():
    check_callers("""
        #- Field.swift
        enum Field { case string(String) }
        //                ^ target
        var fields: [Field] { [.string("a"),
        //                      ^ caller
            .string("b")] }
        //   ^ caller
        func use(named: [String: Field]) {}
        #- Main.swift
        func main() {
            use(named: ["a": .string("a")])
            //                ^ caller
            let named: [String: Field] = ["a": .string("a")]
            //                                  ^ caller
        }
        #- Settings.swift
        func fill() { settings["a"] = .string("a") }
    """)


def test_tests_that_the_manifest_leaves_to_xcode_share_their_helpers():
    check_callers("""
        #- Package.swift
        let package = Package(targets: [.target(name: "Shop")])
        #- Tests/Helpers/Mocks.swift
        func makeCart() {}
        //   ^ target
        #- Tests/ShopTests/CartTests.swift
        func testCart() { makeCart() }
        //                ^ caller
        #- Sources/Shop/Cart.swift
        func run() { makeCart() }
    """)


def test_an_extension_of_a_library_class_is_likely_meant_on_our_heirs_of_another():
    check_callers("""
        #- Views.swift
        extension UIView { func fadeIn() {} }
        //                      ^ target
        class Badge: UILabel {}
        class Model {}
        func show(badge: Badge, model: Model) {
            badge.fadeIn()
            //    ^ caller medium
            model.fadeIn()
        }
    """)
