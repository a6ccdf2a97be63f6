import shlex

import pytest

from symhive.features.analysis.suite import walk
from symhive.features.analysis.suite.runners import command_for
from symhive.features.analysis.suite.selection import tests_to_run as select
from symhive.features.lookup import find_symbol
from symhive.resolve.graph import Graph
from tests.support.git import commit
from tests.support.views import content_of, split_files, view_of

SHOP = """
    #- manage.py
    #- shop/__init__.py
    #- shop/settings.py
    MIDDLEWARE = ["shop.timing.Timing"]
    #- shop/timing.py
    class Timing:
        def __call__(self, request): ...
    #- shop/export.py
    from importlib import import_module
    WRITERS = {"csv": "shop.writers.Csv", "pdf": "shop.writers.Pdf"}
    def export(kind):
        module, _, name = WRITERS[kind].rpartition(".")
        return getattr(import_module(module), name)().write()
    #- shop/writers.py
    class Csv:
        def write(self): ...
    class Pdf:
        def write(self): ...
    #- shop/orders.py
    def rounded(amount): ...
    def forgotten(): ...
    class Order:
        @property
        def total(self): return rounded(1)
        def __len__(self): return 0
    #- shop/views.py
    from django.shortcuts import redirect, render
    from shop.orders import Order
    def show(request): return render(request, "shop/order.html", {"order": Order()})
    def pay(request): return redirect("thanks")
    def thanks(request): ...
    #- shop/urls.py
    from django.urls import path
    from shop import views
    urlpatterns = [
        path("order/", views.show),
        path("pay/", views.pay),
        path("thanks/", views.thanks, name="thanks"),
    ]
    #- shop/templates/shop/order.html
    <p>{{ order.total }}</p> <a href="/thanks/">Done</a>
    #- shop/tests/conftest.py
    import pytest
    from shop.orders import Order
    @pytest.fixture
    def order(): return Order()
    #- shop/tests/test_length.py
    def test_empty(order): assert not len(order)
    #- shop/tests/test_page.py
    from django.test import TestCase
    class Page(TestCase):
        def test_it(self): self.client.get("/order/")
    #- shop/tests/test_paying.py
    from django.test import TestCase
    class Paying(TestCase):
        def test_it(self): self.client.post("/pay/", follow=True)
    #- shop/tests/test_money.py
    from shop.orders import rounded as round_off
    def test_it(): round_off(2)
    #- shop/tests/test_spreadsheets.py
    from shop.export import export
    def test_it(): export("csv")
    #- shop/tests/test_printing.py
    from shop.export import export
    from decimal import rounded
    def test_it(): export("pdf"), rounded(1)  # total
"""
ALL = {"length", "page", "paying", "money", "spreadsheets", "printing"}


def selected(view, symbol):
    return [each.path for each in select(view.derived(Graph), [find_symbol(view, symbol)]).files]


def subjects(paths):
    return {path.removeprefix("shop/tests/test_").removesuffix(".py") for path in paths}


@pytest.fixture(scope="module")
def shop():
    return view_of(SHOP)


@pytest.mark.parametrize(
    ("symbol", "expected"),
    [
        ("rounded", {"money", "page"}),  # by an alias; by a request, a template and a property. Not a library's name
        ("Order.__len__", {"length", "page"}),  # wherever an order is made, as by a fixture
        ("Csv.write", {"spreadsheets"}),  # a class that is loaded by its key
        ("views.py::thanks", {"paying"}),  # a redirect runs a view, and a link on a page does not
        ("Timing.__call__", ALL),  # a framework's setting
        ("MIDDLEWARE", ALL),
        ("forgotten", set()),
    ],
)
def test_the_files_that_may_run_a_symbol(shop, symbol, expected):
    assert subjects(selected(shop, symbol)) == expected


def test_a_direct_call_comes_first_and_is_sure(shop):
    first, second = select(shop.derived(Graph), [find_symbol(shop, "rounded")]).files
    assert (first.path, first.confidence) == ("shop/tests/test_money.py", "high")
    assert second.confidence != "high"


def test_saves_add_and_remove_test_files(shop):
    def saved(view, path, text):
        return view.overlaid({path: text and content_of(path, text)})

    assert subjects(selected(shop, "rounded")) == {"money", "page"}
    view = saved(shop, "shop/tests/test_length.py", "def test_it(order): order.total\n")
    assert subjects(selected(view, "rounded")) == {"money", "page", "length"}
    view = saved(saved(view, "shop/tests/test_money.py", None), "shop/templates/shop/order.html", "<p></p>\n")
    view = saved(view, "shop/tests/test_new.py", "from shop import orders\ndef test_it(): orders.rounded(1)\n")
    assert subjects(selected(view, "rounded")) == {"length", "new"}


def test_a_walk_that_is_cut_short_loses_no_test_and_says_so(shop, monkeypatch):
    monkeypatch.setattr(walk, "MAX_SOURCE_BYTES", 1)
    selection = select(shop.derived(Graph), [find_symbol(shop, "rounded")])
    assert subjects(each.path for each in selection.files) == ALL
    assert "too much" in selection.note


PROJECTS = {
    "(cd web && npx vitest run src/cart.test.ts)": """
        #- web/package.json
        {"devDependencies": {"vitest": "1"}}
        #- web/src/tax.ts
        export default function levy() {}
        #- web/src/cart.ts
        import tax from "./tax";
        export class Cart { total() { return tax(); } }
        #- web/src/cart.test.ts
        import { Cart } from "./cart";
        it("sums", () => { [new Cart()].map((each) => each.total()); });
        #- web/src/other.test.ts
        it("sums", () => { stranger().total(); });
    """,
    "npx mocha test/cart.js": """
        #- package.json
        {"devDependencies": {"mocha": "1"}}
        #- index.js
        module.exports = require("./lib/cart");
        #- lib/tax.js
        module.exports = function levy() {};
        #- lib/cart.js
        const rules = [require("./tax")];
        module.exports = function total() { rules.forEach((rule) => rule()); };
        #- test/cart.js
        it("sums", () => require("../")());
        #- test/other.js
        it("chooses", () => { switch (1) { default: } });
    """,
    "go test ./cart": """
        #- go.mod
        module shop
        #- tax/tax.go
        package tax
        type Flat struct{}
        func (Flat) Rate() { levy() }
        func levy() {}
        #- cart/cart.go
        package cart
        func Total(of interface{ Rate() }) { of.Rate() }
        #- cart/cart_test.go
        package cart
        import "shop/tax"
        func TestTotal() { Total(tax.Flat{}) }
        #- cart/other_test.go
        package cart
        func TestNone() { Total(nil) }
    """,
    "mvn test -Dtest=CartTest": """
        #- pom.xml
        <project/>
        #- src/main/java/Tax.java
        interface Tax { void levy2(); }
        @Service class Flat implements Tax { public void levy2() { levy(); } void levy() {} }
        class Cart { Tax tax; void total() { tax.levy2(); } }
        #- src/test/java/CartTest.java
        class CartTest { @Autowired Cart cart; @Test void sums() { cart.total(); } }
        #- src/test/java/OtherTest.java
        class OtherTest { @Test void sums() {} }
    """,
    "cargo test -- cart": """
        #- Cargo.toml
        [package]
        name = "shop"
        #- src/lib.rs
        mod cart;
        pub fn levy() {}
        #- src/cart.rs
        fn total() { crate::levy() }
        #[cfg(test)]
        mod tests {
            use super::*;
            #[test]
            fn sums() { total() }
        }
        #- tests/other.rs
        #[test]
        fn other() {}
    """,
    "bundle exec rspec spec/cart_spec.rb": """
        #- Gemfile
        gem "rspec"
        #- lib/cart.rb
        class Cart
          def total = levy
          def levy; end
        end
        #- spec/cart_spec.rb
        RSpec.describe(Cart) { it { subject.total } }
        #- spec/other_spec.rb
        RSpec.describe(Other) { it { subject.total } }
    """,
}


@pytest.mark.parametrize("command", PROJECTS)
def test_other_languages_and_their_runners(command):
    view = view_of(PROJECTS[command])
    selection = select(view.derived(Graph), [find_symbol(view, "levy")])
    assert (len(selection.files), selection.command) == (1, command)


def test_a_walk_that_is_cut_short_keeps_to_the_packages_that_import_the_change(monkeypatch):
    monkeypatch.setattr(walk, "MAX_SOURCE_BYTES", 1)
    view = view_of({**split_files(PROJECTS["go test ./cart"]), "mail/mail_test.go": "package mail\n"})
    assert selected(view, "levy") == ["cart/cart_test.go", "cart/other_test.go"]


def test_a_manifest_means_the_tests_beside_the_source_too():
    view = view_of(PROJECTS["cargo test -- cart"])
    files = select(view.derived(Graph), [], [view.files["Cargo.toml"]]).files
    assert {each.path for each in files} == {"src/cart.rs", "tests/other.rs"}


def test_paths_in_a_command_stay_paths():
    paths = ["a b/test_$(x).py", "-rf/test_it's.py"]
    assert shlex.split(command_for(view_of(dict.fromkeys(paths, "")), paths)) == ["pytest", paths[0], f"./{paths[1]}"]


def test_django_runs_its_tests_unless_pytest_is_set_up():
    files = {"manage.py": "", "shop/tests/test_a.py": ""}
    assert command_for(view_of(files), ["shop/tests/test_a.py"]) == "python manage.py test shop.tests.test_a"
    assert command_for(view_of({**files, "pytest.ini": ""}), ["shop/tests/test_a.py"]) == "pytest shop/tests/test_a.py"


def test_the_review_names_the_files_that_the_impact_does_and_all_for_a_lock_file(service):
    files = {**split_files(SHOP), "uv.lock": "version = 1\n"}
    root = service.new_folder({})
    commit(root, files, "Open the shop")
    commit(root, {"shop/orders.py": files["shop/orders.py"].replace("rounded(1)", "rounded(2)")}, "Raise prices")
    commit(root, {"uv.lock": "version = 2\n"}, "Upgrade")
    repo = service.index(root)
    impact = repo.call("get_impact", symbol_id="Order.total", max_results=1)
    assert subjects(each["path"] for each in impact["test_files"]) == {"page"}
    assert repo.call("get_review_context", base="HEAD~2..HEAD~1")["test_files"] == impact["test_files"]
    review = repo.call("get_review_context", base="HEAD~1", max_results=1)
    assert subjects(each["path"] for each in review["test_files"]) == ALL
    assert "uv.lock is configuration" in " ".join(review["notes"])
