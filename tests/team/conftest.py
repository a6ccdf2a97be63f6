import pytest

from tests.support.github import serving_github
from tests.support.service import running_service


@pytest.fixture(scope="session")
def github(tmp_path_factory):
    with serving_github(tmp_path_factory.mktemp("github")) as server:
        yield server


@pytest.fixture(scope="session")
def team(tmp_path_factory, github):
    """A service that knows the stand-in for GitHub, logs everything, and never polls."""
    settings = {"SYMHIVE_WEBHOOK_SECRET": "hush", "SYMHIVE_LOG_LEVEL": "info", "SYMHIVE_POLL_SECONDS": "0"}
    settings["SYMHIVE_ADMIN_KEY"] = "an-admin-key-with-100%^|-odd-signs"
    with running_service(tmp_path_factory.mktemp("team"), **github.settings, **settings) as running:
        yield running
