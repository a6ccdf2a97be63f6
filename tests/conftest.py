import pytest

from tests.support.service import running_service


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    """One service for the whole run. Tests share it, so each makes its own projects and keys."""
    with running_service(tmp_path_factory.mktemp("service")) as running:
        yield running
