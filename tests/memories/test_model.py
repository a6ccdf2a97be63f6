import json
import secrets
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.service import Refused, running_service, wait_until


class Chat(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        self.server.open.wait()
        pause = self.server.pauses.pop(0) if self.server.pauses else None
        self.send_response(429 if pause else self.server.status)
        self.send_header("Retry-After", pause or "")
        self.end_headers()
        choice = {"message": {"content": self.server.text}, "finish_reason": self.server.finish_reason}
        self.wfile.write(json.dumps({"choices": [choice]}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def endpoint():
    with ThreadingHTTPServer(("127.0.0.1", 0), Chat) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def configured(endpoint, tmp_path_factory):
    settings = {"URL": f"http://127.0.0.1:{endpoint.server_port}/v1/", "NAME": "mock", "KEY": "sesame"}
    variables = {f"SYMHIVE_MODEL_{name}": value for name, value in settings.items()}
    with running_service(tmp_path_factory.mktemp("model"), no_proxy="127.0.0.1", **variables) as service:
        yield service


@pytest.fixture
def project(configured, endpoint):
    endpoint.requests, endpoint.status, endpoint.text = [], 200, "Takes\nmoney."
    endpoint.pauses, endpoint.finish_reason, endpoint.open = [], "stop", threading.Event()
    endpoint.open.set()
    return configured.index({"a.py": f"def charge(card):\n    return '{secrets.token_hex(4)}'\n"})


def summaries(project, **arguments):
    return [row["summary"] for row in project.call("summarize_symbols", **arguments)["symbols"]]


def test_it_is_off_by_default(service):
    project = service.index({"a.py": "def charge(card):\n    return 1\n"})
    with pytest.raises(Refused, match="No model is configured"):
        project.text("summarize_symbols", file_path="a.py")
    with pytest.raises(Refused, match="No model is configured"):
        project.call("scaffold_symbol", name="refund", use_model=True)


def test_a_summary_is_written_once_for_the_same_code(configured, project, endpoint):
    code = (project.root / "a.py").read_text()
    assert "a.py::charge#function: Takes money." in project.text("summarize_symbols", file_path="a.py")
    assert summaries(configured.index({"b.py": code}), symbol_ids="charge") == ["Takes money."]
    [(path, authorization, body)] = endpoint.requests
    assert (path, authorization, body["model"]) == ("/v1/chat/completions", "Bearer sesame", "mock")
    assert code in body["messages"][0]["content"]
    endpoint.text = "Is new."
    project.write({"a.py": code.replace("card", "till")})
    assert summaries(project, file_path="a.py", wait=False) == [None]
    wait_until(lambda: summaries(project, file_path="a.py", wait=False) == ["Is new."])
    assert len(endpoint.requests) == 2


def test_asking_again_meanwhile_sends_no_prompt_twice(project, endpoint):
    def ask(_):
        return project.call("summarize_symbols", file_path="a.py", wait=False)["notes"][-1]

    endpoint.open.clear()
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(ask, range(8)))) == 1  # each names the same job
    endpoint.open.set()
    assert summaries(project, file_path="a.py") == ["Takes money."]
    assert len(endpoint.requests) == 1


def test_a_rate_limit_is_waited_out_unless_it_is_long(project, endpoint):
    endpoint.pauses = ["3600"]
    with pytest.raises(Refused, match="answered 429"):
        summaries(project, file_path="a.py")
    endpoint.pauses = ["0", "Wed, 21 Oct 2015 07:28:00 GMT"]
    assert summaries(project, file_path="a.py") == ["Takes money."]
    assert len(endpoint.requests) == 4


def test_a_reply_that_was_cut_off_is_not_kept(project, endpoint):
    endpoint.text, endpoint.finish_reason = "Takes", "length"
    with pytest.raises(Refused, match="cut off"):
        summaries(project, file_path="a.py")
    endpoint.text, endpoint.finish_reason = "Takes it all.", "stop"
    assert "The last try failed" in project.text("summarize_symbols", file_path="a.py", wait=False)
    assert summaries(project, file_path="a.py") == ["Takes it all."]


def test_a_scaffold_goes_to_the_model_only_on_request(project, endpoint):
    endpoint.text = "Here:\n```python\ndef refund(card):\n    return 2\n```"
    assert "NotImplementedError" in project.call("scaffold_symbol", name="refund")["scaffold"]
    assert not endpoint.requests
    written = project.call("scaffold_symbol", name="refund", use_model=True)
    assert written["scaffold"] == "def refund(card):\n    return 2"


def test_neither_a_personal_caller_nor_a_reader_sends_code(project, endpoint):
    for caller, reason in ((project.using(personal=1), "Personal"), (project.with_new_key("read"), "write")):
        with pytest.raises(Refused, match=reason):
            summaries(caller, file_path="a.py")
    assert not endpoint.requests


def test_a_failure_names_its_cause_and_is_not_cached(project, endpoint):
    for endpoint.status, endpoint.text, cause in ((401, "No", "MODEL_KEY"), (200, None, "no text")):
        with pytest.raises(Refused, match=cause):
            summaries(project, file_path="a.py")
    endpoint.text = "Works."
    assert summaries(project, file_path="a.py") == ["Works."]
