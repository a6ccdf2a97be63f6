"""What an agent reads about a handler's callers."""

from tests.support.http_links import USERS_SERVER, files_of

CLIENT = """
    #- web/a.js
    function list() { return fetch("/api/users"); }
    function anywhere(element) { return fetch(element.dataset.href + ""); }
    function gone() { return fetch("/api/people"); }
    function send(form) { return fetch(form.action + "", { method: "POST" }); }
    function abroad() { return fetch("https://api.github.com/zen"); }
    #- web/b.js
    useProfile({ source: "/api/users/me" });
    // It used to ask "/api/users/me".
"""


def test_callers_list_the_links_and_count_the_requests_that_are_none(service):
    project = service.index(files_of(USERS_SERVER, CLIENT))
    for symbol_id in ("server/app.py::index#function", "server/app.py::GET /api/users#route"):
        answer = project.call("get_callers", symbol_id=symbol_id, include_unsure=True)
        rows = [(each["line"], each.get("via") or each["doubt"]) for each in answer["callers"] if ".js" in each["path"]]
        assert rows == [(1, "http"), (2, "request"), (3, "unrouted")]
    text = project.text("get_callers", symbol_id="server/app.py::index#function")
    assert "web/a.js: list 1 via http" in text
    assert "maybe web/a.js: 2 request" in text
    assert "1 requests that match no route" in text
    text = project.text("get_callers", symbol_id="server/app.py::me#function")
    assert "web/b.js: 1 request" in text
    assert "web/b.js: 1 request, 2" not in text
