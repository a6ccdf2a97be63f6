"""What is kept through faults, and what is never kept."""

import psutil
import pytest

from tests.support.processes import children, kill, redis_of
from tests.support.service import Refused, running_service, wait_until

CODE = {"a.py": "def charge(card, amount):\n    return card.take(round(amount, 2))\n"}


def test_records_survive_a_kill_of_every_process_and_a_backup(tmp_path):
    def check(service, symbol_id):
        service.call("index_folder", path=str(project.root))
        [memory] = service.call("recall_with_code", task="cents")["memories"]
        assert [(tie["id"], tie["state"]) for tie in memory["symbols"]] == [(symbol_id, "same")]
        assert service.call("restore_working_state", name="task")["plan"] == "Round"

    with running_service(tmp_path / "old") as first:
        project = first.index(CODE)
        supervisor = psutil.Process(first.process.pid)
        processes = [*children(first, "redis"), supervisor, *supervisor.children(True)]
        project.call("learn_from_changes", message="Round to cents", symbol_ids=["charge"])
        project.call("save_working_state", name="task", plan="Round")
        kill(processes)
    with running_service(tmp_path / "old", SYMHIVE_ADMIN_KEY=first.key) as second:
        check(second, "a.py::charge#function")
        assert second.cli("backup", str(tmp_path / "saved")).returncode == 0
    project.write({"a.py": CODE["a.py"].replace("charge", "bill")})
    assert second.cli("restore", str(tmp_path / "saved"), SYMHIVE_HOME=str(tmp_path / "new/home")).returncode == 0
    with running_service(tmp_path / "new", SYMHIVE_ADMIN_KEY=first.key) as third:
        check(third, "a.py::bill#function")


def test_personal_mode_reads_memories_and_records_nothing(service):
    project = service.index(CODE)
    project.call("learn_from_changes", message="Round to cents", symbol_ids=["charge"])
    agent = project.with_new_key("write")
    key_id, personal = agent.json("GET", "/v1/keys/me")["id"], agent.using(personal=1)
    assert "Round to cents" in personal.text("recall_with_code", task="charge")
    personal.call("get_symbol", symbol_id="charge")
    with pytest.raises(Refused, match="Personal mode"):
        personal.text("learn_from_changes", message="Private")
    with pytest.raises(Refused, match="Personal mode"):
        personal.text("save_working_state", name="task", plan="Private")

    def traces():
        return [key.decode() for key in redis_of(service).scan_iter(f"*:{key_id}*", 5000) if b":key" not in key]

    agent.using(agent="open").call("get_symbol", symbol_id="charge")
    assert [key.rpartition("/")[2] for key in wait_until(traces)] == ["open"]
    assert project.call("list_memories")["total"] == 1
