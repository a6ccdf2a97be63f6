"""The client as it is on Windows, as far as another system can show."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from symhive.base.errors import NotFoundError
from symhive.features.lookup import find_symbol, inside_folder, relative_path
from symhive_cli.setup import hooks
from symhive_cli.windows import without_url_slash
from tests.support.service import PATIENCE
from tests.support.views import view_of

PYPROJECT = Path(__file__).parents[2] / "pyproject.toml"
SHOP = "def charge(amount):\n    return amount\n"
# Runs each list of arguments as a command, or as the hook if it is empty, without what Windows lacks.
AS_ON_WINDOWS = """
import json, os, signal, sys
import filelock, psutil  # these pick their code by the real system
for module, names in ((os, "lockf fchown fchmod getuid O_NOFOLLOW"), (signal, "SIGALRM SIGKILL setitimer")):
    for name in names.split():
        delattr(module, name)
missing, commands = json.loads(sys.argv[1])
sys.modules.update(dict.fromkeys([*missing, "fcntl", "grp", "pwd", "resource", "termios"]))
import symhive.base.platform
symhive.base.platform.WINDOWS = True
import symhive_cli.bridge.session, symhive_cli.hook, symhive_cli.main
for sys.argv[1:] in commands:
    try:
        symhive_cli.main.main() if sys.argv[1:] else symhive_cli.hook.main()
    except SystemExit as end:
        print(end.code or "", flush=True)
"""


def modules_not_installed_on_windows():
    listed = tomllib.loads(PYPROJECT.read_text())["project"]["dependencies"]
    left_out = {re.match(r"[\w-]+", each)[0] for each in listed if "!= 'win32'" in each}
    names = packages_distributions().items()
    return [module for module, owners in names if {each.lower().replace("_", "-") for each in owners} & left_out]


def test_the_client_needs_neither_posix_nor_the_services_packages(team):
    mate = team.mate(team.publish({"shop.py": SHOP}))
    mate.write({"till.py": "from shop import charge\r\ndef pay():\r\n    charge(1)\r\n", ".symhiveignore": "x/\n"})
    code = team.service.json("POST", "/v1/join-codes", {"name": "ann", "role": "write"})["code"]
    commands = [
        ["up"],
        ["status"],
        ["config", "set", "hook_ms", str(PATIENCE * 1000)],
        ["connect", team.service.url, code, "--sync"],
        ["doctor"],
        ["setup", "--yes", "--client", "all"],
        ["call", "get_symbol", "--help"],
        ["call", "batch_rename", "symbol_id=charge", "new_name=bill"],
        [],
    ]
    missing = modules_not_installed_on_windows()
    assert {"redis", "uvloop", "yaml"} <= set(missing)
    variables = {name: value for name, value in mate.user.environment.items() if not name.startswith("SYMHIVE_")}
    done = subprocess.run(
        [sys.executable, "-c", AS_ON_WINDOWS, json.dumps([missing, commands])],
        input=json.dumps({"hook_event_name": "SessionStart", "cwd": str(mate.folder)}),
        env=variables | {"APPDATA": str(mate.user.home / "Roaming")}, cwd=mate.folder,
        capture_output=True, text=True, timeout=PATIENCE,
    )  # fmt: skip
    assert done.returncode == 0, done.stderr
    assert (done.stdout.count("Run it in WSL or on a team's server"), "FAIL" in done.stdout) == (2, False)
    assert (mate.user.home / "Roaming/Code/User/mcp.json").exists()
    assert '"symbol_id": {' in done.stdout
    assert (mate.folder / "till.py").read_bytes() == b"from shop import bill\r\ndef pay():\r\n    bill(1)\r\n"
    assert "bill" in json.loads(done.stdout.splitlines()[-1])["hookSpecificOutput"]["additionalContext"]


def test_a_server_understands_a_windows_clients_paths():
    view = view_of({"src/shop.py": SHOP, "shop.py": SHOP})
    view.folder = "C:/work/My Shop"
    for typed in (r"C:\work\My Shop\src\shop.py", "c:/WORK/my shop/src/shop.py", "file:///C:/work/My Shop/src/shop.py"):
        assert relative_path(view, typed) == "src/shop.py"
        assert {find_symbol(view, typed + end).id for end in (":2", "::charge")} == {"src/shop.py::charge#function"}
    with pytest.raises(NotFoundError):
        find_symbol(view, r"C:\work\My Shop\gone\src\shop.py:2")
    assert inside_folder(view.folder, "c:\\work\\My Shop\\") == ""
    assert [inside_folder(view.folder, each) for each in (r"C:\work\My Shop 2\a.py", r"D:\work\My Shop")] == [None] * 2
    assert inside_folder("//files/share/shop", r"\\files\share\shop\a.py") == "a.py"
    assert list(map(without_url_slash, ["/c:/work", "/c:", "/code/c:/x"])) == ["c:/work", "c:", "/code/c:/x"]


def test_the_hooks_command_suits_windows_shells(monkeypatch):
    monkeypatch.setattr(hooks, "WINDOWS", True)
    monkeypatch.setattr(sys, "executable", "C:/venv/python.exe")
    assert hooks.command_with({}) == hooks.command_with({}, in_bash=True) == "C:/venv/python.exe -P -m symhive_cli.hook"
    variables = {"SYMHIVE_HOME": "C:/O'Neil $x"}
    assert hooks.command_with(variables) == (
        "& 'C:/venv/python.exe' '-P' '-m' 'symhive_cli.hook' 'SYMHIVE_HOME=C:/O''Neil $x'"
    )
    assert shlex.split(hooks.command_with(variables, in_bash=True))[-1] == "SYMHIVE_HOME=C:/O'Neil $x"


@pytest.mark.skipif(sys.platform != "linux", reason="only here is a process named after its link")
def test_the_client_is_found_behind_shells_and_launchers(tmp_path):
    for name in ("client.exe", "bash.exe", "symhive.exe"):
        (tmp_path / name).symlink_to(shutil.which("sh"))
    command = [sys.executable, "-c", "from symhive_cli.windows import client_pid; print(client_pid())"]
    for name in ("symhive.exe", "bash.exe", "client.exe"):
        command = [os.fspath(tmp_path / name), "-c", f"{shlex.join(command)}; true"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as client:
        assert int(client.stdout.read()) == client.pid
