"""A question ends in time, stops when its caller leaves, and says so when it is incomplete."""

import asyncio
import json
import socket
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit

import pytest

from symhive.base import deadline, turns
from symhive.base.deadline import AbandonedError, OverdueError, Question, asking, checkpoint, time_is_up
from symhive.base.lazy import Once
from symhive.runtime.timekeeper import Timekeeper
from tests.support.bridge import User
from tests.support.processes import children, novel_code, paused
from tests.support.service import PATIENCE, running_service, wait_until

MODERN = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
}
MODERN_HEADERS = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": "get_file_tree"}


def over_mcp(headers, **meta):
    params = {"name": "get_file_tree", "_meta": meta}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    return "/mcp", {"Accept": "application/json, text/event-stream", **headers}, body


WAYS = {
    "REST": ("/v1/tools/get_file_tree", {}, {}),
    "SSE": ("/v1/tools/get_file_tree", {"Accept": "text/event-stream"}, {}),
    "MCP": over_mcp({}),
    "MCP with progress": over_mcp({}, progressToken=1),
    "MCP 2026": over_mcp(MODERN_HEADERS, **MODERN),
    "MCP 2026 with progress": over_mcp(MODERN_HEADERS, **MODERN, progressToken=1),
}


def abandoned(service):
    label = 'symhive_tool_calls_total{outcome="abandoned",tool="get_file_tree"} '
    return sum(
        float(line.removeprefix(label)) for line in service.http.get("/metrics").text.split("\n") if label in line
    )


def under_way(service):
    """Apart from the question that asks this."""
    return service.call("health", max_results=1)["sections"]["capacity"]["questions"] - 1


def test_a_question_stops_when_its_caller_leaves(service, tmp_path):
    address = urlsplit(service.url)
    with paused(children(service, "parse")):  # so that every question about the new repository waits
        repo = service.call("index_folder", path=str(service.new_folder(novel_code(3))), wait=False)["repo"]
        for way, (path, headers, body) in WAYS.items():
            before, data = abandoned(service), json.dumps(body)
            headers = {**service.using(repo=repo).headers, **headers, "Host": address.netloc}
            headers |= {"Content-Type": "application/json", "Content-Length": len(data)}
            lines = [f"POST {path} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items()), "", data]
            with socket.create_connection((address.hostname, address.port)) as connection:
                connection.sendall("\r\n".join(lines).encode())
                wait_until(lambda: under_way(service), f"the question over {way}")
            wait_until(lambda: abandoned(service) > before, f"the end of the question over {way}")  # noqa: B023
        before = abandoned(service)
        with User(tmp_path, SYMHIVE_URL=service.url, SYMHIVE_KEY=service.key).bridge(tmp_path) as bridge:
            bridge.open()
            bridge.send(id=7, method="tools/call", params={"name": "get_file_tree", "arguments": {"repo": repo}})
            wait_until(lambda: under_way(service))
            bridge.send(method="notifications/cancelled", params={"requestId": 7})
            wait_until(lambda: abandoned(service) > before)
    assert "Traceback" not in service.log()


def spin_until(event):
    while not event.is_set():
        checkpoint()


def test_work_on_a_thread_stops_with_its_question():
    started, fates = threading.Event(), []

    def work():
        started.set()
        try:
            spin_until(threading.Event())
        except AbandonedError:
            fates.append("stopped")

    async def ask():
        async with Timekeeper().timing("any", only_reads=True):
            await asyncio.to_thread(work)

    async def leave():
        asked = asyncio.create_task(ask())
        await asyncio.to_thread(started.wait)
        asked.cancel()

    asyncio.run(leave())
    assert fates == ["stopped"]


def test_an_overdue_question_fails_but_what_it_builds_for_all_is_finished(monkeypatch):
    monkeypatch.setenv("SYMHIVE_ANSWER_SECONDS", "0.01")
    monkeypatch.setattr(deadline, "GRACE_SECONDS", 0)
    once, has_failed = Once(), threading.Event()

    def build():
        spin_until(has_failed)
        time.sleep(turns.SLICE_SECONDS)  # so that the next checkpoint looks
        return "partial" if time_is_up() else "whole"

    async def ask():
        with pytest.raises(OverdueError):
            async with Timekeeper().timing("any", only_reads=True):
                await asyncio.to_thread(once.get, "key", build)
        has_failed.set()

    asyncio.run(ask())
    assert once.made == {"key": "whole"}


def test_a_wait_for_a_job_outlasts_the_deadline(monkeypatch):
    monkeypatch.setenv("SYMHIVE_ANSWER_SECONDS", "0.01")
    monkeypatch.setattr(deadline, "GRACE_SECONDS", 0)

    async def ask():
        async with Timekeeper().timing("any", only_reads=True):
            with deadline.waiting_for_job():
                return await asyncio.sleep(0.05, "done")

    assert asyncio.run(ask()) == "done"


def test_an_edit_is_never_told_to_give_what_it_has():
    with asking(Question(0, may_be_partial=False)):
        assert not time_is_up()
    with asking(Question(0)) as question:
        assert time_is_up()
    assert question.was_cut_short


def test_heavy_work_goes_on_beside_a_lookup_that_never_ends(monkeypatch):
    monkeypatch.setattr(deadline, "LOOKUP_SECONDS", PATIENCE)
    done = threading.Event()

    def look_up():
        with suppress(OverdueError), asking(Question(PATIENCE)):
            spin_until(done)

    lookup = threading.Thread(target=look_up)
    lookup.start()
    with asking(Question(PATIENCE, usual_cpu_seconds=1)) as heavy:
        for _ in range(5):
            heavy.look()
    is_still_asking = lookup.is_alive()
    done.set()
    assert is_still_asking


def test_an_answer_that_was_cut_short_says_so_whatever_its_budget(tmp_path):
    with running_service(tmp_path, "--workers", "1", SYMHIVE_ANSWER_SECONDS="0.000001") as hurried:
        project = hurried.index({"a.py": "def unused(): ...\n", "b.py": "def idle(): ...\n"})
        text = project.text("find_dead_code", max_tokens=1)
        assert "Incomplete: its 1e-06 s ran out" in text and "file_pattern" in text
        assert "def unused" in project.text("get_symbol", symbol_id="unused")
        project.call("batch_rename", symbol_id="unused", new_name="spare")
        assert "def spare" in (project.root / "a.py").read_text()
