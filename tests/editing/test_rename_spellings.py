"""A rename changes or lists every line that holds the name, or a spelling that the language derives from it."""

import pytest

from symhive.base.limits import MAX_FILE_BYTES
from symhive.features.lookup import find_symbol
from symhive.resolve.graph import Graph
from tests.editing.test_rename import check, renamed
from tests.support.views import split_files, view_of


@pytest.mark.parametrize(
    ("symbol_id", "name", "fixture"),
    [
        (
            "OldAttribute",
            "FreshAttribute",
            "#- a.cs\nclass «OldAttribute» {}\n[«Old|Fresh», «OldAttribute»] class B {}\n",
        ),
        (
            "OldAttribute",
            "NewAttribute",
            "#- a.cs\nclass «OldAttribute» {}\nclass Old {}\n[«Old|New»] class B { Old a; }\n",
        ),
        (
            "A.old",
            "fresh",
            """
            #- A.java
            @lombok.Data class A { int «old»; int f() { return «getOld|getFresh»(); } }
            #- B.java
            class B { void f(A a, Other o) { a.«setOld|setFresh»(1);
              o.¿getOld(); } }
            """,
        ),
        (
            "A.old",
            "fresh",
            "#- A.kt\nclass A(val «old»: Int)\n#- B.java\nclass B { int f(A a) { a.«getOld|getFresh»(); } }\n",
        ),
        ("getOld", "getNew", "#- A.java\nclass A { int «getOld»() {} }\n#- B.kt\nfun f(a: A) = a.¿old\n"),
        ("getOld", "getNew", '#- A.java\nclass A { int «getOld»() {} }\n#- a.html\n<p th:text="${a.¿old}">\n'),
        ("OLD", "NEW", '#- a.rs\nconst «OLD»: u8 = 1;\nfn f() { print!("{«OLD»} {«OLD»:?} {:«OLD»$} {{OLD}}", 1); }\n'),
        ("OLD", "NEW", '#- a.rs\nconst «OLD»: u8 = 1;\nfn f() { assert_eq!(a, "{OLD}", "{«OLD»}"); }\n'),
        ("__old", "__new", "#- a.py\nclass A:\n  def «__old»(self): ...\nA().¿_A__old()\n"),
        (
            "old",
            "fresh",
            """
            #- a.ts
            export const «old» = writable(0)
            #- B.svelte
            <script>
              import { «old» } from "./a"
              $«old» += 1
            </script>
            <p>{$«old»}</p>
            """,
        ),
        ("props", "all", "#- A.svelte\n<script>\n  let «props» = $props()\n</script>\n<p>{«props».a}</p>\n"),
        (
            "old",
            "fresh",
            '#- A.svelte\n<script>let «old»</script>\n<a bind:«old|old={fresh}» b="{«old»}" c={«old»} />\n',
        ),
        (
            "A.svelte::old",
            "fresh",
            "#- A.svelte\n<script>export let «old»</script>\n#- B.svelte\n<script>let old</script>\n<A {¿old} />\n",
        ),
        (
            "Old",
            "Fresh",
            "#- a.ts\nexport class «Old» {}\n"
            '#- B.svelte\n<script>import { «Old» } from "./a"</script>\n<«Old»>a</«Old»>\n',
        ),
        ("OldOne", "NewOne", "#- a.ts\nexport const «OldOne» = f()\n#- B.vue\n<template>\n<¿old-one />\n</template>\n"),
    ],
)
def test_derived_spellings(symbol_id, name, fixture):
    check(symbol_id, fixture, name)


def test_a_svelte_shorthand_keeps_its_attribute():
    source = "<script>\n  let old = 1\n</script>\n<Card on:a={() => a > b}\n  {old} />\n<p>a {old}</p>\n"
    there = renamed({"A.svelte": source}, "old", "fresh")[0]
    assert there["A.svelte"] == source.replace("old", "fresh").replace("  {fresh}", "  old={fresh}")
    assert renamed(there, "fresh", "old")[0] == {"A.svelte": source}


def test_lines_in_files_of_any_type_and_on_a_library_s_value_are_listed():
    files = split_files("""
        #- models.py
        from django.db import models
        class Check(models.Model):
            def label(self):
                "Gives the label."
        def show(request: models.Request):
            return request.owner.label(), getattr(request, "label")
        #- page.html
        {{ check.label }}
        #- notes.ipynb
        {"source": "import models\\nlabel()"}
        #- README.md
        Call label.
    """)
    plan = renamed(files, "Check.label", "title")[1]
    assert {(each.path, each.line) for each in plan.uncertain} == {
        ("models.py", 6),
        ("page.html", 1),
        ("notes.ipynb", 1),
    }
    assert {(each.path, each.line) for each in plan.mentions} == {("models.py", 4), ("README.md", 1)}


def test_a_rename_and_a_plan_name_what_they_could_not_read_or_resolve(service):
    lines = "".join(f"# price {number}\n" for number in range(40))
    project = service.index(
        {"a.py": "def price(): ...\ndef unused(): ...\n", "page.html": "{{ price }}\n", "b.py": lines}
    )
    plan = project.text("edit_plan", target="price")
    assert "page.html" in plan
    assert "Nothing here refers" not in plan
    assert "page.html" in project.text("edit_plan", target="a.py")
    assert "Nothing here refers" in project.text("edit_plan", target="unused")

    project.write({"huge.py": "#" * (MAX_FILE_BYTES + 1)})
    answer = project.text("batch_rename", symbol_id="price", new_name="cost")
    assert "page.html:1" in answer
    assert " b.py:31,32,33,34,35,36,37,38,39,40" in answer
    assert "Not read, and may hold uses: huge.py (too large" in answer
    plan = project.text("edit_plan", target="unused")
    assert "huge.py" in plan
    assert "Nothing here refers" not in plan


def test_a_constant_in_a_format_string_is_used_and_not_called():
    view = view_of({"a.rs": 'const LIMIT: u8 = 1;\nfn f() { print!("{LIMIT}"); }\n'})
    references = view.derived(Graph).references_to(find_symbol(view, "LIMIT"))
    assert [each.usage for each in references] == ["definition", "use"]
