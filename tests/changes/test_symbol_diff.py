import random

import pytest

from symhive.features.changes.symbol_diff import diff_files
from tests.support.views import view_of

TOTAL = """\
def total(items, tax):
    amount = sum(item.price * item.count for item in items)
    if amount > 100:
        amount -= discount(amount, items)
    return round(amount * (1 + tax), 2)
"""
CART = "class Cart:\n    def add(self, item):\n        self.items.append(item)\n\n    def clear(self): ...\n"


def changes(before, after):
    found = diff_files(view_of(before).files.values(), view_of(after).files.values())
    return {(each.fate, each.symbol.qualified_name, each.edit) for each in found if not each.is_carried}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("import os\n", "", set()),
        ("\n", "\r\n", set()),
        ("> 100", "> 200", {("modified", "total", "body")}),
        ("items, tax", "items, tax, code", {("modified", "total", "signature")}),
        ("100:", "100:  # in euros", {("modified", "total", "comments")}),
        ("tax):\n", 'tax):\n    """Adds up."""\n', {("modified", "total", "comments")}),
        ("    return round", "        return round", {("modified", "total", "body")}),
        ("def total", "@cache\ndef total", {("modified", "total", "body")}),
        ("def total", "def price", {("renamed", "price", None)}),
        ("def total(items, tax", "def price(items, tax, code", {("renamed", "price", "signature")}),
        ("class Cart", "class Basket", {("renamed", "Basket", None)}),
        ("class Cart", "class Cart(Base)", {("modified", "Cart", "signature")}),
        ("append(item)", "insert(0, item)", {("modified", "Cart.add", "body")}),
        ("def clear(self): ...", "clear = None", {("removed", "Cart.clear", None), ("added", "Cart.clear", None)}),
        ("def clear", "def size", {("removed", "Cart.clear", None), ("added", "Cart.size", None)}),
    ],
)
def test_an_edit_is_told_for_what_it_is(old, new, expected):
    source = f"import os\n{TOTAL}\n{CART}"
    assert changes({"a.py": source}, {"a.py": source.replace(old, new)}) == expected


def test_code_is_followed_into_another_file_even_if_it_was_edited():
    after = {"a.py": "", "b.py": TOTAL.replace("100", "200"), "c.py": CART}
    assert changes({"a.py": TOTAL + CART}, after) == {("moved", "total", "body"), ("moved", "Cart", None)}


def test_a_new_overload_leaves_the_others_unchanged():
    old = "  int f(int a) { return a; }\n"
    before, after = f"class A {{\n{old}}}", f"class A {{\n  int f() {{ return 0; }}\n{old}}}"
    assert changes({"A.java": before}, {"A.java": after}) == {("added", "A.f", None)}


def test_shuffling_changes_nothing_and_each_edit_is_found():
    chance = random.Random(7)
    for _ in range(20):
        bodies = {f"f{number}": chance.randrange(3) for number in range(12)}
        edited = set(chance.sample(sorted(bodies), 3))
        before = [f"def {name}():\n    return {value}\n" for name, value in bodies.items()]
        after = [f"def {name}():\n    return {value + (name in edited)}\n" for name, value in bodies.items()]
        chance.shuffle(after)
        found = changes({"a.py": "".join(before)}, {"a.py": "\n".join(after)})
        assert found == {("modified", name, "body") for name in edited}
