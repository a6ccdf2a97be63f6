from msgspec import structs

from symhive.features.memories.anchors import Anchor
from tests.support.views import view_of


def test_a_memory_stays_with_a_variable_that_is_now_read_as_a_function():
    view = view_of({"card.jsx": "export const Card = memo(() => <i />);\n"})
    stored = structs.replace(Anchor.of(view, view.named("Card")[0]), id="card.jsx::Card#variable")
    followed = stored.followed(view, [])
    assert (followed.id, followed.state(view)) == ("card.jsx::Card#function", "same")
