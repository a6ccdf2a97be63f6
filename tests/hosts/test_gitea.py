"""Against a real Gitea. Put a `gitea` program on the PATH to run this; conda-forge has one."""

import base64
import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from tests.support.service import PATIENCE, free_port, running_service, wait_until

pytestmark = pytest.mark.skipif(not shutil.which("gitea"), reason="needs gitea")

CONFIG = """
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
[webhook]
ALLOWED_HOST_LIST = loopback
[api]
MAX_RESPONSE_ITEMS = 2
[oauth2]
ENABLED = false
[cron.update_checker]
ENABLED = false
"""
BILLING = "def charge(amount):\n    return amount\n"
SHOP = "from billing import charge\n\ndef checkout():\n    return charge(1)\n"
# All that the documentation says a token needs.
SCOPES = ["read:organization", "read:user", "read:repository", "write:issue"]


class Gitea(httpx.Client):
    """Its administrator's way to it."""

    def __init__(self, url):
        super().__init__(base_url=f"{url}/api/v1", auth=("ana", "a password"), timeout=PATIENCE, trust_env=False)
        self.url = url

    def call(self, method, path, **body):
        response = self.request(method, path, json=body or None)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def is_up(self):
        with suppress(httpx.TransportError):
            return self.get("version").is_success
        return False

    def create(self, name, files):
        owner, _, short = name.partition("/")
        self.call("POST", f"orgs/{owner}/repos", name=short, private=True, default_branch="main")
        return self.push(name, files)

    def push(self, name, files, branch="main", **options):
        changes = []
        for path, text in files.items():
            old = self.get(f"repos/{name}/contents/{path}", params={"ref": branch})
            found = old.json() if old.is_success else None
            operation = {"operation": "update", "sha": found["sha"]} if found else {"operation": "create"}
            changes.append({"path": path, "content": base64.b64encode(text.encode()).decode(), **operation})
        return self.call("POST", f"repos/{name}/contents", files=changes, branch=branch, **options)["commit"]["sha"]


@pytest.fixture
def folder():
    """Outside pytest's own, which only its owner can enter."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as made:
        yield Path(made)


@pytest.fixture
def gitea(folder):
    (folder / "app.ini").write_text(CONFIG.format(port=(port := free_port())))
    command = ["gitea", "--work-path", folder, "--config", folder / "app.ini"]
    options = {"env": {"HOME": str(folder), "PATH": os.environ["PATH"]}, "cwd": folder, "stdin": subprocess.DEVNULL}
    if os.getuid() == 0:  # Gitea does not run as root
        options["user"] = "nobody"
        for path in (folder, folder / "app.ini"):
            shutil.chown(path, "nobody")
    user = ["--admin", "--username", "ana", "--password", "a password", "--email", "ana@example.com"]
    for arguments in (["migrate"], ["admin", "user", "create", *user]):
        done = subprocess.run([*command, *arguments], capture_output=True, text=True, **options)
        assert not done.returncode, done.stdout + done.stderr
    with (
        (folder / "output").open("wb") as log,
        subprocess.Popen([*command, "web"], stdout=log, stderr=log, **options) as process,
        Gitea(f"http://127.0.0.1:{port}") as server,
    ):
        try:
            wait_until(server.is_up, "Gitea to start")
            token = server.call("POST", "users/ana/tokens", name="tests", scopes=["all"])["sha1"]
            server.login, server.auth = server.auth, ("ana", token)  # checking a password is slow
            yield server
        finally:
            process.kill()


@pytest.mark.timeout(300)
def test_a_private_organisation_from_its_token_to_a_reviewed_pull_request(gitea, tmp_path):
    gitea.call("POST", "orgs", username="acme", visibility="private")
    gitea.create("acme/shop", {"billing.py": BILLING, "shop.py": SHOP})
    for name in ("acme/second", "acme/third"):  # for a second page
        gitea.create(name, {"a.py": ""})
    token = gitea.post("users/ana/tokens", json={"name": "symhive", "scopes": SCOPES}, auth=gitea.login).json()["sha1"]
    settings = {
        "SYMHIVE_GIT_HOSTS": f"gitea={gitea.url}",
        "SYMHIVE_WEBHOOK_SECRET": "hush",
        "SYMHIVE_REVIEW_PULLS": "acme/*",
        "SYMHIVE_POLL_SECONDS": "0",  # so that only a webhook can tell of a change
    }
    with running_service(tmp_path / "service", **settings) as service:

        def commits():
            return {each["repo"]: each.get("commit") for each in service.call("list_repos")["repos"]}

        def comments():
            return [(each["id"], each["body"]) for each in gitea.call("GET", "repos/acme/shop/issues/1/comments")]

        def hook(content_type):
            config = {"url": f"{service.url}/v1/webhooks/gitea", "content_type": content_type, "secret": "hush"}
            return {"type": "gitea", "active": True, "events": ["push", "pull_request", "repository"], "config": config}

        assert "Only public repositories" in service.call("index_repos", owner=f"{gitea.url}/acme")["notes"][-1]
        service.call("vault_store", key=f"host/{gitea.url}", value=token)
        assert "Indexed 3 of 3 repositories" in service.cli("index", "--owner", f"{gitea.url}/acme").stdout
        checks = {each["name"]: each["detail"] for each in service.json("GET", "/v1/checks")["checks"]}
        assert checks[gitea.url.removeprefix("http://")] == "the token works"

        hook_id = gitea.call("POST", "orgs/acme/hooks", **hook("form"))["id"]
        head = gitea.push("acme/shop", {"refunds.py": "def refund(): ...\n"})
        wait_until(lambda: commits()["acme/shop"] == head, "the push")
        assert service.call("get_symbol", repo="acme/shop", symbol_id="refund")

        gitea.call("PATCH", f"orgs/acme/hooks/{hook_id}", **hook("json"))
        head = gitea.create("acme/fresh", {"fresh.py": "def fresh(): ...\n"})
        wait_until(lambda: commits().get("acme/fresh") == head, "the new repository")

        gitea.push("acme/shop", {"billing.py": BILLING.replace("amount)", "amount, currency)")}, new_branch="money")
        gitea.call("POST", "repos/acme/shop/pulls", title="Currencies", base="main", head="money")
        [(comment_id, text)] = wait_until(comments, "the comment")
        assert "1 change breaks other code" in text and "breaks `shop.py:4` in `checkout`" in text
        head = gitea.push("acme/shop", {"shop.py": SHOP.replace("(1)", "(1, 'EUR')")}, branch="money")
        wait_until(lambda: head[:7] in comments()[-1][1], "the update")
        [(same_id, text)] = comments()
        assert same_id == comment_id and "no breakage found" in text

        # Gitea announces a deletion, and not a rename, which the next push reveals.
        gitea.call("PATCH", "repos/acme/second", name="renamed")
        head = gitea.push("acme/renamed", {"a.py": "def moved(): ...\n"})
        wait_until(lambda: commits().get("acme/renamed") == head, "the rename")
        gitea.call("DELETE", "repos/acme/third")
        wait_until(lambda: sorted(commits()) == ["acme/fresh", "acme/renamed", "acme/shop"], "the deletion")
        assert token not in service.log()
