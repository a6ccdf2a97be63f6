"""The hosts that the settings name. symhive talks to no others."""

import re
from functools import lru_cache
from urllib.parse import urlsplit

from symhive.base.errors import InvalidError
from symhive.base.hosts.bitbucket import Bitbucket
from symhive.base.hosts.gitea import Forgejo, Gitea
from symhive.base.hosts.github import GitHub
from symhive.base.hosts.gitlab import GitLab
from symhive.base.hosts.host import Host
from symhive.base.settings import FromEnvironment, Settings

KINDS: dict[str, type[Host]] = {each.kind: each for each in (GitHub, GitLab, Gitea, Forgejo, Bitbucket)}
_WELL_KNOWN: dict[str | None, type[Host]] = {
    "github.com": GitHub,
    "gitlab.com": GitLab,
    "gitea.com": Gitea,
    "codeberg.org": Forgejo,
    "bitbucket.org": Bitbucket,
}
_SITE = re.compile(r"(?i)(?:ssh://[\w.-]+@|\w+://)(?:[\w.-]*|\[[\da-f:]+\])(?::\d+)?(?:/[^\s=;?#]*)?")


class HostSettings(FromEnvironment, frozen=True):
    git_hosts: str = ""  # more hosts, comma-separated: `gitlab.com,gitea=http://git.internal:3000`

    def __post_init__(self) -> None:
        _listed(self.git_hosts)  # so that `symhive config set` refuses a malformed list


def all_hosts(settings: Settings) -> tuple[Host, ...]:
    """The first is the default."""
    return _parsed(settings.github_url, settings.github_api_url, HostSettings.load().git_hosts)


def host_of(url: str, settings: Settings) -> Host:
    """The host of a repository. If the settings no longer name it, it is taken for one that speaks only git."""
    holding = [each for each in all_hosts(settings) if each.holds(url)]
    return max(holding, key=lambda each: len(each.url), default=Host("/".join(url.split("/")[:3])))


@lru_cache(maxsize=4)
def _parsed(github_url: str, github_api_url: str, others: str) -> tuple[Host, ...]:
    site = github_url.rstrip("/")
    # An Enterprise server's API is derived unless it is set, so that its token is never sent to github.com.
    is_set = github_api_url != Settings().github_api_url
    first = GitHub(site, github_api_url.rstrip("/") if is_set else GitHub.api_of(site), is_default=True)
    by_url: dict[str, Host] = {}
    for host in (first, *_listed(others)):
        by_url.setdefault(host.url.lower(), host)
    return tuple(by_url.values())


@lru_cache(maxsize=4)
def _listed(entries: str) -> list[Host]:
    return [_host(each.strip()) for each in entries.split(",") if each.strip()]


def _host(entry: str) -> Host:
    """No refusal quotes the entry, since it may hold a password."""
    name, _, url = (each.strip() for each in entry.rpartition("="))
    url = (url if "://" in url else f"https://{url}").rstrip("/")
    if "=" in name or not _SITE.fullmatch(url):
        raise InvalidError(
            "SYMHIVE_GIT_HOSTS is malformed. Separate hosts by commas and give no login, as in "
            "gitlab.com,gitea=https://git.example.com."
        )
    if name and name.lower() not in KINDS:
        raise InvalidError(f"SYMHIVE_GIT_HOSTS has a host of an unknown kind. Use one of: {', '.join(KINDS)}.")
    kind = KINDS.get(name.lower()) or _WELL_KNOWN.get(urlsplit(url).hostname, Host)
    return kind(url, kind.api_of(url))
