import pytest

from symhive.resolve.graph import Graph
from symhive.resolve.registry import rules_of
from tests.support.markers import check_callers, check_outline
from tests.support.views import view_of


def test_outline_joins_the_clauses_of_one_function():
    file = check_outline(
        "cart.ex",
        '''
        defmodule Shop.Cart do
          @moduledoc "A cart."
          @limit 10
          defstruct [:owner, items: []]
          @type t :: %__MODULE__{}
          @callback price(t) :: integer

          @doc """
          Adds up.
          """
          @spec sum(list) :: integer
          def sum([]), do: 0
          def sum([head | tail]) when head > 0 do
            head + sum(tail)
          end
          def sum(list, start), do: start
          defp empty?, do: true
          defguard is_full(n) when n > @limit
        end

        defprotocol Size do
          def size(value)
        end

        defimpl Size, for: Shop.Cart do
          def size(cart), do: 0
        end
        ''',
        """
        Shop.Cart#module 1
        Shop.Cart.@limit#constant 3
        Shop.Cart.owner#field 4
        Shop.Cart.items#field 4
        Shop.Cart.t#type 5
        Shop.Cart.price#method 6
        Shop.Cart.sum#function 12
        Shop.Cart.sum#function~2 16
        Shop.Cart.empty?#function 17
        Shop.Cart.is_full#macro 18
        Size#interface 21
        Size.size#method 22
        Size.Shop.Cart#class 25
        Size.Shop.Cart.size#method 26
        """,
    )
    total = file.named("sum")[0]
    assert (total.definition.start_line, total.definition.end_line) == (11, 15)
    assert (total.doc, total.signature) == ("Adds up.", "def sum([])")
    assert file.named("Shop.Cart")[0].doc == "A cart."
    assert rules_of("elixir").visibility(file.named("empty?")[0]) == "private"
    view = view_of({"cart.ex": file.content.source})
    declared, implemented = view.named("size")
    assert view.derived(Graph).hierarchy.overriders(declared) == (implemented,)


def test_calls_go_by_the_number_of_arguments():
    check_callers(r"""
        #- box.ex
        defmodule Box do
          @spec put(t, any) :: t
          def put(box), do: box
          def put(box, key, opts \\ []), do: box
        #     ^ target
          def put(a, b, c, d), do: put(a)
          def fill(box, put) do
            put(box, :a)
        #   ^ caller
            box |> put(:a, b: 1, c: 2)
        #          ^ caller
            box |> put
            put(box, fn a, b -> a end, <<1, 2>>)
        #   ^ caller
            Enum.map([], &put/2)
        #                 ^ caller
            Enum.map([], &__MODULE__.put(&1, :a))
        #                            ^ caller
            Enum.map([], &Box.put/1)
            put.(box, :a)
            Map.put(box, :a, 1)
          end
        end
    """)


def test_aliases_name_modules_and_an_outer_module_does_not():
    check_callers("""
        #- logger.ex
        defmodule App.Logger do
          def info(text), do: text
        #     ^ target
        end
        #- app.ex
        defmodule App do
          def run, do: Logger.info("a")
          def log do
            alias __MODULE__.Logger
            Logger.info("a")
        #          ^ caller
          end
        end
        defmodule App.Web do
          alias App.{Logger, Repo}
          alias App.Logger, as: Log
          def a, do: Logger.info "a"
        #                   ^ caller
          def b, do: "a" |> Log.info
        #                       ^ caller
          def c, do: App.Logger.info("a")
        #                       ^ caller
        end
    """)


def test_a_nested_module_has_an_alias_but_not_the_outer_functions():
    check_callers("""
        #- outer.ex
        defmodule Outer do
          defmodule Inner do
            def go, do: 1
        #       ^ target
            defmodule Deep do
              def run, do: go()
            end
          end
          def run, do: Inner.go()
        #                    ^ caller
        end
        #- other.exs
        Outer.Inner.go()
        #           ^ caller
    """)


def test_imports_respect_only_and_except_and_come_through_use():
    check_callers("""
        #- text.ex
        defmodule Text do
          def trim(text), do: text
        #     ^ target
        end
        defmodule Web do
          defmacro __using__(_) do
            quote do
              import Text
            end
          end
        end
        #- users.ex
        defmodule A do
          import Text, only: [trim: 1]
          def a, do: trim("")
        #            ^ caller
        end
        defmodule B do
          import Text, except: [trim: 1]
          import String
          def a, do: trim("")
        end
        defmodule C do
          use Web
          def a, do: trim("")
        #            ^ caller
        end
        defmodule D do
          def a, do: trim("")
        end
    """)


def test_use_puts_quoted_functions_into_a_module():
    check_callers("""
        #- store.ex
        defmodule Store do
          defmacro __using__(_) do
            quote do
              def fetch(id), do: id
        #         ^ target
            end
          end
        end
        #- users.ex
        defmodule Users do
          use Store
        end
        Users.fetch(1)
        #     ^ caller
    """)


def test_a_delegate_calls_its_target():
    check_callers("""
        #- impl.ex
        defmodule Impl do
          def start(opts), do: opts
        #     ^ target
        end
        #- api.ex
        defmodule Api do
          defdelegate start(opts), to: Impl
        #             ^ caller
          defdelegate launch(opts), to: Impl, as: :start
        #                                          ^ caller
          def go, do: start([])
        end
    """)


def test_references_to_a_module_include_its_alias():
    view = view_of({
        "a.ex": "defmodule App.User do\n  defstruct [:id]\nend\n",
        "b.ex": "defmodule B do\n  alias App.User\n  def a, do: %User{}\n  def b, do: %App.User{}\nend\n",
    })  # fmt: skip
    found = view.derived(Graph).references_to(view.named("App.User")[0])
    assert [(each.line, each.usage) for each in found if each.targets] == [
        (1, "definition"), (2, "import"), (3, "use"), (4, "use"),
    ]  # fmt: skip


def test_use_brings_aliases():
    check_callers("""
        #- repo.ex
        defmodule App.Repo do
          def all, do: []
        #     ^ target
        end
        defmodule App.Case do
          defmacro __using__(_), do: quote(do: alias(App.Repo))
        end
        #- a_test.exs
        defmodule ATest do
          use App.Case
          test "a", do: Repo.all()
        #                    ^ caller
        end
    """)


def test_plugs_and_components_are_calls():
    check_callers("""
        #- page.ex
        defmodule Page do
          plug :badge
        #       ^ caller
          def badge(assigns, opts \\\\ []), do: assigns
        #     ^ target
          def render(assigns) do
            ~H"<.badge>badge</.badge>"
        #        ^ caller
          end
        end
    """)


def test_a_module_in_a_variable_is_likely_to_follow_the_behaviour():
    check_callers("""
        #- store.ex
        defmodule Store do
          @callback put_item(term) :: :ok
        #           ^ target
          def save(adapter), do: adapter.put_item(1)
        #                                ^ caller medium
        end
    """)


def test_a_template_calls_functions():
    check_callers('''
        #- page.ex
        defmodule Page do
          defp label(user), do: user
          defp label(user, style), do: style
        #      ^ target
          def render(assigns) do
            ~H"""
            <b class={label(@user, f(1, 2))}>
        #             ^ caller
              <%= label(@user) %> label
            </b>
            """
          end
        end
    ''')


def test_a_function_implements_the_callback_of_its_behaviour():
    view = view_of("""
        #- store.ex
        defmodule Store do
          @callback put(term) :: :ok
        end
        defmodule Disk do
          @behaviour Store
          @impl true
          def put(item), do: :ok
        end
    """)
    callback, function = view.named("put")
    assert view.derived(Graph).hierarchy.overridden(function) == (callback,)


@pytest.mark.parametrize("call", ["Job.new()", "new()"])
def test_a_case_template_passes_on_the_aliases_and_imports_that_it_quotes(call):
    check_callers(f"""
        #- job.ex
        defmodule Shop.Job do
          def new, do: :ok
        #     ^ target
        end
        #- case.ex
        defmodule Shop.Case do
          use ExUnit.CaseTemplate
          using do
            quote do
              import Shop.Job
              alias Shop.Job
            end
          end
        end
        defmodule Shop.Plain do
          import Shop.Job
          alias Shop.Job
        end
        #- job_test.exs
        defmodule JobTest do
          use Shop.Case
          test "new", do: {call}
        #                 ^ caller
        end
        defmodule PlainTest do
          use Shop.Plain
          test "new", do: {call}
        end
    """)
