"""Questions to many repositories."""

import asyncio
import secrets

import pytest

from tests.support.service import Refused

PACKAGES = {
    "python": (
        {"src/billing/__init__.py": "from .core import charge\n", "src/billing/core.py": "def charge(): ...\n"},
        {"shop.py": "from billing import charge as pay\n\ndef checkout():\n    pay()\n"},
        {"other.py": "from stripe import charge\n\ndef checkout():\n    charge()\n"},
    ),
    "typescript": (
        {
            "package.json": '{"name": "@acme/billing", "main": "dist/index.js"}',
            "src/index.ts": "export function charge() {}\n",
        },
        {"shop.ts": "import { charge } from '@acme/billing'\n\nfunction checkout() {\n  charge()\n}\n"},
        {"other.ts": "import { charge } from 'stripe'\n\nfunction checkout() {\n  charge()\n}\n"},
    ),
    "go": (
        {"go.mod": "module acme.dev/billing\n", "core.go": "package billing\nfunc Charge() {}\n"},
        {
            "go.mod": "module acme.dev/shop\n",
            "shop.go": 'package shop\nimport "acme.dev/billing"\nfunc checkout() {\n\tbilling.Charge()\n}\n',
        },
        {
            "go.mod": "module acme.dev/other\n",
            "other.go": 'package other\nimport "b.dev/billing"\nfunc checkout() {\n\tbilling.Charge()\n}\n',
        },
    ),
    "rust": (
        {"Cargo.toml": '[package]\nname = "acme-billing"\n', "src/lib.rs": "pub fn charge() {}\n"},
        {"src/main.rs": "use acme_billing::charge;\n\nfn checkout() {\n    charge();\n}\n"},
        {"src/main.rs": "use stripe::charge;\n\nfn checkout() {\n    charge();\n}\n"},
    ),
    "java": (
        {"src/Bill.java": "package dev.acme;\npublic class Bill { public static void charge() {} }\n"},
        {"Shop.java": "import dev.acme.Bill;\nclass Shop {\n void checkout() {\n  Bill.charge();\n }\n}\n"},
        {"Other.java": "import stripe.Bill;\nclass Other {\n void checkout() {\n  Bill.charge();\n }\n}\n"},
    ),
}


def index_group(service, **repos):
    """Returns the prefix of their names."""
    prefix = f"group-{secrets.token_hex(3)}-"
    for name, files in repos.items():
        started = service.call("index_folder", path=str(service.new_folder(files, prefix + name)), wait=False)
        assert list(service.events("GET", f"/v1/jobs/{started['job_id']}/events"))[-1][0] == "done"
    return prefix


@pytest.fixture(scope="module")
def group(service):
    return index_group(
        service,
        a={"a.py": "def parse_invoice_lines(): ...\ndef parse_invoice_total(): ...\n"},
        b={"b.py": "def parse_invoice(): ...\ndef parse_invoice_date(): ...\n"},
        c={"c.py": "def parse_invoice(): ...\n"},
    )


def test_a_longer_name_is_found_beside_an_exact_one_and_a_typo_only_without_either(service):
    prefix = index_group(
        service, a={"a.py": "def render_page(): ..."}, b={"b.py": "def render(): ..."}, c={"c.py": "def rander(): ..."}
    )
    for query, repos in {"render": "ba", "render_pa": "a", "rnader": "c", "rpg": "a"}.items():
        answer = service.call("search_symbols", repo=f"{prefix}*", query=query)
        assert ("".join(row["repo"][-1] for row in answer["symbols"]), answer["unsearched"]) == (repos, [])


def test_a_repository_that_was_ruled_out_is_searched_once_it_has_the_name(service):
    prefix = index_group(service, a={"a.py": "def old(): ...\n"}, b={"b.py": "def fresh(): ...\n"})
    service.call("get_callers", repo=f"{prefix}*", symbol_id="fresh")
    service.index({"a.py": "def fresh(): ...\n\ndef use():\n    fresh()\n"}, name=f"{prefix}a")
    assert service.call("get_callers", repo=f"{prefix}*", symbol_id="fresh")["total"] == 1


def test_rows_are_merged_by_rank_and_paged(service, group):
    def search(**page):
        return service.call("search_symbols", repo=f"{group}*", query="parse_invoice", **page)

    whole = search()["symbols"]
    assert [(row["repo"][-1], row["name"]) for row in whole[:2]] == [("b", "parse_invoice"), ("c", "parse_invoice")]
    assert len(whole) == 5
    assert search(offset=1, max_results=3)["symbols"] == whole[1:4]


def test_rows_stream_as_each_repository_answers(service, group):
    arguments = {"repo": f"{group}*", "query": "parse_invoice", "max_results": 3}
    *early, (_, result, _) = service.events("POST", "/v1/tools/search_symbols", arguments)
    assert [name for name, _, _ in early] == ["partial"] * 2
    streamed = [row for _, data, _ in early for row in data["symbols"]]
    assert sorted(streamed, key=str) == sorted(result["symbols"], key=str)
    messages = []

    async def heard(done, total, message):
        messages.append(message)

    async def over_mcp():
        async with service.mcp() as client:
            return await client.call_tool("search_symbols", arguments, progress_callback=heard)

    for text in (asyncio.run(over_mcp()).content[0].text, "".join(messages)):
        assert f"{group}b" in text
        assert f"{group}c" in text


def test_a_key_narrows_the_pattern(service, group):
    answer = service.with_new_key("read", [f"{group}c"]).call("search_symbols", repo="*", query="parse_invoice")
    assert ({row["repo"] for row in answer["symbols"]}, answer["unsearched"]) == ({f"{group}c"}, [])


def test_a_name_may_be_typed_as_in_one_repository(service):
    project = service.index({"a.py": "def settle(): ...\nsettle()\n"})
    for typed in ("`settle`", "def settle(amount)"):
        assert service.call("get_callers", repo=f"{project.repo}*", symbol_id=typed)["total"] == 1


def test_what_cannot_be_found_or_matched_is_said(service, group):
    with pytest.raises(Refused, match="None of 3 repositories has 'nowhere'"):
        service.call("get_callers", repo=f"{group}*", symbol_id="nowhere")
    with pytest.raises(Refused, match="No repository matches"):
        service.call("search_symbols", repo="nobody/*", query="x")


@pytest.mark.parametrize("language", PACKAGES)
def test_a_use_of_a_published_package_resolves_to_it_and_a_namesake_does_not(service, language):
    library, consumer, stranger = PACKAGES[language]
    prefix = index_group(service, library=library, consumer=consumer, stranger=stranger)
    answer = service.call("get_callers", repo=f"{prefix}*", symbol_id="Charge" if language == "go" else "charge")
    assert [(row["repo"], row["line"], row["confidence"]) for row in answer["callers"]] == [
        (f"{prefix}consumer", 4, "high")
    ]
    assert (answer["total"], answer["unsearched"]) == (1, [])
    assert "@published" not in str(answer)


def test_a_use_as_a_type_counts_too(service):
    prefix = index_group(
        service,
        library={"carts/__init__.py": "class Cart: ...\n"},
        consumer={"shop.py": "import carts\n\ndef checkout(cart: carts.Cart): ...\n"},
    )
    text = service.text("find_references", repo=f"{prefix}*", symbol_id="Cart")
    assert f"{prefix}consumer" in text
    assert "shop.py" in text


@pytest.mark.parametrize(
    ("library", "consumer"),
    [
        (
            {"package.json": '{"name": "@acme/billing"}', "index.js": "export default function charge() {}"},
            {"shop.js": "import pay from '@acme/billing'\npay()"},
        ),
        (
            {"billing/__init__.py": "from .core import charge as pay", "billing/core.py": "def charge(): ..."},
            {"shop.py": "from billing import pay\npay()"},
        ),
    ],
)
def test_a_consumer_that_never_writes_the_name_is_found(service, library, consumer):
    prefix = index_group(service, library=library, consumer=consumer)
    callers = service.call("get_callers", repo=f"{prefix}*", symbol_id="charge")["callers"]
    assert [(row["repo"], row["line"]) for row in callers] == [(f"{prefix}consumer", 2)]


def test_a_consumer_with_a_namesake_is_named_and_found_by_the_full_id(service):
    prefix = index_group(
        service,
        library={"billing/__init__.py": "def charge(): ..."},
        consumer={"shop.py": "import billing\ndef charge():\n    billing.charge()"},
    )
    assert f"{prefix}consumer" in service.call("get_callers", repo=f"{prefix}*", symbol_id="charge")["notes"][0]
    assert service.call("get_callers", repo=f"{prefix}*", symbol_id="billing/__init__.py::charge")["total"] == 1
