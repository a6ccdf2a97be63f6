import pytest

from symhive.features.analysis.dead_code import unused_in
from tests.support.views import view_of


def dead(fixture):
    found = unused_in(view_of(fixture))
    return sorted(each.symbol.id for each in found if not each.is_exported)


def test_python_keeps_whatever_may_be_reached():
    assert dead("""
        #- app.py
        import ast, atexit
        from other import twin
        __all__ = ["listed"]
        def listed(): ...
        def forgotten(n): return forgotten(n - 1)
        def passed(): ...
        def in_template(): ...
        def main(): twin()
        @atexit.register
        def registered(): ...
        class Walker(ast.NodeVisitor):
            def generic_leave(self): ...
        class Form:
            def __repr__(self): ...
            def clean_email(self): ...
            def maybe(self): ...
            def stale(self): ...
        class Unused:
            def inner(self): ...
        def run(thing, name):
            thing.maybe(passed)
            getattr(thing, f"clean_{name}")(Form().maybe)
        run(1, 2)
        #- other.py
        def twin(): ...
        #- legacy.py
        def twin(): ...
        #- page.html
        {{ in_template }}
        #- test_app.py
        def test_it(): ...
    """) == [
        "app.py::Form.stale#method",
        "app.py::Unused#class",
        "app.py::forgotten#function",
        "legacy.py::twin#function",
    ]


def test_exports_and_a_packaged_library_are_not_dead():
    assert dead("""
        #- a.go
        package a
        func Exported() {}
        func hidden() {}
        func init() {}
        #- a.ts
        export function shown() {}
        function unseen() {}
        on("x", function callback() {});
        #- pyproject.toml
        [build-system]
        #- lib.py
        def public(): ...
        def _private(): ...
    """) == ["a.go::hidden#function", "a.ts::unseen#function", "lib.py::_private#function"]


def test_names_that_c_macros_paste_together_are_alive():
    assert dead("""
        #- a.c
        #define CALL(name) sys_##name()
        static int sys_open(void) { return 0; }
        static int leftover(void) { return 0; }
        int main(void) { return CALL(open); }
    """) == ["a.c::leftover#function"]


@pytest.mark.parametrize(
    ("path", "source", "what_uses_it"),
    [
        ("a.cs", "static class Extras { static int Twice(this int n) => n; }\n// Twice", "this "),
        ("a.scala", "private object Page { implicit def decoder: Int = 1 }\n// decoder", "implicit "),
        ("a.scala", "private class Page\nprivate object Page\n", "private class Page\n"),
        ("a.ex", "defmodule A do\n  use Server\n  def on_connect(a), do: a\nend\n# A", "use Server"),
        ("a.pm", "package A;\nextends 'Base';\nsub _expand { 1 }\n", "extends 'Base';"),
        ("a.py", "def _parse(): ...\nglobals()[f'_{name}']()\n", "globals()[f'_{name}']()"),
        ("a.py", "class A:\n  def __init__(self, n): getattr(self, n)\n  def _stop(self): ...\n# A\n", "getattr"),
        ("a.py", "class M:\n  def get_queryset(self): ...\nclass V(M, ListView): ...\n", ", ListView"),
        ("a.py", "class A:\n  def isatty(self): ...\n# A\n", "tty"),
        ("a.py", "class A:\n  def _repr_html_(self): ...\n# A\n", "_html_"),
        ("a.py", "class A:\n  def __init__(self, n): getattr(self, '_' + n)\n  def _stop(self): ...\n# A", "getattr"),
        ("a.py", "class A:\n  def get_url(self): ...\na = A()\njar.add(a)\n", "jar.add(a)"),
        ("a.py", "class A:\n  def get_url(self): ...\n  def __init__(self): jar.add(self)\n# A", "jar.add(self)"),
        ("a.js", "class A { visit() {} }\nconst a = new A()\nwalk({ visitor: a })\n", "visitor: a"),
        ("a.go", "package a\n//export callback\nfunc callback() {}\n", "//export callback"),
        ("a.c", "__attribute__((constructor)) static void prepare(void) {}\n", "__attribute__((constructor)) "),
        ("A.java", "class A { public int getAge() { return 1; } }\n// A", "public "),
        ("A.java", "class A { public native void run(); private void onError() {} }\n// A run", "native "),
        ("a.sh", "cmd_start() { :; }\ncmd_$1\n", "cmd_$1"),
        ("a.js", "function onSave() {}\nrun('on'+name)\n", "'on'+"),
    ],
)
def test_what_is_used_without_its_name_is_alive(path, source, what_uses_it):
    assert dead({path: source}) == []
    assert len(dead({path: source.replace(what_uses_it, "")})) == 1


def test_a_dart_extension_is_alive():
    assert dead({"a.dart": "extension _Doubling on int { int twice() => this; }\nmain() => 1.twice();\n"}) == []


def test_a_file_that_a_tool_loads_keeps_its_hooks():
    hook = "def post_fork(server): ...\n"
    assert dead({"gunicorn.conf.py": hook, "plugins/a.py": hook, "b.py": hook}) == ["b.py::post_fork#function"]


def test_a_module_that_is_searched_by_name_keeps_its_functions():
    files = {"commands.py": "def stop(): ...\n", "a.py": "import commands\ngetattr(commands, name)()\n"}
    assert dead(files) == []
    assert dead(files | {"a.py": "import commands\ngetattr(commands, 'start')()\n"}) == ["commands.py::stop#function"]


def test_the_methods_of_a_class_that_the_settings_name_are_alive():
    backends = "class Basic:\n    def get_user(self): ...\nclass Email(Basic): ...\n"
    assert "auth.py::Basic.get_user#method" in dead({"auth.py": backends, "settings.py": "# Email\n"})
    assert dead({"auth.py": backends, "settings.py": 'BACKENDS = ["auth.Email"]\n'}) == []
