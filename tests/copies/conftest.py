import pytest

from tests.support.git import serving_git
from tests.support.service import running_service
from tests.support.teammates import Team


@pytest.fixture(scope="package")
def team(tmp_path_factory):
    """A server that fetches from a git host, and so never reads a checkout."""
    with (
        serving_git(tmp_path_factory.mktemp("git")) as host,
        running_service(tmp_path_factory.mktemp("team"), SYMHIVE_GITHUB_URL=host.url) as service,
    ):
        yield Team(host, service, tmp_path_factory)
