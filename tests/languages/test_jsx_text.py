"""`&&` is text in an element, and an operator in code."""

import pytest

from symhive.languages.javascript.jsx import hide_ampersands
from tests.support.views import view_of


@pytest.mark.parametrize("path", ["a.jsx", "a.tsx"])
@pytest.mark.parametrize(
    "markup", ["<code>make && make install</code>", "<p>\n a && b && <b>c</b></p>", '<a title="a && b">R&D && {x}</a>']
)
def test_a_pair_of_ampersands_in_text_parses(path, markup):
    file = view_of({path: f"function f() {{ return {markup} }}\nfunction g() {{}}\n"}).files[path]
    assert [each.name for each in file.symbols()] == ["f", "g"]
    assert file.content.shard.problem == ""


def test_the_operator_is_left_alone():
    source = b"const f = (a) => a > 1 && <p>{a && b}{a && <b/>}</p>\n"
    assert hide_ampersands(source) == source
