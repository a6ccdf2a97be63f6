"""A rename leaves the words that only look like the name: attributes, labels, keys and the text of markup."""

import pytest

from symhive.features.rename.rename import plan_rename
from tests.support.views import view_of


@pytest.mark.parametrize(
    ("path", "renamed"),
    [
        ("a.vue", '<script setup>\nfunction NEW() {}\n</script>\n<template><C :old="NEW" old @old="NEW" /></template>'),
        ("a.svelte", "<script>\nfunction NEW() {}\n</script>\n<C old={NEW} /><p>{a}old{b} old{NEW}</p>"),
        ("a.cs", "class A { int NEW; void F() { G(new Lib { old = NEW }, new { old = NEW }, r with { old = 1 }); } }"),
        ("a.cs", "class A { public int NEW; } class B { int old; A F() => new A { NEW = old }; }"),
        ("a.swift", "func NEW() {}\nfunc f(old x: Int) { k { } old: { NEW() } }"),
        ("A.java", "class A { int NEW; void f() { old: while (NEW > 0) { break old; } } }"),
        ("a.sh", "NEW() { docker old; ls a/old $old; }\nexport -f NEW\nNEW\n"),
        ("a.rb", "class A\n def NEW = params[:old]\n private :NEW\nend\n"),
        ("a.pl", "sub NEW {}\nmy %h = (old => \\&NEW);\n$h{old};\n"),
        ("a.rs", "fn NEW() { old::run(NEW) }\n#[cfg(old)]\nfn g() {}\n"),
        ("a.js", "function NEW() {}\nf({ async old() { g(NEW) } })\n"),
        ("a.c", "void NEW(struct old *p) { g(NEW); }\n"),
        ("a.go", "package a\nfunc NEW() { g(NEW) }\nvar x func(old int)\n"),
        ("a.lua", "local function NEW() end\ngoto old\n::old::\n"),
        ("a.rb", "def NEW; end\nf(:old => NEW)\n"),
    ],
)
def test_only_the_marked_places_change(path, renamed):
    view = view_of({path: renamed.replace("NEW", "old")})
    renaming = plan_rename(view, view.files[path].named("old")[0].id, "other")
    marked = [at for at in range(len(renamed)) if renamed.startswith("NEW", at)]
    assert [each.start for each in renaming.patches[path].splices] == marked


def test_the_lookups_and_the_id_of_a_django_field_are_listed():
    source = "class Flip(Model):\n    owner = models.ForeignKey(Check)\nfind(owner__isnull=True)\nprint(a.owner_id)\n"
    renaming = plan_rename(view_of({"a.py": source}), "a.py::Flip.owner", "check")
    assert [each.line for each in renaming.uncertain] == [3, 4]
