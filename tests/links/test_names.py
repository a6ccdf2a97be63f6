"""A route's own name comes from its file alone, without the resolver."""

import pytest

from symhive.features.links.index import Routes
from tests.support.views import view_of


@pytest.mark.parametrize(
    ("path", "source", "names"),
    [
        (
            "a.py",
            'class Base:\n    API = "/v1"\nclass Settings(Base): ...\nsettings = Settings()\n'
            '@app.get(settings.API + "/a")\ndef a(): ...\n@app.get(other.API + "/b")\ndef b(): ...\n',
            ["GET /v1/a", "GET /${other.API}/b"],
        ),
        (
            "a.py",
            'class Site:\n    ROOT = "/site"\n    def add(self, on):\n        on.add_url_rule(self.ROOT, view_func=f)\n'
            '    def start(self):\n        self.add(Blueprint("b", __name__, url_prefix="/b"))\n',
            ["GET /b/site"],
        ),
        (
            "a.ts",
            "enum Paths { Users = '/users' }\nclass Api {\n  on = Router()\n  base = '/api'\n"
            "  add() { this.on.get(Paths.Users, list); this.on.get(`${this.base}/a`, list)\n"
            "    this.cache.get('/x', f) }\n}",
            ["GET /users", "GET /api/a"],
        ),
        ("a.ts", "import * as lib from 'lib'\nlib.app.get('/x', f)\nlib.make().app.get('/y', f)", ["GET /y"]),
        (
            "a.go",
            'package a\nimport "github.com/gin-gonic/gin"\ntype S struct{ on *gin.Engine }\n'
            'func (s *S) start() { users(s.on.Group("/v1")); s.on.GET("ping", f) }\n'
            'func users(on *gin.RouterGroup) { on.GET("users", f) }\n',
            ["GET /ping", "GET /v1/users"],
        ),
        (
            "A.java",
            '@RequestMapping(Base.API) class Base { static final String API = "/api"; }\n'
            'class A extends Base { static final String ONE = "/one"; @GetMapping(ONE) void one() {} }\n',
            ["GET /api/one"],
        ),
    ],
)
def test_names_follow_the_constants_routers_and_bases_of_their_own_file(path, source, names):
    view = view_of({path: source})
    assert [each.name for each in view.symbols() if each.kind == "route"] == names
    assert [each.name for each in view.derived(Routes).all] == names


def test_a_long_chain_and_a_circle_of_mounts_lose_no_route():
    chain = "".join(f".get('/{number}', f)" for number in range(200))
    view = view_of({"a.ts": f"const a = new Hono(){chain}\nconst b = new Hono()\nb.route('/a', a)\nb.route('/b', b)"})
    assert len({each.symbol for each in view.derived(Routes).all}) == 200
