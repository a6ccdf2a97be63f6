"""`symbol_id` as a stack trace writes it."""

import pytest

from symhive.base.errors import AmbiguousError, NotFoundError
from symhive.features.lookup import find_symbol
from tests.support.service import Refused
from tests.support.views import view_of

SHOP = """
    #- src/shop/cart.py
    import os

    class Cart:
        @property
        def total(self):
            return 1
    #- src/admin/cart.py
    def empty(): ...
    #- main.py
    def run():
        pass
    #- web/app/[id]/page.tsx
    export function Page() {
      return null
    }
    #- codes.yaml
    ok: 1
    404: missing
"""
TOTAL = "src/shop/cart.py::Cart.total#method"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("src/shop/cart.py:6", TOTAL),
        ("src/shop/cart.py:4", TOTAL),
        ("src/shop/cart.py:3", "src/shop/cart.py::Cart#class"),
        ("shop/cart.py:6:12", TOTAL),
        ("src/shop/cart.py#L5-L6", TOTAL),
        ("/usr/lib/python3/site-packages/shop/cart.py:6", TOTAL),
        ('File "/srv/my app/shop/cart.py", line 6, in total', TOTAL),
        (r"C:\build\src\shop\cart.py:line 6", TOTAL),
        (r"C:\build\src\shop\cart.py(6,3)", TOTAL),
        (r"C:\build\shop\cart.py::Cart.total", TOTAL),
        ("/srv/shop/cart.py::total#method", TOTAL),
        ("/app/main.py:2", "main.py::run#function"),
        ("webpack://site/./app/[id]/page.tsx:2:3", "web/app/[id]/page.tsx::Page#function"),
        ("page.tsx:2", "web/app/[id]/page.tsx::Page#function"),
        ("codes.yaml::404", "codes.yaml::404#key"),
    ],
)
def test_a_place_means_the_symbol_there(typed, meant):
    assert find_symbol(view_of(SHOP), typed).id == meant


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("/usr/lib/python3/json/cart.py:1", "No file"),
        ("/venv/site-packages/uvicorn/main.py:2", "No file"),
        ("tools/main.py::run", "No file"),
        ("/here/tools/main.py:2", "No file"),
        ("shop/cart.py:1", "No symbol holds line 1 of src/shop/cart.py. The nearest is src/shop/cart.py::Cart#class"),
    ],
)
def test_a_namesake_in_another_folder_is_not_taken_for_it(typed, words):
    with pytest.raises(NotFoundError, match=words):
        find_symbol(view_of(SHOP, "/here"), typed)


def test_a_tie_lists_the_files():
    with pytest.raises(AmbiguousError, match=r"src/admin/cart\.py, src/shop/cart\.py"):
        find_symbol(view_of(SHOP), "cart.py:1")


def test_tools_read_by_line_but_never_edit_by_it(service):
    project = service.index(SHOP)
    assert project.call("get_symbol", symbol_id="/srv/shop/cart.py:6")["symbol"]["id"] == TOTAL
    assert service.call("get_callers", repo=f"{project.repo}*", symbol_id="/srv/shop/cart.py:6")["total"] == 0
    with pytest.raises(Refused, match=f"Line 6 is in {TOTAL}"):
        project.call("delete_symbol", symbol_id="src/shop/cart.py:6")
    with pytest.raises(Refused, match="No file"):
        project.call("delete_symbol", symbol_id="/other/checkout/main.py::run")
