from symhive.resolve.graph import Graph
from tests.support.views import view_of


def references(fixture, name):
    view = view_of(fixture)
    found = view.derived(Graph).references_to(view.named(name)[0])
    return [(each.file.path, each.line, each.usage) for each in found if each.confidence != "low"]


def test_a_longer_perl_package_is_no_reference_to_its_start():
    fixture = """
        #- B.pm
        package A::B;
        sub run {}
        #- C.pm
        package A::B::C;
        A::B::C->new;
        A::B::C::run();
        A::B::run();
    """
    assert references(fixture, "A::B") == [("B.pm", 1, "definition"), ("C.pm", 4, "use")]


def test_the_name_of_an_imported_module_is_no_use_of_a_namesake():
    assert references({"a.py": "from old import a\ndef old(): ...\n"}, "old") == [("a.py", 2, "definition")]


def test_an_overload_signature_defines_its_own_implementation():
    source = "class A {\n  group(): void\n  group(a?: 1) {}\n}\nfunction group() {}\n"
    assert references({"a.ts": source}, "group") == [("a.ts", 2, "definition"), ("a.ts", 3, "definition")]
