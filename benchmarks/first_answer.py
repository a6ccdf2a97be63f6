"""Through `symhive mcp`: the first answer from a stopped service, the bridge's cost a call, and the hooks.

python -m benchmarks.first_answer FOLDER   (its first 300 source files are copied)
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from http.client import HTTPConnection
from pathlib import Path

from tests.support.bridge import User
from tests.support.git import commit

FILES, STARTS, CLIENTS, CALLS, HOOKS = 300, 5, 10, 1000, 20
SUFFIXES = (".py", ".ts", ".js", ".go", ".java", ".rs")


def sample_of(folder, target):
    for path in [each for each in sorted(folder.rglob("*")) if each.suffix in SUFFIXES][:FILES]:
        (copy := target / path.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)
    return target


def timed(action, *arguments, **options):
    started = time.perf_counter()
    action(*arguments, **options)
    return (time.perf_counter() - started) * 1000


def report(title, samples):
    print(f"{title:48}median {statistics.median(samples):8.2f} ms, worst {max(samples):8.2f}")


def first_answer(user, project, clients):
    """Milliseconds until every client has had its `initialize`, and its first search, answered."""
    started = time.perf_counter()
    with ExitStack() as stack:
        stack.callback(user.run, "uninstall", "--yes", "--delete-data")
        bridges = [stack.enter_context(user.bridge(project)) for _ in range(clients)]
        for bridge in bridges:
            bridge.open()
        opened = time.perf_counter()
        for bridge in bridges:
            bridge.ask("tools/list")
            found = bridge.ask("tools/call", name="search_symbols", arguments={"query": "get"})["result"]
            assert not found["isError"], found
        return (opened - started) * 1000, (time.perf_counter() - started) * 1000


def bridge_cost(user, bridge, project):
    """The same call by turns, through the bridge and straight to the server."""
    data = user.home / ".symhive"
    connection = HTTPConnection((data / "server.url").read_text().removeprefix("http://"))
    params = {"name": "search_symbols", "arguments": {"query": "get", "max_results": 5}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    headers = {
        "Authorization": f"Bearer {(data / 'admin.key').read_text().strip()}",
        "Accept": "application/json, text/event-stream",
        "Content-Type": "application/json",
        "MCP-Protocol-Version": "2025-11-25",
        "X-Symhive-Repo": str(project),
    }

    def direct():
        connection.request("POST", "/mcp", body, headers)
        json.load(connection.getresponse())

    pairs = [(timed(direct), timed(bridge.ask, "tools/call", **params)) for _ in range(CALLS)]
    report("a search over HTTP", [pair[0] for pair in pairs])
    report("the same through the bridge", [pair[1] for pair in pairs])


def hooks(user, project, title):
    installed = json.loads((user.home / ".claude/skills/symhive/hooks/hooks.json").read_text())["hooks"]
    largest = max((each for each in project.rglob("*") if each.is_file()), key=lambda each: each.stat().st_size)
    edit = {"tool_input": {"file_path": str(largest), "old_string": "return"}}
    for name, fields in (("SessionStart", {}), ("PreToolUse", edit)):
        event = json.dumps({"hook_event_name": name, "cwd": str(project), **fields})
        command, outputs = installed[name][0]["hooks"][0]["command"], []

        def run(command=command, event=event, outputs=outputs):
            outputs.append(subprocess.check_output(command, shell=True, env=user.environment, input=event.encode()))

        samples = [timed(run) for _ in range(HOOKS)]
        report(f"{name}, {title}, {sum(map(bool, outputs))} of {HOOKS} spoke", samples)


def main(folder):
    with tempfile.TemporaryDirectory() as scratch:
        user, project = User(Path(scratch, "home")), sample_of(folder, Path(scratch, "project"))
        commit(project, {})  # a folder that is no checkout is not indexed unasked
        for clients, starts in ((1, STARTS), (CLIENTS, 1)):
            opened, answered = zip(*(first_answer(user, project, clients) for _ in range(starts)), strict=True)
            report(f"launch of {clients} to initialize", opened)
            report(f"launch of {clients} to the first answer", answered)
        user.run("setup", "--yes", "--client", "claude-code")
        with ExitStack() as stack:
            stack.callback(user.run, "down")
            bridge = stack.enter_context(user.bridge(project))
            bridge.open()
            bridge.text("get_repo_map")
            bridge_cost(user, bridge, project)
            hooks(user, project, "service up")
        hooks(user, project, "service down")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
