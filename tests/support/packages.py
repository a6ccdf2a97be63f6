"""A host for installed packages that needs no service."""

import json
import os
from pathlib import Path

from symhive.base.ignore_rules import INSTALLED
from symhive.libraries.host import reply_to, state_of, visiting
from symhive.tools.registry import all_tools
from tests.support.service import write_files
from tests.support.views import content_of, split_files, view_of


class LocalHost:
    def __init__(self, root):
        self.root = root
        self.read = []

    def check(self, check):
        return state_of(self.root, check)

    def ask(self, request):
        reply, sources = reply_to(self.root, request)
        self.read += sources
        return reply, {path: content_of(path, data) for path, data in sources.items()}


class Installation:
    """A project with its packages. Those in package folders, in `vendor` or above the root are not indexed."""

    def __init__(self, folder, fixture):
        self.root = Path(os.path.realpath(folder), "project")
        files = split_files(fixture) if isinstance(fixture, str) else fixture
        write_files(self.root, files)
        own = {
            path: text
            for path, text in files.items()
            if not (INSTALLED.search(path) or path.startswith(("..", "vendor/")))
        }
        self.view, self.host = view_of(own, str(self.root)), LocalHost(str(self.root))

    def call(self, name, **arguments):
        tool = all_tools()[name]
        return visiting(self.host, lambda view: tool.run(tool.parse(arguments), View=view, Caller=None), self.view)


def installed_in_venv(name, version, files):
    files = split_files(files) if isinstance(files, str) else files
    info = f"{name.replace('-', '_')}-{version}.dist-info"
    metadata = {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        f"{info}/RECORD": "".join(f"{path},sha256=0,1\n" for path in files),
    }
    inside = {f".venv/lib/python3.12/site-packages/{path}": text for path, text in (files | metadata).items()}
    return {".venv/pyvenv.cfg": "version = 3.12.1\n", **inside}


def installed_by_npm(name, version, files, under="", **manifest):
    files = {"package.json": json.dumps({"name": name, "version": version, **manifest}), **files}
    return {f"{under}node_modules/{name}/{path}": text for path, text in files.items()}
