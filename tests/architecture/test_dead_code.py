import math

from symhive.architecture.analysis import Analyses
from symhive.architecture.dead_code import unused_in
from tests.support.views import view_of


def dead(fixture):
    [found] = view_of(fixture).derived(Analyses).work(unused_in, (), math.inf)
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
            getattr(Form(), f"clean_{name}")()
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
