import pytest
from playwright.sync_api import expect

from tests.support.browser import MARKUP, card, check_accessible, open_screen, sign_in
from tests.support.git import commit, run_git
from tests.support.service import write_files


@pytest.fixture(scope="module")
def shop(team):
    root = team.new_folder({})
    commit(root, {"shop.py": "def charge(amount):\n    return amount\n"})
    run_git(root, "worktree", "add", "-b", "other", str(other := root.with_name(f"{root.name}-other")))
    write_files(root, {"shop.py": "def charge(amount):\n    return amount * 2\n"})
    write_files(other, {"shop.py": "def charge(amount):\n    return amount * 3\n"})
    project = team.index(root)
    team.index(other)
    ann, bob = (project.with_new_key("write").using(agent=name) for name in ("ann", "bob"))
    ann.call("list_agents", goal=f"Goal {MARKUP}")
    bob_id = next(each["id"] for each in bob.call("list_agents")["agents"] if each["is_you"])
    ann.call("claim", target="shop.py", note=f"Note {MARKUP}")
    ann.call("save_task", title=f"Task {MARKUP}")
    ann.call("send_message", to="#general", message=f"Message {MARKUP}")
    ann.call("send_message", to=bob_id, message="For Bob alone")
    return project


def test_the_team_at_work(shop, page):
    sign_in(page, shop.with_new_key("read", [f"{shop.repo}*"]).key)
    open_screen(page, "Team")
    for title, word in {"Active agents": "Goal", "Claims": "Note", "Tasks": "Task", "Messages": "Message"}.items():
        expect(card(page, title)).to_contain_text(f"{word} {MARKUP}")
    expect(card(page, "Conflicts").get_by_role("listitem")).to_contain_text([f"{shop.repo} and {shop.repo}-other"])
    expect(card(page, "Vault")).to_contain_text("no entry for this key")
    assert "For Bob alone" not in page.content() and page.locator("img").count() == 1
    check_accessible(page)
    card(page, "Conflicts").get_by_role("link", name="charge").click()
    expect(page.locator(".line.current")).to_contain_text("def charge")


def test_a_key_for_other_repositories_is_shown_no_team(team, shop):
    stranger = team.with_new_key("admin", ["elsewhere"])
    assert stranger.json("GET", "/v1/team/repos") == {"repos": []}
    for part in ("claims", "messages", "conflicts"):
        assert stranger.http.get(f"/v1/team/{part}", params={"repo": shop.repo}).status_code == 404


def test_an_operator_sees_the_hosts_owners_and_vault_but_no_secret(team, github, desktop):
    commit(github.work_tree("followed/app"), {"a.py": ""})
    github.api.add("orgs/followed", "followed/app")
    team.call("index_repos", owner="followed")
    team.call("vault_store", key="staging/db", value="correct-horse-battery", description=MARKUP)
    sign_in(desktop, team.key, "#team")
    expect(card(desktop, "Git hosts")).to_contain_text(github.url)
    expect(card(desktop, "Vault")).to_contain_text(f"staging/db{MARKUP}")
    owner = card(desktop, "Followed owners").locator("tr").filter(has_text="followed")
    expect(owner).to_contain_text("1 of 1")
    assert "correct-horse" not in desktop.content() and github.token not in desktop.content()
    owner.get_by_role("button", name="Unfollow").click()
    expect(owner).to_have_count(0)
