import pytest

from symhive_cli.supervisor import usable_cores
from tests.support.service import COMMON_SETTINGS, running_service

COMMON_SETTINGS["SYMHIVE_PRELOAD"] = "0"  # most of the suite's services parse one language, or none


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    """One service for the whole run. Tests share it, so each makes its own projects and keys."""
    with running_service(tmp_path_factory.mktemp("service"), SYMHIVE_PRELOAD="1") as running:
        yield running


def pytest_xdist_auto_num_workers():
    """Tests spend half of their time waiting for other processes, so each core takes two at once."""
    return min(2 * usable_cores(), 8)
