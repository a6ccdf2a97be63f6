"""In untyped code, a receiver's type is guessed from evidence. `A?` marks a call that is `medium` for `A.hit`."""

from symhive.resolve.graph import Graph
from symhive.tools.core.callers import callers_of
from tests.support.receivers import check_receivers
from tests.support.views import view_of

SHAPES = """
    #- shapes.py
    class A:
        def hit(self): ...
        def turn_left(self): ...
        @classmethod
        def make(cls):
            return cls()
    class B:
        def hit(self): ...
        def turn_right(self): ...
"""


def test_a_parameter_holds_what_its_callers_pass():
    check_receivers(f"""{SHAPES}
    #- use.py
    from shapes import A, B
    def one(shape, other=None):
        shape.hit()  # => A?
        other.hit()  # => B?
        onward(shape)
    def onward(shape):
        shape.hit()  # => A?
    def both(shape):
        shape.hit()  # => A? B?
    def never_called(shape):
        shape.hit()  # =>
    def given_text(shape):
        shape.hit()  # =>
    def endless(shape):
        endless(shape)
        shape.hit()  # =>
    class Holder:
        def __init__(self, shape):
            self.shape = shape
        def run(self):
            self.shape.hit()  # => B?
    def main():
        one(A(), other=B())
        both(A()), both(B()), given_text("a"), Holder(B())
    #- tests/test_use.py
    from use import one
    class Fake:
        def hit(self): ...
    one(Fake())
    """)


def test_a_lambda_is_given_what_the_function_calls_it_with():
    check_receivers(f"""{SHAPES}
    #- use.py
    from shapes import A, B
    def visit(then):
        then(A(), B())
    visit(lambda first, second: second.hit())  # => B?
    """)


def test_a_variable_is_of_the_class_that_has_the_members_used_on_it():
    check_receivers(f"""{SHAPES}
    #- use.py
    def left(shape):
        shape.turn_left()
        shape.hit()  # => A?
    def neither(shape):
        shape.turn_left(), shape.turn_right()
        shape.hit()  # =>
    def of_a_library(shape):
        shape.turn_left(), shape.startswith("a")
        shape.hit()  # =>
    def miscounted(shape):
        shape.turn_left(1, 2)
        shape.hit()  # =>
    class Holder:
        def turn(self):
            self.shape.turn_right()
        def run(self):
            self.shape.hit()  # => B?
    """)


def test_a_factory_gives_what_each_call_asks_for():
    check_receivers(f"""{SHAPES}
    #- use.py
    from shapes import A, B
    def build(kind):
        return kind()
    class Heir(A):
        def more(self):
            return B()
    build(A).hit()  # => A?
    build(B).hit()  # => B?
    Heir.make().more().hit()  # => B?
    """)


def test_a_mixin_reaches_its_hosts_and_their_other_bases():
    check_receivers(f"""{SHAPES}
    #- use.py
    from shapes import A, B
    class Mixin:
        def run(self):
            self.hit()  # => A?
            self.other.hit()  # => B?
    class Host(Mixin, A):
        other = B()
    class Before:
        def hit(self):
            super().hit()  # => B?
    class Second(Before, B): ...
    class Unused:
        def run(self):
            self.hit()  # =>
    """)


def test_settings_name_classes_by_strings():
    check_receivers(f"""{SHAPES}
    #- project/settings.py
    MAIN_SHAPE = "shapes.A"
    SHOP = {{"OTHER_SHAPES": ["shapes.B", "elsewhere.A"]}}
    #- use.py
    from django.conf import settings
    from django.utils.module_loading import import_string
    def run(options):
        import_string(settings.MAIN_SHAPE)().hit()  # => A?
        for kind in options.OTHER_SHAPES:
            kind().hit()  # => B?
        options.NO_SHAPE().hit()  # =>
    """)


def test_a_container_holds_what_is_put_into_it():
    check_receivers("""
    #- shapes.php
    <?php
    class A { function hit() {} }
    class B { function hit() {} }
    class Shelf {
        private $added = [];
        private array $given;
        function __construct(array $given) { $this->given = $given; }
        function add() { $this->added['a'] = new A(); }
        function run($key) {
            $this->added[$key]->hit();  // => A?
            $this->given[0]->hit();  // => B?
            $all = [];
            $all[] = new B();
            foreach ($all as $each) { $each->hit(); }  // => B?
            $listed = [new A(), new A()];
            $listed[1]->hit();  // => A
            $keyed = ['a' => new B()];
            $keyed['a']->hit();  // => B
        }
    }
    new Shelf([new B()]);
    """)


def test_a_call_under_another_name_is_shown_as_a_use():
    view = view_of({"a.py": "class A:\n  def hit(self): ...\ndef run():\n  strike = A().hit\n  strike()\n"})
    calls, others = callers_of(view.derived(Graph), *view.named("hit"))
    assert (calls, [(each.line, each.doubt) for each in others]) == ([], [(4, "value"), (5, "value")])


def test_a_long_chain_does_not_depend_on_what_was_asked_before():
    source = f"class A:\n  def step(self): return self\n  def hit(self): ...\nA(){'.step()' * 100}.hit()\n"
    view = view_of({"a.py": source})
    assert [each.confidence for each in view.derived(Graph).calls_to(*view.named("hit"))] == ["high"]


def test_call_sites_count_in_every_untyped_language():
    check_receivers("""
    #- a.js
    class A { hit() {} }
    class B { hit() {} }
    function run(shape) { shape.hit(); }  // => B?
    run(new B());
    #- a.rb
    class A; def hit; end; end
    class B; def hit; end; end
    def run(shape) = shape.hit  # => B?
    run(B.new)
    """)


def test_several_overrides_are_guessed_as_the_method_that_they_override():
    check_receivers(f"""{SHAPES}
    #- use.py
    from shapes import A
    class Round(A):
        def hit(self): ...
    class Square(A):
        def hit(self): ...
    def draw(shape):
        shape.hit()  # => A?
    draw(Round())
    draw(Square())
    """)


def test_evidence_of_a_foreign_receiver_refutes_a_guess_by_name():
    check_receivers(
        """
    #- app.rb
    class App
      def trace_all; end
    end
    def options = yield(OpenStruct.new)
    options { |given| given.trace_all }  # =>
    unknown { |given| given.trace_all }  # => App?
    """,
        "trace_all",
    )


def test_the_only_method_of_a_name_is_guessed_in_a_file_that_is_seen_to_call_it():
    check_receivers("""
    #- shape.py
    class Shape:
        def hit(self): ...
    def make(): return Shape()
    #- near.py
    from shape import make
    make().hit()  # => Shape
    def near(thing): thing.hit()  # => Shape?
    #- far.py
    def far(thing): thing.hit()  # =>
    """)


def test_a_guess_prefers_code_to_its_declarations():
    check_receivers(
        """
    #- shop.js
    export class Shop { hit_twice() {} }
    #- types.d.ts
    export class Declared { hit_twice(): void; }
    #- use.js
    export const use = (thing) => thing.hit_twice();  // => Shop?
    """,
        "hit_twice",
    )


def test_a_chain_is_the_same_variable_however_it_is_spaced():
    check_receivers(f"""{SHAPES}
    #- use.py
    def draw(state):
        (state
            .shape  # the first
            .turn_left())
        state . shape.hit()  # => A?
    """)
