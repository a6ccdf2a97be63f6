"""The dashboard in real Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.git import commit
from tests.support.service import PATIENCE

CHROMIUM = shutil.which("chromium")
MARKUP = "<img src=x onerror=alert(1)>"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not installed")
expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, team):
    """Fails the test on a script error, an alert, or a request to anywhere else."""
    faults = []

    def answer(dialog):
        if dialog.type != "confirm":
            faults.append(dialog.message)
        dialog.accept()

    with browser.new_context() as context:
        page = context.new_page()
        page.on("dialog", answer)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(team.url) or faults.append(request.url))
        page.goto(team.url)
        yield page
    assert not faults


def sign_in(page, key):
    expect(page.get_by_label("Key", exact=True).first).to_be_focused()
    page.keyboard.insert_text(key)
    page.keyboard.press("Enter")


def tab_to(page, locator):
    for _ in range(300):
        if locator.evaluate("node => node === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {locator}")


def test_a_key_goes_over_plain_http_only_once_the_user_agrees(team, browser):
    with browser.new_context() as context:
        context.add_init_script("Object.defineProperty(window, 'isSecureContext', { value: false })")
        page, answers = context.new_page(), iter(["dismiss", "accept"])
        page.on("dialog", lambda dialog: getattr(dialog, next(answers))())
        page.goto(team.url)
        sign_in(page, team.key)
        assert page.evaluate("sessionStorage.secret") is None
        page.keyboard.press("Enter")
        expect(page.locator("#sign-in")).to_be_hidden()


def test_markup_in_names_stays_text(team, page):
    files = {f"{MARKUP}.js": f'const handlers = {{ "{MARKUP}"() {{}} }};', f"{MARKUP}.bin": b"\0\0"}
    team.index(files, name=MARKUP)
    sign_in(page, team.with_new_key("write", [MARKUP]).key)
    expect(page.locator("#repos tbody tr")).to_contain_text([f"{MARKUP}watched"])
    expect(page.locator("#jobs li")).to_contain_text([MARKUP])
    expect(page.locator("#repos")).to_contain_text("javascript 100%")
    page.get_by_role("button", name="1 skipped").click()
    expect(page.get_by_role("dialog")).to_contain_text(f"{MARKUP}.bin")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Watches").click()
    expect(page.locator("#watch-list")).to_contain_text(MARKUP)
    page.keyboard.press("/")
    page.keyboard.insert_text(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator("#search-results button").first).to_contain_text(MARKUP)
    page.locator("#search-results button").first.click()
    expect(page.get_by_role("dialog")).to_contain_text(f'"{MARKUP}"() {{}}')
    assert page.locator("img").count() == 1  # the logo


def test_a_job_is_started_cancelled_and_retried_by_keyboard(team, github, page):
    commit(github.work_tree("typed/app"), {"a.py": ""})
    sign_in(page, team.key)
    expect(page.get_by_role("status")).to_have_text("live")
    job = page.locator("#jobs li").filter(has_text="2 repositories").first
    page.get_by_label("Filter repositories").fill("typed/")
    github.open.clear()
    try:
        tab_to(page, page.get_by_label("Index repositories"))
        page.keyboard.insert_text("typed/app\n# a comment\ntyped/missing")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(job).to_contain_text("0 of 2 repositories")
        tab_to(page, job.get_by_role("button", name="Cancel"))
        page.keyboard.press("Enter")
        expect(job).to_contain_text("cancelled")
    finally:
        github.open.set()
    tab_to(page, job.get_by_role("button", name="Retry"))
    page.keyboard.press("Enter")
    expect(job).to_contain_text("done")
    tab_to(page, job.get_by_role("button", name="1 failed"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("typed/missing.git does not exist")


def test_focus_stays_on_its_row_while_others_come(team, page):
    team.index({"a.py": ""}, name="focus-b")
    sign_in(page, team.key)
    page.get_by_label("Filter repositories").fill("focus-")
    expect(page.locator("#repos tbody tr")).to_have_count(1)
    tab_to(page, page.get_by_role("button", name="Remove focus-b"))
    team.index({"a.py": ""}, name="focus-a")
    expect(page.locator("#repos tbody tr")).to_have_count(2)
    page.keyboard.press("Enter")
    expect(page.locator("#repos tbody tr")).to_contain_text(["focus-a"])
    expect(page.locator("#repos tbody tr")).to_have_count(1)


def test_keys_are_made_and_revoked_and_a_revoked_one_is_signed_out(team, page):
    sign_in(page, "shk_wrong")
    expect(page.get_by_role("alert")).to_contain_text("does not know that key")
    page.get_by_label("Key", exact=True).first.clear()
    own = team.json("POST", "/v1/keys", {"name": "the operator", "role": "admin"})
    sign_in(page, own["key"])
    page.get_by_role("link", name="Keys").click()
    page.get_by_label("Name", exact=True).fill(MARKUP)
    page.keyboard.press("Enter")
    made = team.using(page.locator("dialog pre").inner_text())
    assert made.json("GET", "/v1/keys/me")["name"] == MARKUP
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Revoke the operator").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_the_theme_follows_the_system_until_it_is_switched(page):
    def is_dark():
        return page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 128")

    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.get_by_role("button", name="Switch theme").click()
    page.reload()
    assert not is_dark()
