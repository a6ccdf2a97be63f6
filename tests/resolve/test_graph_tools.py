import pytest

from tests.support.service import Refused

FILES = """
    #- shop/__init__.py
    from .store import Disk
    #- shop/store.py
    import json

    LIMIT = 3

    class Store(dict):
        def save(self, item): ...

    class Disk(Store):
        def save(self, item):
            super().save(item)
            return encode(item)[:LIMIT]

    class Cloud(Store):
        def save(self, item): ...

    def encode(item):
        return json.dumps(item)

    def never_called(): ...
    #- shop/web.py
    from flask import Flask
    from shop import Disk
    from shop.store import Cloud, Store, encode

    app = Flask(__name__)

    def keep(store: Store, cloud: Cloud):
        store.save(1)

    def mirror(cloud: Cloud, thing):
        cloud.save(1)
        print(thing)
        return map(encode, [])  # encode each

    @app.post("/items")
    def create():
        keep(Disk(), None)
    #- shop/loose.py
    def store_any(thing):
        thing.save(2)
    #- tests/test_web.py
    from shop.web import keep

    def test_keep():
        keep(None, None)
"""


@pytest.fixture(scope="module")
def project(service):
    return service.index(FILES)


def places(rows, *more):
    return [(row["path"], row["line"], *(row.get(key) for key in more)) for row in rows]


def test_callers_name_their_function_and_count_what_is_unsure(project):
    answer = project.call("get_callers", symbol_id="Store.save")
    assert places(answer["callers"], "from_symbol", "confidence") == [
        ("shop/store.py", 10, "shop/store.py::Disk.save#method", "high"),
        ("shop/web.py", 8, "shop/web.py::keep#function", "high"),
    ]
    assert (answer["total"], answer["unsure"]) == (2, 1)
    listed = project.call("get_callers", symbol_id="Store.save", include_unsure=True)["callers"]
    assert places(listed, "confidence")[-1] == ("shop/loose.py", 2, "low")


def test_an_empty_answer_says_what_is_unresolved_and_what_comes_through_a_base(project):
    text = project.text("get_callers", symbol_id="Disk.save")
    assert text == "0 calls\nmaybe shop/loose.py: 2\nmaybe 1 through bases; see include_unsure"
    assert project.text("get_callers", symbol_id="never_called") == "No callers"


def test_references_cover_imports_values_and_implementations_but_not_comments(project):
    found = project.call("find_references", symbol_id="encode")["references"]
    assert places(found, "kind") == [
        ("shop/store.py", 11, "call"),
        ("shop/web.py", 3, "import"),
        ("shop/web.py", 13, "use"),
    ]
    found = project.call("find_references", symbol_id="Store.save", kind="implementation")["references"]
    assert places(found) == [("shop/store.py", 9), ("shop/store.py", 14)]
    assert "Disk 8 inherit" in project.text("find_references", symbol_id="Store")


def test_impact_passes_through_a_base_to_tests_and_routes(project):
    answer = project.call("get_impact", symbol_id="encode")
    reached = {row["symbol_id"].partition("::")[2]: (row["depth"], row["link"]) for row in answer["affected"]}
    assert reached == {
        "Disk.save#method": (1, "calls"),
        "mirror#function": (1, "uses"),
        "keep#function": (2, "calls through a base"),
        "create#function": (3, "calls"),
        "test_keep#function": (3, "calls"),
    }
    assert places(answer["tests"]) == [("tests/test_web.py", 4)]
    assert answer["routes"] == ["POST /items"]
    assert "raise max_depth" in project.text("get_impact", symbol_id="encode", max_depth=1)


def test_dependencies_of_a_symbol_and_of_a_file(project):
    used = project.call("get_dependencies", symbol_id="Disk.save")["dependencies"]
    assert [(row["name"], row["usage"]) for row in used] == [("save", "call"), ("encode", "call"), ("LIMIT", "use")]
    assert "external: flask" in project.text("get_dependencies", file_path="./shop/web.py")
    with pytest.raises(Refused, match="either symbol_id or file_path"):
        project.call("get_dependencies")


def test_dependents_follow_reexports(project):
    rows = project.call("find_dependents", file_path="shop/store.py")["dependents"]
    assert [(row["path"], row["names"]) for row in rows] == [
        ("shop/__init__.py", ["Disk"]),
        ("shop/web.py", ["Disk", "Cloud", "Store", "encode"]),
    ]


def test_dependents_in_a_package_need_no_import(service):
    project = service.index({"a.go": "package a\nfunc A() {}\n", "b.go": "package a\nfunc B() { A() }\n"})
    assert project.text("find_dependents", file_path="a.go") == "It is used by 1 file\nb.go:2 A"


def test_hierarchy_of_classes_and_of_go_interfaces(project, service):
    answer = project.call("get_type_hierarchy", symbol_id="Store")
    assert ([row["name"] for row in answer["subtypes"]], answer["external_supertypes"]) == (["Disk", "Cloud"], ["dict"])
    go = service.index(
        {"a.go": "package a\ntype C interface{ Close() }\ntype F struct{}\nfunc (F) Close() {}\ntype G int\n"}
    )
    assert go.text("get_type_hierarchy", symbol_id="C").endswith("below: 1\n F a.go:3")


def test_context_holds_the_body_and_the_sections_asked_for(project):
    answer = project.call("get_symbol_context", symbol_id="keep", max_depth=2)
    assert answer["symbol"]["source"].startswith("def keep")
    assert places(answer["callers"]) == [("shop/web.py", 17), ("tests/test_web.py", 4)]
    assert [[row["name"] for row in answer[key]] for key in ("callees", "types")] == [["save"], ["Store", "Cloud"]]
    text = project.text("get_symbol_context", symbol_id="keep", sections=["callers"])
    assert "callers: 2" in text and "store.save" not in text and "callees" not in text
