"""Makes format-1.tar.gz: a data folder, a backup and two indexed folders, as an old version wrote them.

    git worktree add /tmp/old 00e672b && /tmp/old/scripts/symhive --version
    python -m tests.upgrade.make_fixture /tmp/old/.venv/bin/python

Never make it with a later version. A new store format gets an archive of its own.
"""

import json
import shutil
import sys
import tarfile

from tests.support import service as services
from tests.support.git import commit
from tests.support.released import ARCHIVE, OLD_PASSWORD, PASSWORD, ROOT
from tests.support.service import running_service, wait_until

# Workers record their host's name, which does not belong in a committed file.
LAUNCHER = """#!{python}
import socket
socket.gethostname = lambda: "fixture"
from symhive_cli.main import main
main()
"""
SHOP = {
    "cart.py": "def total(items):\n    return round(sum(item.price * item.count for item in items), 2)\n",
    "checkout.py": "from cart import total\n\n\ndef checkout(items):\n    return total(items)\n",
    "prod.tfvars": f'region = "eu-west-1"\ndb_password = "{OLD_PASSWORD}"\n',
    "draft.py": "def left_out(): ...\n",
}
BILLING = {"invoice.py": "def invoice(order):\n    return {'order': order.id, 'due': order.total}\n"}


def use(service):
    """Returns the secrets that were handed out, and the answers that a later version must give too."""
    shop = service.index(ROOT / "shop", extra_ignore_patterns=["draft.py"])
    billing = service.index(ROOT / "billing")
    service.call("unwatch_folder", path=str(billing.root))
    shop.write({"prod.tfvars": SHOP["prod.tfvars"].replace(OLD_PASSWORD, PASSWORD)})
    wait_until(lambda: PASSWORD in shop.call("get_file_content", file_path="prod.tfvars")["content"])

    grants = {"reader": ("read", ["shop"]), "writer": ("write", ["*"]), "pattern": ("write", ["bill*"])}
    keys = {
        name: service.json("POST", "/v1/keys", {"name": name, "role": role, "repos": repos})
        for name, (role, repos) in (grants | {"revoked": ("read", ["*"])}).items()
    }
    service.json("DELETE", f"/v1/keys/{keys['revoked']['id']}")

    writer = service.using(keys["writer"]["key"])
    lessons = {"shop": ("Fixed double billing: round once", "total"), "billing": ("Invoices are final", "invoice")}
    for repo, (message, symbol) in lessons.items():
        writer.call("learn_from_changes", repo=repo, message=message, symbol_ids=[symbol], tags=["money"])
    writer.call("save_working_state", name="refunds", plan="Add refunds", decisions=["Keep cents"], files=["cart.py"])
    return {
        "secrets": {name: key["key"] for name, key in keys.items()},
        "keys": service.json("GET", "/v1/keys")["keys"],
        "memories": {repo: writer.call("list_memories", repo=repo)["memories"] for repo in lessons},
        "working_state": writer.call("restore_working_state", name="refunds"),
    }


def without_owner(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return None if member.name.endswith((".sample", "redis/log")) else member


def main(python):
    ROOT.mkdir()
    try:
        launcher = ROOT / "symhive"
        launcher.write_text(LAUNCHER.format(python=python))
        launcher.chmod(0o700)
        services.SYMHIVE = str(launcher)
        commit(ROOT / "shop", SHOP)
        commit(ROOT / "billing", BILLING)
        with running_service(ROOT) as service:
            (ROOT / "answers.json").write_text(json.dumps(use(service), indent=1))
            service.cli("backup", str(ROOT / "team.backup")).check_returncode()
        with tarfile.open(ARCHIVE, "w:gz") as archive:
            for name in ("home", "team.backup", "shop", "billing", "answers.json"):
                archive.add(ROOT / name, name, filter=without_owner)
    finally:
        shutil.rmtree(ROOT)


if __name__ == "__main__":
    main(sys.argv[1])
