import pytest

from symhive.features.lookup import find_symbol
from symhive.features.search.filters import Filters
from symhive.features.search.ranker import rank
from tests.support.views import content_of, view_of

MARKUP = "<template><p /></template>"


@pytest.mark.parametrize("query", ["DatePicker", "date-picker", "picker"])
@pytest.mark.parametrize("path", ["DatePicker.vue", "DatePicker/index.vue", "DatePicker.svelte"])
def test_a_component_goes_by_the_name_of_its_file(path, query):
    view = view_of({path: MARKUP, "Other.vue": MARKUP})
    [hit] = rank(view, query, Filters(), 5).hits
    assert (hit.full_name, hit.symbol.id) == ("DatePicker", f"{path}::default#function")
    assert find_symbol(view, "DatePicker") == hit.symbol


def test_a_renamed_component_goes_by_its_new_name():
    view = view_of({"OldCard.vue": MARKUP})
    assert [hit.full_name for hit in rank(view, "Card", Filters(), 5).hits] == ["OldCard"]
    view = view.overlaid({"OldCard.vue": None, "NewCard.vue": content_of("NewCard.vue", MARKUP)}, 2)
    assert [hit.full_name for hit in rank(view, "Card", Filters(), 5).hits] == ["NewCard"]
