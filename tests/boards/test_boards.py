import sys
import time
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest

from symhive.base.board_link import board_in
from symhive.store.team import boards
from symhive_api.markdown import tree_of
from tests.support.bridge import User
from tests.support.processes import redis_of
from tests.support.service import PATIENCE, Refused, wait_until

ASKED = {"context": "Retries", "draft_questions": [{"question": "How often?", "choices": ["Once", "Twice"]}, "And?"]}
SKIPPED = {"action": "skipped"}


@pytest.fixture(scope="module")
def project(service):
    return service.index({"a.py": "def charge(): ...\n"})


@pytest.fixture
def agent(service, project):
    redis_of(service).delete("symhive:board:watchers")  # another test may have listed the boards just now
    return project.with_new_key("write", [project.repo])


def answer(person, board_id, *replies, **more):
    return person.json("POST", f"/v1/boards/{board_id}/answer", {"replies": replies, **more})


def test_with_nobody_to_ask_the_questions_come_back_and_the_board_stays_open(service, agent):
    text = agent.text("decision_board", **ASKED, wait_seconds=3600)
    assert text.startswith("Nobody is at the board") and text.endswith("1. How often?\n   - Once\n   - Twice\n2. And?")
    board_id = board_in(text)
    assert agent.call("decision_board", **ASKED)["url"] == f"{service.url}/#decisions?board={board_id}"
    answer(service, board_id, {"action": "answered", "choice": "Twice", "text": "at most"}, SKIPPED)
    expected = 'Answered by "admin":\n1. "How often?" answered: "Twice"\n > at most\n2. "And?" skipped'
    assert agent.text("decision_board_check", board_id=board_id) == expected


def test_an_agent_waits_for_somebody_who_may_answer_and_has_the_list_in_view(service, agent):
    for bystander in (service.with_new_key("read"), service.with_new_key("write", ["other"])):
        bystander.json("GET", "/v1/boards")
    assert agent.call("decision_board", **ASKED, wait_seconds=3600)["status"] == "unattended"
    service.json("GET", "/v1/boards")
    assert agent.call("decision_board", **ASKED, wait_seconds=1)["status"] == "waiting"


def test_the_first_of_many_answers_wins(service, agent):
    board_id = agent.call("decision_board", **ASKED)["board_id"]

    def attempt(number):
        body = {"replies": [SKIPPED, {"action": "answered", "text": str(number)}], "remember": [1]}
        return service.http.post(f"/v1/boards/{board_id}/answer", json=body).status_code

    with ThreadPoolExecutor(6) as pool:
        statuses = list(pool.map(attempt, range(6)))
    assert sorted(statuses) == [200] + [409] * 5
    winner = str(statuses.index(200))
    assert agent.call("decision_board_check", board_id=board_id)["questions"][1]["reply"]["text"] == winner
    assert [each["message"] for each in agent.call("list_memories")["memories"]] == [f"And?\nDecided: {winner}"]


@pytest.mark.parametrize(
    ("replies", "remember"),
    [
        ([SKIPPED], []),
        ([{"action": "answered", "choice": "Never"}, SKIPPED], []),
        ([{"action": "answered", "text": " "}, SKIPPED], []),
        ([SKIPPED, SKIPPED], [0]),
        ([{"action": "confirmed"}, SKIPPED], [7]),
    ],
)
def test_a_wrong_answer_leaves_the_board_open(service, agent, replies, remember):
    board_id = agent.call("decision_board", **ASKED)["board_id"]
    with pytest.raises(Refused) as refusal:
        answer(service, board_id, *replies, remember=remember)
    assert (refusal.value.status, service.json("GET", f"/v1/boards/{board_id}")["answered_by"]) == (400, None)


def test_a_board_is_bound_by_keys_and_personal_mode(service, agent):
    board_id = agent.call("decision_board", **ASKED)["board_id"]
    path, outsider = f"/v1/boards/{board_id}", service.with_new_key("admin", ["other"])
    assert outsider.json("GET", "/v1/boards") == {"boards": []}
    assert [outsider.http.get(each).status_code for each in (path, f"{path}/evidence/0")] == [404, 404]
    for person, status in ((outsider, 404), (service.with_new_key("read"), 403), (service.using(personal=1), 403)):
        assert person.http.post(f"{path}/answer", json={"replies": [SKIPPED] * 2}).status_code == status
    with pytest.raises(Refused, match="no such board"):
        service.call("decision_board_check", board_id=board_id)
    with pytest.raises(Refused, match="Personal mode"):
        agent.using(personal=1).call("decision_board", **ASKED)

    about_nothing = service.with_new_key("write", ["other"]).call("decision_board", **ASKED)["board_id"]
    assert [each.http.get(f"/v1/boards/{about_nothing}").status_code for each in (agent, service)] == [404, 200]


def test_a_pass_opens_one_board_and_ends_with_its_key(service, agent):
    board_id, other = (agent.call("decision_board", **ASKED | {"context": each})["board_id"] for each in "ab")
    assert service.http.post(f"/v1/board-passes/{board_id}").status_code == 404
    guest = service.using(agent.json("POST", f"/v1/board-passes/{board_id}")["pass"])
    assert guest.json("GET", f"/v1/boards/{board_id}/evidence/0")["symbols"] == []
    for path in (f"/v1/boards/{other}", f"/v1/board-passes/{board_id}", "/v1/boards", "/v1/tools/vault_list", "/mcp"):
        assert [guest.http.request(method, path).status_code for method in ("GET", "POST")] == [401, 401]
    service.json("DELETE", f"/v1/keys/{agent.json('GET', '/v1/keys/me')['id']}")
    assert guest.http.get(f"/v1/boards/{board_id}").status_code == 401


def test_a_board_expires(service, agent):
    redis, board_id = redis_of(service), agent.call("decision_board", **ASKED)["board_id"]
    board = boards.get(redis, board_id)
    assert board.expires_at - board.created_at == pytest.approx(86_400)
    boards.add(redis, msgspec.structs.replace(board, context="Yesterday's", expires_at=time.time() - 1))
    assert board_id not in str(service.json("GET", "/v1/boards"))
    with pytest.raises(Refused, match="expires"):
        answer(service, board_id, SKIPPED, SKIPPED)


def test_markdown_holds_no_html_no_image_and_only_links_to_the_web():
    text = "<b>x</b> [a](javascript:alert(1)) [b](#keys) [c](https://example.test)"
    link = {"tag": "a", "children": ["c"], "href": "https://example.test"}
    assert msgspec.to_builtins(tree_of(text)) == [{"tag": "p", "children": [text.partition("[c]")[0], link]}]
    assert "img" not in str(tree_of("![x](https://example.test/x.png)"))
    assert b"deep" in msgspec.json.encode(tree_of("*" * 1990 + "deep" + "*" * 1990))


def test_the_bridge_opens_the_browser_for_a_client_that_asks_for_no_progress(service, project, agent, tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(
        f"#!{sys.executable}\nimport sys\nprint('noise')\nprint(sys.argv[1], file=open({str(opened)!r}, 'a'))"
    )
    browser.chmod(0o755)
    user = User(tmp_path / "home", SYMHIVE_URL=service.url, SYMHIVE_KEY=agent.key, BROWSER=str(browser))
    with user.bridge(project.root, "--toolsets", "team") as bridge:
        bridge.open()
        params = {"name": "decision_board", "arguments": ASKED | {"wait_seconds": PATIENCE}}
        bridge.send(id=7, method="tools/call", params=params)
        url = wait_until(lambda: opened.exists() and opened.read_text())
        assert url.startswith(f"{service.url}/#decisions?board=")
        answer(service.using(url.strip().partition("&pass=")[2]), board_in(url), SKIPPED, {"action": "confirmed"})
        assert bridge.receive()["result"]["content"][0]["text"].endswith('2. "And?" confirmed')


def test_a_bridge_without_a_display_does_not_wait(service, project, agent, tmp_path):
    user = User(tmp_path, SYMHIVE_URL=service.url, SYMHIVE_KEY=agent.key, BROWSER="", CI="1")
    with user.bridge(project.root, "--toolsets", "team") as bridge:
        bridge.open()
        reply = bridge.ask("tools/call", name="decision_board", arguments=ASKED, _meta={"progressToken": 1})
        assert reply["result"]["content"][0]["text"].startswith("Nobody is at the board")
