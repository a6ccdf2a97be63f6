"""The store is given the files as format 1 held them: unmasked, in this generation and an earlier one."""

import msgspec

from symhive.base.text import blob_id_of, compress
from symhive.extract.shards import extract
from symhive.model.shard import Shard
from symhive.store import contents, jobs, repos, snapshots
from symhive.store.connection import FORMAT_KEY
from symhive.store.contents import Entry
from tests.pipeline.secret_samples import RANDOM, TOKENS, noise
from tests.support.processes import redis_of
from tests.support.service import running_service, wait_until


def stored_unmasked(redis, text, language):
    data = text.encode()
    entry = Entry(blob_id_of(data), language, "released", len(data), "", "stamp")
    contents.save_blobs(redis, {entry.blob_id: compress(data)})
    if language:
        contents.save_shards(redis, {entry.content_id: extract(data, language)})
    return entry


def test_an_upgrade_leaves_no_secret_in_the_store_even_where_the_folder_is_gone(tmp_path):
    code = 'def connect(token="{}"): ...\n'.format
    secrets = [*TOKENS[:3], RANDOM, noise(20), noise(20)]
    now, before, committed, password, private_key, url_password = secrets
    with running_service(tmp_path) as old:
        project = old.index({"app.py": code(""), "prod.tfvars": "a = 1", "other.py": "def other(): ..."})
        project.write({"app.py": code("?")})
        project.reindex()
        old.call("unwatch_folder", path=project.repo)
        # The watcher may still have a run coming, which would put the disk's files back over those planted here.
        project.root.rename(tmp_path / "moved")
        wait_until(lambda: all(each["state"] != "busy" for each in old.json("GET", "/v1/workers")["workers"]))
        redis = redis_of(old)
        [repo] = repos.every(redis)
        files = {
            "app.py": stored_unmasked(redis, code(now), "python"),
            "prod.tfvars": stored_unmasked(redis, f'db = "{password}"\n', "hcl"),
            "id_rsa.bak": stored_unmasked(redis, private_key, ""),
        }
        past, of_git = (stored_unmasked(redis, code(each), "python") for each in (before, committed))
        redis.hset(repos.key(repo.id, "files"), mapping={path: msgspec.msgpack.encode(e) for path, e in files.items()})
        redis.delete(repos.key(repo.id, "log"))
        redis.xadd(repos.key(repo.id, "log"), {"app.py": msgspec.msgpack.encode(past)}, f"{repo.generation}-0")
        repos.update(redis, repo.id, extractor="released", files=4)
        for memory_id, text in (("1", code(now)), ("2", code(""))):
            copy = "", "python", len(text), compress(text.encode()), Shard()
            redis.hset(repos.key(repo.id, f"memory:{memory_id}"), "app.py", msgspec.msgpack.encode(copy))
        jobs.create(redis, "index_repos", {"refused": {f"https://me:a/{url_password}@git.invalid/a/b": "No host."}})
        summaries = {"text:a": f"Logs in with {password}.", "text:b": "Connects somewhere.", "prompt:c": code(now)}
        redis.mset({f"symhive:model:{name}": text for name, text in summaries.items()} | {FORMAT_KEY: 1})

    def left_on_disk():
        written = b"".join(file.read_bytes() for file in old.home.rglob("*") if file.is_file())
        blobs = [compress(code(each).encode()) for each in secrets[:3]]
        return [each for each in (*map(str.encode, secrets), *blobs) if each in written]

    assert len(left_on_disk()) > 4
    with running_service(tmp_path) as new:
        redis = redis_of(new)
        wait_until(lambda: (found := repos.get(redis, repo.id)).extractor != "released" and found.state == "failed")
        asking = new.using(repo=project.repo)
        assert 'token="HIDDEN_BY_SYMHIVE"' in asking.text("get_symbol", symbol_id="connect")
        assert 'db = "HIDDEN_BY_SYMHIVE"' in asking.text("get_file_content", file_path="prod.tfvars")
        assert before not in str(asking.call("diff_since_index", generation=repo.generation - 1))
        assert snapshots.skipped(redis, repo.id) == {"id_rsa.bak": "secret"}
        assert (repos.get(redis, repo.id).files, repos.get(redis, repo.id).symbols) == (3, 3)
        assert contents.read_blobs(redis, [each.blob_id for each in (*files.values(), past, of_git)]) == [None] * 5
        assert redis.keys("symhive:model:*") == [b"symhive:model:text:b"]
        assert [key[-1:] for key in redis.keys("symhive:repo:*:memory:*")] == [b"2"]
        wait_until(lambda: not left_on_disk(), "Redis to delete its old files")
