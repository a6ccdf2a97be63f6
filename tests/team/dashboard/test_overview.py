import secrets

from playwright.sync_api import expect

from tests.support.browser import card, check_accessible, sign_in, tab_to
from tests.support.git import commit


def test_a_job_is_started_cancelled_and_retried_by_keyboard(team, github, page):
    owner = f"typed-{secrets.token_hex(3)}"
    commit(github.work_tree(f"{owner}/app"), {"a.py": ""})
    sign_in(page, team.key, f"#overview?filter={owner}")
    expect(page.get_by_role("status")).to_have_text("live")
    job = card(page, "Jobs").get_by_role("listitem").filter(has_text="2 repositories").first
    github.open.clear()
    try:
        tab_to(page, page.get_by_label("Index repositories"))
        page.keyboard.insert_text(f"{owner}/app\n# a comment\n{owner}/missing")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(job).to_contain_text("0 of 2 repositories")
        tab_to(page, job.get_by_role("button", name="Cancel"))
        page.keyboard.press("Enter")
        expect(job).to_contain_text("cancelled")
    finally:
        github.open.set()
    page.keyboard.press("Tab")  # Cancel is gone, and focus has stayed where it was
    expect(job.get_by_role("button", name="Retry")).to_be_focused()
    page.keyboard.press("Enter")
    tab_to(page, job.get_by_role("button", name="1 failed"))
    check_accessible(page)
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text(f"{owner}/missing.git does not exist")


def test_focus_stays_on_its_row_while_others_come(team, desktop):
    team.index({"a.py": ""}, name="focus-b")
    sign_in(desktop, team.key)
    desktop.get_by_label("Filter repositories").fill("focus-")
    rows = card(desktop, "Repositories").locator("tbody tr")
    expect(rows).to_have_count(1)
    tab_to(desktop, desktop.get_by_role("button", name="Remove focus-b"))
    team.index({"a.py": ""}, name="focus-a")
    expect(rows).to_have_count(2)
    desktop.keyboard.press("Enter")
    expect(rows).to_have_count(1)
    expect(rows).to_contain_text(["focus-a"])
