"""From a folder or a repository as a user typed it to the `Source` that may be indexed."""

import os
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from symhive.base.errors import ForbiddenError, InvalidError, NotFoundError
from symhive.base.hosts.configured import all_hosts
from symhive.base.hosts.host import Host
from symhive.base.privacy import SECRET_FOLDERS, holds_a_home
from symhive.base.settings import Settings
from symhive.store.connection import this_host
from symhive.store.repos import Source

_SEGMENT = re.compile(r"(?!\.+$)(?!-)[\w.~-]{1,255}", re.ASCII)
_SSH = re.compile(r"(?:ssh://[\w.-]+@([\w.-]+)(?::\d+)?/|[\w.-]+@([\w.-]+):/?)(.+)")
_LOGIN_BEFORE_HOST = re.compile(r"(?s).*@(?=(?:[\w.-]+\.[a-zA-Z]{2,}|[\w.-]+:\d+|\d+(?:\.\d+){3})/[^/@]+/[^/@])")
_LOGIN = re.compile(r"(?s)[^/:]*:(?!\d+/[^/@]+/).*@|[^/]*@")  # `host:port/owner/name@ref` has none
_BAD_REF = re.compile(r"^[-+/]|[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{")


def folder_source(typed: str, settings: Settings, *, admin: bool) -> Source:
    typed = unquote(urlsplit(typed).path) if typed.startswith("file:///") else typed
    if not typed.strip() or "\0" in typed:
        raise InvalidError("The path is empty or malformed. Give the absolute path of a folder.")
    if re.match(r"\s*\w+://", typed):
        raise InvalidError(f"{without_login(typed.strip())} is a URL. Give it to index_repo, or give a folder's path.")
    if not typed.startswith(("/", "~")):  # the server's working folder is not the caller's
        raise InvalidError(f"{typed!r} is a relative path. Give the absolute path of a folder.")
    folder = _real(typed)
    # This comes before any look at the disk, so that a refusal does not tell which folders exist.
    roots = [_real(root.strip()) for root in re.split(f"[,{os.pathsep}]", settings.roots) if root.strip()]
    if (roots or not admin) and not any(folder.is_relative_to(root) for root in roots):
        raise ForbiddenError(f"{typed} is outside SYMHIVE_ROOTS. Ask an admin to add it there.")
    if holds_a_home(folder):
        raise ForbiddenError(f"{folder} is the root or a home folder. Index a project's folder inside it.")
    if SECRET_FOLDERS.intersection(folder.parts) or folder.is_relative_to(_real(settings.home) / "redis"):
        raise ForbiddenError(f"{folder} holds credentials or private data. Index a project's folder.")
    if not os.path.isdir(folder):  # noqa: PTH112 (`Path.is_dir` raises for a name that is too long)
        if os.path.lexists(folder):
            raise InvalidError(f"{folder} is a file. Give the folder that holds it.")
        raise NotFoundError(f"There is no folder {folder}. Give an absolute path on the machine that runs symhive.")
    return Source(folder.name, this_host(settings), root=str(folder))


def _real(path: str) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 (`Path` raises for an unknown user)


def url_source(typed: str, ref: str | None, settings: Settings) -> Source:
    """Takes `owner/name`, `owner/name@ref`, and https or `git@` URLs, also with `.git` or `/tree/BRANCH`."""
    host, path = _split_host(typed.strip(), settings)
    page = re.fullmatch(host.ref_page, path)
    path, page_ref = page.groups() if page else (path, "")
    path, _, at_ref = path.partition("@")
    name = path.strip("/").removesuffix(".git")
    segments = name.split("/")
    too_deep = len(segments) > 2 and not host.nests_owners
    if len(segments) < 2 or too_deep or not all(map(_SEGMENT.fullmatch, segments)):
        raise InvalidError(f"{name!r} does not name a repository. Write owner/name, or the repository's URL.")
    ref = (ref or "").strip() or at_ref or page_ref.strip("/")
    if _BAD_REF.search(ref):
        raise InvalidError(f"{ref!r} is not a ref. Give a branch, a tag or a full commit id.")
    ref = "" if ref == "HEAD" else ref
    return Source(f"{name}@{ref}" if ref else name, this_host(settings), url=host.clone_url(name), ref=ref)


def owner_of(typed: str, settings: Settings) -> tuple[Host, str]:
    """Takes `owner`, `owner/*` and the URL of the owner's page. On GitLab an owner may be `group/subgroup`."""
    host, path = _split_host(typed.strip(), settings)
    owner = re.sub(r"^(@|orgs/|groups/)|/(\*|repositories/?|-/.*|workspace/.*)?$", "", path)
    if not host.api_url:
        raise host.lacks_api()
    if not all(map(_SEGMENT.fullmatch, owner.split("/") if host.nests_owners else [owner])):
        raise InvalidError(f"{path!r} is no {host.owners_are} on {host.address}. Give its name, or list the URLs.")
    return host, owner


def without_login(typed: str) -> str:
    """A URL as it may be shown or stored: without its user, password and query.

    People paste passwords unescaped, with `/`, `@`, `#` or `?` in them, and a ref follows an `@` too. So the login
    ends at the last `@` before a host and a path, or failing that wherever a password could end.
    """
    address = re.sub(r"^\w+://", "", typed)
    is_url = ":" in typed.partition("@")[0]  # and not `owner/name@ref`
    login = (is_url and _LOGIN_BEFORE_HOST.match(address)) or _LOGIN.match(address)
    return typed.removesuffix(address) + address[login.end() if login else 0 :].partition("?")[0]


def _split_host(typed: str, settings: Settings) -> tuple[Host, str]:
    """The configured host that `typed` is on, and the path below it."""
    hosts = all_hosts(settings)
    if ssh := _SSH.fullmatch(typed):
        name = (ssh[1] or ssh[2]).lower()
        found = [(host, ssh[3]) for host in hosts if urlsplit(host.url).hostname == name]
    else:
        address = re.sub(r"^(?:\w+://)?(?:www\.)?|#.*", "", without_login(typed))
        name = address.partition("/")[0].lower()
        if "://" not in typed and not re.search("[.:]", name):
            return hosts[0], address
        holding = [host for host in hosts if address.lower().startswith(f"{host.address}/")]
        found = [(host, address[len(host.address) + 1 :]) for host in holding]
    if not found:
        raise ForbiddenError(f"{name or 'That'} is not a configured git host. Add it to SYMHIVE_GIT_HOSTS.")
    host, path = min(found, key=lambda each: len(each[1]))  # one host may lie in a folder of another
    return host, unquote(path)
