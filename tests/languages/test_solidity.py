from symhive.resolve.graph import Graph
from tests.support.markers import check_callers, check_outline
from tests.support.views import view_of


def test_outline_with_current_syntax():
    source = """
        type Price is uint256;
        error Empty();
        contract Vault is Owned layout at 0x10 {
            struct Lot { uint size; }
            enum State { Open }
            uint transient lock;
            event Paid(address indexed by);
            modifier once() { _; }
            constructor() {}
            receive() external payable {}
            function pay(uint) external once {}
        }
    """
    expected = """
        Price#type 1
        Empty#function 2
        Vault#class 3
        Vault.Lot#class 4
        Vault.Lot.size#field 4
        Vault.State#enum 5
        Vault.State.Open#constant 5
        Vault.lock#field 6
        Vault.Paid#method 7
        Vault.once#method 8
        Vault.constructor#method 9
        Vault.receive#method 10
        Vault.pay#method 11
    """
    check_outline("Vault.sol", source, expected)


def test_callers_follow_remappings_aliases_conversions_and_mappings():
    check_callers("""
        #- remappings.txt
        @coin/=lib/coin/src/
        #- lib/coin/src/Token.sol
        interface Token { function mint(uint n) external; }
        //                         ^ target
        #- src/Vault.sol
        import {Token as Coin} from "@coin/Token.sol";
        import {Other} from "missing/Other.sol";
        contract Vault {
            mapping(address owner => mapping(uint => Coin coin)) coins;
            function run(address a, Other other) public {
                Coin(a).mint(1);
                //      ^ caller
                coins[a][0].mint{gas: 1}(2);
                //          ^ caller
                other.mint(3);
            }
        }
    """)


def test_the_last_base_comes_first():
    check_callers("""
        #- Bases.sol
        contract A { function f() public virtual {} }
        contract B { function f() public virtual {} }
        //                    ^ target
        #- C.sol
        import "./Bases.sol";
        contract C is A, B { function f() public override(A, B) { super.f(); } }
        //                                                              ^ caller
        contract D is B, A { function f() public override(A, B) { super.f(); } }
    """)


def test_using_attaches_the_overload_for_the_receiver_only_in_its_contract():
    check_callers("""
        #- Sets.sol
        library Sets {
            struct Numbers { uint n; }
            struct Names { uint n; }
            function add(Numbers storage set, uint a) internal {}
            //       ^ target
            function add(Names storage set, uint a) internal {}
        }
        contract User {
            using Sets for *;
            Sets.Numbers numbers;
            Sets.Names names;
            function run() public {
                numbers.add(1);
                //      ^ caller
                names.add(1);
                Sets.add(numbers, 1);
                //   ^ caller
            }
        }
        contract Stranger { function run(uint a) public { a.add(1); } }
    """)


def test_a_conversion_runs_no_constructor():
    check_callers("""
        #- Token.sol
        contract Token { constructor(address a) {} }
        //               ^ target
        contract Heir is Token { constructor() Token(msg.sender) {} }
        //                                     ^ caller
        function make(address a) {
            Token(a);
            new Token{salt: 0}(a);
            //  ^ caller
        }
    """)


def test_modifiers_events_and_errors_are_called():
    source = """contract A {
        event Paid(); error Empty(); modifier once() { _; }
        function pay() public once { emit Paid(); revert Empty(); }
    }"""
    view = view_of({"A.sol": source})
    calls = view.derived(Graph).calls_in(view.files["A.sol"])
    assert [each.targets[0].name for each in calls] == ["once", "Paid", "Empty"]
