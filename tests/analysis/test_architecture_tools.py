import pytest

from tests.support.service import Refused

FILES = '''
    #- app/api/users.py
    from flask import Flask
    from app.billing.invoices import total
    from app.utils.text import tidy

    app = Flask(__name__)

    @app.get("/users")
    def list_users():
        """Every user."""
        return tidy(tidy(total([])))

    @app.get("/users/<id>")
    def show_user(id): ...

    @app.delete("/users/<id>")
    def drop_user(id): ...
    #- app/billing/invoices.py
    from app.billing import taxes
    from app.utils.text import tidy

    def total(lines, strict=False):
        # if and or while
        for line in lines:
            if line and not strict:
                tidy("if or")
        return [each for each in lines if each]
    #- app/billing/taxes.py
    from app.billing import invoices

    def rate_for(country):
        from app.api import users
    #- app/utils/text.py
    def tidy(text: str) -> str:
        """Trims it."""
        return text.strip()
    #- tests/test_text.py
    from app.utils.text import tidy

    def test_tidy():
        tidy("")
'''


@pytest.fixture(scope="module")
def project(service):
    return service.index(FILES)


def test_cycles_leave_out_imports_inside_functions(project):
    answer = project.call("get_import_graph", format="cycles")
    assert [each["members"] for each in answer["cycles"]] == [["app/billing/invoices.py", "app/billing/taxes.py"]]
    assert "app/utils/text.py: imported by 3" in project.text("get_import_graph")
    nodes = project.call("get_import_graph", format="adjacency", level="folder", file_pattern="app/api")["nodes"]
    assert [(each["node"], each["imports"]) for each in nodes] == [("app/api", ["app/billing", "app/utils"])]


def test_diagrams_keep_a_file_name_as_text(service):
    project = service.index({'a"]-->x.js': 'import "./b.js";\n', "b.js": ""})
    assert '"a\\"]-->x.js" -> "b.js";' in project.text("get_import_graph", format="dot")
    assert 'n0["a#34;#93;--#62;x.js"]' in project.call("get_import_graph", format="mermaid")["diagram"]


def test_layers_come_with_their_evidence(project):
    found = {each["component"]: each for each in project.call("get_architecture_map")["components"]}
    assert {name: each["layer"] for name, each in found.items()} == {
        "app/api": "api",
        "app/billing": "service",
        "app/utils": "utility",
        "tests": "test",
    }
    assert found["app/api"]["evidence"][0] == "declares 3 routes"
    assert found["app/utils"]["level"] == 0 < found["app/billing"]["level"] < found["app/api"]["level"]
    assert "imports upward: app/api" in project.text("get_architecture_map")


def test_hotspots_count_resolved_calls_outside_tests(project):
    [first, second] = project.call("get_hotspots", max_results=2)["symbols"]
    assert (first["name"], first["calls"], first["callers"], first["files"]) == ("tidy", 3, 2, 2)
    assert second["name"] == "total"
    assert project.call("get_hotspots", include_tests=True)["symbols"][0]["calls"] == 4


def test_hotspots_leave_out_a_copied_library_unless_asked(service):
    library = "function k() {}\nk();\nk();\nk();\n"
    files = {"app.js": "function own() {}\nown();\n", "static/tools-min.js": library}
    project = service.index(files)
    assert [each["name"] for each in project.call("get_hotspots")["symbols"]] == ["own"]
    assert [each["name"] for each in project.call("get_hotspots", file_pattern="static/*")["symbols"]] == ["k"]


def test_complexity_ignores_comments_and_strings(project):
    worst = project.call("get_complexity_metrics")["symbols"][0]
    assert [worst[key] for key in ("name", "complexity", "lines", "nesting", "parameters")] == ["total", 6, 6, 2, 2]
    assert project.call("get_complexity_metrics", symbol_id="tidy")["symbols"][0]["complexity"] == 1


def test_conventions_and_patterns(project):
    found = {each["topic"]: each["usual"] for each in project.call("extract_conventions")["conventions"]}
    assert (found["function names"], found["indentation"]) == ("snake_case", "4 spaces")
    assert found["decorators"] == "@app.get"
    patterns = project.call("detect_patterns", min_group_size=2)["patterns"]
    assert {each["template"] for each in patterns} == {"function *user(id)", "function with @app.get"}


def test_a_scaffold_follows_its_nearest_neighbour(project, service):
    answer = project.call("scaffold_symbol", name="list_orders", file_path="app/api/orders.py", description="Orders.")
    assert answer["scaffold"] == '@app.get(...)\ndef list_orders():\n    """Orders."""\n    raise NotImplementedError'
    go = service.index(
        {"a.go": "package a\n\n// GetUser reads.\nfunc (s *S) GetUser(id int) error {\n\treturn nil\n}\n"}
    )
    scaffold = go.call("scaffold_symbol", name="GetOrder", description="Reads one.")["scaffold"]
    assert scaffold == "// Reads one.\nfunc (s *S) GetOrder(id int) error {\n\t// TODO\n}"
    with pytest.raises(Refused, match="no class here"):
        go.call("scaffold_symbol", name="Order", kind="class")


def test_an_empty_repository_gets_empty_answers(service):
    project = service.index({"notes.txt": "nothing"})
    for tool in ("get_import_graph", "get_architecture_map", "find_dead_code", "get_hotspots", "detect_patterns"):
        assert project.call(tool)["total"] == 0
    assert project.text("extract_conventions") == "Too little code to tell its conventions."


def test_an_analysis_follows_a_save(service):
    project = service.index({"a.py": "def _spare(): ...\n"})
    assert [each["confidence"] for each in project.call("find_dead_code")["symbols"]] == ["high"]
    project.write({"a.py": "def _spare(): ...\n_spare()\n"})
    assert project.call("find_dead_code")["symbols"] == []
