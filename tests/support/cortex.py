"""A stand-in for Firekeep's Cortex, with the shapes and the limits of its three routes."""

import json
import threading
from contextlib import contextmanager
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

KEY = "cortex-internal-key"
Tags = Annotated[list[Annotated[str, Meta(max_length=100)]], Meta(max_length=20)]


class Lesson(Struct):
    action: Annotated[str, Meta(min_length=1, max_length=5000)]
    outcome: Annotated[str, Meta(min_length=1, max_length=5000)]
    tags: Tags = []
    domain: Annotated[str, Meta(min_length=1, max_length=200)] = "general"


class Question(Struct):
    task: Annotated[str, Meta(min_length=1, max_length=2000)]
    tags: Tags = []
    top_k: Annotated[int, Meta(ge=1, le=100)] = 5
    token_budget: Annotated[int, Meta(ge=50, le=10_000)] = 600


class Cortex(ThreadingHTTPServer):
    def reset(self):
        self.memories, self.requests = [], []
        self.fault = None  # a status and a body for every request; the status 0 hangs up

    def add(self, text, domain="general", tags=(), source="action_log", timestamp=None):
        timestamp = timestamp or datetime.now(UTC).isoformat()
        self.memories.append((text, {"domain": domain, "tags": list(tags), "source": source, "timestamp": timestamp}))

    def learn(self, body):
        lesson = msgspec.json.decode(body, type=Lesson)
        self.add(f"{lesson.action}. The outcome was: {lesson.outcome}.", lesson.domain, lesson.tags)
        return [{"status": "stored"}]

    def recall(self, body):
        """Every memory counts as near the task. What comes from the graph has no domain."""
        asked = msgspec.json.decode(body, type=Question)
        found = [
            {"store": "vector", "content": text, "score": 1, "metadata": about if about["domain"] else {"name": "x"}}
            for text, about in self.memories
            if not asked.tags or set(asked.tags) & set(about["tags"])
        ][: asked.top_k]
        return [{"context_block": " ".join(each["content"] for each in found), "sources": found, "score": 1}]

    def export(self, _):
        """As in the real one, no line has the domain."""
        lines = [
            {"type": "memory", "text": text, "metadata": {}, "tags": about["tags"], "source": about["source"]}
            | {"namespace": "default", "created_at": about["timestamp"]}
            for text, about in self.memories
        ]
        return [*lines, {"type": "node", "id": "1", "properties": {}}, {"type": "edge", "source": "1", "target": "1"}]


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        cortex, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        cortex.requests.append((self.path, body.decode()))
        routes = {"POST /memory/learn": cortex.learn, "POST /memory/recall": cortex.recall}
        route = (routes | {"GET /memory/export": cortex.export})[f"{self.command} {self.path.partition('?')[0]}"]
        try:
            refusal = cortex.fault or (self.headers["X-API-Key"] != KEY and (401, ""))
            status, text = refusal or (200, "\n".join(map(json.dumps, route(body))))
        except msgspec.ValidationError:
            status, text = 422, ""
        if status:
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(text.encode())

    do_GET = do_POST = answer  # noqa: N815

    def log_message(self, *_):
        pass


@contextmanager
def serving_cortex():
    with Cortex(("127.0.0.1", 0), Handler) as server:
        server.settings = {
            "FIREKEEP_CORTEX_URL": f"http://127.0.0.1:{server.server_port}/",
            "FIREKEEP_INTERNAL_KEY": KEY,
        }
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()
