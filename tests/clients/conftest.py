import pytest

from tests.support.bridge import User


@pytest.fixture
def newcomer(tmp_path):
    """One whose own service has yet to start."""
    user = User(tmp_path / "home")
    yield user
    user.run("down")
