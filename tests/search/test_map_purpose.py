"""`get_repo_map` leads with what an application is for."""

from symhive.features.flow.models import Models
from symhive.tools.tokens import estimate_tokens
from tests.support.views import content_of, view_of

APP = {
    "web/components/button.ts": "export function button() {}\n",
    **{f"web/page{n}.ts": "import { button } from './components/button'\nbutton()\n" for n in range(5)},
    "cmd/serve/run.go": "package main\nfunc main() {}\n",
    "shop/models.py": "from django.db import models\nclass Order(models.Model):\n    pass\n",
    "shop/api.py": "from flask import Flask\napp = Flask('a')\n@app.get('/orders')\ndef orders(): ...\n",
    "tests/models.py": "from django.db import models\nclass Fake(models.Model):\n    pass\n",
}


def test_entry_points_routes_and_models_come_before_helpers(service):
    project = service.index(APP)
    assert project.text("get_repo_map").splitlines()[2:7] == [
        "Entry points: cmd/serve/run.go",
        "Routes; search_symbols kind=route lists them:",
        " shop/api.py: GET /orders",
        "Models:",
        " shop/models.py: Order",
    ]
    assert {each["path"] for each in project.call("get_repo_map")["files"][:2]} == {"shop/api.py", "shop/models.py"}

    many = "".join(f"@app.get('/api/thing{n % 40}/part{n}')\ndef f{n}(): ...\n" for n in range(200))
    project.write({"shop/api.py": APP["shop/api.py"] + many})
    text = project.text("get_repo_map", max_tokens=400)
    assert "of 201)" in text
    assert "/api/thing0/… (5)" in text
    assert estimate_tokens(text) <= 400


def test_models_are_found_in_each_style_and_follow_a_save():
    view = view_of({
        "a.py": 'class A(Base):\n    __tablename__ = "a"\nclass Form:\n    """Like `x = models.CharField()`."""\n',
        "B.java": "@Entity\nclass B {}\n// @Entity\nclass Plain {}\n",
        "c.rb": "class C < ApplicationRecord\nend\n",
        "d.prisma": "model D {\n  id Int @id()\n}\n",
        "e.go": "package e\ntype E struct {\n\tgorm.Model\n}\n",
    })  # fmt: skip
    assert view.derived(Models).names == {*"ABCDE"}
    saved = view.overlaid({"a.py": None, "c.rb": content_of("c.rb", "class F < ApplicationRecord\nend\n")})
    assert saved.derived(Models).names == {*"BDEF"}
