"""What a click on a name in the code browser is told."""

import pytest

from symhive.base.errors import NotFoundError
from symhive.features.written_name import meaning_of
from symhive.resolve.graph import Graph
from tests.support.views import view_of

VIEW = view_of("""
    #- shop/billing.py
    def charge(): ...
    class Card:
        def __init__(self): ...
        def settle(self): ...
    class Invoice:
        def settle(self): ...

    #- shop/till.py
    import json
    from shop import billing
    from shop.billing import Card, Invoice, charge as pay
    def sell(thing, charge):
        print("é€😀", Card().settle(), Invoice().settle())
        thing.settle(), charge, pay(), billing.charge()
        json.dumps(thing)  # charge

    #- cart.rb
    class Cart
      def empty?; end
      def check; empty?; end
    end

    #- Cart.php
    <?php
    class Cart {
        private $lines;
        function count($extra) { return $this->lines + $extra; }
    }

    #- Cargo.toml
    [features]
    unicode = ["unicode"]
    unicode-case = []

    #- lib.rs
    fn visit(hir: u8) { hir::Kind::Empty; }

    #- run.sh
    echo $(date)

    #- box.js
    class Box {
      #size = 1;
      size() { return this.#size; }
    }
""")


@pytest.mark.parametrize(
    ("path", "line", "word", "earlier", "verdict", "meant"),
    [
        ("shop/billing.py", 1, "charge", 0, "definition", ["charge"]),
        ("shop/till.py", 5, "settle", 0, "certain", ["Card.settle"]),
        ("shop/till.py", 5, "settle", 1, "certain", ["Invoice.settle"]),
        ("shop/till.py", 5, "Card", 0, "certain", ["Card"]),
        ("shop/till.py", 6, "pay", 0, "certain", ["charge"]),
        ("shop/till.py", 6, "charge", 0, "local", [4]),
        ("shop/till.py", 6, "charge", 1, "certain", ["charge"]),
        ("shop/till.py", 6, "settle", 0, "unknown", []),
        ("shop/till.py", 6, "billing", 0, "module", ["shop/billing.py"]),
        ("shop/till.py", 3, "billing", 0, "module", ["shop/billing.py"]),
        ("shop/till.py", 7, "dumps", 0, "outside", []),
        ("shop/till.py", 7, "charge", 0, "text", []),
        ("cart.rb", 3, "empty", 0, "certain", ["Cart.empty?"]),
        ("Cart.php", 4, "lines", 0, "certain", ["Cart.lines"]),
        ("Cart.php", 4, "$extra", 1, "local", [4]),
        ("Cargo.toml", 3, "unicode", 0, "definition", ["features.unicode-case"]),
        ("Cargo.toml", 2, "unicode", 1, "text", []),
        ("lib.rs", 1, "hir", 1, "unknown", []),
        ("run.sh", 1, "$", 0, "unknown", []),
        ("box.js", 3, "size", 1, "certain", ["Box.#size"]),
    ],
)
def test_a_name_means_what_it_means_at_that_very_place(path, line, word, earlier, verdict, meant):
    found = meaning_of(VIEW.derived(Graph), VIEW.files[path], line, word, earlier)
    named = [*(each.qualified_name for each in found.targets), *found.paths, *filter(None, [found.bound_on])]
    assert (found.verdict, named) == (verdict, meant)


@pytest.mark.parametrize(("line", "earlier"), [(1, 0), (5, 2), (999, 0)])
def test_a_word_that_is_no_longer_there_is_not_taken_for_another(line, earlier):
    with pytest.raises(NotFoundError, match="no longer holds"):
        meaning_of(VIEW.derived(Graph), VIEW.files["shop/till.py"], line, "settle", earlier)
