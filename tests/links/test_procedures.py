from symhive.features.links.boundaries import Links
from tests.links.test_frameworks import APPLICATIONS
from tests.support.views import split_files, view_of


def test_a_typed_client_calls_a_procedure_by_its_keys():
    page = """
        api.user.list.useQuery();
        useMutation(trpc.user.add.mutationOptions());
        await caller.user.list();
        await db.user.list();
        api.other.user.list.useQuery();
    """
    view = view_of(split_files(APPLICATIONS["trpc"][0]) | {"page.tsx": page})
    links = view.derived(Links)
    found = [(each.line, each.targets[0].name, each.via) for each in links.out_of(view.files["page.tsx"])]
    assert found == [(2, "list", "rpc"), (3, "save", "rpc"), (4, "list", "rpc")]
    assert [each.line for each in links.into(view.named("list")[0])] == [2, 4]


def test_sending_the_browser_to_a_url_is_a_link():
    view = view_of("""
        #- app.py
        app = Flask(__name__)
        @app.get("/search")
        def search(): ...
        #- static/scan.js
        const url = new URL("/search", document.location);
        location.assign(url);
        window.location.replace("/search?q=" + code);
        text.replace("/search", "");
    """)
    assert [each.line for each in view.derived(Links).into(view.named("search")[0])] == [2, 3]
