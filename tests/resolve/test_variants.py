"""A name that is written in a way that a search for the word misses is still accounted for."""

import pytest

from symhive.features.lookup import find_symbol
from symhive.resolve.graph import Graph
from tests.support.views import content_of, view_of

PHP = """
    #- a.php
    <?php
    class Page { function getUrl() {} }
    class Link { function getURL() {} }
    function page_size() {}
    #- b.php
    <?php
    $any->GETURL();
    (new Link())->getURL();
    $geturl = Page_Size();
    $page = new page();
    PAGE::make($page->page);
"""
DJANGO = """
    #- models.py
    from django.db import models
    class Post(models.Model):
        author = models.ForeignKey("Author")
        name = models.CharField()
    #- views.py
    rows.filter(post__name=1)
    rows.filter(name__in=[])
    rows.order_by("-post__author__name")
    print(row.author_id)
    print(__name__, first_name__in, post__names, row.name_id)
"""


def left_over(view, symbol_id):
    account = view.derived(Graph).account(find_symbol(view, symbol_id))
    return sorted((each.line, each.doubt) for each in account.leftovers)


@pytest.mark.parametrize(
    ("program", "symbol_id", "expected"),
    [
        (PHP, "Page.getUrl", [(2, "unresolved")]),
        (PHP, "page_size", [(4, "unresolved")]),
        (PHP, "a.php::Page", [(5, "unresolved"), (6, "unresolved")]),
        (DJANGO, "Post.name", [(1, "unresolved"), (2, "unresolved"), (3, "string")]),
        (DJANGO, "Post.author", [(3, "string"), (4, "unresolved")]),
    ],
    ids=["method", "function", "class", "field", "key"],
)
def test_variants_are_left_over(program, symbol_id, expected):
    view = view_of(program)
    assert left_over(view, symbol_id) == expected
    for _ in range(10):  # after some scans, the text index answers
        view.naming("anything")
    assert left_over(view.overlaid({"new.txt": content_of("new.txt", "")}), symbol_id) == expected
