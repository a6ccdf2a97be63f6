"""All browser tests share one Chromium, and the service `team`."""

import pytest

from tests.support.browser import DESKTOP, PHONE, Chromium, watched_page


@pytest.fixture(scope="session")
def chromium():
    running = Chromium()
    yield running
    running.close()


@pytest.fixture
def browser(chromium):
    with chromium.in_use():
        yield chromium.browser


@pytest.fixture(params=[DESKTOP, PHONE], ids=["desktop", "phone"])
def page(request, browser, team):
    """A test with this runs at both widths."""
    with watched_page(browser, team.url, request.param) as page:
        yield page


@pytest.fixture
def desktop(browser, team):
    """For a test that the width has no bearing on."""
    with watched_page(browser, team.url) as page:
        yield page
