import random

import pytest

from symhive.features.search.filters import Filters
from symhive.features.search.ranker import rank
from symhive.features.search.texts import score_texts
from tests.support.service import Refused
from tests.support.views import content_of, split_files, view_of

FILES = split_files('''
    #- accounts/users.py
    class UserStore:
        def get_user(self, user_id):
            return self.rows[user_id]

        def get_user_by_email(self, email):
            return next(row for row in self.rows if row.email == email)

        def delete_user(self, user_id):
            """Forget an account for good."""
            del self.rows[user_id]

    def verify(secret, stored):
        """Compare a password with its salted hash."""
        return digest(secret) == stored

    #- billing/retry.py
    def backoff(attempt):
        return min(2 ** attempt, 60)

    def total_price(items, tax):
        amount = sum(item.price * item.count for item in items)
        return round(amount * (1 + tax), 2)

    def total_cost(items, tax):
        amount = sum(item.cost * item.count for item in items)
        return round(amount * (1 + tax), 2)

    #- tests/test_users.py
    def get_user():
        """A password and its salted hash, to compare."""

    #- web/client.ts
    export function getUser(id: string) { return fetch(`/users/${id}`) }
    export function parseHTTPHeaders(raw: string) { return raw.split("\\n") }
    export class Größe {}
''')
VIEW = view_of(FILES)


def names(query, view=VIEW, is_task=False, **filters):
    return [hit.symbol.qualified_name for hit in rank(view, query, Filters.of(view, **filters), 10, is_task).hits]


def test_exact_names_lead_then_other_spellings_then_longer_names():
    assert names("get_user") == ["UserStore.get_user", "get_user", "getUser", "UserStore.get_user_by_email"]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("UserStore.get_user", "UserStore.get_user"),
        ("users::UserStore::delete_user()", "UserStore.delete_user"),
        ("UserStore#delete", "UserStore.delete_user"),
        ("`userstore`", "UserStore"),
        ("backo", "backoff"),
        ("by_email", "UserStore.get_user_by_email"),
        ("gube", "UserStore.get_user_by_email"),
        ("total_pirce", "total_price"),
        ("remove_user", "UserStore.delete_user"),
        ("größe", "Größe"),
        ("salted", "verify"),
        ("where are passwords compared with hashes?", "verify"),
        ("parsing of http headers", "parseHTTPHeaders"),
        ("erase account", "UserStore.delete_user"),
        ("user store", "UserStore"),
    ],
)
def test_what_comes_first(query, first):
    assert names(query)[0] == first


@pytest.mark.parametrize("is_task", [False, True])
def test_every_exact_name_ranks_its_definition_first(is_task):
    for symbol in VIEW.symbols():
        assert rank(VIEW, symbol.name, Filters(), 1, is_task).hits[0].symbol.name == symbol.name


@pytest.mark.parametrize("query", ["get_user", "get a user"])
def test_filters_hold_for_names_and_for_words(query):
    assert names(query, language="TypeScript")[0] == "getUser"
    assert names(query, file_pattern="./tests") == ["get_user"]
    assert all(name.startswith("UserStore.") for name in names(query, kind="Methods"))


def test_an_index_moved_by_changes_answers_as_a_new_one_does():
    chance, files, view = random.Random(1), dict(FILES), view_of(FILES)
    queries = ["get_user", "total", "totl_cost", "password hash", "price of items with tax"]

    def answers(view):
        rankings = [rank(view, query, Filters(), 20) for query in queries]
        return [([(hit.symbol.id, hit.score) for hit in each.hits], each.total) for each in rankings]

    for generation in range(2, 12):
        answers(view)
        for path in chance.choices([*FILES, "new.py"], k=2):
            files[path] = chance.choice([None, *FILES.values()])
            view = view.overlaid({path: files[path] and content_of(path, files[path])}, generation)
        assert answers(view) == answers(view_of({path: text for path, text in files.items() if text}))


@pytest.mark.parametrize("query", ["user", "total", "price of an item"])
def test_a_short_page_is_the_start_of_a_long_one(query):
    whole = rank(VIEW, query, Filters(), 100).hits
    for wanted in range(1, len(whole)):
        ranking = rank(VIEW, query, Filters(), wanted)
        assert ranking.hits == whole[:wanted]
        assert ranking.total > wanted


def test_short_texts_rank_by_stems_and_synonyms():
    scores = score_texts("retrying payments", ["Retry a failed payment", "Billing moved", "Tabs, not spaces"])
    assert scores[0] > scores[1] > scores[2] == 0


@pytest.fixture(scope="module")
def project(service):
    return service.index(FILES)


def test_rows_carry_a_confidence_and_on_request_the_parts_of_their_score(project):
    best = project.call("suggest_symbols", task="compare the password hash", explain=True)["symbols"][0]
    assert (best["name"], best["confidence"]) == ("verify", "high")
    assert sum(best["signals"].values()) == pytest.approx(best["score"], abs=0.1)
    vague = project.call("suggest_symbols", task="rotate kubernetes password certificates")["symbols"][0]
    assert vague["confidence"] == "low"
    assert "signals" not in vague


def test_a_near_copy_is_the_most_similar(project):
    similar = project.call("get_similar_symbols", symbol_id="total_price")["symbols"]
    assert [each["name"] for each in similar] == ["total_cost"]


def test_no_match_and_bad_arguments_name_the_next_step(project):
    assert "search_text" in project.text("search_symbols", query="zzqq_xx")
    with pytest.raises(Refused, match="Pass a name"):
        project.call("suggest_symbols", task=" ")
    with pytest.raises(Refused, match="Unknown kind"):
        project.call("search_symbols", query="user", kind="gadget")


def test_a_heading_with_the_same_words_stands_below_the_code():
    view = view_of({"guide.md": "# Parse Headers\n", "web.py": "def parse_http_headers(raw):\n    pass\n"})
    assert names("parse headers", view) == ["parse_http_headers", "Parse Headers"]
    assert names("Parse Headers", view)[0] == "Parse Headers"


def test_the_rows_of_a_large_table_are_found_by_name_and_its_functions_by_words():
    rows = "".join(f"#define CLOCK_GATE_{number} {number}\n" for number in range(1001))
    view = view_of({"registers.h": f"{rows}int open_clock_gate(void) {{ return 0; }}\n"})

    def found(query):
        return [hit.symbol.name for hit in rank(view, query, Filters.of(view), 3).hits]

    assert found("the clock gate") == ["open_clock_gate"]
    assert found("CLOCK_GATE_7")[0] == "CLOCK_GATE_7"
