"""What Ruby's blocks are given and run on, and the values of its less obvious expressions."""

from tests.support.receivers import check_receivers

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
