import pytest

from tests.support.service import Refused


def test_a_write_key_may_watch_again_only_the_very_folder_that_it_covers(service):
    own, other = (service.index({"src/a.py": ""}) for _ in range(2))
    key = service.with_new_key("write", [own.repo])
    key.call("unwatch_folder", path=own.repo)
    assert key.call("watch_folder", path=str(own.root))["repo"] == own.repo
    assert [each["repo"] for each in key.call("list_watches")["watches"]] == [own.repo]
    for path in (other.root, own.root / "src", own.root.parent):
        with pytest.raises(Refused, match="outside SYMHIVE_ROOTS"):
            key.call("watch_folder", path=str(path))
    assert key.http.post("/v1/repos/reindex", json={"repo": other.repo}).status_code == 404
