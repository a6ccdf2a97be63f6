"""GitLab, whose groups nest."""

import base64
import hmac
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from msgspec import Struct, field
from msgspec.json import decode as from_json

from symhive.base.errors import NotFoundError
from symhive.base.hosts.host import (
    Api,
    Comment,
    Created,
    Delivery,
    Headers,
    Host,
    Hosted,
    Page,
    Pull,
    all_pages,
    is_same_secret,
)

_LISTING = "per_page=100&order_by=id&sort=asc"
_SIGNING_TOKEN = "whsec_"
_SIGNED_WITHIN_SECONDS = 300


class _Project(Struct):
    id: int
    path_with_namespace: str
    visibility: str = ""
    repository_access_level: str = "enabled"  # a public project may show its code to members only
    archived: bool | None = False
    forked_from_project: Any = None
    marked_for_deletion_on: str | None = None

    def hosted(self) -> Hosted:
        is_public = self.visibility == "public" and self.repository_access_level == "enabled"
        is_fork = bool(self.forked_from_project)
        return Hosted(str(self.id), self.path_with_namespace, is_public, is_fork, bool(self.archived))

    @property
    def has_code(self) -> bool:
        """A deleted project lingers for some days, and a project may be for issues alone."""
        return not self.marked_for_deletion_on and self.repository_access_level != "disabled"


class _MergeRequest(Struct):
    state: str
    target_branch: str
    sha: str | None = None


class _Note(Struct):
    id: int
    body: str


class _EventProject(Struct):
    path_with_namespace: str = ""
    git_http_url: str = ""
    default_branch: str | None = None


class _Kind(Struct):
    object_kind: str = ""
    event_name: str = ""
    path_with_namespace: str = ""  # in an event about a project as such


class _Change(Struct):
    iid: int = 0
    action: str | None = None
    oldrev: str | None = None  # only if commits were pushed


class _Event(Struct):
    project: _EventProject
    ref: str = ""
    after: str = ""
    object_attributes: _Change = field(default_factory=_Change)
    changes: dict[str, Any] = {}


class GitLab(Host):
    kind = "gitlab"
    git_user = "oauth2"
    owners_are = "group or user"
    probe = "projects?membership=true&simple=true&per_page=1"

    @classmethod
    def api_of(cls, url: str) -> str:
        return f"{url}/api/v4"

    def _listings(self, api: Api, owner: str) -> Iterator[str]:
        # By default the list leaves out subgroups, and includes other groups' projects that are shared with this one.
        yield f"groups/{quote(owner, safe='')}/projects?include_subgroups=true&with_shared=false&{_LISTING}"
        if "/" not in owner:
            yield f"users/{owner}/projects?{_LISTING}"

    def _page(self, api: Api, url: str) -> Page:
        rows, next_url, _ = api.ask(list[_Project], url)
        return Page([each.hosted() for each in rows if each.has_code], next_url)

    def repository(self, api: Api, name: str) -> Hosted:
        if not (project := api.ask(_Project, _project(name)).value).has_code:
            raise NotFoundError(f"{name} has no code any more.")
        return project.hosted()

    def pull(self, api: Api, name: str, number: int) -> Pull:
        found = api.ask(_MergeRequest, f"{_project(name)}/merge_requests/{number}").value
        ref = f"refs/merge-requests/{number}/head"
        return Pull(number, found.state == "opened", found.target_branch, found.sha or "", ref, name)

    def comments(self, api: Api, name: str, number: int) -> Iterator[Comment]:
        for each in all_pages(api, list[_Note], f"{_project(name)}/merge_requests/{number}/notes?per_page=100"):
            yield Comment(each.id, each.body)

    def comment(self, api: Api, name: str, number: int, text: str, comment_id: int = 0) -> int:
        method, place = ("PUT", f"notes/{comment_id}") if comment_id else ("POST", "notes")
        return api.ask(Created, f"{_project(name)}/merge_requests/{number}/{place}", method, {"body": text}).value.id

    @classmethod
    def is_signed(cls, headers: Headers, payload: bytes, secret: str) -> bool:
        """A webhook has a secret token, which is sent as it is, or a signing token of Standard Webhooks."""
        if "webhook-signature" not in headers or not secret.startswith(_SIGNING_TOKEN):
            return is_same_secret(secret, headers.get("x-gitlab-token", ""))
        sent_at = headers.get("webhook-timestamp", "")
        if not (sent_at.isdecimal() and abs(time.time() - float(sent_at)) <= _SIGNED_WITHIN_SECONDS):
            return False
        signed = f"{headers.get('webhook-id', '')}.{sent_at}.".encode() + payload
        digest = hmac.digest(base64.b64decode(secret.removeprefix(_SIGNING_TOKEN) + "=="), signed, "sha256")
        expected = f"v1,{base64.b64encode(digest).decode()}"
        return any(is_same_secret(expected, each) for each in headers["webhook-signature"].split())

    @classmethod
    def delivery(cls, headers: Headers, payload: bytes) -> Delivery | None:
        """The kind is read from the payload, since the header is the same for all of an instance's system hooks."""
        kind = from_json(payload, type=_Kind)
        if kind.event_name.startswith("project_") and kind.path_with_namespace:
            return Delivery(kind.path_with_namespace, changes_listing=True)
        if (name := kind.object_kind or kind.event_name) not in ("push", "tag_push", "merge_request"):
            return None
        event = from_json(payload, type=_Event)
        project, change = event.project, event.object_attributes
        about = Delivery(project.path_with_namespace, project.git_http_url, {}, project.default_branch or "")
        if name != "merge_request":
            return about._replace(pushed={event.ref: event.after})
        has_changed = change.action in ("open", "reopen") or change.oldrev or "target_branch" in event.changes
        return about._replace(pull=change.iid if has_changed else 0)


def _project(name: str) -> str:
    return f"projects/{quote(name, safe='')}"
