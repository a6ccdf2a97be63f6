"""A server that is frozen, briefly gone, shared by many tabs, or behind a proxy."""

import ssl

import httpx
from playwright.sync_api import expect

from tests.support.browser import card, sign_in, watched_page
from tests.support.nginx import tls_proxy
from tests.support.processes import children, paused
from tests.support.service import PATIENCE, Connection


def test_a_frozen_server_and_a_502_at_load_are_told_and_waited_out(team, page):
    page.clock.install()
    sign_in(page, team.key)
    expect(page.get_by_role("status")).to_have_text("live")
    with paused(children(team, "server")):
        page.clock.fast_forward(10_000)
        expect(page.get_by_role("status")).to_have_text("reconnecting")
    expect(page.get_by_role("status")).to_have_text("live")

    page.route("**/v1/keys/me*", lambda route: route.fulfill(status=502, body="<html>Bad Gateway</html>"))
    page.reload()
    expect(page.get_by_role("main")).to_contain_text("its proxy answers 502. Trying again")
    page.unroute_all()
    expect(card(page, "Repositories")).to_be_visible()


def test_buttons_work_with_more_tabs_than_a_browser_has_connections(team, desktop):
    project = team.index({"a.py": ""})
    key = team.with_new_key("admin", [project.repo]).key
    tabs = [desktop, *(desktop.context.new_page() for _ in range(6))]
    for tab in tabs:
        sign_in(tab, key)
        expect(card(tab, "Repositories")).to_contain_text(project.repo)
    desktop.get_by_role("button", name=f"Remove {project.repo}").click()
    for tab in tabs:
        expect(card(tab, "Repositories")).to_contain_text("No repository to show")


def test_the_streams_pass_through_nginx_with_tls_under_a_prefix(team, github, browser, tmp_path):
    with (
        tls_proxy(tmp_path, team.url) as (url, certificate),
        watched_page(browser, url, ignore_https_errors=True) as page,
    ):
        sign_in(page, team.key, "#overview?filter=proxied")
        expect(page.get_by_role("status")).to_have_text("live")
        team.index({"a.py": "def far(): ...\n"}, name="proxied")
        page.get_by_role("link", name="Browse proxied").click()
        page.get_by_role("table").get_by_role("link", name="a.py").click()
        expect(page.locator(".token-keyword")).to_have_text("def")

        client, trust = Connection(url, team.key), ssl.create_default_context(cafile=certificate)
        client.http = httpx.Client(
            base_url=url, headers=client.headers, timeout=PATIENCE, trust_env=False, verify=trust
        )
        github.open.clear()  # so the job cannot end, and a proxy that buffers would pass nothing on
        try:
            asked = client.events("POST", "/v1/tools/index_repo", {"url": "proxied/missing"})
            assert next(asked)[0] == "progress"
            job = client.json("GET", "/v1/jobs")["jobs"][0]
            events = client.events("GET", f"/v1/jobs/{job['job_id']}/events")
            assert next(events)[0] == "queued"
        finally:
            github.open.set()
        assert ([*asked][-1][0], [*events][-1][0]) == ("error", "failed")
