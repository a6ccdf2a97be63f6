import pytest

from symhive.resolve.graph import Graph
from symhive.resolve.registry import rules_of
from tests.support.markers import check_callers, check_outline
from tests.support.views import view_of

SHOP = """
    module Shop
      RATE = 3

      # One line of an order.
      class Line < Base
        attr_accessor :count, :price
        Point = Struct.new(:x)

        def initialize(count)
          # Counts are kept as given.
          @count = count
        end

        def self.parse(text) = new(text)

        class << self
          def blank?; end
        end

        def total=(value); end
        alias sum total

        private

        def round; end
      end
    end

    class Shop::Cart::Item; end
    def main; end
"""


@pytest.mark.parametrize("saved", [SHOP, SHOP.replace("\n", "\r\n")])
def test_outline(saved):
    file = check_outline(
        "shop.rb",
        saved.lstrip("\r"),
        """
        Shop#module 1
        Shop.RATE#constant 2
        Shop.Line#class 5
        Shop.Line.count#method 6
        Shop.Line.price#method 6
        Shop.Line.Point#class 7
        Shop.Line.Point.x#method 7
        Shop.Line.initialize#method 9
        Shop.Line.@count#field 11
        Shop.Line.parse#method 14
        Shop.Line.blank?#method 17
        Shop.Line.total=#method 20
        Shop.Line.sum#method 21
        Shop.Line.round#method 25
        Shop.Cart.Item#class 29
        main#function 30
        """,
    )
    assert file.named("Line")[0].doc == "One line of an order."
    assert file.named("initialize")[0].signature == "def initialize(count)"
    visibility = rules_of("ruby").visibility
    assert [each.name for each in file.symbols() if visibility(each) == "private"] == ["@count", "round"]


def test_a_bare_name_is_a_call_unless_a_local_has_it():
    check_callers("""
        #- report.rb
        class Report
          def title; end
        #     ^ target
          def head = "#{title}!"
        #               ^ caller
          def body(title)
            title
          end
          def foot
            rows.each { |title| puts title }
            puts title
        #        ^ caller
            title = 1
            title
          end
        end
    """)


def test_a_class_and_its_instances_have_separate_methods():
    check_callers("""
        #- job.rb
        class Job
          def self.perform(id) = new.perform
        #                            ^ caller
          class << self
            def later = perform(1)
          end
          def perform; end
        #     ^ target
          def again = self.class.perform(1)
        end
        class Import < Job; end
        Import.perform(1)
        job = Import.new 1, Job.later
        job.perform
        #   ^ caller
    """)


def test_mixins_come_before_the_superclass_and_the_last_one_first():
    check_callers("""
        #- parts.rb
        module Loud
          def speak; end
        #     ^ target
        end
        module Soft
          def speak; end
        end
        class Animal
          def speak; end
        end
        #- dogs.rb
        class Dog < Animal
          include Soft
          include Loud
          def bark = speak
        #            ^ caller
        end
        class Pup < Dog
          def speak
            super
        #   ^ caller
          end
        end
        class Cat < Animal
          extend Loud
          def purr = speak
        end
        class Fox
          prepend Loud
          def speak; end
        end
        Cat.speak
        #   ^ caller
        Fox.new.speak
        #       ^ caller
    """)


def test_a_concern_gives_its_host_class_methods():
    check_callers("""
        #- tagged.rb
        module Tagged
          module ClassMethods
            def tag_with(name); end
        #       ^ target
          end
        end
        #- post.rb
        class Post
          include Tagged
          tag_with :topic
        # ^ caller
        end
    """)


def test_a_module_function_is_called_on_its_module():
    check_callers("""
        #- text.rb
        module Text
          module_function
          def squeeze(text); end
        #     ^ target
        end
        Text.squeeze "a"
        #    ^ caller
        "a".squeeze
    """)


def test_a_reopened_class_is_one_class_and_a_namesake_is_another():
    check_callers("""
        #- a.rb
        module App
          module Billing
            class Order
              def total; end
        #         ^ target
            end
          end
        end
        class Order
          def total; end
        end
        #- b.rb
        class App::Billing::Order
          def tax = total
        #           ^ caller
        end
        module App::Billing
          def self.run
            Order.new.total
        #             ^ caller
            ::Order.new.total
          end
        end
    """)


def test_new_calls_initialize():
    check_callers("""
        #- shapes.rb
        module Geo
          class Shape
            def initialize(size); end
        #       ^ target
            def self.unit = new(1)
        #                   ^ caller
          end
          class Dot < Shape; end
          class Ring < Shape
            def initialize
              super(2)
        #     ^ caller
            end
          end
        end
        #- main.rb
        Geo::Dot.new(1)
        #    ^ caller
        Geo::Ring.new
        Hash.new
    """)


def test_types_follow_instance_variables_readers_results_and_blocks():
    check_callers("""
        #- car.rb
        class Engine
          def start; end
        #     ^ target
        end
        class Timer
          def start; end
        end
        class Car
          attr_reader :engine
          def initialize
            @engine = Engine.new
            @thread = Thread.new { 1 }
          end
          def spare
            @spare ||= Engine.new # kept
          end
          def drive(other)
            @engine.start
        #           ^ caller
            engine&.start
        #           ^ caller
            spare.dup.start
        #             ^ caller
            [engine].each { |each| each.start }
        #                               ^ caller
            [spare].each(&:start)
        #                  ^ caller
            @thread.start
            other.start
          end
        end
    """)


def test_a_writer_is_called_by_assignment():
    check_callers("""
        #- user.rb
        class User
          def name; end
          def name=(value); end
        #     ^ target
          def rename
            self.name = name
        #        ^ caller
            name = 1
          end
        end
    """)


def test_symbols_name_methods_in_callbacks_and_send():
    check_callers("""
        #- posts.rb
        class Posts < ActionController::Base
          before_action :load_post, only: [:show]
        #                ^ caller
          def show = send(:load_post)
        #                  ^ caller
          def edit = log(:load_post)
          private def load_post; end
        #             ^ target
        end
    """)


def test_a_template_method_is_likely_to_be_the_heirs():
    check_callers("""
        #- pages.rb
        class Page
          def render = heading
        #              ^ caller medium
        end
        class Home < Page
          def heading; end
        #     ^ target
        end
        class Other
          def render = heading
        end
    """)


def test_a_model_found_by_a_library_has_its_class():
    check_callers("""
        #- user.rb
        class User < ActiveRecord::Base
          def greet; end
        #     ^ target
        end
        class Bot
          def greet; end
        end
        User.find(1).greet
        #            ^ caller
    """)


def test_references_keep_a_predicate_apart_from_its_stem():
    view = view_of({"a.rb": "class A\n  def ready; end\n  def ready?; !ready; end\n  def b = !ready?\nend\n"})
    [ready] = view.named("ready")
    assert [each.line for each in view.derived(Graph).references_to(ready)] == [2, 3]


def test_requires_lead_to_files():
    view = view_of({
        "lib/shop.rb": "require 'json'\nrequire 'shop/cart'\nrequire_relative 'shop/line'\n",
        "lib/shop/cart.rb": "", "lib/shop/line.rb": "", "lib/shop/json.rb": "",
    })  # fmt: skip
    found = view.derived(Graph).imports_of(view.files["lib/shop.rb"])
    assert [each.paths for each in found] == [(), ("lib/shop/cart.rb",), ("lib/shop/line.rb",)]


def test_associations_scopes_and_queries_give_models():
    check_callers("""
        #- models.rb
        class Reply < ApplicationRecord
          scope :recent, -> { order(:id) }
          def publish; end
        #     ^ target
        end
        class Post < ApplicationRecord
          has_many :replies
          has_one :pinned, class_name: "Reply"
          def publish
            replies.recent.each { |reply| reply.publish }
        #                                       ^ caller
            pinned.publish
        #          ^ caller
            Reply.where(id: 1).first.publish
        #                            ^ caller
            Post.first.publish
          end
        end
    """)


def test_a_spec_sees_its_innermost_let_and_the_described_class():
    check_callers("""
        #- cart.rb
        class Cart
          def total; end
        #     ^ target
        end
        class Bill
          def total; end
        end
        #- cart_spec.rb
        RSpec.describe Cart do
          let(:thing) { described_class.new }
          it { expect(thing.total).to eq 0 }
        #                   ^ caller
          context "when billed" do
            let(:thing) { Bill.new }
            it { thing.total }
          end
        end
    """)


def test_a_private_method_or_a_namesake_of_a_column_is_never_guessed():
    check_callers("""
        #- mailer.rb
        class Mailer
          def send_to(user) = user.postal_address

          private

          def postal_address; end
        #     ^ target
        end
    """)
    check_callers("""
        #- db/schema.rb
        create_table("users") { |t| t.string "postal_address" }
        #- letter.rb
        class Letter
          def send_to(user) = user.postal_address
          def postal_address; end
        #     ^ target
        end
    """)


def test_a_mixin_of_the_singleton_class_gives_class_methods():
    check_callers("""
        #- app.rb
        module Settings
          def configure; end
        #     ^ target
        end
        class App
          class << self
            include Settings
          end
        end
        App.configure
        #   ^ caller
    """)


def test_a_reopened_module_answers_from_any_of_its_parts():
    check_callers("""
        #- a.rb
        module App
          module Util
          end
        end
        #- b.rb
        module App::Util
          def self.slug; end
        #          ^ target
        end
        #- c.rb
        module App
          module Util
            def self.path = slug
        #                   ^ caller
          end
          Util.slug
        #      ^ caller
        end
        App::Util.slug
        #         ^ caller
    """)


def test_a_module_that_only_a_library_mixes_in_is_likely_meant():
    check_callers("""
        #- spec/support/sessions.rb
        module Sessions
          def sign_in(user) = user
        #     ^ target
        end
        RSpec.configure { |config| config.include Sessions }
        #- spec/cart_spec.rb
        describe "the cart" do
          before { sign_in(:ann) }
        #          ^ caller medium
        end
        #- app/carts_controller.rb
        class CartsController < Devise::Base
          def create = sign_in(:ann)
        end
    """)


def test_an_unknown_receiver_is_not_taken_for_a_module():
    check_callers("""
        #- utils.rb
        module Utils
          def self.to_plain(value) = value.to_plain
        #          ^ target
        end
        Utils.to_plain(1)
        #     ^ caller
    """)


def test_a_block_of_instance_eval_runs_on_the_receiver():
    check_callers("""
        #- app.rb
        class App
          def load_all; end
        #     ^ target
        end
        class Other
          def load_all; end
          def run
            App.new.instance_eval { [1].each { load_all } }
        #                                      ^ caller high
            load_all
          end
        end
    """)
