"""A team's server answers for the files on the user's disk."""

import json
import random
import threading
import time
from types import SimpleNamespace

import pytest

from symhive.base.stamps import stamp_of
from symhive.store import copies, garbage
from symhive_cli.hook import _sent
from symhive_cli.working_copy.keeper import Keeper
from tests.clients.test_hooks import hook
from tests.copies.test_privacy import upload_to
from tests.pipeline.test_faults import memory_limit
from tests.support.bridge import User
from tests.support.git import commit
from tests.support.processes import redis_of
from tests.support.service import PATIENCE, wait_until, write_files

FILES = {"shop.py": "def charge(amount): ...\n", "till.py": "from shop import charge\ndef pay():\n    charge(1)\n"}
CALLER = "from shop import charge\ndef {}():\n    charge(2)\n"


def test_every_client_sees_commits_saves_and_deletions(team):
    repo = team.publish(FILES)
    me = team.mate(repo, SYMHIVE_HOOK_MS=str(PATIENCE * 1000))
    with me.agent() as agent:
        assert agent.text("get_callers", symbol_id="charge") == "1 call\ntill.py: pay 3"
        me.commit({"a.py": CALLER.format("unpushed")})
        me.write({"größe/b.py": CALLER.format("unsaved")})
        (me.folder / "till.py").unlink()
        expected = "2 calls\na.py: unpushed 3\ngröße/b.py: unsaved 3"
        assert agent.text("get_callers", symbol_id="charge") == expected
        assert agent.text("get_callers", symbol_id=f"{me.folder}/shop.py::charge", repo=str(me.folder)) == expected
        assert "größe/b.py" in agent.text("search_symbols", query="unsaved", repo="*")
        assert "größe/b.py" in agent.text("search_text", query="def unsaved", repo="acme/*")
        assert "till.py" not in agent.text("search_text", query="def pay", repo=f"{repo}*")
        assert f"answers for your {me.folder}, where 3 files differ" in agent.text("list_repos")
        assert "unpushed" in agent.text("compare_repos", other=repo)
        assert "Verified" in agent.text("get_symbol", symbol_id="unsaved", verify=True)
    answer = me.call("get_callers", symbol_id="charge")
    assert ([each["path"] for each in answer["callers"]], answer["stale"]) == (["a.py", "größe/b.py"], False)

    me.user.run("setup", "--yes", "--client", "claude-code")
    me.write({"c.py": CALLER.format("latest")})
    assert "c.py: latest 3" in hook(me.user, me.folder, {"file_path": "shop.py", "old_string": "def charge"})
    me.write({"shop.py": "def charge(amount, card): ...\n"})
    event = {"hook_event_name": "PostToolUse", "cwd": str(me.folder), "tool_input": {"file_path": "shop.py"}}
    assert "BREAKS 3 uses" in hook(me.user, me.folder, name="PostToolUse", stdin=json.dumps(event))
    assert team.service.call("get_callers", repo=repo, symbol_id="charge")["total"] == 1


def test_a_hook_without_time_to_compare_uses_the_last_copy_if_that_has_the_file(team, tmp_path):
    me, may_answer = team.mate(team.publish(FILES)), threading.Event()
    keeper, file = Keeper(me.folder, tmp_path), me.folder / "shop.py"
    wait_until(lambda: stamp_of(file.stat(), time.time_ns()))
    last = keeper.update(me.caller.json, {})

    def slow_request(*request):
        may_answer.wait(PATIENCE)
        raise ConnectionError

    assert _sent(me.folder, tmp_path, slow_request, file, SimpleNamespace(seconds_left=0)) == (last, False)
    may_answer.set()
    me.write({"shop.py": ""})
    assert keeper.last_sent_with(file) is None


def test_a_seeded_day_of_work_answers_as_a_fresh_index_does(team):
    chance, names = random.Random(7), [f"f{number}" for number in range(8)]

    def module():
        own, called = chance.sample(names, 2)
        return (
            f"from m{chance.randrange(6)} import {called}\ndef {own}():\n    return {called}({chance.randrange(99)})\n"
        )

    def path():
        return f"m{chance.randrange(9)}.py"

    def move(remove):
        if len(present := sorted(me.folder.glob("*.py"))) > 4:
            chosen = chance.choice(present)
            chosen.unlink() if remove else chosen.replace(me.folder / path())

    def switch():
        me.commit({})
        branch = chance.choice(["main", "one", "two"])
        me.git("switch", *([] if me.git("branch", "--list", branch) else ["-c"]), branch)

    repo = team.publish({f"m{number}.py": module() for number in range(6)})
    me = team.mate(repo)
    steps = [
        *2 * [lambda: me.write({path(): module()})],
        lambda: move(remove=True),
        lambda: move(remove=False),
        lambda: me.commit({}),
        switch,
        lambda: team.publish({path(): module()}, repo),  # which the checkout never fetches
    ]
    with me.agent() as agent:
        for step in range(24):
            chance.choice(steps)()
            agent.text("get_file_tree")
            if step % 4 == 3:
                fresh = team.service.index({each.name: each.read_text() for each in me.folder.glob("*.py")})
                questions = [("search_text", {"query": "return"}), ("search_symbols", {"query": "f"})]
                questions += [("get_callers", {"symbol_id": name}) for name in names]
                for tool, arguments in questions:
                    theirs = agent.text(tool, repo=fresh.repo, **arguments).replace(fresh.repo, repo)
                    assert agent.text(tool, **arguments) == theirs, (step, tool, arguments)


def test_a_review_covers_the_local_work_against_the_checkouts_own_refs(team):
    repo = team.publish(FILES)
    me = team.mate(repo)
    team.publish({"later.py": "def later(): ...\n"}, repo)
    me.git("fetch")
    me.git("switch", "-c", "cards")
    me.commit({"shop.py": "def charge(amount, card): ...\n"})
    with me.agent("--toolsets", "all") as agent:
        assert "Nothing has changed" in agent.text("get_review_context")
        me.write({"draft.py": "def draft(): ...\n"})

        def changed(tool, **arguments):
            text = agent.text(tool, **arguments)
            return [name for name in ("shop.py", "draft.py", "later.py") if name in text]

        assert changed("what_changed") == ["draft.py"]
        assert changed("what_changed", since="HEAD~1") == ["shop.py", "draft.py"]
        assert changed("what_changed", since="origin/main") == ["shop.py", "draft.py", "later.py"]
        assert changed("get_review_context", base="origin/main") == ["shop.py", "draft.py"]
        (me.folder / "till.py").rename(me.folder / "moved.py")
        assert agent.text("diff_symbols", target="HEAD").partition(": ")[2].startswith("1 modified\nshop.py\n")
        (me.folder / "moved.py").rename(me.folder / "till.py")
        assert changed("get_review_context", base="origin/main...HEAD") == ["shop.py"]
        assert "BREAKS: till.py" in agent.text("get_review_context", base="main")
        assert "server's history" in agent.text("what_changed", since="2001-01-01")
        assert "unpushed commits" in agent.text("get_contributors", file_path=f"{me.folder}/shop.py")
        assert "only in your working copy" in agent.text("get_symbol_history", symbol_id="draft")


def test_files_that_either_side_leaves_out_and_another_worktree(team):
    repo = team.publish(FILES | {"was_binary.py": b"\0\0\0", "removed.py": b"\0\0\0", "local.py": ""})
    me = team.mate(repo, role="write")
    commit(me.folder / "vendor", {"a.py": ""})
    (me.folder / "removed.py").unlink()
    me.commit({"was_binary.py": CALLER.format("readable")})
    me.git("rm", "-q", "--cached", "local.py")
    me.write({".gitignore": "local.py\n", "local.py": CALLER.format("ignored")})
    me.git("worktree", "add", "-q", "--detach", beside := me.folder.with_name("beside"), "origin/main")
    write_files(beside, {"b.py": CALLER.format("elsewhere")})
    with me.agent("--toolsets", "all") as agent:
        assert agent.text("get_callers", symbol_id="charge") == (
            "2 calls\ntill.py: pay 3\nwas_binary.py: readable 3\nNot read, and may hold uses: vendor (submodule)"
        )
        assert "b.py: elsewhere 3" in agent.text("get_callers", symbol_id=f"{beside}/shop.py::charge")
        agent.text("edit_within_symbol", symbol_id="pay", find="1", replace="7", working_directory=str(beside))
    assert ["7" in (each / "till.py").read_text() for each in (me.folder, beside)] == [False, True]


def test_a_large_difference_is_searched_without_waiting_for_an_indexer(team, tmp_path):
    me = team.mate(repo := team.publish(FILES))
    filler = f"{'word ' * 19}\n" * 6000
    me.write(dict.fromkeys(("a.py", "b.py"), f"{CALLER.format('pay_by_card')}TEXT = '''{filler}'''\n"))
    copy = {"X-Symhive-Copy": Keeper(me.folder, tmp_path).update(me.caller.json, {}).header}
    events = str(list(me.caller.events("POST", "/v1/tools/suggest_symbols", {"repo": repo, "task": "card"}, **copy)))
    assert ("pay_by_card" in events, "being indexed" in events) == (True, False)


def test_of_two_sendings_at_once_the_later_scan_wins_and_both_keep_their_refs(team):
    repo, caller = team.publish(FILES), team.service.with_new_key()
    for scanned_at, deleted, ref in ((101, "till.py", "v2"), (100, "shop.py", "v1")):
        commits = {name: {"id": name, "files": {}} for name in ("HEAD", ref)}
        upload = upload_to(team, repo, {deleted: ""}) | {"scanned_at": scanned_at, "commits": commits}
        caller.json("PUT", "/v1/copies/raced", upload)
    [copy] = (each for each in copies.every(redis_of(team.service)) if each.id == "raced")
    assert (list(copy.files), sorted(copy.commits)) == (["till.py"], ["HEAD", "v1", "v2"])


def test_a_copy_outlives_the_collector_and_is_sent_again_if_it_is_lost(team):
    me, redis = team.mate(repo := team.publish(FILES)), redis_of(team.service)
    me.write({"a.py": CALLER.format("mine")})
    with me.agent() as agent:
        assert "a.py" in agent.text("search_symbols", query="mine")
        garbage.collect_now(redis)
        [copy] = (each for each in copies.every(redis) if each.folder == str(me.folder))
        blob = f"symhive:blob:{copy.files['a.py'].blob_id}"
        assert redis.exists(blob)
        assert me.caller.json("DELETE", "/v1/copies") == {"deleted": 1}
        garbage.collect_now(redis)
        assert not redis.exists(blob)
        wait_until(lambda: stamp_of((me.folder / "a.py").stat(), time.time_ns()))
        assert "def mine" in agent.text("get_symbol", symbol_id="mine")
        with memory_limit(team.service, lambda used: 1):
            assert "def mine" in agent.text("get_symbol", symbol_id="mine")
            grep = {"event": "grep", "name": "charge", "places": [(repo, "")]}
            assert "till.py: pay" in me.caller.json("POST", "/v1/hooks", grep)["context"]
            me.write({"a.py": ""})
            assert "could not be sent: Redis is out of memory" in agent.text("get_symbol", symbol_id="charge")


def test_a_copy_that_cannot_be_sent_gives_a_stale_answer_with_the_reason(team):
    me = team.mate(team.publish({f"m{number}.py": f"def f{number}(): ..." for number in range(8)}))
    me.git("rm", "-q", "*.py")
    me.commit({"other.py": ""})
    with me.agent() as agent:
        answer = agent.text("get_symbol", symbol_id="f1")
    assert ("stale:" in answer, "could not be sent: It has few files in common" in answer) == (True, True)


@pytest.mark.parametrize(("options", "is_sent"), [((), True), (("--no-sync",), False)])
def test_connect_says_what_is_sent_and_can_be_declined(team, tmp_path, options, is_sent):
    me = team.mate(team.publish(FILES))
    me.user = User(tmp_path)
    code = team.service.json("POST", "/v1/join-codes", {"name": "ann"})["code"]
    assert ("secrets" in me.user.run("connect", team.service.url, code, *options).stderr) == is_sent
    me.write({"a.py": CALLER.format("mine")})

    def seen():
        answer = me.call("get_callers", symbol_id="charge")
        assert answer["stale"] == (answer["total"] == 1)
        return answer["total"] == 2

    assert seen() == is_sent
    me.user.environment["SYMHIVE_SYNC"] = "0" if is_sent else "1"
    assert seen() != is_sent
    me.user.environment |= {"SYMHIVE_SYNC": "1", "SYMHIVE_PERSONAL": "1"}
    assert not seen()


def test_a_source_file_that_is_not_text_is_named(team):
    me = team.mate(team.publish(FILES))
    (me.folder / "damaged.py").write_bytes(CALLER.format("lost").encode() + bytes(range(32)) * 9)
    (me.folder / "logo.png").write_bytes(bytes(range(32)))
    with me.agent() as agent:
        answer = agent.text("get_callers", symbol_id="charge")
    assert ("damaged.py" in answer, "logo.png" in answer) == (True, False)
