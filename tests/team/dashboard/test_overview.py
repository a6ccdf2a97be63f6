import secrets
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support.browser import MARKUP, card, check_accessible, check_fits, sign_in, tab_to
from tests.support.git import commit
from tests.support.service import wait_until


@pytest.fixture
def owner():
    return f"owner-{secrets.token_hex(3)}"


@contextmanager
def stalled(github):
    github.open.clear()
    try:
        yield
    finally:
        github.open.set()


def job_cards(page, text):
    return card(page, "Jobs").get_by_role("listitem").filter(has_text=text)


def jobs_of(team, repo):
    return [job for job in team.json("GET", "/v1/jobs")["jobs"] if job["repo"] == repo]


def index(page, lines):
    page.get_by_label("Index repositories").fill(lines)
    page.get_by_role("button", name="Index", exact=True).click()


def test_a_job_is_started_cancelled_and_retried_by_keyboard(team, github, owner, page):
    commit(github.work_tree(f"{owner}/app"), {"a.py": ""})
    sign_in(page, team.key, f"#overview?filter={owner}")
    expect(page.get_by_role("status")).to_have_text("live")
    job = job_cards(page, "").first
    with stalled(github):
        tab_to(page, page.get_by_label("Index repositories"))
        page.keyboard.insert_text(f"{owner}/app\n# a comment\n{owner}/missing")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(job).to_contain_text("0 of 2 repositories")
        tab_to(page, job.get_by_role("button", name="Cancel"))
        page.keyboard.press("Enter")
        expect(job).to_contain_text("cancelled")
    page.keyboard.press("Tab")  # Cancel is gone, and focus has stayed where it was
    expect(job.get_by_role("button", name="Retry")).to_be_focused()
    page.keyboard.press("Enter")
    tab_to(page, job.get_by_role("button", name="1 failed"))
    expect(job).to_contain_text("partly failed")
    check_accessible(page)
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text(f"{owner}/missing.git does not exist")
    check_fits(page)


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


def test_a_double_click_makes_one_job_and_cancel_stops_the_run(team, github, owner, page):
    commit(github.work_tree(repo := f"{owner}/app"), {"a.py": ""})
    sign_in(page, team.key, f"#overview?filter={owner}")
    with stalled(github):
        page.get_by_label("Index repositories").fill(repo)
        page.get_by_role("button", name="Index", exact=True).dblclick()
        expect(page.get_by_label("Index repositories")).to_have_value("")
        assert len(jobs_of(team, repo)) == 1
        team.call("index_repo", url=repo, wait=False)  # as from another tab
        expect(job_cards(page, repo)).to_have_count(2)
        job_cards(page, repo).get_by_role("button", name="Cancel").first.click()
        expect(job_cards(page, repo)).to_contain_text(["cancelled", "cancelled"])
        expect(card(page, "Repositories")).to_contain_text("No repository to show")


def test_failures_are_shown_as_such_until_mended_or_dismissed(team, github, owner, page):
    first, second, third = (f"{owner}/{name}" for name in ("first", "second", "third"))
    key = team.with_new_key("write", [f"{owner}/*"])
    key.call("index_repos", urls=[first, second])
    sign_in(page, key.key)
    expect(job_cards(page, "2 repositories").locator(".badge")).to_have_text("failed")
    page.get_by_role("button", name="Dismiss").click()
    expect(card(page, "Jobs")).to_contain_text("No jobs to show")

    index(page, third)
    expect(job_cards(page, third).locator(".badge")).to_have_text(["failed"])
    commit(github.work_tree(third), {"a.py": ""})
    index(page, third)
    expect(job_cards(page, third).locator(".badge")).to_have_text(["done"])
    expect(job_cards(page, third)).to_contain_text("1 file, ")


def test_the_index_box_takes_owners_and_odd_folders_and_names_each_bad_line(team, github, owner, page):
    commit(github.work_tree(f"{owner}/app"), {"a.py": ""})
    github.api.add(f"orgs/{owner}", f"{owner}/app")
    team.new_folder({"a.py": ""}, f"{owner}-proj")
    second = team.new_folder({"a.py": ""}, f"{owner}-proj #2")
    bad = [f"{second}/missing", f"{second}/a.py", f"{owner}/x y", f"{owner}/z@..bad"]
    sign_in(page, team.key, f"#overview?filter={owner}")
    index(page, "\n".join([f"{owner}  # all of them", str(second), *bad]))
    errors = page.get_by_role("form", name="Index").get_by_role("listitem")
    expect(errors).to_contain_text(["There is no folder", "is a file", "does not name a repository", "is not a ref"])
    expect(page.get_by_label("Index repositories")).to_have_value("\n".join(bad))
    expect(card(page, "Repositories").locator("tbody b")).to_have_text([f"{owner}-proj #2", f"{owner}/app"])
    check_fits(page)


def test_a_repository_has_a_page_of_its_own(team, owner, page):
    files = {"broken.py": "def f(:\n", **{f"{MARKUP}{n:03}.bin": b"\0\0" for n in range(101)}}
    project = team.index(files, name=f"{owner} {MARKUP}")
    sign_in(page, team.with_new_key("write", [project.repo]).key)
    page.get_by_role("link", name=project.repo, exact=True).click()
    expect(card(page, project.repo)).to_contain_text(str(project.root))
    expect(card(page, "Partly parsed files")).to_contain_text("broken.py")
    card(page, "Skipped files").get_by_role("link", name="Next").click()
    expect(card(page, "Skipped files").locator("tbody tr")).to_have_text([f"{MARKUP}100.binbinary"])
    check_accessible(page)
    page.get_by_role("button", name="Re-index").click()
    wait_until(lambda: [job["state"] for job in jobs_of(team, project.repo)] == ["done", "done"])
    page.get_by_role("button", name="Stop watching").click()
    page.get_by_role("button", name="Watch", exact=True).click()
    expect(page.get_by_role("button", name="Stop watching")).to_be_visible()
    page.goto("./#watches")
    expect(card(page, "Watched folders")).to_contain_text(project.repo)
    check_accessible(page)
    assert page.locator("img").count() == 1  # the logo


def test_nothing_is_claimed_of_a_repository_during_its_first_run(team, github, owner, page):
    commit(github.work_tree(repo := f"{owner}/app"), {"a.py": ""})
    with stalled(github):
        team.call("index_repo", url=repo, wait=False)
        sign_in(page, team.key, f"#repo?repo={repo}")
        expect(card(page, "Skipped files")).to_contain_text("Not known until the first run has ended")
    expect(card(page, "Skipped files")).to_contain_text("Every file was indexed")
