"""Checks a fixture's HTTP links against marks beside its code.

A line that reaches a handler ends in a comment with `--> name`, or `--> name?` where the link is `medium`. Several
names are separated by spaces. Any link that has no mark fails the check.
"""

import re

from symhive.features.links.http.boundary import HttpLinks
from tests.support.views import split_files, view_of

USERS_SERVER = """
    #- server/requirements.txt
    flask
    #- server/app.py
    from flask import Flask
    app = Flask(__name__)

    @app.get("/api/users")
    def index(): ...
    @app.post("/api/users")
    def create(): ...
    @app.get("/api/users/<id>")
    def show(id): ...
    @app.get("/api/users/me")
    def me(): ...
    @app.put("/api/users/<id>")
    def update(id): ...
    @app.delete("/api/users/<id>")
    def remove(id): ...
"""


def files_of(*fixtures):
    return {
        path: text for each in fixtures for path, text in (split_files(each) if isinstance(each, str) else each).items()
    }


def links_in(view):
    """Those to functions, as both directions give them."""
    links = view.derived(HttpLinks)
    handlers = [each for each in view.symbols() if each.kind in ("function", "method")]
    arriving = {
        (link.file.path, link.line, each.name, link.confidence) for each in handlers for link in links.into(each)
    }
    leaving = {
        (file.path, link.line, each.name)
        for file in view.files.values()
        for link in links.out_of(file)
        for each in link.targets
        if each in handlers
    }
    assert leaving == {each[:3] for each in arriving}
    return arriving


def check_links(*fixtures):
    files = files_of(*fixtures)
    marked = {
        (path, number, name.rstrip("?"), "medium" if name.endswith("?") else "high")
        for path, text in files.items()
        for number, line in enumerate(text.splitlines(), 1)
        for names in re.findall(r"--> (\w[\w? ]*)", line)
        for name in names.split()
    }
    view = view_of(files)
    found = links_in(view)
    assert found == marked, f"missing: {sorted(marked - found)}; unmarked: {sorted(found - marked)}"
    return view
