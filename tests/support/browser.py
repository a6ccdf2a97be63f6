"""The dashboard in real Chromium. tests/team/dashboard/conftest.py makes fixtures of these."""

import asyncio
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.service import PATIENCE

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 844}
MARKUP = "<img src=x onerror=alert(1)>"
AXE = Path(__file__).parent / "vendor" / "axe" / "axe.js"

expect.set_options(timeout=PATIENCE * 1000)


class Chromium:
    """One browser for the whole run.

    Playwright leaves its event loop marked as running, which would fail `asyncio.run` in all later tests. So the mark
    is set only inside `in_use`. There, run an MCP client in a thread.
    """

    def __init__(self):
        if not (program := shutil.which("chromium")):
            pytest.skip("chromium is not installed")
        self._playwright = sync_playwright().start()
        self._loop = asyncio.get_running_loop()
        with self.in_use():
            self.browser = self._playwright.chromium.launch(executable_path=program)

    @contextmanager
    def in_use(self):
        asyncio._set_running_loop(self._loop)
        try:
            yield
        finally:
            asyncio._set_running_loop(None)

    def close(self):
        with self.in_use():
            self._playwright.stop()


@contextmanager
def watched_page(browser, url, size=DESKTOP, **options):
    """A new profile's page. It says yes to questions, and fails on a script error, an alert or a request elsewhere."""
    faults = []

    def answer(dialog):
        if dialog.type != "confirm":
            faults.append(dialog.message)
        dialog.accept()

    with browser.new_context(base_url=url, viewport=size, **options) as context:
        context.set_default_timeout(PATIENCE * 1000)
        context.on("dialog", answer)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
        context.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
        yield context.new_page()
    assert not faults, faults


def sign_in(page, key, at=None):
    """Opens the dashboard, at a view such as `#keys` if one is given, and types the key."""
    if at is not None or page.url == "about:blank":
        page.goto(f"./{at or ''}")
    type_key(page, key)
    expect(page.get_by_role("navigation", name="Pages")).to_be_visible()


def type_key(page, key):
    expect(page.get_by_label("Key", exact=True)).to_be_focused()
    page.keyboard.insert_text(key)
    page.keyboard.press("Enter")


def card(page, title):
    return page.get_by_role("region", name=title, exact=True)


def open_screen(page, title):
    page.get_by_role("navigation", name="Pages").get_by_role("link", name=title).click()
    expect(page).to_have_title(re.compile(title))


def tab_to(page, locator):
    for _ in range(300):
        if locator.evaluate("node => node === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {locator}")


def check_fits(page):
    """Nothing lies beyond the screen's sides, but for what is in a `.scrolls`, whose edge shows that there is more."""
    beyond = page.evaluate(
        """[...document.querySelectorAll("body *:not(.scrolls *)")]
            .filter((node) => node.checkVisibility() && node.getBoundingClientRect().right > innerWidth + 1)
            .map((node) => node.outerHTML.slice(0, 100))"""
    )
    assert not beyond, beyond


def check_accessible(page):
    """The page as it is fits its width, and axe-core finds nothing serious in either theme."""
    check_fits(page)
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    # A theme changes only colours, so the other rules run once.
    for theme, options in (("dark", {"runOnly": ["color-contrast", "link-in-text-block"]}), ("light", {})):
        page.emulate_media(color_scheme=theme)
        found = page.evaluate("options => axe.run({ ...options, resultTypes: ['violations'] })", options)
        serious = [each for each in found["violations"] if each["impact"] in ("serious", "critical")]
        faults = [(each["id"], node["html"], node["failureSummary"]) for each in serious for node in each["nodes"]]
        assert not faults, (theme, faults)
