import re

from playwright.sync_api import expect

from tests.support.browser import card, check_accessible, open_screen, sign_in, type_key
from tests.support.service import wait_until


def test_a_key_goes_over_plain_http_only_once_the_user_agrees(team, browser):
    with browser.new_context() as context:
        context.add_init_script("Object.defineProperty(window, 'isSecureContext', { value: false })")
        page, answers = context.new_page(), iter(["dismiss", "accept"])
        page.on("dialog", lambda dialog: getattr(dialog, next(answers))())
        page.goto(team.url)
        type_key(page, team.key)
        assert page.evaluate("sessionStorage.secret") is None
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_have_text("live")


def test_what_a_revoked_key_was_shown_is_cleared(team, page):
    project = team.index({"pay.py": "def confidential_rate(): ...\n"})
    wide = team.json("POST", "/v1/keys", {"name": "wide", "role": "admin"})
    sign_in(page, wide["key"], "#keys")
    expect(card(page, "Keys")).to_contain_text(wide["id"])
    page.goto(f"./#search?query=confidential&repo={project.repo}")
    expect(page.get_by_role("main")).to_contain_text("confidential_rate")
    team.json("DELETE", f"/v1/keys/{wide['id']}")
    expect(page.get_by_role("alert")).to_contain_text("was revoked")
    sign_in(page, team.with_new_key("read", ["nothing"]).key)
    expect(page.get_by_role("main")).to_contain_text("No repository")
    assert "confidential_rate" not in page.content() and wide["id"] not in page.content()


def test_a_screen_that_the_role_lacks_leads_to_the_overview(team, page):
    sign_in(page, team.key)
    expect(page.get_by_role("main")).to_be_focused()
    open_screen(page, "Keys")
    page.get_by_role("button", name="Sign out").click()
    sign_in(page, team.with_new_key("read", ["nothing"]).key)
    expect(card(page, "Repositories")).to_be_visible()
    expect(page).to_have_url(f"{team.url}/#overview")
    expect(page.get_by_text("Create key")).to_have_count(0)
    expect(page.get_by_role("alert")).to_be_empty()


def test_the_printed_link_signs_in_once_and_an_admin_key_may_hold_any_sign(team, page):
    wait_until(lambda: re.search(rf"Dashboard: +{team.url}/#sign-in\?code=shj_", team.log()), "the welcome")
    link = team.cli("keys", "link").stdout.split()[0]
    page.goto(link)
    open_screen(page, "Keys")
    page.go_back()
    expect(page).to_have_url(f"{team.url}/#overview")
    page.get_by_role("button", name="Sign out").click()
    page.goto(link)
    expect(page.get_by_role("alert")).to_contain_text("That link was used")
    expect(page.get_by_role("main")).to_contain_text("admin.key in the server's data folder")
    assert set("%^|") <= set(team.key)
    sign_in(page, team.key)


def test_the_theme_follows_the_system_until_it_is_switched(desktop):
    def is_dark():
        return desktop.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 128")

    desktop.goto("./")
    type_key(desktop, "shk_wrong")
    expect(desktop.get_by_role("alert")).to_contain_text("does not know that key")
    check_accessible(desktop)
    assert not is_dark()
    desktop.emulate_media(color_scheme="dark")
    assert is_dark()
    desktop.get_by_role("button", name="Switch theme").click()
    desktop.reload()
    assert not is_dark()
