import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.support.browser import MARKUP, check_accessible, check_fits, open_screen, sign_in
from tests.support.git import commit
from tests.support.views import split_files

SHOP = """
    #- api/pyproject.toml
    [project]
    name = "api"
    #- api/billing.py
    def charge_card(amount):
        return amount

    class Card:
        def settle(self): ...

    class Invoice:
        def settle(self): ...
    #- api/till.py
    from flask import Flask
    from billing import Card, Invoice, charge_card

    app = Flask(__name__)

    def take_payment(thing):
        Card().settle(), Invoice().settle()
        thing.settle()
        return charge_card(1)

    @app.post("/orders")
    def place_order():
        return take_payment(None)
    #- api/test_till.py
    from till import take_payment

    def test_payment():
        take_payment(1)
    #- web/package.json
    {"name": "web"}
    #- web/cart.js
    export function submit() { return fetch("/orders", { method: "POST" }); }
"""


@pytest.fixture(scope="module")
def shop(team):
    root = team.new_folder({})
    odd = {f"odd & #1/{MARKUP}.js": f'\ufeff// </code>{MARKUP}\r\nconst handlers = {{ "{MARKUP}"() {{}} }};\r\n'}
    long = {"long.py": "".join(f"def step_{n}():\n    return step_{max(n - 1, 0)}()\n" for n in range(5000))}
    commit(root, split_files(SHOP) | odd | long, "Open the shop")
    return team.index(root)


def line(page, number):
    return page.locator(f"[data-line='{number}']")


def panel(page):
    return page.get_by_role("complementary")


def expect_at(page, title, text):
    expect(panel(page).get_by_role("heading", level=2)).to_have_text(title)
    expect(page.locator(".line.current")).to_contain_text(text)
    expect(page.locator(".line.current")).to_be_in_viewport()


def test_from_a_search_to_a_callers_caller_and_back(shop, page):
    sign_in(page, shop.with_new_key("read", [shop.repo]).key)
    page.keyboard.press("/")
    page.get_by_label("Name or words").fill("charge_card")
    page.keyboard.press("Enter")
    found = page.get_by_role("link", name="charge_card", exact=True)
    expect(found).to_be_visible()
    check_accessible(page)
    found.click()
    expect_at(page, "charge_card", "def charge_card")
    panel(page).get_by_role("link", name="take_payment").click()
    expect_at(page, "take_payment", "return charge_card(1)")
    panel(page).get_by_role("link", name="place_order").click()
    page.reload()
    expect_at(page, "place_order", "return take_payment(None)")
    expect(panel(page).get_by_role("listitem")).to_contain_text(["via http"])
    expect(line(page, 12).locator(".token-keyword")).to_have_text("def")
    check_accessible(page)
    page.go_back()
    expect_at(page, "take_payment", "return charge_card(1)")
    page.go_back()
    page.go_back()
    expect(page.get_by_label("Name or words")).to_have_value("charge_card")
    expect(found).to_be_visible()


def test_a_click_on_a_name_is_right_or_says_that_it_is_unsure(shop, page):
    sign_in(page, shop.key, f"#code?repo={shop.repo}&path=api/till.py")
    line(page, 7).get_by_text("settle").last.click()
    expect_at(page, "Invoice.settle", "def settle")
    expect(line(page, 8)).to_have_class(re.compile("current"))
    page.go_back()
    expect_at(page, "Outline", "Invoice().settle()")
    line(page, 8).get_by_text("settle").click()
    expect_at(page, "settle", "thing.settle()")
    expect(panel(page)).to_contain_text("Unsure")
    expect(panel(page).get_by_role("listitem")).to_contain_text(["Card.settle", "Invoice.settle"])
    check_fits(page)


def test_a_symbols_tabs(shop, desktop):
    shop.call("learn_from_changes", message=f"Beware {MARKUP}", symbol_ids=["take_payment"])
    sign_in(desktop, shop.key, f"#code?repo={shop.repo}&symbol=take_payment")
    expected = {"References": "import", "Uses": "charge_card", "Tests": "test_payment", "History": "Open the shop"}
    for tab, text in {**expected, "Memories": f"Beware {MARKUP}"}.items():
        panel(desktop).get_by_role("link", name=tab, exact=True).click()
        expect(panel(desktop).get_by_role("listitem").filter(has_text=text).first).to_be_visible()
    desktop.goto(f"./#code?repo={shop.repo}&symbol=submit&tab=links")
    expect(panel(desktop).get_by_role("listitem")).to_contain_text([re.compile("place_order.*via http")])
    desktop.goto(f"./#code?repo={shop.repo}&path=api/till.py&line=4&word=Flask")
    expect(panel(desktop).get_by_role("listitem")).to_contain_text(["flask.Flask"])
    desktop.goto(f"./#code?repo={shop.repo}&symbol=Card.settle")
    panel(desktop).get_by_role("link", name="Also show 1 unsure line").click()
    expect(panel(desktop).get_by_role("listitem").last).to_contain_text("unsurething.settle()")


def test_the_three_diagrams(shop, page):
    def nodes():
        return page.locator(".node text:not(.below)")

    sign_in(page, shop.key, f"#diagram?repo={shop.repo}&of=symbol&symbol=take_payment")
    page.get_by_role("link", name="place_order").click()
    expect(nodes()).to_have_text(["place_order", "submit", "take_payment"])
    check_accessible(page)
    page.get_by_role("link", name="Along a path").click()
    page.get_by_label("To", exact=True).fill("charge_card")
    page.keyboard.press("Enter")
    expect(nodes()).to_have_text(["place_order", "take_payment", "charge_card"])
    page.get_by_role("link", name="Between services").click()
    expect(nodes()).to_have_text(["web", "api"])
    check_fits(page)


def test_markup_in_paths_and_source_stays_text(shop, desktop):
    sign_in(desktop, shop.with_new_key("read", [shop.repo]).key)
    open_screen(desktop, "Code")
    desktop.get_by_role("link", name="odd & #1/").click()
    desktop.get_by_role("table").get_by_role("link", name=MARKUP).click()
    expect(line(desktop, 1).locator(".token-comment")).to_have_text(f"// </code>{MARKUP}")
    assert desktop.locator(".line code").all_text_contents()[1] == f'const handlers = {{ "{MARKUP}"() {{}} }};'
    desktop.goto(f"./#search?in=text&query={quote(MARKUP)}")
    desktop.get_by_role("link", name=f"odd & #1/{MARKUP}.js:2").click()
    expect(desktop.locator(".line.current")).to_contain_text("const handlers")
    assert desktop.locator("img").count() == 1  # the logo


def test_a_long_file_draws_only_the_lines_near_the_screen(shop, desktop):
    sign_in(desktop, shop.key, f"#code?repo={shop.repo}&path=long.py&line=9000")
    expect_at(desktop, "Outline", "return step_4498()")
    expect(line(desktop, 9000).locator(".token-keyword")).to_have_text("return")
    assert desktop.locator(".line").count() <= 400
    expect(desktop.get_by_role("group", name="Source")).to_contain_text("def step_2500")  # the browser can find it
    line(desktop, 9000).get_by_text("step_4498").click()
    expect_at(desktop, "step_4498", "def step_4498")


def test_a_slow_search_is_shown_as_running_and_never_replaces_a_later_one(shop, page):
    held, cancelled = [], []
    page.route("**/search_symbols*", lambda route: held.append(route), times=1)
    page.on("requestfailed", lambda request: cancelled.append(request.post_data))
    sign_in(page, shop.key, f"#search?repo={shop.repo}&query=charge_card")
    expect(page.get_by_text("Searching…")).to_be_visible()
    page.get_by_label("Name or words").fill("place_order")
    page.keyboard.press("Enter")
    expect(page.get_by_role("listitem").first).to_contain_text("place_order")
    assert len(held) == 1 and any("charge_card" in (each or "") for each in cancelled)
