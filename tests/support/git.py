"""Real git repositories, and a server that hands them out over HTTP on loopback."""

import base64
import os
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.service import write_files

_ISOLATED = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def run_git(folder, *arguments):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, env=os.environ | _ISOLATED, capture_output=True, check=True)
    return done.stdout.decode().strip()


def commit(folder, files, message="Change files"):
    """Makes `folder` a repository if it is none. Returns the commit id."""
    write_files(folder, files)
    if not (folder / ".git").exists():
        run_git(folder, "init", "-q", "-b", "main")
    run_git(folder, "add", "--all", "--force")
    run_git(folder, "commit", "-q", "--allow-empty", "-m", message)
    return run_git(folder, "rev-parse", "HEAD")


class GitServer(ThreadingHTTPServer):
    """Serves `folder/OWNER/NAME.git`. The owner `private` needs the token."""

    def __init__(self, folder, token):
        super().__init__(("127.0.0.1", 0), GitHandler)
        self.folder, self.token = folder, token
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []  # (path, Authorization)
        self.moved = {}  # the new URL of each `OWNER/NAME` that was renamed
        self.refusals = {}  # (status, text) for each `OWNER/NAME` that is refused
        self.open = threading.Event()  # requests hang while it is clear
        self.open.set()

    def work_tree(self, name):
        return self.folder / f"{name}.git"


class GitHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["Authorization"]))
        self.server.open.wait()
        expected = base64.b64encode(f"x-access-token:{self.server.token}".encode()).decode()
        if self.path.startswith("/private/") and self.headers["Authorization"] != f"Basic {expected}":
            return self.answer(401, {"WWW-Authenticate": 'Basic realm="git"'})
        name, _, rest = self.path[1:].partition(".git/")
        if name in self.server.moved:
            return self.answer(301, {"Location": f"{self.server.moved[name]}/{rest}"})
        if name in self.server.refusals:
            status, text = self.server.refusals[name]
            return self.answer(status, {"Content-Type": "text/plain"}, text)
        path, _, query = self.path.partition("?")
        environment = {
            "GIT_PROJECT_ROOT": str(self.server.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers["Git-Protocol"] or "",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers["Content-Type"] or "",
            "HTTP_CONTENT_ENCODING": self.headers["Content-Encoding"] or "",
        }
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        reply = subprocess.run(
            ["git", "http-backend"], input=body, env=os.environ | _ISOLATED | environment, capture_output=True
        ).stdout
        status = reply[8:11] if reply.startswith(b"Status: ") else b"200"
        self.wfile.write(b"HTTP/1.0 %b -\r\n%b" % (status, reply))
        return None

    do_POST = do_GET  # noqa: N815

    def answer(self, status, headers, text=""):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving_git(folder, token=""):
    with GitServer(folder, token) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.open.set()
            server.shutdown()
