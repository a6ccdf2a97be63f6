import pytest

from symhive.features.search.filters import Filters
from symhive.features.search.ranker import rank
from tests.support.views import split_files, view_of

FILES = split_files('''
    #- shop/checkout.py
    from shop.money import settle

    def place_order(basket):
        """Turn a basket into an order."""
        if not basket:
            raise ValueError("nothing has been put in yet")
        return settle(basket)

    def cancel_order(order):
        order.state = "cancelled"

    #- shop/money.py
    def settle(items):
        return round(sum(items), 2)

    def exchange(amount):
        return amount * 2

    #- shop/export.py
    class Sheet:
        def write(self, rows):
            return rows

    class Feed:
        def write(self, rows):
            return rows

    def transliterate(name):
        return name

    #- tests/test_checkout.py
    def test_place_order_with_a_basket_is_one_cent_off():
        basket = [0.1, 0.2]
        assert place_order(basket) == 0.3
''')
VIEW = view_of(FILES)
CHATTER = "It was fine until Tuesday, when we moved our servers, and nobody here knows what happened since then.\n"


def hits(text, view=VIEW, **filters):
    return rank(view, text, Filters.of(view, **filters), 10, is_task=True).hits


def names(text, view=VIEW, **filters):
    return [hit.symbol.qualified_name for hit in hits(text, view, **filters)]


def test_a_telling_word_counts_wherever_it_stands():
    noise = " ".join(f"word{chr(97 + first)}{chr(97 + second)}" for first in range(20) for second in range(20))
    assert names(f"Something is amiss\n{noise}\nI guess that it does not transliterate.")[0] == "transliterate"


def test_the_title_counts_for_more_than_the_rest():
    assert names(f"Cancelling fails\n{CHATTER}We exchange a lot.")[0] == "cancel_order"
    assert names(f"Exchanging fails\n{CHATTER}We cancel a lot.")[0] == "exchange"


def test_what_the_best_match_calls_is_found_without_a_word_in_common():
    report = f"`place_order` is one cent off\n{CHATTER}```\nbasket = [0.1, 0.2]\nassert place_order(basket) == 0.3\n```"
    found = {hit.symbol.name: hit for hit in hits(report)}
    assert next(iter(found)) == "place_order"
    assert found["settle"].signals["called"] > 0


def test_a_quoted_message_leads_to_where_it_is_raised():
    best = hits(f"ValueError: nothing has been put in yet\n{CHATTER}")[0]
    assert best.symbol.name == "place_order"
    assert best.signals["quoted"] > 0


@pytest.mark.parametrize("chatter", ["", f"\n{CHATTER}"])
@pytest.mark.parametrize(
    "pointer",
    ["Feed.write", "Feed::write()", "shop/export.py:7", "https://example.com/ann/shop/blob/1f2e3d/shop/export.py#L7"],
)
def test_a_qualified_name_or_a_line_tells_namesakes_apart(pointer, chatter):
    assert names(f"rows go missing in {pointer}{chatter}")[0] == "Feed.write"


def test_filters_hold_for_what_a_report_points_at_and_for_its_callees():
    report = f'`place_order` fails\n{CHATTER}  File "/app/shop/money.py", line 2, in settle'
    assert {hit.symbol.path for hit in hits(report, file_pattern="checkout.py")} == {"shop/checkout.py"}
    assert {hit.symbol.kind for hit in hits(f"Feed.write fails\n{CHATTER}", kind="class")} == {"class"}


def test_confidence_is_high_only_where_the_report_points_and_low_where_it_is_about_something_else():
    assert hits('File "/app/shop/money.py", line 2, in settle')[0].confidence == "high"
    assert hits(f"Cancelling an order fails\n{CHATTER}")[0].confidence == "medium"
    assert {hit.confidence for hit in hits(f"Printer jams on Mondays\n{CHATTER}It is a round one.")} == {"low"}


def test_every_tool_that_takes_plain_words_takes_a_whole_report(service):
    project = service.index(FILES)
    report = (
        f'Crash at night\n{CHATTER * 300}  File "/app/shop/money.py", line 2, in settle\nI think `settle` overflows'
    )
    for tool, argument in (("suggest_symbols", "task"), ("search_symbols", "query"), ("get_context", "focus")):
        assert project.call(tool, **{argument: report})["symbols"][0]["name"] == "settle"


KOREAN = view_of('''
    #- orders.py
    def revoke(order):
        """주문을 취소합니다"""
    def ship(order):
        """상품배송을 시작한다"""
    def permit(user):
        """사용자에게는 접근권한이 필요하다"""
    def lookup(key):
        """값을 get_row로 읽는다"""
''')


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("주문 취소", "revoke"),
        ("주문이 취소되는 곳", "revoke"),
        ("배송", "ship"),
        ("사용자의 권한", "permit"),
        ("값이", "lookup"),
    ],
)
def test_korean_words_are_found_whatever_particles_they_have(question, name):
    assert names(question, KOREAN)[0] == name
