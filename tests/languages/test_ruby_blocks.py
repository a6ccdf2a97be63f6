"""What Ruby's blocks are given and run on, and the values of its less obvious expressions."""

from symhive.resolve.resolver import Resolver
from tests.support.markers import check_callers
from tests.support.receivers import check_receivers
from tests.support.views import view_of

SHAPES = """
    #- shapes.rb
    class A
      def hit; end
    end
    class B
      def hit; end
    end
"""


def test_a_dsl_runs_its_block_on_another_object():
    check_receivers(f"""{SHAPES}
    #- dsl.rb
    class Builder < B
      def initialize(&block)
        instance_eval(&block)
      end
      def self.define(&block) = new(&block)
    end
    def shape(&block)
      A.new.instance_exec(1, &block)
    end
    def plain(&block) = block.call
    shape {{ hit }}  # => A?
    Builder.new {{ hit }}  # => B?
    Builder.define {{ hit }}  # => B?
    plain {{ hit }}  # =>
    A.new.instance_eval {{ hit }}  # => A
    """)


def test_a_block_is_given_what_is_yielded():
    check_receivers(f"""{SHAPES}
    #- blocks.rb
    def pair
      yield A.new, B.new
    end
    def called(&block) = block.call(B.new)
    class Config < A
      def initialize
        yield self
      end
    end
    pair {{ |_, second| second.hit }}  # => B?
    called {{ |one| one.hit }}  # => B?
    Config.new {{ |one| one.hit }}  # => A?
    A.new.tap {{ |one| one.hit }}  # => A
    """)


def test_values_of_branches_indexes_and_made_classes():
    check_receivers(f"""{SHAPES}
    #- values.rb
    class Shelf
      def self.[](name) = A.new
      def [](name) = B.new
    end
    def chosen(kind)
      case kind
      when 1, 2 then A.new
      when 3 then raise "no"
      else
        B.new
      end
    end
    def guarded(flag)
      if flag
        A.new
      elsif other
        log
        A.new
      end
    end
    def summed(flag)
      if flag then A.new else 1 +
        B.new end
    end
    def stored = @kept = B.new
    stored.hit  # => B
    Shelf["a"].hit  # => A
    Shelf.new["a"].hit  # => B
    chosen(1).hit  # => A? B?
    guarded(1).hit  # => A
    summed(1).hit  # => A?
    Class.new(B).new.hit  # => B?
    """)


def test_structs_and_methods_of_every_object():
    check_receivers("""
    #- structs.rb
    class Point < Struct.new(:hit, :other)
    end
    Pair = Struct.new(:hit) do
      def twice = hit  # => Pair
    end
    module Tasks
      def hit; end
    end
    self.extend Tasks
    Point.new.hit  # => Point
    hit  # => Tasks?
    """)


def test_each_mixin_is_brought_in_by_its_own_word():
    check_receivers("""
    #- mixins.rb
    module A
      def hit; end
    end
    module B
      def hit; end
    end
    class One
      include A
      extend Forwardable
      extend Comparable,
        B
    end
    One.new.hit  # => A
    One.hit  # => B
    """)


def test_a_script_that_nothing_can_require_adds_to_a_class_only_for_itself():
    check_receivers(f"""{SHAPES}
    #- heir.rb
    class Heir < A; end
    Heir.new.hit  # => A
    #- data/old.txt
    #!/usr/bin/env ruby
    class Heir
      def hit; end
    end
    Heir.new.hit  # => Heir
    """)


def test_what_a_spec_includes_describes_and_expects():
    check_receivers(f"""{SHAPES}
    #- helpers.rb
    module Helpers
      def shape = B.new
    end
    #- spec/a_spec.rb
    describe A do
      it("is its subject") {{ subject.hit }}  # => A?
      it("has no helpers") {{ shape.hit }}  # =>
      context "with helpers" do
        include Helpers
        subject {{ shape }}
        it("has them") {{ shape.hit }}  # => B?
        it("has another subject") {{ subject.hit }}  # => B?
      end
      it("raises") {{ assert_raises(B) {{ 1 }}.hit }}  # => B?
    end
    """)


def test_a_group_of_specs_does_not_call_the_helpers_of_its_examples():
    fixture = """
        #- spec/a_spec.rb
        describe "a" do
          def {}context(name); end
          #   {}^ target
          context "inner" do
          {}
            it("runs") {{ context(1) }}
            {}
          end
        end
    """
    check_callers(fixture.format("", "", "", "#            ^ caller high"))
    check_callers(fixture.format("self.", "     ", "# ^ caller high", ""))


def test_operators_and_extended_objects():
    check_receivers(f"""{SHAPES}
    #- operators.rb
    class Chain < A
      def >>(other) = Chain.new
      def |(other) = B.new
    end
    (Chain.new >> 1 >> 2).hit  # => A?
    (Chain.new | 1).hit  # => B?
    (Chain.new || 1).upcase.hit  # =>
    (1 >> Chain.new).hit  # =>
    """)
    check_receivers("""
    #- search.rb
    module Search
      def hit; end
    end
    #- lines.rb
    lines = []
    lines.extend Search
    lines.hit  # => Search?
    #- other.rb
    [].hit  # =>
    """)


def test_raising_a_class_constructs_it():
    check_callers("""
        #- errors.rb
        class Refused < StandardError
          def initialize(why = nil); end
          #   ^ target
        end
        raise Refused, "no"
        #     ^ caller high
        raise ArgumentError, Refused
    """)


def test_a_method_that_strings_have_too_is_no_sign_of_a_class():
    check_receivers(
        """
    #- paths.rb
    class String
      unless_defined { def swap_ending; end }
    end
    class Paths
      def swap_ending; end
      def sub; end
    end
    def rename(name) = name.sub && name.swap_ending  # =>
    Paths.new.swap_ending  # => Paths
    """,
        "swap_ending",
    )


def test_a_name_in_evaluated_code_is_not_a_mere_mention():
    view = view_of("""
        #- list.rb
        class List
          def fill; end
          class_eval %{ def first() fill and 1 end }
          class_eval <<~RUBY
            def last() fill and 1 end
          RUBY
          NOTE = "We fill it first"
        end
    """)
    found = view.derived(Resolver).binder.accounted(view.files["list.rb"], "fill")
    assert [(each.line, each.doubt) for each in found[1:]] == [(3, "string"), (5, "string"), (7, "mention")]


def test_a_module_that_the_test_framework_is_told_to_include():
    fixture = """
    #- spec/helpers.rb
    module Helpers
      def hit; end
    end
    #- spec/spec_helper.rb
    RSpec.configure {{ |config| config.include {} }}
    #- spec/a_spec.rb
    it("hits") {{ hit }}  # => {}
    """
    check_receivers(fixture.format("Helpers", "Helpers?"))
    check_receivers(fixture.format("Others", ""))
