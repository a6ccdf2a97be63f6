"""A namesake hides a use only where it really takes the symbol's place."""

import pytest

from symhive.features.rename.rename import plan_rename
from symhive.resolve.graph import Graph
from tests.support.markers import check_callers
from tests.support.views import view_of

EXPORT = "export function hit() {}\n"


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "def hit(): ...\ndef f(hit=hit): ...\n"},
        {"a.py": "def hit(): ...\nf = lambda hit=hit: 1\n"},
        {"a.py": "def hit(): ...\ndef f(): return [1 for hit in hit]\n"},
        {"a.cpp": "struct S { int hit;\nS(int hit): hit(hit) {} };\n"},
        {"a.cs": "class A { int hit;\nA Copy(int hit) { return new A { hit = hit }; } }\n"},
        {"a.dart": "class A { int hit;\nA(int hit) : hit = hit ?? 0; }\n"},
        {"a.kt": "fun hit() {}\nfun f(hit: Int) = g(::hit)\n"},
        {"a.rb": "def hit; end\ndef f(hit) = all.map(&:hit)\n"},
        {"a.rb": "def hit; end\ndef f(hit) = respond_to? :hit\n"},
        {"a.ts": "interface S { hit: number }\nconst f = (hit: number): S => ({ hit })\n"},
        {"a.tsx": "interface Props { hit: number }\nconst f = (hit: number) => <C hit={hit} />\n"},
        {"a.ios.js": EXPORT, "a.js": EXPORT, "use.js": "import { hit } from './a'\nhit()\n"},
        {"a.js": EXPORT, "a.web.tsx": EXPORT, "use.js": "import { hit } from './a'\nhit()\n"},
    ],
)
def test_the_second_line_of_the_last_file_is_reported(files):
    view, paths = view_of(files), list(files)
    symbol, used = view.files[paths[0]].named("hit")[0], view.files[paths[-1]]
    account = view.derived(Graph).account(symbol)
    assert (used, 2) in {(each.file, each.line) for each in (*account.references, *account.leftovers)}

    renaming = plan_rename(view, symbol.id, "other")
    splices = renaming.patches[used.path].splices if used.path in renaming.patches else []
    listed = [each.line for each in (*renaming.uncertain, *renaming.mentions) if each.path == used.path]
    assert 2 in [*listed, *(used.content.line_at(each.start) for each in splices)]


def test_renaming_a_function_changes_a_default_and_not_the_parameter():
    source = "def hit(): ...\ndef f(hit=hit): return hit\n"
    renaming = plan_rename(view_of({"a.py": source}), "a.py::hit", "other")
    assert [each.start for each in renaming.patches["a.py"].splices] == [4, source.index("=hit") + 1]


def test_a_rename_does_not_rewrite_an_import_that_another_platform_shares():
    files = {"a.js": EXPORT, "a.ios.js": EXPORT, "use.js": "import { hit } from './a'\nhit()\n"}
    renaming = plan_rename(view_of(files), "a.js::hit", "other")
    assert ("use.js" in renaming.patches) == ("a.ios.js" in renaming.patches)


def test_renaming_a_function_leaves_the_attributes_of_its_name():
    source = "function onSubmit() {}\nconst a = <form onSubmit={onSubmit}><C onSubmit /></form>\n"
    renaming = plan_rename(view_of({"a.tsx": source}), "a.tsx::onSubmit", "save")
    assert [each.start for each in renaming.patches["a.tsx"].splices] == [9, source.index("{onSubmit") + 1]
    assert not renaming.uncertain


def test_a_go_literal_added_to_a_named_string_is_not_taken_for_a_plain_string():
    source = 'package a\ntype Name string\nfunc (n Name) Shout() {}\nfunc f(n Name) { ("Dr " + n).Shout() }\n'
    view = view_of({"a.go": source})
    account = view.derived(Graph).account(view.files["a.go"].named("Shout")[0])
    assert 4 in [each.line for each in account.references] or [each.doubt for each in account.leftovers] == [
        "unresolved"
    ]


def test_a_function_that_stands_in_for_a_parameter_has_its_calls():
    check_callers("""
        #- report.py
        def report(log=None):
            if log is None:
                def log(line): ...
                #   ^ target
            log("done")
        #   ^ caller medium
    """)
