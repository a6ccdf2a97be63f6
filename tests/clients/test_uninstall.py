from tests.support.bridge import User
from tests.support.service import wait_until, write_files


def test_deleting_the_data_leaves_nothing_that_a_real_service_wrote(tmp_path):
    user = User(tmp_path / "home")
    data, project = user.home / ".symhive", tmp_path / "project"
    write_files(project, {"pyproject.toml": "", "a.py": "def confidential(): ...\n"})
    try:
        with user.bridge(project) as bridge:
            bridge.open()
            assert "confidential" in bridge.text("search_symbols", query="confidential")
        wait_until(lambda: any(data.glob("indexes/*")), "the index files")
    finally:
        ended = user.run("uninstall", "--delete-data", "--yes")
    assert ended.returncode == 0, ended.stderr
    assert sorted(data.rglob("*")) == []
