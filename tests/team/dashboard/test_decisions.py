import asyncio
from concurrent.futures import ThreadPoolExecutor
from queue import Queue

from playwright.sync_api import expect

from symhive.base.board_link import board_in
from tests.support.browser import MARKUP, card, check_accessible, open_screen, sign_in
from tests.support.service import PATIENCE

CODE = {"billing.py": 'def charge_card(card):\n    """Takes the money."""\n\ndef send_invoice(order): ...\n'}
QUESTIONS = [
    {"question": "How **often** may `charge_card` retry?", "choices": ["Once", f"Twice {MARKUP}"]},
    {"question": f"{MARKUP} [x](javascript:alert(1))\n\n```\n<script>{'long' * 60}\n```", "proposal": MARKUP},
    "Who gets the invoice?\n\n| Who | When |\n|---|---|\n| Buyer | At once |",
    "Anything else?",
]


async def ask(agent, heard):
    async def hear(progress, total, message):
        heard.put(message)

    async with agent.mcp() as client:
        arguments = {"context": f"Retries {MARKUP}", "draft_questions": QUESTIONS, "wait_seconds": 2 * PATIENCE}
        return (await client.call_tool("decision_board", arguments, progress_callback=hear)).content[0].text


def test_a_board_from_the_agents_call_to_its_answer(team, page):
    project, heard = team.index(CODE), Queue()
    project.call("learn_from_changes", message=f"A retry once charged twice {MARKUP}", symbol_ids="charge_card")
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(asyncio.run, ask(project.with_new_key("write"), heard))
        page.goto(heard.get(timeout=PATIENCE).removeprefix("Answer at "))
        sign_in(page, team.key)
        first, second, third, _ = (card(page, f"Question {number}") for number in range(1, 5))
        expect(first.locator("strong")).to_have_text("often")
        expect(first).to_contain_text(f"A retry once charged twice {MARKUP}")
        expect(second).to_contain_text(f"{MARKUP} [x](javascript:alert(1))")
        expect(third.get_by_role("link", name="send_invoice")).to_be_visible()
        expect(page.locator("main img, main script")).to_have_count(0)

        first.get_by_label(f"Twice {MARKUP}").check()
        first.get_by_label("Keep as a memory").check()
        second.get_by_label("Confirm").check()
        third.get_by_label("Answer").fill(f"The buyer\n{MARKUP}")
        first.get_by_role("link", name="charge_card").click()
        expect(first).to_be_hidden()
        page.go_back()
        expect(page.get_by_text("3 of 4 answered")).to_be_visible()
        check_accessible(page)
        page.get_by_role("button", name="Send answers").click()
        assert call.result(PATIENCE).splitlines() == [
            'Answered by "admin":',
            f'1. "How **often** may `charge_card` retry?" answered: "Twice {MARKUP}"',
            f'2. "{MARKUP} [x](javascript:alert(1)) ``` <script>longlonglongl…" confirmed: "{MARKUP}"',
            '3. "Who gets the invoice? | Who | When | |---|---| | Buyer | At once |" answered',
            " > The buyer",
            f" > {MARKUP}",
            '4. "Anything else?" skipped',
        ]
    expect(page.get_by_text("Sent to the agent. Kept as memories: 1.")).to_be_visible()
    expect(third).to_contain_text(f"The buyer\n{MARKUP}")
    [memory] = project.call("list_memories", tags="decision")["memories"]
    assert memory["message"].endswith(f"Decided: Twice {MARKUP}")
    assert [each["id"] for each in memory["symbols"]] == ["billing.py::charge_card#function"]


def test_a_board_is_found_in_the_list_keeps_its_draft_offline_and_shows_an_earlier_answer(team, desktop):
    project = team.index(CODE)
    asked = {"context": f"About **{project.repo}**", "draft_questions": ["Ship it?"]}
    board_id = project.using(browser=0).call("decision_board", **asked, wait_seconds=1)["board_id"]
    sign_in(desktop, team.key)
    open_screen(desktop, "Decisions")
    desktop.get_by_role("link", name=f"About {project.repo}").click()
    desktop.get_by_label("Answer").fill("Not yet")
    with desktop.expect_event("requestfailed", lambda request: f"{board_id}?" in request.url):
        desktop.route("**/v1/boards/*", lambda route: route.abort())
    expect(desktop.get_by_label("Answer")).to_have_value("Not yet")

    team.with_new_key("write").json("POST", f"/v1/boards/{board_id}/answer", {"replies": [{"action": "confirmed"}]})
    desktop.get_by_role("button", name="Send answers").click()
    expect(desktop.get_by_role("alert")).to_contain_text("test has already answered")
    desktop.unroute("**/v1/boards/*")
    expect(card(desktop, "Question 1")).to_contain_text("confirmed")


def test_a_pass_answers_its_board_without_signing_in(team, desktop):
    agent = team.index(CODE).with_new_key("write")
    events = agent.events("POST", "/v1/tools/decision_board", {"context": "", "draft_questions": ["Ship it?"]})
    url = next(events)[1]["message"].removeprefix("Answer at ")
    secret = agent.json("POST", f"/v1/board-passes/{board_in(url)}")["pass"]
    desktop.goto(f"{url}&pass={secret}")
    expect(desktop.get_by_text("No memory or symbol matches")).to_be_visible()
    desktop.get_by_label("Confirm").check()
    desktop.get_by_role("button", name="Send answers").click()
    expect(desktop.get_by_text("answered by test")).to_be_visible()
    assert agent.call("decision_board_check", board_id=board_in(url))["status"] == "answered"
    events.close()
