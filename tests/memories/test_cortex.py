import secrets
import subprocess

import pytest

from tests.support.cortex import KEY, serving_cortex
from tests.support.git import commit
from tests.support.service import Refused, running_service

CODE = "def charge(card):\n    return 1\n\ndef refund(card):\n    return 2\n"
TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    with (
        serving_cortex() as cortex,
        running_service(tmp_path_factory.mktemp("cortex"), no_proxy="127.0.0.1", **cortex.settings) as service,
    ):
        yield cortex, service


@pytest.fixture
def cortex(started):
    started[0].reset()
    return started[0]


@pytest.fixture
def service(started):
    return started[1]


@pytest.fixture
def path():
    return f"shop/billing_{secrets.token_hex(3)}.py"


@pytest.fixture
def project(service, cortex, path):
    return service.index({path: CODE})


def messages(answer, part="memories"):
    return [each["message"] for each in answer[part]]


def test_a_lesson_goes_to_both_stores_and_comes_back_once(service, project, cortex, path):
    said = project.text("learn_from_changes", message="Fixed a double charge", symbol_ids="charge", tags="money")
    [(text, about)] = cortex.memories
    assert "Also written to Cortex." in said
    assert text.startswith(f"Fixed a double charge. The outcome was: a fix about {path}::charge [")
    assert (about["domain"], about["tags"]) == (project.repo, ["money", path[5:-3]])

    cortex.add(f"Amounts are in cents, see refund in {path}", f"local/{project.repo}")
    found = project.call("recall_with_code", task="double charge")
    assert [each["source"] for each in found["memories"]] == ["symhive", "cortex"]
    assert (found["memories"][1]["files"], [each["name"] for each in found["symbols"]]) == (
        [path],
        ["charge", "refund"],
    )
    project.call("delete_memory", memory_id=found["memories"][0]["id"])
    assert messages(project.call("recall_with_code", task="double charge")) == messages(found)[1:]
    assert messages(service.index({"a.py": ""}).call("recall_with_code", task="charge")) == messages(found)[1:]


def test_what_is_sent_fits_cortexs_limits_and_holds_no_secret(project, cortex):
    project.call("vault_store", key="db", value="correct horse")
    words, tags = f"{TOKEN} correct horse " + "long " * 3000, [*map(str, range(30)), "t" * 200]
    assert "Also written to Cortex." in project.call("learn_from_changes", message=words, tags=tags)["notes"]
    assert project.call("recall_with_code", task=words, tags=tags)["notes"] == []
    assert len(cortex.requests) == 2
    assert not any(TOKEN in body or "correct horse" in body for _, body in cortex.requests)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [((500, KEY), "answered 500"), ((401, ""), "INTERNAL_KEY"), ((307, ""), "307"), ((200, "<html>"), "format"),
     ((0, ""), "no answer")],
)  # fmt: skip
def test_when_cortex_fails_our_store_answers_and_says_so(service, project, cortex, fault, cause):
    cortex.fault = fault
    learned = project.call("learn_from_changes", message="Round first", symbol_ids="charge")
    found = project.call("recall_with_code", task="round")
    assert (messages(found), len(cortex.requests)) == (["Round first"], 2)
    assert cause in learned["notes"][0] and "store alone" in found["notes"][0] and cause in found["notes"][0]
    assert KEY not in f"{learned}{found}{service.log()}"


def test_personal_mode_sends_nothing(project, cortex, path):
    personal = project.using(personal=1)
    project.write({path: CODE.replace("1", "3")})
    with pytest.raises(Refused, match="Personal"):
        personal.call("learn_from_changes", message="Private")
    assert "Cortex was not asked" in personal.text("recall_with_code", task="private")
    assert "Cortex was not asked" in personal.text("review_with_history", changed_files=path)
    assert cortex.requests == []


def test_a_limited_key_gets_only_its_repositories_memories(service, project, cortex):
    for domain in (project.repo, service.index({"a.py": ""}).repo, "infrastructure", ""):
        cortex.add(f"About {domain}", domain)
    assert len(messages(project.call("recall_with_code", task="about"))) == 4
    limited = project.with_new_key("read", [project.repo, "infra*"])
    assert messages(limited.call("recall_with_code", task="about")) == [f"About {project.repo}"]


def test_nor_those_of_an_earlier_repository_with_the_name(service, cortex, tmp_path):
    old = service.index({"a.py": ""})
    cortex.add("Of the old one", old.repo)
    service.call("remove_repo", repo=old.repo)
    (tmp_path / old.repo).mkdir()
    new = service.index(tmp_path / old.repo)
    cortex.add("Of the new one", new.repo)
    assert messages(new.with_new_key("read", [old.repo]).call("recall_with_code", task="one")) == ["Of the new one"]


def test_a_review_warns_of_what_cortex_knows_of_the_changed_code(project, cortex, path):
    about = {name: f"A bug. Modified 1 symbol(s) in {path}: {name}" for name in ("charge", "refund")}
    for text in about.values():
        cortex.add(text, project.repo, [path[5:-3]])
    cortex.add(f"A bug in another project's {path}", "another", [path[5:-3]])
    project.write({path: CODE.replace("1", "3")})
    review = project.call("review_with_history", changed_files=path)
    assert (messages(review, "warnings"), messages(review)) == ([about["charge"]], [about["refund"]])


def test_a_worktree_gets_the_warnings_of_its_main_checkout(service, cortex, tmp_path):
    commit(folder := service.new_folder({"a.py": CODE}), {})
    cortex.add("A bug in a.py: charge", f"local/{service.index(folder).repo}", ["a"])
    subprocess.run(["git", "-C", folder, "worktree", "add", "-q", tmp_path / "feature"], check=True)
    worktree = service.index(tmp_path / "feature")
    worktree.write({"a.py": CODE.replace("1", "3")})
    assert messages(worktree.call("review_with_history"), "warnings") == ["A bug in a.py: charge"]


def test_an_import_places_only_what_it_can_prove_and_can_be_repeated(service, project, cortex, path):
    twins = [service.index({"twin.py": CODE}) for _ in range(2)]
    project.call("learn_from_changes", message="Ours", symbol_ids="refund")
    cortex.add(f"A teammate's [symhive fix 0123456789ab in {twins[0].repo}].")
    cortex.add(by_code := f"Modified 1 symbol(s) in {path}: charge", timestamp="2026-03-01T00:00:00Z")
    for text in ("Modified 1 symbol(s) in twin.py: charge", f"Only the file {path}"):
        cortex.add(text)
    cortex.add(f"Private mail about charge in {path}", source="corpus")

    expected = {"imported": {twins[0].repo: 1, project.repo: 1}, "known": 1, "unplaced": 2, "others": 1}
    assert service.json("POST", "/v1/cortex/import") == expected
    [_, row] = project.call("list_memories")["memories"]
    assert (row["message"], row["created_at"], row["symbols"][0]["id"]) == (
        by_code,
        1772323200,
        f"{path}::charge#function",
    )
    assert messages(project.call("recall_with_code", task="charge")).count(by_code) == 1
    again = service.cli("import-cortex", "--rest-into", twins[1].repo).stdout
    assert again.startswith(f"Imported: 2\n  {twins[1].repo}: 2\nAlready here, or deleted here: 3\n")
    cortex.fault = (403, "")
    with pytest.raises(Refused, match="admin"):
        service.json("POST", "/v1/cortex/import")
