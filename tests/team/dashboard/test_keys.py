import secrets

from playwright.sync_api import expect

from tests.support.browser import MARKUP, card, check_accessible, sign_in


def test_a_double_click_makes_one_key_for_the_repositories_as_they_were_meant(team, page):
    rich, gin = (team.index({"a.py": ""}, name=f"{name}-{secrets.token_hex(3)}").repo for name in ("rich", "gin"))
    sign_in(page, team.key, "#keys")
    box = page.get_by_role("textbox", name="Repositories")
    box.fill(f"{rich.upper()} {gin[:-1]}")
    expect(card(page, "Give access")).to_contain_text(f"Covers {rich}. No repository matches {gin[:-1]} yet.")
    check_accessible(page)
    page.get_by_role("button", name=gin).click()
    page.keyboard.type(",")
    page.get_by_label("Name", exact=True).fill(name := f"{MARKUP} {rich}")
    page.get_by_role("button", name="Create key").dblclick()
    made = team.using(page.locator("dialog pre").inner_text())
    assert [each["repo"] for each in made.call("list_repos")["repos"]] == [gin, rich]
    assert [key["name"] for key in team.json("GET", "/v1/keys")["keys"]].count(name) == 1
    page.keyboard.press("Escape")
    page.get_by_role("button", name=f"Revoke {name}").click()
    expect(card(page, "Keys").locator("tr").filter(has_text=name)).to_contain_text("revoked")


def test_an_invitation_is_copied_listed_and_withdrawn_and_may_have_no_end(team, page):
    def invite():
        page.get_by_label("Name", exact=True).fill(name)
        page.get_by_role("button", name="Invite").click()
        expect(page.get_by_role("dialog")).to_contain_text("can be reached only from this machine")
        page.get_by_role("button", name="Copy").click()
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        page.keyboard.press("Escape")
        expect(row).to_contain_text("without end")
        *command, code = page.evaluate("navigator.clipboard.readText()").split()
        assert command == ["symhive", "connect", f"{team.url}/"]
        return code

    name = f"ana-{secrets.token_hex(3)}"
    row = card(page, "Invitations").locator("tr").filter(has_text=name)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    sign_in(page, team.key, "#keys")
    withdrawn = invite()
    row.get_by_role("button", name="Withdraw").click()
    expect(row).to_have_count(0)
    assert team.http.post("/v1/join", json={"code": withdrawn}).status_code == 401
    assert team.json("POST", "/v1/join", {"code": invite()})["expires_at"] is None
