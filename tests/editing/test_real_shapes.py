"""Shapes of code on which the properties of edits failed in real repositories."""

import pytest

from symhive.base.errors import SymhiveError
from symhive.features.rename.messages import Edit
from tests.editing.test_layout import edited, within
from tests.editing.test_rename import check, renamed

HEREDOC = "TEXT = <<~EOS\n  some words\nEOS\nNEXT = 1\n"
SCRIPT = "<script setup>\nconst a = 1\nconst b = 2\n</script>\n<template><p /></template>\n"
ODD = " static void\nf(int k)\n{\n\tint n;\n\tg(k);\n\t}\n"
TWICE = "def f(): ...\ndef g(): ...\ndef f(): ...\n"


@pytest.mark.parametrize(
    ("path", "source", "edit", "expected"),
    [
        ("a.rb", HEREDOC, Edit("TEXT", "delete"), "NEXT = 1\n"),
        ("a.rb", HEREDOC, Edit("TEXT", "replace", "TEXT = 2"), "TEXT = 2\nNEXT = 1\n"),
        ("a.rb", HEREDOC, Edit("TEXT", "replace", "TEXT = <<-EOS"), HEREDOC.replace("~", "-")),
        ("a.rb", HEREDOC, Edit("TEXT", "replace", "TEXT = <<~EOS\n  more words\nEOS"), HEREDOC.replace("some", "more")),
        ("a.rb", HEREDOC, Edit("TEXT", "insert_after", "MORE = 2"), HEREDOC.replace("NEXT", "MORE = 2\nNEXT")),
        ("a.rb", HEREDOC, within("TEXT", "some", "more"), HEREDOC.replace("some", "more")),
        ("a.pl", "my $a = <<EOS;\nsome words\nEOS\nmy $b = 1;\n", Edit("$a", "delete"), "my $b = 1;\n"),
        ("a.vue", SCRIPT, Edit("b", "delete"), SCRIPT.replace("const b = 2\n", "")),
        ("a.svelte", SCRIPT, Edit("b", "replace", "const b = 3"), SCRIPT.replace("2", "3")),
        ("a.c", ODD, Edit("f", "replace", ODD.strip().replace("g(", "h(")), ODD.replace("g(", "h(")),
        ("a.py", TWICE, Edit("a.py::f#function", "delete"), "def g(): ...\ndef f(): ...\n"),
    ],
)
def test_an_edit_takes_the_whole_symbol_and_no_more(path, source, edit, expected):
    assert edited(path, source, edit) == expected


LUA = "#- u.lua\nlocal M = {}\nfunction M.{0}() end\nreturn M\n"
LUA += "#- a.lua\nlocal u = require 'u'\nlocal {1} = u.{0}\n{1}()\n"
EXPORTED = "#- u.lua\nlocal M = {}\nlocal function {0}() end\nM.{1} = {0}\nreturn M\n"
EXPORTED += "#- a.lua\nlocal u = require 'u'\nu.{1}()\n"


@pytest.mark.parametrize(
    ("symbol_id", "fixture"),
    [
        ("a.lua::old", LUA.replace("{0}", "old").replace("{1}", "«old»")),
        ("u.lua::old#function", EXPORTED.replace("{0}", "«old»").replace("{1}", "old")),
        ("u.lua::M.old", EXPORTED.replace("{0}", "old").replace("{1}", "«old»")),
        ("u.lua::M.old", LUA.replace("{0}", "«old»").replace("{1}", "old")),
        (
            "A.old",
            "#- a.ex\ndefmodule A do\n def «old»(a), do: a\nend\ndefmodule B do\n defdelegate ¿old(a), to: A\nend\n",
        ),
        ("old", "#- A.pm\npackage A;\nour @EXPORT = qw(«old»);\nsub «old» {}\n#- b.pl\nuse A;\n«old»();\n"),
        ("T.old", "#- a.scala\ntrait T { def «old»(): Int }\nobject O { def f() = new T {\n def ¿old() = 1 } }\n"),
        ("old", "#- a.ex\ndefmodule A do\n def «old»(a), do: a\nend\n#- b.exs\nimport A, only: [«old»: 1]\n«old»(1)\n"),
        ("old", "#- a.ts\nconst «old» = 1\nconst old$ = «old»\n"),
        (
            "a.js::Old",
            "#- a.js\nfunction «Old»() {}\nmodule.exports = «Old»\n#- b.js\nvar Old = require('./a')\nnew Old()\n",
        ),
        ("a.js::Old", "#- a.js\nexport default function «Old»() {}\n#- b.js\nimport «Old» from './a'\nnew «Old»()\n"),
    ],
)
def test_a_rename_follows_names_and_not_values(symbol_id, fixture):
    check(symbol_id, fixture)


def test_an_override_in_an_anonymous_class_is_not_renamed_alone():
    with pytest.raises(SymhiveError, match="base of its class"):
        renamed({"a.scala": "object O { def f() = new Thread { override def run() = () } }"}, "run", "go")
