"""Warm lookups through MCP and REST: latency for one client, and throughput for fifty.

python -m benchmarks.lookups FOLDER
"""

import asyncio
import json
import random
import re
import statistics
import sys
import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from tests.support.service import running_service

MODERN, LEGACY = "2026-07-28", "2025-11-25"
SAMPLES, CLIENTS = 300, 50


def lookups(project):
    files = project.call("get_file_tree", max_results=10_000, max_tokens=1_000_000)["files"]
    chance = random.Random(0)
    paths = chance.choices([each["path"] for each in files if each.get("symbols")], k=SAMPLES)
    symbols = [chance.choice(project.call("get_file_outline", file_path=path)["symbols"]) for path in paths]
    offered = {each["name"] for each in project.json("GET", "/v1/tools")["tools"]}
    wanted = {
        "get_symbol": [{"symbol_id": each["id"]} for each in symbols],
        "get_file_outline": [{"file_path": path} for path in paths],
        "search_symbols": [{"query": each["name"]} for each in symbols],
        "get_callers": [{"symbol_id": each["id"]} for each in symbols],
    }
    return {tool: calls for tool, calls in wanted.items() if tool in offered}


def encoded(project, revision, tool, arguments):
    """The bytes of one request: over MCP at that revision, or over REST without one."""
    headers = {**project.headers, "Host": "localhost", "Content-Type": "application/json"}
    path, body = f"/v1/tools/{tool}", arguments
    if revision:
        params = {"name": tool, "arguments": arguments}
        path, body = "/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        headers |= {"Accept": "application/json, text/event-stream", "MCP-Protocol-Version": revision}
    if revision == MODERN:
        headers |= {"Mcp-Method": "tools/call", "Mcp-Name": tool}
        params["_meta"] = {
            "io.modelcontextprotocol/protocolVersion": revision,
            "io.modelcontextprotocol/clientCapabilities": {},
        }
    payload = json.dumps(body)
    lines = [f"{name}: {value}" for name, value in {**headers, "Content-Length": len(payload)}.items()]
    return "\r\n".join([f"POST {path} HTTP/1.1", *lines, "", payload]).encode()


@asynccontextmanager
async def raw_client(project, revision):
    """One keep-alive connection, doing as little as a client can."""
    address = urlsplit(project.url)
    reader, writer = await asyncio.open_connection(address.hostname, address.port, limit=2**24)

    async def call(tool, arguments):
        writer.write(encoded(project, revision, tool, arguments))
        head = await reader.readuntil(b"\r\n\r\n")
        length = re.search(rb"content-length: (\d+)", head)
        body = await (reader.readexactly(int(length[1])) if length else reader.readuntil(b"\r\n0\r\n\r\n"))
        assert head.startswith(b"HTTP/1.1 200") and b'"isError":true' not in body, body

    yield call
    writer.close()


@asynccontextmanager
async def sdk_client(project, mode):
    async with project.mcp(mode=mode) as client:
        yield client.call_tool


async def latencies(label, connecting, calls):
    async with connecting as call:
        for tool, variants in calls.items():
            times = []
            for arguments in variants * 2:
                started = time.perf_counter()
                await call(tool, arguments)
                times.append((time.perf_counter() - started) * 1000)
            warm = statistics.quantiles(times[len(variants) :], n=20)
            print(f"{label:14}{tool:18} median {warm[9]:5.2f} ms   p95 {warm[18]:5.2f} ms")


async def throughput(project, revision, calls, server):
    mixed = [(tool, arguments) for tool, variants in calls.items() for arguments in variants]

    async def client(number):
        async with raw_client(project, revision) as call:
            for each in random.Random(number).choices(mixed, k=100):
                await call(*each)

    started, spent = time.perf_counter(), sum(server.cpu_times()[:2])
    await asyncio.gather(*map(client, range(CLIENTS)))
    rate = 100 * CLIENTS / (time.perf_counter() - started)
    cost = (sum(server.cpu_times()[:2]) - spent) * 1000 / (100 * CLIENTS)
    print(f"{CLIENTS} clients, {revision}: {rate:.0f} lookups a second, {cost:.2f} ms of server CPU each")


async def measure(service, project):
    calls = lookups(project)
    children = psutil.Process(service.process.pid).children()
    server = next(each for each in children if any(c.raddr for c in each.net_connections("tcp")))
    for revision in (MODERN, LEGACY, None):
        await latencies(revision or "REST", raw_client(project, revision), calls)
    for mode in ("auto", "legacy"):
        await latencies(f"SDK {mode}", sdk_client(project, mode), calls)
    for revision in (MODERN, LEGACY):
        await throughput(project, revision, calls, server)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, running_service(Path(scratch)) as running:
        asyncio.run(measure(running, running.index(Path(sys.argv[1]).resolve())))
