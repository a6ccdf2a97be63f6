import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.service import Refused

STATE = {
    "plan": "Split billing",
    "decisions": ["Keep cents"],
    "files": {"billing.py": "has the rounding"},
    "progress": ["Read it"],
    "scratchpad": {"idea": "décimal", "old": "float"},
}


@pytest.fixture
def agent(service):
    agent = service.with_new_key("write")
    agent.call("save_working_state", name="task", **STATE)
    return agent


def restored(agent, cursor="", name="task"):
    return agent.call("restore_working_state", name=name, cursor=cursor)


def content(answer):
    return {section: answer[section] for section in STATE}


def test_a_delta_has_what_changed_and_says_what_it_withheld(agent):
    cursor = restored(agent)["cursor"]
    agent.text("save_working_state", name="task", progress="Wrote it", scratchpad={"old": None, "new": "int"})
    assert agent.text("restore_working_state", name="task", cursor=cursor).split("\n")[:-1] == [
        "Changes only. Unchanged and withheld: 1 plan, 1 decisions, 1 files, 1 progress, 1 scratchpad. "
        "Omit cursor to get it all.",
        *("progress:", "- Wrote it", "scratchpad:", "- old: (removed)", "- new: int"),
    ]


def test_each_bad_cursor_returns_everything(agent):
    stale = restored(agent)["cursor"]
    agent.call("save_working_state", name="task", replace=True, **STATE)
    agent.call("save_working_state", name="other", plan="Another")
    good = restored(agent)["cursor"]
    cursors = {
        "absent": "",
        "unparsable": "💥 %",
        "foreign": restored(agent, name="other")["cursor"],
        "stale": stale,
        "unreadable": f"9{good}",
        "unanchored": f"{good}0",
    }
    for fault, cursor in cursors.items():
        answer = restored(agent, cursor)
        assert (content(answer), answer["withheld"], answer["cursor_fault"]) == (STATE, {}, fault)


def test_deltas_add_up_to_the_whole(agent):
    chance, held = random.Random(1), restored(agent)
    for step in range(60):
        entry = {chance.choice("abc"): chance.choice([None, "x", f"{step}"])}
        change = chance.choice([{"files": entry}, {"scratchpad": entry}, {"progress": [f"{step % 9}"]}])
        agent.call("save_working_state", name="task", **change)
        if chance.random() < 0.4:
            delta = restored(agent, held["cursor"])
            held["cursor"], held["progress"] = delta["cursor"], held["progress"] + delta["progress"]
            for section in ("files", "scratchpad"):
                held[section] = {k: v for k, v in (held[section] | delta[section]).items() if v is not None}
            assert content(held) == content(restored(agent))


def test_simultaneous_saves_lose_nothing(agent):
    steps = [f"Step {number}" for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda step: agent.call("save_working_state", name="task", progress=[step]), steps))
    assert set(restored(agent)["progress"]) == {"Read it", *steps}


def test_a_cut_answer_gives_no_cursor(agent):
    assert "cursor" not in agent.text("restore_working_state", name="task", max_tokens=20)


def test_it_belongs_to_the_key_and_a_refusal_loses_nothing(service, agent):
    with pytest.raises(Refused, match="no working state"):
        restored(service.with_new_key("admin"))
    with pytest.raises(Refused, match="1 MB"):
        agent.call("save_working_state", name="task", plan="x" * 2**20, replace=True)
    assert content(restored(agent)) == STATE
    agent.call("save_working_state", name="loose", files="a.py", scratchpad="Plain text")
    assert restored(agent, name="loose")["scratchpad"] == {"notes": "Plain text"}
    assert agent.text("save_working_state", name="task", replace=True) == "Deleted task."
    with pytest.raises(Refused, match="It has: loose"):
        restored(agent)
