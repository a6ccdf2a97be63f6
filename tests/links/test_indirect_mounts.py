"""A router keeps its prefix where a helper or an extension mounts it."""

import pytest

from symhive.features.links.index import Routes
from tests.support.views import view_of

FLASK_HELPER = """
    #- users.py
    from flask import Blueprint
    people = Blueprint("people", __name__)
    staff = Blueprint("staff", __name__)
    @people.get("/me")
    def me(): ...
    @staff.get("/all")
    def everyone(): ...
    #- mounting.py
    def mount(app, part, where):
        app.register_blueprint(part, url_prefix=where)
    def mount_versioned(app, part, version):
        app.register_blueprint(part, url_prefix="/api/" + version)
    #- app.py
    from flask import Flask
    from mounting import mount, mount_versioned
    from users import people, staff
    app = Flask(__name__)
    mount(app, people, "/people")
    mount(app, where="/staff", part=staff)
    mount_versioned(app, people, "v2")
"""
EXPRESS_HELPER = """
    #- users.js
    const router = express.Router();
    router.get("/me", (req, res) => {});
    export default router;
    #- app.js
    import users from "./users";
    const app = express();
    function attach(at, part) { app.use(at, part); }
    function guarded(check, part) { app.use(check, part); }
    attach("/users", users);
    guarded(signedIn, users);
"""
RESTX = """
    #- things.py
    from flask_restx import Namespace, Resource
    named = Namespace("named")
    placed = Namespace("placed", path="/own")
    moved = Namespace("moved")
    @named.route("/a")
    class A(Resource): ...
    @placed.route("/b")
    class B(Resource): ...
    @moved.route("/c")
    class C(Resource): ...
    #- app.py
    from flask import Blueprint
    from flask_restx import Api, Resource
    from things import moved, named, placed
    blueprint = Blueprint("api", __name__, url_prefix="/v1")
    api = Api(blueprint)
    api.add_namespace(named)
    api.add_namespace(placed)
    api.add_namespace(moved, "/elsewhere")
    made = api.namespace("made")
    @made.route("/d")
    class D(Resource): ...
"""
IN_RESTX = {"/v1/named/a", "/v1/own/b", "/v1/elsewhere/c", "/v1/made/d"}


@pytest.mark.parametrize(
    ("fixture", "patterns"),
    [
        (FLASK_HELPER, {"/people/me", "/staff/all", "/api/${version}/me"}),
        (EXPRESS_HELPER, {"/users/me", "/me"}),
        (RESTX, IN_RESTX),
        (RESTX.replace("Api(blueprint)", "Api()\n    api.init_app(blueprint)"), IN_RESTX),
    ],
    ids=["a helper in Python", "a helper in JavaScript", "namespaces", "namespaces that are attached later"],
)
def test_the_prefix_is_followed_or_is_unknown(fixture, patterns):
    assert {each.pattern for each in view_of(fixture).derived(Routes).all} == patterns
