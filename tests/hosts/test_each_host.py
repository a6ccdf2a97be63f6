"""The same story on the stand-in for each host, and what is particular to one."""

import base64
import hmac
import time

import pytest

from symhive.base.errors import SymhiveError
from symhive.base.hosts.configured import all_hosts
from symhive.base.hosts.github import GitHub
from symhive.base.hosts.gitlab import GitLab
from symhive.base.hosts.host import Token
from symhive.base.settings import Settings
from symhive.runtime.sources import owner_of, url_source
from symhive_cli.project import published_names
from symhive_workers.hosts import github_app
from symhive_workers.hosts.api import HostApi
from tests.support.git import commit, run_git
from tests.support.hosts import commits
from tests.support.service import Refused, wait_until

FILES = {"billing.py": "def charge(amount): ...\n", "shop.py": "from billing import charge\ncharge(1)\n"}


@pytest.mark.parametrize("kind", ["github", "gitlab", "forgejo", "bitbucket"])
def test_a_private_owner_is_indexed_followed_and_reviewed(hive, hosts, kind):
    host, owner = hosts[kind], f"on{kind}"
    shop = f"{owner}/team/web/shop" if kind == "gitlab" else f"{owner}/shop"
    for name in (f"{owner}/fork", f"{owner}/other-fork"):
        host.create(name, is_fork=True)
    host.create(shop, FILES)  # on the second page
    assert hive.call("index_repos", owner=f"{host.url}/{owner}", forks=False)["indexed"] == 1

    head = host.commit(shop, {"b.py": ""})
    assert host.deliver(hive, *host.pushed(shop, head)).json() == {"refreshed": [shop]}
    expected = {shop: head, f"{owner}/fresh": host.create(f"{owner}/fresh")}
    assert host.deliver(hive, *host.created(f"{owner}/fresh")).json()["listing"] == [owner]
    wait_until(lambda: commits(hive, f"{owner}/") == expected)

    host.propose(shop, {"billing.py": "def charge(amount, currency): ...\n"})
    assert host.deliver(hive, *host.proposed(shop)).json()["reviewing"] == 7
    [(comment_id, text)] = wait_until(lambda: host.comments_on(shop)).items()
    assert "breaks `shop.py:2`" in text
    host.propose(shop, {"billing.py": "def charge(amount, currency='EUR'): ...\n"})
    host.deliver(hive, *host.proposed(shop))
    wait_until(lambda: "no breakage found" in host.comments_on(shop)[comment_id])
    assert len(host.comments_on(shop)) == 1

    event, payload = host.pushed(shop, "1" * 40)
    forged = dict.fromkeys(host.headers(event, b""), "guess")
    assert hive.using("").http.post(f"/v1/webhooks/{kind}", json=payload, headers=forged).status_code == 401
    assert all(host.allows_git(shop, sent) or host.allows_api(sent) for sent in host.authorizations - {None})
    assert host.token not in hive.log() and "ghs_" not in hive.log()


def test_hosts_are_listed_for_operators_without_their_tokens(hive, hosts):
    listed = hive.json("GET", "/v1/hosts")
    logins = {"github": "app", "gitlab": "vault", "forgejo": "vault", "bitbucket": "environment"}
    assert {each["kind"]: each["login"] for each in listed["hosts"]} == logins
    assert not [host for host in hosts.values() if host.token in str(listed)]
    with pytest.raises(Refused, match="for all repositories"):
        hive.with_new_key("admin", ["acme/*"]).json("GET", "/v1/hosts")


def test_an_installation_token_is_reused_and_renewed_before_it_expires(hosts, app_key, monkeypatch):
    stand_in = hosts["github"]
    host = GitHub(stand_in.url, GitHub.api_of(stand_in.url))

    def token(owner=stand_in.installed_by, key=app_key):
        return github_app.installation_token(host, "1234", key, owner)

    assert token() == token()
    assert token("stranger") is None
    monkeypatch.setattr(stand_in, "lifetime", 60)
    one_line = app_key.replace("\n", "\\n")
    assert token(key=one_line) != token(key=one_line)
    with pytest.raises(SymhiveError, match="private key cannot be read"):
        token(key="not a key")


def test_gitlab_says_how_long_to_wait_and_a_redirect_takes_no_token_to_another_host(hosts):
    stand_in, other = hosts["gitlab"], hosts["forgejo"]
    limit = {"RateLimit-Remaining": 0, "RateLimit-Reset": int(time.time()) + 1000}
    stand_in.scripted = [(429, limit, {}), (302, {"Location": f"{other.url}/api/v1/user"}, {})]
    before = set(other.authorizations)
    with HostApi(GitLab(stand_in.url, GitLab.api_of(stand_in.url)), Token(stand_in.token)) as api:
        with pytest.raises(SymhiveError, match="rate limit") as raised:
            api.ask(list, "projects")
        assert 900 < raised.value.seconds <= 1000
        with pytest.raises(SymhiveError, match="points outside itself"):
            api.ask(list, "projects")
    assert other.authorizations == before


@pytest.mark.parametrize(("age", "body", "is_taken"), [(0, b"{}", True), (0, b"[]", False), (600, b"{}", False)])
def test_a_signing_token_of_gitlab(age, body, is_taken):
    sent_at, key = str(int(time.time()) - age), b"k" * 32
    signed = base64.b64encode(hmac.digest(key, f"id.{sent_at}.{{}}".encode(), "sha256")).decode()
    headers = {"webhook-id": "id", "webhook-timestamp": sent_at, "webhook-signature": f"v1,old v1,{signed}"}
    assert GitLab.is_signed(headers, body, f"whsec_{base64.b64encode(key).decode()}") == is_taken


@pytest.fixture
def settings(monkeypatch):
    named = "gitlab.com, bitbucket.org/, codeberg.org, git.test, Gitea=https://git.test/tea"
    monkeypatch.setenv("SYMHIVE_GIT_HOSTS", named)
    return Settings()


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("https://gitlab.com/group/sub/app/-/tree/dev?ref_type=heads", "group/sub/app@dev"),
        ("git@gitlab.com:group/sub/app.git", "group/sub/app"),
        ("https://ana@bitbucket.org/team/app/src/dev/", "team/app@dev"),
        ("codeberg.org/team/app/src/branch/feature/x", "team/app@feature/x"),
        ("https://git.test/tea/team/app", "team/app"),
        ("https://git.test/group/sub/app/-/tree/dev", "group/sub/app@dev"),
    ],
)
def test_urls_as_each_host_shows_them(settings, typed, name):
    assert url_source(typed, None, settings).name == name


@pytest.mark.parametrize(
    ("typed", "kind", "owner"),
    [
        ("acme", "github", "acme"),
        ("gitlab.com/group/sub/*", "gitlab", "group/sub"),
        ("https://gitlab.com/groups/group/sub/-/shared", "gitlab", "group/sub"),
        ("https://bitbucket.org/team/workspace/overview/", "bitbucket", "team"),
        ("https://git.test/tea/team/", "gitea", "team"),
    ],
)
def test_owners_as_each_host_shows_them(settings, typed, kind, owner):
    host, name = owner_of(typed, settings)
    assert (host.kind, name) == (kind, owner)


def test_a_host_of_no_kind_or_a_wrong_one_says_how_to_name_it(settings, monkeypatch):
    with pytest.raises(SymhiveError, match=r"as in gitlab=https://git\.test"):
        owner_of("git.test/group", settings)
    monkeypatch.setenv("SYMHIVE_GIT_HOSTS", "gitlub=git.test")
    with pytest.raises(SymhiveError, match="github, gitlab, gitea"):
        all_hosts(settings)


def test_a_checkout_is_matched_with_the_namesake_on_its_own_host(hive, hosts, tmp_path):
    names = {}
    for host in (hosts["gitlab"], hosts["forgejo"]):
        host.create("twins/api", FILES)
        names[host.url] = hive.call("index_repo", url=f"{host.url}/twins/api")["repo"]
    assert len(set(names.values())) == 2
    commit(tmp_path, FILES)
    with_login = hosts["forgejo"].url.replace("//", "//ana:hunter2@")
    for origin, name in [*names.items(), (with_login, "twins/api-2"), ("git@work-alias:", "twins/api")]:
        run_git(tmp_path, "config", "remote.origin.url", f"{origin}/twins/api.git")
        asked = published_names(tmp_path)
        assert hive.http.get("/v1/repos/find", params={"name": asked}).json()["repo"] == name
        assert "hunter2" not in str(asked)
