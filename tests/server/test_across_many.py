"""More repositories than are asked one by one. The answers must be those that asking each would give."""

import random
import secrets

import pytest

from symhive.indexes.packing import MIN_PACKED_BYTES
from symhive.server.across.survey import MIN_COUNTED
from tests.support.service import Refused, wait_until

WORDS = ["load", "save", "user", "order", "total", "cart", "item", "price"]
FILLER = {f"notes/{number}.txt": "nothing to see\n" * (MIN_PACKED_BYTES // 50) for number in range(4)}


def some_code(chance):
    def name():
        return "_".join(chance.sample(WORDS, chance.randint(1, 3)))

    def module():
        functions = "".join(f"def {name()}():\n    {name()}()\n" for _ in range(chance.randint(1, 6)))
        return f"{functions}class {chance.choice(WORDS).title()}:\n    {name()} = 1\n    def {name()}(self): ...\n"

    main = "def main(): ...\nmain()\n"
    return {"main.py": main, "src/a.py": module(), "src/b.py": module(), "tests/test_a.py": module()}


@pytest.fixture(scope="module")
def many(service):
    """Their names, in order. All start alike."""
    chance, prefix = random.Random(0), f"many-{secrets.token_hex(3)}-"
    repos = {f"{prefix}{number:02}": some_code(chance) for number in range(MIN_COUNTED + 6)}
    repos[max(repos)] |= {
        "RefundDialog.vue": "<template><p/></template>",
        "billing.py": 'def dun():\n    """Reminds a customer of an overdue invoice."""\n',
    }
    folders = [service.new_folder(files, name) for name, files in repos.items()]
    for job in [service.call("index_folder", path=str(each), wait=False) for each in folders]:
        assert list(service.events("GET", f"/v1/jobs/{job['job_id']}/events"))[-1][0] == "done"
    return list(repos)


def across(service, many, tool, **arguments):
    return service.call(tool, repo=many[0][:-2] + "*", **arguments)


def from_each(service, many, tool, field, **arguments):
    return [row | {"repo": repo} for repo in many for row in service.call(tool, repo=repo, **arguments)[field]]


@pytest.mark.parametrize(
    "arguments",
    [
        {"query": "main"},
        {"query": "user"},
        {"query": "userOrder"},
        {"query": "rde"},
        {"query": "Cart.price"},
        {"query": "b.load"},
        {"query": "save", "kind": "field", "file_pattern": "src/**"},
        {"query": "prise"},
        {"query": "RefundDialog"},
    ],
    ids=str,
)
def test_the_best_names_are_those_of_ranking_every_repository(service, many, arguments):
    rows = sorted(from_each(service, many, "search_symbols", "symbols", **arguments), key=lambda row: -row["score"])
    pages = [across(service, many, "search_symbols", **arguments, max_results=2, offset=at) for at in (0, 2)]
    assert rows
    assert [row for page in pages for row in page["symbols"]] == rows[:4]
    assert [page["unsearched"] for page in pages] == [[], []]


def test_a_total_that_leaves_repositories_out_says_so_and_the_pages_reach_them(service, many):
    for tool, field, arguments in (
        ("search_symbols", "symbols", {"query": "main"}),
        ("get_callers", "callers", {"symbol_id": "main"}),
    ):
        first = across(service, many, tool, **arguments, max_results=5)
        assert first["uncounted"]
        assert first["total"] + len(first["uncounted"]) == len(many)
        assert any("lower bound" in note for note in first["notes"])
        rest = across(service, many, tool, **arguments, offset=first["next_offset"], max_results=100)
        assert [row["repo"] for row in first[field] + rest[field]] == many
        assert (rest["total"], rest["uncounted"]) == (len(many), [])


@pytest.mark.parametrize(
    "arguments",
    [
        {"query": "user_order"},
        {"query": r"def \w+_CART\(", "regex": True, "ignore_case": True},
        {"terms": ["overdue", "class Item"], "file_pattern": "!tests/**"},
    ],
    ids=str,
)
def test_lines_are_those_of_searching_every_repository(service, many, arguments):
    rows = from_each(service, many, "search_text", "matches", **arguments)
    answer = across(service, many, "search_text", **arguments, offset=2, max_results=5)
    assert (answer["matches"], answer["total"], answer["unsearched"]) == (rows[2:7], len(rows), [])


def test_plain_words_go_to_the_likely_repositories_and_name_the_others(service, many):
    answer = across(service, many, "suggest_symbols", task="remind about an overdue invoice")
    assert (answer["symbols"][0]["repo"], answer["symbols"][0]["name"]) == (many[-1], "dun")
    assert answer["unsearched"]
    assert answer["unsearched"][0] in answer["notes"][-1]


def test_finding_nothing_is_an_answer_and_a_bad_argument_is_not(service, many):
    assert across(service, many, "search_text", query="zebra")["total"] == 0
    assert across(service, many, "search_symbols", query="Zebra_9")["total"] == 0
    assert "No file passes" in across(service, many, "search_text", query="main", language="go")["notes"][0]
    with pytest.raises(Refused, match="Unknown kind"):
        across(service, many, "search_symbols", query="Zebra_9", kind="animal")


def test_a_packed_repository_is_searched_as_it_is_now_even_if_its_pack_is_damaged(service):
    project = service.index({**FILLER, "a.py": "def first_name(): ...\n", "b.py": "def gone_name(): ...\n"})

    def found(name):
        asked = {"repo": f"{project.repo}*", "query": name}
        answers = service.call("search_symbols", **asked, kind="function"), service.call("search_text", **asked)
        assert not any(each["stale"] for each in answers)
        return [row["name"] for row in answers[0]["symbols"]].count(name), answers[1]["total"]

    def text_tables():
        return [path for path in service.home.glob("indexes/*/packs/*/text") if b"gone_name" in path.read_bytes()]

    (table,) = wait_until(text_tables, "the pack")
    assert (found("first_name"), found("second_name")) == ((1, 1), (0, 0))
    project.write({"a.py": "def second_name(): ...\n"})
    assert (found("first_name"), found("second_name"), found("gone_name")) == ((0, 0), (1, 1), (1, 1))
    table.write_bytes(table.read_bytes().replace(b"gone_name", b"xxxx_xxxx"))
    assert found("gone_name") == (1, 1)
    (project.root / "b.py").unlink()
    assert found("gone_name") == (0, 0)


def test_a_repository_that_is_ruled_out_but_not_watched_makes_the_answer_stale(service):
    prefix = f"pair-{secrets.token_hex(3)}-"
    service.index({"a.py": "def wanted(): ...\n"}, f"{prefix}a")
    other = service.index({"b.py": "def other(): ...\n"}, f"{prefix}b")
    service.call("unwatch_folder", path=str(other.root))
    for tool, argument in (("search_symbols", "query"), ("search_text", "query"), ("get_callers", "symbol_id")):
        answer = service.call(tool, repo=f"{prefix}*", **{argument: "wanted"})
        assert answer["stale"]
        assert f"{prefix}b is not watched" in answer["notes"][-1]


def test_a_request_finds_its_route_and_no_question_leaves_a_view_loaded(service, many):
    prefix = many[0][:-2]
    service.index(
        {"app.py": "from flask import Flask\napp = Flask('a')\n@app.get('/<a>/<b>')\ndef f(a, b): ..."}, f"{prefix}z"
    )
    before = service.call("health")["sections"]["capacity"]["views"]
    try:
        assert across(service, many, "search_symbols", query="GET /user/total")["symbols"][0]["repo"] == f"{prefix}z"
        assert across(service, many, "search_text", query="flask")["total"] == 1
        assert service.call("health")["sections"]["capacity"]["views"] <= before
    finally:
        service.call("remove_repo", repo=f"{prefix}z")
