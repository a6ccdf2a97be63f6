"""A stand-in for GitHub on loopback: real git, and the listing API with its pages and rate limits."""

import json
import math
import time
from contextlib import contextmanager, suppress
from urllib.parse import parse_qsl, urlsplit

from tests.support.git import GitHandler, serving_git


class Api:
    """It lies under /api/v3, as an Enterprise server's does."""

    def __init__(self):
        self.owners = {}  # by `orgs/NAME`, `users/NAME` or `user`: the rows of the listing
        self.login = "nobody"
        self.page_size = 100
        self.quota = self.left = 5000  # requests in each window
        self.window_seconds = 1
        self.scripted = []  # (status, headers, body) of the next replies
        self.git_refusals = []  # the statuses of git's next requests
        self.quiet_until = 0
        self.too_early = 0  # requests that came although the last reply had said to wait

    def add(self, owner, name, **flags):
        self.owners.setdefault(owner, []).append({"full_name": name, "fork": False, "archived": False, **flags})

    def reply(self, url):
        self.too_early += time.time() < self.quiet_until
        if self.scripted:
            reply = self.scripted.pop(0)
            self.quiet_until = time.time() + int(reply[1].get("Retry-After", 0))
            return reply
        if not self.left and time.time() < self.quiet_until:
            return 403, self._limits(), {"message": "API rate limit exceeded"}
        self.left = (self.left or self.quota) - 1
        if not self.left:
            self.quiet_until = math.ceil(time.time() + self.window_seconds)
        status, headers, body = self._route(urlsplit(url))
        return status, headers | self._limits(), body

    def _limits(self):
        return {"x-ratelimit-remaining": self.left, "x-ratelimit-reset": math.ceil(self.quiet_until)}

    def _route(self, url):
        path, query = url.path.removeprefix("/api/v3/"), dict(parse_qsl(url.query))
        if path in ("user", "rate_limit"):
            return 200, {}, {"login": self.login}
        if (rows := self.owners.get(path.removesuffix("/repos"))) is None:
            return 404, {}, {"message": "Not Found"}
        page, size = int(query.get("page", 1)), min(int(query.get("per_page", 30)), self.page_size)
        following = url._replace(query=f"per_page={size}&page={page + 1}").geturl()
        headers = {"Link": f'<{following}>; rel="next"'} if page * size < len(rows) else {}
        return 200, headers, rows[(page - 1) * size : page * size]


class _Handler(GitHandler):
    def do_GET(self):  # noqa: N802
        if not self.path.startswith("/api/v3/"):
            with suppress(IndexError):
                return self.send_error(self.server.api.git_refusals.pop())
            return super().do_GET()
        status, headers, body = 401, {}, {"message": "Bad credentials"}
        if self.headers["Authorization"] == f"Bearer {self.server.token}":
            status, headers, body = self.server.api.reply(self.server.url + self.path)
        return self.answer(status, headers, json.dumps(body))


@contextmanager
def serving_github(folder, token="ghp_token-for-tests"):
    """The server's `settings` point a service at it."""
    with serving_git(folder, token) as server:
        server.RequestHandlerClass, server.api = _Handler, Api()
        server.settings = {"SYMHIVE_GITHUB_URL": server.url, "GITHUB_TOKEN": token}
        yield server
