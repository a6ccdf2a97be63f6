from symhive.resolve.graph import Graph
from tests.support.markers import check_callers, check_outline
from tests.support.views import view_of


def test_outline_with_current_syntax():
    source = r"""
        rate <- 2
        add.up = \(x) x |> sum(x = _)
        `%or%` <- function(a, b) r"(raw)"
        Cart <- R6::R6Class("Cart", public = list(
          items = NULL,
          total = function() lapply(self$items, FUN = function(x) x)
        ))
        setGeneric("area", function(x) standardGeneric("area"))
    """
    expected = """
        rate#variable 1
        add.up#function 2
        %or%#function 3
        Cart#class 4
        Cart.items#field 5
        Cart.total#method 6
        area#function 8
    """
    check_outline("cart.R", source, expected)


def test_a_package_shares_its_names():
    check_callers("""
        #- shop/DESCRIPTION
        Package: shop
        #- shop/R/total.R
        add.up <- function(x) x
        # ^ target
        #- shop/R/use.R
        run <- function(x) {
          add.up(x)
        # ^ caller
          x %>% add.up
        #       ^ caller
          base::add.up(x)
          my.add.up(x)
        }
        apply <- function(add.up) add.up(1)
        #                         ^ caller medium
        #- shop/tests/testthat/test-total.R
        test_that("adds", { add.up(1) })
        #                   ^ caller
        #- report.R
        shop:::add.up(1)
        #      ^ caller
        #- attached.R
        library(shop)
        add.up(1)
        # ^ caller
        #- other/DESCRIPTION
        Package: other
        #- other/R/a.R
        f <- function() add.up(1)
    """)


def test_a_script_sees_what_it_sources():
    check_callers("""
        #- lib/util.R
        total <- function() 1
        # ^ target
        #- analysis/run.R
        source("lib/util.R")
        total()
        # ^ caller
        #- analysis/alone.R
        total()
    """)


def test_r6_methods_follow_self_new_and_inheritance():
    check_callers("""
        #- R/cart.R
        Cart <- R6Class("Cart", public = list(
          total = function() 1,
        # ^ target
          show = function() self$total()
        #                        ^ caller
        ))
        Big <- R6Class("Big", inherit = Cart, public = list(more = function() super$total()))
        #                                                                           ^ caller
        Other <- R6Class("Other", public = list(total = function() 2))
        run <- function() {
          cart <- Big$new()
          cart$total()
        #      ^ caller
          Other$new()$total()
        }
    """)


def test_the_calls_of_a_generic_are_left_over_for_its_method():
    view = view_of({"a.R": "print.invoice <- function(x) 1\n", "b.R": "sprintf('a')\nprint(bill)\n"})
    account = view.derived(Graph).account(view.files["a.R"].named("print.invoice")[0])
    assert [(each.file.path, each.line) for each in account.leftovers] == [("b.R", 2)]
