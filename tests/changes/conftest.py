import pytest

from tests.support.git import commit


@pytest.fixture
def committed(service):
    """Makes a repository with one commit for each argument, and indexes it."""

    def make(*versions):
        root = service.new_folder({})
        for number, files in enumerate(versions, 1):
            commit(root, files, f"Commit {number}")
        return service.index(root)

    return make
