"""Each client's hooks, run as installed, with the events that its manual describes."""

import json
import re
import subprocess

import pytest

from symhive_cli.hook_events import question_of
from tests.support.bridge import User
from tests.support.service import PATIENCE

FILES = {
    "shop.py": "def charge(amount):\n    return amount\n\ndef refund():\n    return 0\n",
    "till.py": "from shop import charge, refund\ndef pay():\n    charge(1)\n    refund()\n",
}
PATCH = "*** Begin Patch\n*** Update File: till.py\n@@\n*** Update File: shop.py\n@@\n*** End Patch"
# Where its hooks are; its events for a start, a tool's end and a compaction; how it edits, and how it searches.
CLIENTS = {
    "claude-code": (
        ".claude/skills/symhive/hooks", ("SessionStart", "PostToolUse", "PreCompact"),
        ("Edit", {"file_path": "shop.py"}), ("Grep", {"pattern": "refund"}),
    ),
    "codex": (
        ".codex", ("SessionStart", "PostToolUse", "PreCompact"),
        ("apply_patch", {"command": PATCH}), ("Bash", {"command": "rg -n refund ."}),
    ),
    "gemini": (
        ".gemini/extensions/symhive/hooks", ("SessionStart", "AfterTool", "PreCompress"),
        ("replace", {"file_path": "shop.py"}), ("grep_search", {"pattern": r"\brefund\b"}),
    ),
    "cursor": (
        ".cursor/plugins/local/symhive/hooks", ("sessionStart", "postToolUse", "preCompact"),
        ("Write", {"file_path": "shop.py"}), ("Shell", {"command": "grep -r refund"}),
    ),
}  # fmt: skip


class Agent:
    def __init__(self, caller, home, client, project):
        self.user = User(home, SYMHIVE_URL=caller.url, SYMHIVE_KEY=caller.key)
        self.user.environment["SYMHIVE_HOOK_MS"] = str(PATIENCE * 1000)
        self.user.run("setup", "--yes", "--client", client)
        folder, (self.start, self.after, self.compaction), self.edit, self.search = CLIENTS[client]
        self.hooks = json.loads((self.user.home / folder / "hooks.json").read_text())["hooks"]
        self.is_cursor, root = client == "cursor", str(project.root)
        ids = {"conversation_id": "c1", "cwd": "", "workspace_roots": [root]}
        self.fields = ids if self.is_cursor else {"session_id": "s1", "cwd": root}

    def told(self, event, tool=None, arguments=None):
        [group] = self.hooks[event]
        assert not tool or re.search(group["matcher"], tool)
        sent = {
            "hook_event_name": event,
            **self.fields,
            **({"tool_name": tool, "tool_input": arguments} if tool else {}),
        }
        output = subprocess.run(
            (group if self.is_cursor else group["hooks"][0])["command"], shell=True, env=self.user.environment,
            input=json.dumps(sent), capture_output=True, text=True, timeout=PATIENCE, check=True,
        ).stdout  # fmt: skip
        if not output:
            return ""
        reply = json.loads(output)
        return reply["additional_context"] if self.is_cursor else reply["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize("client", CLIENTS)
def test_an_agent_hears_what_it_broke_and_gets_it_back_after_a_compaction(service, tmp_path, client):
    project, caller = service.index(FILES), service.with_new_key("write")
    agent = Agent(caller, tmp_path, client, project)
    assert "shop.py::refund#function is defined at line 4" in (found := agent.told(agent.after, *agent.search))
    assert "till.py: pay 4" in found

    project.write({"shop.py": FILES["shop.py"].replace("(amount)", "(amount, card)")})
    broke = agent.told(agent.after, *agent.edit)
    assert "BREAKS 1 uses of shop.py::charge" in broke
    assert ("till.py: pay 3" in broke, "refund" in broke) == (True, False)

    caller.call("save_working_state", name="cards", plan="Take cards\nthen more")
    assert agent.told(agent.compaction) == ""
    offer = agent.told(agent.after, *agent.search)
    assert "- shop.py: charge" in offer
    assert "latest first: cards" in offer
    assert "compaction" not in agent.told(agent.after, *agent.search)
    automatic, own = caller.call("list_working_states")["states"]
    assert (automatic["name"].startswith("compacted-"), own["plan"]) == (True, "Take cards")


def test_a_briefing_and_edits_that_break_nothing_or_the_syntax(service, tmp_path):
    project = service.index(FILES)
    project.call("learn_from_changes", message="Refunds are idempotent", symbol_ids=["refund"])
    agent = Agent(service.with_new_key("read"), tmp_path, "claude-code", project)
    briefing = agent.told(agent.start)
    assert all(part in briefing for part in ("shop.py", "Refunds are idempotent", "extract_conventions"))

    project.write({"shop.py": FILES["shop.py"].replace("return 0", "return 1")})
    assert agent.told(agent.after, *agent.edit) == ""
    project.write({"shop.py": FILES["shop.py"].replace("refund():", "refund(:")})
    said = agent.told(agent.after, *agent.edit)
    assert ("shop.py no longer parses" in said, "BREAKS" in said) == (True, False)
    assert agent.told(agent.after, "Grep", {"pattern": "nowhere"}) == ""


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("cd src && grep -rn -A 3 --include '*.py' charge . | head", "charge"),
        ("git grep -e 'charge('", "charge"),
        (r"rg -t py '\bgröße\b'", "größe"),
        ("rg 'charge|refund'", None),
        ("grep 'two words' a; grep charge", None),
        ("pytest | grep charge", None),
        ("echo 'grep charge", None),
    ],
)
def test_only_a_search_of_files_for_a_bare_name_is_asked_about(command, name):
    asked = question_of({"hook_event_name": "PostToolUse", "cwd": "/", "tool_input": {"command": command}})
    assert (asked and asked[1]["name"]) == name
