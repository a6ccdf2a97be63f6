import pytest

from tests.support.git import commit, run_git, serving_git
from tests.support.service import Refused, running_service

CHARGE = "def charge(card, amount):\n    return card.take(round(amount, 2))\n"
AUDIT = "\ndef audit(card):\n    return card.log\n"
LESSON = "Fixed double billing: amounts must be rounded to cents"


@pytest.fixture
def shop(service):
    """With one memory, of an edit to `charge` that is committed since."""
    root = service.new_folder({})
    commit(root, {"billing.py": "def charge(card, amount):\n    card.take(amount)\n" + AUDIT, "a.txt": ""})
    project = service.index(root)
    project.write({"billing.py": CHARGE + AUDIT})
    project.memory = project.call("learn_from_changes", message=LESSON, tags=["Money"])["memory"]
    commit(root, {})
    return project


def ties_after(project, files):
    project.write(files)
    project.reindex()
    [memory] = project.call("list_memories")["memories"]
    return [(tie["id"], tie["state"]) for tie in memory["symbols"]]


def test_a_lesson_is_recalled_by_its_words_or_its_code(shop):
    shop.text("learn_from_changes", message="`audit` reads the card's journal")
    for task in ("rounding of cents", "change charge"):
        recalled = shop.call("recall_with_code", task=task)
        assert recalled["memories"][0]["message"] == LESSON
        assert recalled["symbols"][0]["id"] == "billing.py::charge#function"
    assert "about: billing.py::audit" in shop.text("recall_with_code", task="journal")
    assert shop.call("recall_with_code", task="journal", tags="money")["memories"] == []
    assert shop.call("recall_with_code", task="zebra stripes")["memories"] == []
    assert shop.call("list_memories", symbol_id="charge")["total"] == 1


def test_it_follows_renames_and_moves_and_marks_changes(shop):
    renamed = CHARGE.replace("charge", "bill")
    assert ties_after(shop, {"billing.py": (AUDIT + CHARGE).replace("\n", "\r\n")}) == [
        ("billing.py::charge#function", "same")
    ]
    assert ties_after(shop, {"billing.py": renamed + AUDIT}) == [("billing.py::bill#function", "same")]
    assert ties_after(shop, {"billing.py": AUDIT}) == [("billing.py::bill#function", "gone")]
    assert ties_after(shop, {"pay.py": renamed}) == [("pay.py::bill#function", "same")]
    assert ties_after(shop, {"pay.py": renamed.replace("2", "3")}) == [("pay.py::bill#function", "changed")]
    text = shop.text("recall_with_code", task="bill")
    assert "code changed since" in text
    assert "pay.py::bill (was billing.py::charge) (changed)" in text


def test_a_rename_is_followed_through_a_later_rewrite(shop):
    shop.write({"billing.py": CHARGE.replace("charge", "bill")})
    shop.reindex()
    assert ties_after(shop, {"billing.py": "def bill(): ...\n"}) == [("billing.py::bill#function", "changed")]


def test_a_rename_that_is_only_on_disk_is_followed(shop):
    shop.call("unwatch_folder", path=shop.repo)
    shop.write({"billing.py": CHARGE.replace("charge", "bill")})
    assert "billing.py::bill (was billing.py::charge)" in shop.text("list_memories")


def test_a_removed_symbol_is_not_taken_for_an_older_twin(service):
    project = service.index({"a.py": CHARGE, "b.py": CHARGE})
    project.call("learn_from_changes", message="Only this one", symbol_ids="a.py::charge")
    assert ties_after(project, {"a.py": ""}) == [("a.py::charge#function", "gone")]


def test_a_method_follows_its_class_after_the_repository_was_removed(service):
    code = "class Till:\n    def open(self, key):\n        return self.lock.turn(key)\n"
    project = service.index({"a.py": code})
    project.call("learn_from_changes", message="It sticks", symbol_ids=["Till.open"])
    project.call("remove_repo", repo=project.repo)
    assert ties_after(project, {"a.py": code.replace("Till", "Safe")}) == [("a.py::Safe.open#method", "same")]


def test_a_review_warns_only_where_the_same_code_went_wrong(shop):
    shop.write({"billing.py": CHARGE + AUDIT.replace("log", "journal")})
    review = shop.call("review_with_history")
    assert (review["warnings"], [each["message"] for each in review["memories"]]) == ([], [LESSON])
    for edited in (CHARGE.replace("2", "0"), CHARGE.replace("charge", "bill"), ""):
        shop.write({"billing.py": edited + AUDIT})
        assert [each["message"] for each in shop.call("review_with_history")["warnings"]] == [LESSON]
    assert shop.text("review_with_history").startswith("WENT WRONG HERE BEFORE\n" + shop.memory["id"])


def test_without_a_message_the_change_is_described_and_a_retry_adds_nothing(shop):
    with pytest.raises(Refused, match="Nothing has changed"):
        shop.call("learn_from_changes")
    for _ in range(2):
        learned = shop.call("learn_from_changes", base="HEAD~1")["memory"]
    assert (learned["message"], learned["outcome"]) == ("Changes: charge body changed", "note")
    assert shop.call("list_memories")["total"] == 2


def test_keys_bound_reading_and_deleting(shop):
    outsider, writer = shop.with_new_key("admin", ["other"]), shop.with_new_key("write", [shop.repo])
    with pytest.raises(Refused, match="No repository"):
        outsider.call("list_memories")
    with pytest.raises(Refused, match="admin"):
        writer.call("delete_memory", memory_id=shop.memory["id"])
    own = writer.call("learn_from_changes", message="Mine")["memory"]["id"]
    assert own in writer.text("delete_memory", memory_id=own)
    shop.call("delete_memory", memory_id=shop.memory["id"])
    assert shop.text("list_memories") == "0 memories"


def test_refs_share_memories_as_far_as_the_key_reaches(tmp_path):
    with serving_git(tmp_path) as host, running_service(tmp_path / "up", SYMHIVE_GITHUB_URL=host.url) as service:
        work = host.work_tree("acme/shop")
        commit(work, {"billing.py": CHARGE})
        run_git(work, "checkout", "-qb", "next")
        commit(work, {"billing.py": CHARGE.replace("charge", "bill")})
        run_git(work, "checkout", "-q", "main")
        main, branch = (
            service.using(repo=service.call("index_repo", url="acme/shop", ref=ref)["repo"]) for ref in (None, "next")
        )
        main.call("learn_from_changes", message=LESSON, symbol_ids=["charge"])
        assert "about: billing.py::bill (was billing.py::charge)" in branch.text("list_memories")
        assert main.text("list_memories").endswith("about: billing.py::charge")
        assert branch.with_new_key("read", ["acme/shop@next"]).call("list_memories")["total"] == 0
