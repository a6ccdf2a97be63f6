import random

import pytest

from tests.support.views import content_of, view_of

NAMES = ["alpha", "beta", "gamma", "delta"]


def random_files(chance):
    chosen = chance.sample(range(6), 4)
    return {f"m{number}.py": "def {}(): {}()\n".format(*chance.choices(NAMES, k=2)) for number in chosen}


def holders(view):
    return [sorted(postings[name]) for postings in (view.defining, view.calling) for name in NAMES]


@pytest.mark.parametrize("seed", range(20))
def test_an_overlay_equals_a_fresh_view_and_leaves_its_base_alone(seed):
    chance = random.Random(seed)
    before, after = random_files(chance), random_files(chance)
    after |= dict(list(before.items())[:2])
    changes = {path: content_of(path, text) for path, text in after.items() if text != before.get(path)}
    view = view_of(before)
    overlay = view.overlaid(dict.fromkeys(before.keys() - after.keys()) | changes)
    assert (holders(overlay), holders(view)) == (holders(view_of(after)), holders(view_of(before)))
