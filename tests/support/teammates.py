"""People who work in clones of what a team's server holds."""

import json
import subprocess
from contextlib import contextmanager
from itertools import count

from tests.support.bridge import User
from tests.support.git import commit, run_git
from tests.support.service import PATIENCE, SYMHIVE, write_files

_numbers = count()


class Team:
    def __init__(self, host, service, folders):
        self.host, self.service, self._folders = host, service, folders

    def publish(self, files, name=None):
        """Pushes the files, and has the server index them. Returns the repository's name."""
        name = name or f"acme/shop{next(_numbers)}"
        commit(self.host.work_tree(name), files)
        self.service.call("index_repo", url=name)
        return name

    def mate(self, repo, *clone_options, role="read", **settings):
        home = self._folders.mktemp("mate")
        run_git(home, "clone", *clone_options, f"{self.host.url}/{repo}.git", "mine")
        return Mate(self.service.with_new_key(role), home, settings)


class Mate:
    def __init__(self, caller, home, settings):
        self.caller, self.folder = caller, home / "mine"
        connection = {"SYMHIVE_URL": caller.url, "SYMHIVE_KEY": caller.key, "SYMHIVE_SYNC": "1"}
        self.user = User(home / "home", **connection | settings)

    def write(self, files):
        write_files(self.folder, files)

    def git(self, *arguments):
        return run_git(self.folder, *arguments)

    def commit(self, files):
        return commit(self.folder, files)

    @contextmanager
    def agent(self, *arguments, **settings):
        with self.user.bridge(self.folder, *arguments, **settings) as bridge:
            bridge.open()
            yield bridge

    def call(self, tool, **arguments):
        command = [SYMHIVE, "call", "--json", tool, *(f"{name}={value}" for name, value in arguments.items())]
        done = subprocess.run(
            command, env=self.user.environment, cwd=self.folder, capture_output=True, text=True, timeout=PATIENCE
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)
