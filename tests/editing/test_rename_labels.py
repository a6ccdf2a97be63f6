"""A rename leaves the words that only look like the name: attributes, labels, keys and the text of markup."""

import pytest

from symhive.base.errors import InvalidError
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
        ("a.lua", "local NEW = 1\nlocal t = {[NEW] = 1, old = 2, [NEW] = function() end}\nreturn {[NEW] = t}\n"),
        ("a.js", "const NEW = 1\nf({[NEW]: 1, old: 2, [NEW]() {}})\nconst {[NEW]: x} = f()\n"),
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


def test_a_patched_function_of_luas_library_keeps_its_name():
    with pytest.raises(InvalidError, match="must stay"):
        plan_rename(view_of({"a.lua": "io.write = spy\n", "b.lua": "io.write('x')\n"}), "a.lua::io.write", "put")


def test_a_call_on_what_only_looks_like_a_lua_module_is_listed_and_left():
    module = "local M = {}\nfunction M.new()\n  return build()\nend\nfunction M.run() end\nreturn M\n"
    view = view_of({"m.lua": module, "a.lua": "local M = require('m')\nlocal made = M.new()\nmade.run()\n"})
    renaming = plan_rename(view, "m.lua::M.run", "go")
    assert (list(renaming.patches), [each.line for each in renaming.uncertain]) == (["m.lua"], [3])


def test_a_key_is_listed_although_an_import_has_its_name():
    view = view_of({"a.lua": "local env = {T = 1}\n", "b.lua": "local T = require 'text'\nrender({T = 2})\n"})
    assert 2 in [each.line for each in plan_rename(view, "a.lua::env.T", "U").uncertain]
