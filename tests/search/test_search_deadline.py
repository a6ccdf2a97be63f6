"""A search whose time is up gives what it has."""

from symhive.base.deadline import Question, asking
from symhive.features.search.filters import Filters
from symhive.features.search.patterns import pattern_of
from symhive.features.search.text import find_lines
from tests.support.views import view_of


def test_a_text_search_stops_when_its_time_is_up_and_keeps_what_it_found():
    view, pattern = (
        view_of({f"m{number}.py": "total = 1\n" for number in range(3)}),
        pattern_of(["total"], False, False),
    )
    with asking(Question(60)) as question:

        def find_and_run_out(text, at):
            question.due_at -= 61
            return pattern.find(text, at)

        places, total = find_lines(view, pattern._replace(find=find_and_run_out), Filters(), 0, 10)
    assert ([place.file.path for place in places], total, question.was_cut_short) == (["m0.py"], 1, True)
    assert find_lines(view, pattern, Filters(), 0, 10)[1] == 3
