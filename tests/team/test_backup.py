import os
import stat
import subprocess

import pytest

from tests.support.git import commit
from tests.support.processes import redis_of
from tests.support.service import SYMHIVE, Refused, running_service, wait_until


def symhive(home, *arguments, **options):
    environment = {"PATH": os.environ["PATH"], "SYMHIVE_HOME": str(home)}
    return subprocess.run([SYMHIVE, *arguments], env=environment, capture_output=True, **options)


def write_future_records(redis):
    redis.set("symhive:future:string", b"\xff\0", ex=3600)
    redis.rpush("symhive:future:list", "b", "a", "b")
    redis.sadd("symhive:future:set", "a", "b")
    redis.hset("symhive:future:hash", mapping={"a": b"\xfe", "b": ""})
    redis.zadd("symhive:future:zset", {"a": 0.1 + 0.2, "b": float("-inf")})
    for number in (1, 2):
        redis.xadd("symhive:future:stream", {"n": number})


def future_records(redis):
    return {key: (redis.dump(key), redis.pexpiretime(key)) for key in redis.keys("symhive:future:*")}


def test_a_backup_restores_every_record_into_an_empty_folder(github, tmp_path):
    saved, new = tmp_path / "team.backup", tmp_path / "new"
    commit(github.work_tree("saved/app"), {"a.py": "def remote(): ..."})
    with running_service(tmp_path / "old", **github.settings) as old:
        watched = old.index({"a.py": "def local(): ...", "b.py": ""}, "watched", extra_ignore_patterns=["b.py"])
        unmounted = old.index({"a.py": "def later(): ..."}, "unmounted")
        old.call("unwatch_folder", path=old.index({"a.py": ""}, "unwatched").repo)
        old.call("index_repo", url="saved/app")
        reader, revoked = old.with_new_key(repos=["saved/*"]), old.with_new_key()
        old.json("DELETE", f"/v1/keys/{revoked.json('GET', '/v1/keys/me')['id']}")
        write_future_records(redis_of(old))
        keys, future = old.json("GET", "/v1/keys"), future_records(redis_of(old))
        snapshot = old.json("GET", "/v1/repos/find?name=saved/app")["snapshot"]
        assert old.cli("backup", str(saved)).returncode == 0
        assert "would overwrite" in old.cli("restore", str(saved)).stderr
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600
    assert saved.stat().st_size < 5000  # the index is left out

    from_stopped = symhive(old.home, "backup", "-").stdout
    assert b"4 repositories" in symhive(new / "home", "restore", "-", input=from_stopped).stdout
    unmounted.root.rename(tmp_path / "away")
    with running_service(new, **github.settings) as service:
        assert (service.json("GET", "/v1/keys"), future_records(redis_of(service))) == (keys, future)
        assert service.using(reader.key).call("get_symbol", symbol_id="remote")
        # Generations start again, so a client must not keep the list of files that it has.
        assert service.json("GET", f"/v1/repos/files?name=saved/app&since={snapshot}")["whole"]
        assert service.using(revoked.key).http.get("/v1/tools").status_code == 401
        assert [each["path"] for each in service.call("get_file_tree", repo=watched.repo)["files"]] == ["a.py"]
        assert [each["repo"] for each in service.call("list_watches")["watches"]] == ["unmounted", "watched"]
        with pytest.raises(Refused, match="unmounted"):
            service.call("get_symbol", repo="unmounted", symbol_id="later")
        (tmp_path / "away").rename(unmounted.root)
        wait_until(lambda: all(each["state"] == "ready" for each in service.call("list_repos")["repos"]))

    damaged = symhive(tmp_path / "third", "restore", "-", input=from_stopped[:-9])
    assert (damaged.returncode, b"damaged" in damaged.stderr) == (1, True)
    assert b"holds no store" in symhive(tmp_path / "third", "backup", "-").stderr
