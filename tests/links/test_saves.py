"""Routes that outlive a save are those that a fresh view would have."""

import pytest

from symhive.features.links.declared import DeclaredRoutes
from symhive.features.links.index import Routes
from tests.support.views import content_of, split_files, view_of

APPLICATION = split_files("""
    #- app.js
    import { build } from './build';
    const app = express();
    app.use('/api', build());
    #- build.js
    import { show } from './views';
    import { USERS } from './paths';
    export function build() { const router = Router(); router.get(USERS, show); return router; }
    #- more.js
    export const more = Router();
    more.get('/more', (req, res) => {});
    export function add(router) { router.get('/added', (req, res) => {}); }
    #- paths.js
    export const USERS = '/users';
    #- start.js
    import { add as attach, more } from './more';
    export function start(app) { log(1); }
    #- views.js
    export function show() { log(1); }
""")


def listed(view):
    return [(each.name, each.handler and each.handler.source) for each in view.derived(Routes).all]


@pytest.mark.parametrize(
    ("path", "old", "new", "is_kept"),
    [
        ("views.js", "log(1)", "log(2)", True),
        ("views.js", "show", "hide", True),
        ("views.js", "log(1)", "app.get('/new', show)", False),
        ("paths.js", "/users", "/people", False),
        ("app.js", "/api", "/v2", False),
        ("start.js", "log(1)", "app.use('/late', more)", False),
        ("start.js", "log(1)", "attach(app.basePath('/late'))", False),
    ],
)
def test_a_save_keeps_the_routes_only_where_it_cannot_change_them(path, old, new, is_kept):
    view, text = view_of(APPLICATION), APPLICATION[path].replace(old, new)
    before = listed(view)
    saved = view.overlaid({path: content_of(path, text)}, 2)
    assert listed(saved) == listed(view_of(APPLICATION | {path: text})) != before
    assert (saved.derived(DeclaredRoutes) is view.derived(DeclaredRoutes)) == is_kept


def test_a_kept_handler_follows_a_change_of_what_its_name_means():
    files = {"urls.py": "from django.urls import path\nfrom views import show\nurls = [path('a/', show)]"}
    view = view_of(files | {"views.py": "from old import show", "old.py": "def show(): 1", "new.py": "def show(): 2"})
    assert listed(view) == [("ANY /a/", b"def show(): 1")]
    saved = view.overlaid({"views.py": content_of("views.py", "from new import show")}, 2)
    assert listed(saved) == [("ANY /a/", b"def show(): 2")]
