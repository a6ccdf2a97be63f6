"""Stand-ins for git hosts on loopback, written from each host's API documentation. Git itself is real."""

import base64
import hmac
import itertools
import json
import re
import threading
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from urllib.parse import parse_qsl, unquote, urlsplit

import jwt

from tests.support.git import GitHandler, commit, run_git, serving_git

SECRET = "hush"
PAGE_SIZE = 2
NOT_FOUND = 404, {}, {"message": "Not Found"}
_ids = itertools.count(1)


@dataclass
class Project:
    name: str
    is_public: bool = False
    is_fork: bool = False
    is_archived: bool = False
    id: int = field(default_factory=lambda: next(_ids))


def basic(login):
    return f"Basic {base64.b64encode(login.encode()).decode()}"


def signature(body):
    return hmac.digest(SECRET.encode(), body, "sha256").hex()


class StandIn:
    """What all hosts have. A subclass gives its routes, the shapes of its JSON, and its events."""

    def __init__(self, server):
        self.server, self.url, self.token = server, server.url, f"{self.kind}-token"
        self.projects, self.comments = {}, {}  # by name; and (project's id, text) by id
        self.redirects = {}  # the project that had each old name
        self.unlisted = set()  # names that a listing misses, as when its pages shift
        self.scripted = []  # (status, headers, body) of the next replies
        self.loses_replies = 0  # how many new comments are made, and answered with an error
        self.authorizations = set()

    def create(self, name, files=None, **flags):
        self.projects[name] = Project(name, **flags)
        return self.commit(name, files or {"a.py": ""})

    def commit(self, name, files):
        return commit(self.server.work_tree(name), files)

    def rename(self, old, new):
        project = self.redirects[old] = self.projects[new] = self.projects.pop(old)
        project.name = new
        self.server.work_tree(new).parent.mkdir(exist_ok=True)
        self.server.work_tree(old).rename(self.server.work_tree(new))

    def propose(self, name, files):
        """Adds a commit to the repository's one pull request, whose number is 7."""
        tree = self.server.work_tree(name)
        run_git(tree, "checkout", "-q", *(["work"] if run_git(tree, "branch", "--list", "work") else ["-b", "work"]))
        head = commit(tree, files)
        run_git(tree, "checkout", "-q", "main")
        run_git(tree, "update-ref", self.pull_ref, head)
        return head

    def head_of(self, name):
        return run_git(self.server.work_tree(name), "rev-parse", "work")

    def comments_on(self, name):
        return {key: text for key, (project, text) in self.comments.copy().items() if project == self.projects[name].id}

    def deliver(self, service, event, payload):
        body = json.dumps(payload).encode()
        return service.using("").http.post(f"/v1/webhooks/{self.kind}", content=body, headers=self.headers(event, body))

    def allows_git(self, name, authorization):
        return self.projects[name].is_public or authorization == basic(f"{self.git_user}:{self.token}")

    def allows_api(self, authorization):
        return authorization == f"Bearer {self.token}"

    def reply(self, method, url, authorization, body):
        if self.scripted:
            return self.scripted.pop(0)
        if authorization and not self.allows_api(authorization):
            return 401, {}, {"message": "Bad credentials"}
        self.asked, self.is_known = urlsplit(self.url + url), bool(authorization)
        for pattern, answer in self.routes().items():
            if found := re.fullmatch(pattern, f"{method} {self.asked.path.removeprefix(self.api)}"):
                return answer(*map(unquote, found.groups()), *([body] if body else ()))
        return NOT_FOUND

    def listing(self, owner, nested=True):
        below = [each for each in self.projects.values() if each.name.startswith(f"{owner}/")]
        below = [each for each in below if nested or each.name.rpartition("/")[0] == owner]
        shown = [each for each in below if each.name not in self.unlisted and (self.is_known or each.is_public)]
        return self.paged([self.row(each) for each in sorted(shown, key=lambda each: each.id)]) if below else NOT_FOUND

    def paged(self, rows):
        query = dict(parse_qsl(self.asked.query))
        page = int(query.pop("page", 1))
        following = self.asked._replace(query="&".join([*map("=".join, query.items()), f"page={page + 1}"])).geturl()
        return self.page(rows[(page - 1) * PAGE_SIZE : page * PAGE_SIZE], following * (page * PAGE_SIZE < len(rows)))

    def page(self, rows, following):
        return 200, {"Link": f'<{following}>; rel="next"'} if following else {}, rows

    def repository(self, name):
        project = self.projects.get(name) or self.redirects.get(name)
        is_shown = project in self.projects.values() and (self.is_known or project.is_public)
        return (200, {}, self.row(project)) if is_shown else NOT_FOUND

    def list_comments(self, name):
        return self.paged([{"id": key, **self.wrapped(text)} for key, text in self.comments_on(name).items()])

    def add_comment(self, name, body):
        self.comments[key := next(_ids)] = (self.projects[name].id, self.unwrapped(body))
        if self.loses_replies:
            self.loses_replies -= 1
            return 502, {}, {}
        return 201, {}, {"id": key}

    def edit_comment(self, name, key, body):
        if int(key) not in self.comments:
            return NOT_FOUND
        self.comments[int(key)] = (self.projects[name].id, self.unwrapped(body))
        return 200, {}, {"id": int(key)}

    def wrapped(self, text):
        return {"body": text}

    def unwrapped(self, body):
        return body["body"]


class Forgejo(StandIn):
    kind, api, git_user, pull_ref = "forgejo", "/api/v1/", "x-access-token", "refs/pull/7/head"

    def allows_api(self, authorization):
        return authorization == f"token {self.token}"

    def routes(self):
        repo = "repos/([^/]+/[^/]+)"
        return {
            r"GET orgs/(\w+)/repos": self.listing,
            f"GET {repo}": self.repository,
            f"GET {repo}/pulls/7": self.pull,
            f"GET {repo}/issues/7/comments": self.list_comments,
            f"POST {repo}/issues/7/comments": self.add_comment,
            rf"PATCH {repo}/issues/comments/(\d+)": self.edit_comment,
        }

    def page(self, rows, following):
        """As behind a proxy, it links to another address than the one at which it was asked."""
        return super().page(rows, following.replace("http:", "https:"))

    def row(self, project):
        flags = {"private": not project.is_public, "fork": project.is_fork, "archived": project.is_archived}
        return {"id": project.id, "full_name": project.name, "clone_url": f"{self.url}/{project.name}.git", **flags}

    def pull(self, name):
        ends = {"base": {"ref": "main", "sha": "0" * 40}, "head": {"ref": "work", "sha": self.head_of(name)}}
        return 200, {}, {"state": "open", **ends}

    def headers(self, event, body):
        return {"X-Forgejo-Event": event, "X-Forgejo-Signature": signature(body)}

    def pushed(self, name, head):
        repository = self.row(self.projects[name]) | {"default_branch": "main"}
        return "push", {"ref": "refs/heads/main", "after": head, "repository": repository}

    def proposed(self, name):
        return "pull_request", {"action": "synchronized", "number": 7, "repository": self.row(self.projects[name])}

    def created(self, name):
        return "repository", {"action": "created", "repository": self.row(self.projects[name])}


class GitHubApp(Forgejo):
    """It knows only an App, whose tokens last `lifetime` seconds."""

    kind, api = "github", "/api/v3/"
    public_key, lifetime, installed_by = None, 3600, "ongithub"

    def __init__(self, server):
        super().__init__(server)
        self.expiries = {}

    def allows_git(self, name, authorization):
        return any(authorization == basic(f"x-access-token:{each}") for each in self._valid())

    def allows_api(self, authorization):
        if (token := authorization.removeprefix("Bearer ")) in self.expiries:
            self.is_app = False
            return token in self._valid()
        claims = jwt.decode(token, self.public_key, ["RS256"], issuer="1234")
        self.is_app = True
        return claims["exp"] <= time.time() + 600

    def _valid(self):
        return [token for token, expiry in self.expiries.copy().items() if time.time() < expiry]

    def routes(self):
        if self.is_known and self.is_app:
            return {
                "GET app": lambda: (200, {}, {"id": 1234}),
                f"GET users/{self.installed_by}/installation": lambda: (200, {}, {"id": 5}),
                "POST app/installations/5/access_tokens": self.grant,
            }
        return super().routes() | {"GET installation/repositories": self.installed}

    def grant(self):
        self.expiries[token := f"ghs_{next(_ids)}"] = expiry = time.time() + self.lifetime
        return 201, {}, {"token": token, "expires_at": f"{datetime.fromtimestamp(expiry, UTC):%Y-%m-%dT%H:%M:%SZ}"}

    def installed(self):
        status, headers, rows = self.listing(self.installed_by)
        return status, headers, {"repositories": rows}

    page = StandIn.page

    def headers(self, event, body):
        return {"X-GitHub-Event": event, "X-Hub-Signature-256": f"sha256={signature(body)}"}

    def proposed(self, name):
        event, payload = super().proposed(name)
        return event, payload | {"action": "synchronize"}

    def created(self, name):
        return "installation_repositories", {"installation": {"id": 5, "account": {"login": self.installed_by}}}


class GitLab(StandIn):
    kind, api, git_user, pull_ref = "gitlab", "/api/v4/", "oauth2", "refs/merge-requests/7/head"

    def routes(self):
        request = "projects/([^/]+)/merge_requests/7"
        return {
            "GET projects": lambda: (200, {}, []),
            "GET groups/([^/]+)/projects": lambda group: self.listing(group, "subgroups=true" in self.asked.query),
            "GET projects/([^/]+)": self.repository,
            f"GET {request}": self.pull,
            f"GET {request}/notes": self.list_comments,
            f"POST {request}/notes": self.add_comment,
            rf"PUT {request}/notes/(\d+)": self.edit_comment,
        }

    def row(self, project):
        visibility, origin = "public" if project.is_public else "internal", {"forked_from_project": {"id": 0}}
        row = {"id": project.id, "path_with_namespace": project.name, "archived": project.is_archived}
        return row | {"visibility": visibility} | (origin if project.is_fork else {})

    def pull(self, name):
        return 200, {}, {"iid": 7, "state": "opened", "target_branch": "main", "sha": self.head_of(name)}

    def headers(self, event, body):
        return {"X-Gitlab-Event": event, "X-Gitlab-Token": SECRET}

    def _project(self, name):
        return {"path_with_namespace": name, "git_http_url": f"{self.url}/{name}.git", "default_branch": "main"}

    def pushed(self, name, head):
        push = {"ref": "refs/heads/main", "after": head, "project": self._project(name)}
        return "Push Hook", {"object_kind": "push", **push}

    def proposed(self, name):
        about = {"project": self._project(name), "object_attributes": {"iid": 7, "action": "update", "oldrev": "1"}}
        return "Merge Request Hook", {"object_kind": "merge_request", **about}

    def created(self, name):
        return "Project Hook", {"event_name": "project_create", "path_with_namespace": name}


class Bitbucket(StandIn):
    """It takes a user's API token, which the API wants with an e-mail address and git with a fixed name."""

    kind, api, git_user, pull_ref = "bitbucket", "/2.0/", "x-bitbucket-api-token-auth", "refs/heads/work"

    def allows_api(self, authorization):
        return authorization == basic(f"ana@example.com:{self.token}")

    def routes(self):
        request = "repositories/([^/]+/[^/]+)/pullrequests/7"
        return {
            "GET repositories/([^/]+)": self.listing,
            "GET repositories/([^/]+/[^/]+)": self.repository,
            f"GET {request}": self.pull,
            f"GET {request}/comments": self.list_comments,
            f"POST {request}/comments": self.add_comment,
            rf"PUT {request}/comments/(\d+)": self.edit_comment,
        }

    def page(self, rows, following):
        return 200, {}, {"values": rows} | ({"next": following} if following else {})

    def row(self, project):
        row = {"uuid": f"{{{project.id}}}", "full_name": project.name, "is_private": not project.is_public}
        return row | {"parent": {"full_name": "other/origin"} if project.is_fork else None}

    def pull(self, name):
        source = {"branch": {"name": "work"}, "commit": {"hash": self.head_of(name)[:12]}}
        ends = {"source": source | {"repository": {"full_name": name}}, "destination": {"branch": {"name": "main"}}}
        return 200, {}, {"id": 7, "state": "OPEN", **ends}

    def wrapped(self, text):
        return {"content": {"raw": text}}

    def unwrapped(self, body):
        return body["content"]["raw"]

    def headers(self, event, body):
        return {"X-Event-Key": event, "X-Hub-Signature": f"sha256={signature(body)}"}

    def pushed(self, name, head):
        change = {"old": None, "new": {"type": "branch", "name": "main", "target": {"hash": head}}}
        return "repo:push", {"repository": self.row(self.projects[name]), "push": {"changes": [change]}}

    def proposed(self, name):
        return "pullrequest:updated", {"repository": self.row(self.projects[name]), "pullrequest": {"id": 7}}

    def created(self, name):
        return "repo:created", {"repository": self.row(self.projects[name])}


class _Handler(GitHandler):
    def do_GET(self):  # noqa: N802
        host, authorization = self.server.host, self.headers["Authorization"]
        host.authorizations.add(authorization)
        if self.path.startswith(host.api):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "null")
            with self.server.one_at_a_time:
                status, headers, reply = host.reply(self.command, self.path, authorization, body)
            return self.answer(status, headers, json.dumps(reply))
        name = self.path[1:].partition(".git/")[0]
        if name in host.projects and not host.allows_git(name, authorization):
            return self.answer(401, {"WWW-Authenticate": 'Basic realm="git"'})
        return super().do_GET()

    do_POST = do_PUT = do_PATCH = do_GET  # noqa: N815


@contextmanager
def serving_hosts(folder):
    """One of each, by its kind."""
    with ExitStack() as stack:
        hosts = {}
        for kind in (GitHubApp, GitLab, Forgejo, Bitbucket):
            server = stack.enter_context(serving_git(folder / kind.kind))
            server.RequestHandlerClass, server.host, server.one_at_a_time = _Handler, kind(server), threading.Lock()
            hosts[kind.kind] = server.host
        yield hosts


def commits(service, prefix):
    """The indexed commit of each repository whose name starts so."""
    rows = service.call("list_repos", max_results=100)["repos"]
    return {each["repo"]: each.get("commit") for each in rows if each["repo"].startswith(prefix)}
