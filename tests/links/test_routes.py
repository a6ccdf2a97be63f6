import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symhive.features.links.index import Routes, routes_matching
from symhive.features.links.matching import serves
from symhive.resolve.graph import Graph
from tests.links.test_frameworks import APPLICATIONS
from tests.support.views import content_of, split_files, view_of

SHOP = """
    #- app.js
    import users from './users';
    const app = express();
    app.use('/api/users', users);
    app.all('*', (req, res) => missing());
    function missing() {}
    #- users.js
    const router = Router();
    router.get('/:id', showUser);
    router.get('/me', showUser);
    router.delete('/:id', (req, res) => {});
    function showUser() {}
    export default router;
"""


@pytest.mark.parametrize(
    ("pattern", "served", "not_served"),
    [
        ("/users/:id", "/Users/42/", "/users/42/posts"),
        ("/users/:id?", "/users", "/users/42/posts"),
        ("/users/<int:id>/", "/users/:id", "/users"),
        ("/users/{id:[0-9]{2}}.json", "/users/42.json", "/users/42xjson"),
        ("/users/{id?}", "/users/42", "/usersx"),
        ("/files/{path...}", "/files/a/b", "/file"),
        ("/files/<path:name>/raw", "/files/a/b/raw", "/files/a/b"),
        ("/files/*name", "/files/a/b", "/filesx"),
        ("/posts(/:page)", "/posts/2", "/post/2"),
        ("/${settings.API}/users", "/api/v1/users", "/api/v1/items"),
    ],
)
def test_patterns(pattern, served, not_served):
    assert serves(pattern, served)
    assert not serves(pattern, not_served)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("GET /api/users/42", ["GET /api/users/:id", "ANY /*"]),
        ("get http://localhost:3000/api/users/me?full=1", ["GET /api/users/me", "GET /api/users/:id", "ANY /*"]),
        ("/api/users/42", ["GET /api/users/:id", "DELETE /api/users/:id", "ANY /*"]),
        ("DELETE /users/42", ["DELETE /api/users/:id", "ANY /*"]),
        ("get users", []),
    ],
)
def test_a_request_finds_the_most_exact_route_first(query, expected):
    assert [each.name for each in routes_matching(view_of(SHOP), query)] == expected


def test_a_mount_that_changes_moves_the_routes_of_another_file():
    view = view_of(SHOP)
    [handler] = view.named("showUser")
    assert [each.name for each in view.derived(Routes).handled_by(handler)] == [
        "GET /api/users/:id",
        "GET /api/users/me",
    ]
    view = view.overlaid({"app.js": content_of("app.js", split_files(SHOP)["app.js"].replace("/api/", "/v2/"))}, 2)
    assert view.derived(Routes).handled_by(handler)[0].name == "GET /v2/users/:id"
    assert view.derived(Routes).handled_by(view.named("missing")[0]) == []


def test_a_route_owns_only_the_calls_of_a_handler_without_a_name():
    view = view_of(SHOP + """
    #- views.py
    def load(): ...
    @app.get("/", dependencies=[load()])
    def index():
        def inner(): ...
        load()
    """)  # fmt: skip

    def callers(name):
        return [each.source.name for each in view.derived(Graph).calls_to(view.named(name)[0])]

    assert callers("missing") == ["ANY /*"]
    assert callers("load") == ["index", "index"]
    assert [each.name for each in view.named("index")[0].children] == ["inner"]
    assert view.named("GET /")[0].source == b'@app.get("/", dependencies=[load()])'


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.sampled_from(list(APPLICATIONS)), st.integers(0, 500), st.integers(1, 12))
def test_half_written_code_gives_well_formed_routes(name, start, length):
    files = split_files(APPLICATIONS[name][0])
    view = view_of({path: text[:start] + text[start + length :] for path, text in files.items()})
    for route in view.derived(Routes).all:
        assert route.pattern.startswith("/")
        assert route in view.derived(Routes).handled_by(route.handler or route.symbol)
        serves(route.pattern, route.pattern)


def test_the_tools_lead_from_a_request_to_its_handler_and_back(service):
    project = service.index(SHOP)
    found = project.call("search_symbols", query="GET /api/users/42")["symbols"]
    assert [(each["name"], each["kind"]) for each in found[:2]] == [
        ("GET /api/users/:id", "route"),
        ("showUser", "function"),
    ]
    assert "GET /api/users/:id" in project.text("search_symbols", query="GET /users/42")
    assert project.call("get_symbol", symbol_id=found[0]["id"])["symbol"]["source"] == "router.get('/:id', showUser)"
    assert "GET /:id" in project.text("get_file_outline", file_path="users.js")
    assert "GET /api/users/me" in project.call("get_impact", symbol_id="showUser")["routes"]
