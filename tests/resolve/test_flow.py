"""Which assignments reach a use. Each program calls `hit` once, on a variable that holds an A, a B or a C."""

import pytest

from symhive.resolve.graph import Graph
from tests.support.views import view_of

CLASSES = {
    "py": "class {0}:\n    def hit(self): ...\n",
    "js": "class {0} {{ hit() {{}} }}\n",
    "ts": "class {0} {{ hit() {{}} }}\n",
    "php": "class {0} {{ function hit() {{}} }}\n",
    "rb": "class {0}\n  def hit; end\nend\n",
    "lua": "local {0} = {{}}\nfunction {0}:hit() end\n",
    "pl": "package {0};\nsub new {{ bless {{}}, shift }}\nsub hit {{ my $self = shift; }}\npackage main;\n",
}
FUNCTIONS = {
    "py": "def run(c, o):\n{}",
    "js": "function run(c, o) {{\n{}\n}}",
    "ts": "function run(c, o) {{\n{}\n}}",
    "php": "function run($c, $o) {{\n{}\n}}",
    "rb": "def run(c, o)\n{}\nend",
    "lua": "function run(c, o)\n{}\nend",
    "pl": "sub run {{\n{}\n}}",
}


def hit_by(extension, code):
    """As `A high` or `A B medium`."""
    head = "<?php\n" * (extension == "php") + "".join(map(CLASSES[extension].format, "ABC"))
    view = view_of({f"main.{extension}": f"{head}{code}\n"})
    [file] = view.files.values()
    assert not file.content.shard.problem
    [call] = [each for each in view.derived(Graph).calls_in(file) if each.name == "hit"]
    return " ".join([*sorted(each.definition.owner or each.parent.name for each in call.targets), call.confidence])


def in_function(extension, body):
    return FUNCTIONS[extension].format("".join(f"    {line}\n" for line in body.split("\n")))


PYTHON = [
    ("x = A()\nif c: x = B()\nelse: x.hit()", "A high"),
    ("x = A()\nif c: x = B()\nx.hit()", "A B medium"),
    ("x = A()\nif c:\n  x = B()\nif o:\n  x.hit()", "A B medium"),
    ("x = A()\nif c:\n  x = B()\nelse:\n  x = C()\nx.hit()", "B C medium"),
    ("x = A()\nif c:\n  x = B()\nelif o:\n  x = C()\nx.hit()", "A B C medium"),
    ("x = A()\nif c:\n  x = B()\n  return x\nx.hit()", "A high"),
    ("x = A()\nif c:\n  x = B()\n  x.hit()", "B high"),
    ("x = A(); x = B(); x.hit()", "B high"),
    ("x = None\nif c: x = B()\nx.hit()", "B high"),
    ("x = o\nif c: x = B()\nx.hit()", "B medium"),
    ("x = A()\nif c: x, y = B(), 1\nx.hit()", "A B medium"),
    ("x = A()\nwhile c:\n  x.hit()\n  x = B()", "A B medium"),
    ("x = A()\nfor each in o:\n  x = B()\n  x.hit()\n  x = C()", "B high"),
    ("x = A()\nfor each in o:\n  if c:\n    x = B()\n    break\nx.hit()", "A B medium"),
    ("x = A()\nfor each in o:\n  x = B()\nelse:\n  x.hit()", "A B medium"),
    ("x = A()\nfor each in x.hit():\n  x = B()", "A high"),
    ("x = A()\nfor x in [B()]: pass\nx.hit()", "A B medium"),
    ("x = A()\ntry:\n  x = B()\n  x = C()\nexcept OSError:\n  x.hit()", "A B C medium"),
    ("x = A()\ntry:\n  x = B()\nexcept OSError:\n  x = C()\nx.hit()", "B C medium"),
    ("try:\n  x = B()\nexcept OSError:\n  x = C()\nelse:\n  x.hit()", "B high"),
    ("x = A()\ntry:\n  x = B()\nfinally:\n  x.hit()", "A B medium"),
    ("x = A()\ntry:\n  x = B()\nfinally:\n  pass\nx.hit()", "B high"),
    ("x = A()\nmatch c:\n  case 1: x = B()\n  case 2: x.hit()", "A high"),
    ("x = A()\nmatch c:\n  case 1: x = B()\n  case _: x = C()\nx.hit()", "B C medium"),
    ("x = A()\nlater = lambda: x.hit()\nx = B()", "A B medium"),
    ("x = A()\ndef swap():\n  nonlocal x\n  x = B()\nswap()\nx.hit()", "A B medium"),
    ("x = o\nif c:\n  assert isinstance(x, B)\nx.hit()", "B medium"),
]
SCRIPT = [
    ("let x = new A(); if (c) x = new B(); x.hit();", "A B medium"),
    ("let x = new A(); if (c) x = new B(); else x.hit();", "A high"),
    ("let x = new A();\nif (c) { x = new B(); } else if (o) x = new C(); else return;\nx.hit();", "B C medium"),
    ("let x = new A();\n{\n  x = new B();\n}\nx.hit();", "B high"),
    ("let x = new A(); c && (x = new B()); x.hit();", "A B medium"),
    ("let x = new A(); c ? x = new B() : 0; x.hit();", "A B medium"),
    ("let x = new A(); x ??= new B(); x.hit();", "A B medium"),
    ("let x = new A(); [x] = [new B()]; x.hit();", "B high"),
    ("let x; if (c) x = new B(); x.hit();", "B high"),
    ("let x = new A(); switch (c) { case 1: x = new B(); break; case 2: x.hit(); }", "A high"),
    ("let x = new A(); switch (c) { case 1: x = new B(); case 2: x.hit(); }", "A B medium"),
    ("let x = new A(); switch (c) { case 1: x = new B(); break; default: x = new C(); } x.hit();", "B C medium"),
    ("let x = new A(); switch (c) { default: if (o) break; x = new C(); } x.hit();", "A C medium"),
    ("let x = new A(); try { x = new B(); } catch (e) { x.hit(); }", "A B medium"),
    ("for (let x = new A(); c; x = new B()) x.hit();", "A B medium"),
    ("let x = new A(); do { x.hit(); x = new B(); } while (c);", "A B medium"),
    ("let x = new A(); o.each(() => { x = new B(); }); x.hit();", "A B medium"),
    ("let x = new A(); swap(); x.hit(); function swap() { x = new B(); }", "A B medium"),
    ("let x; o(() => { x = new A(); }); o(() => { x = new B(); x.hit(); });", "B high"),
]
OTHERS = [
    ("php", "$x = new A; if ($c) $x = new B; $x->hit();", "A B medium"),
    ("php", "$x = new A; if ($c) { $x = new B; } elseif ($o) { $x->hit(); }", "A high"),
    ("php", "$x = new A; foreach ($o as $each) { $x->hit(); $x = new B; }", "A B medium"),
    ("php", "$x = new A; switch ($c) { case 1: $x = new B; break; default: $x->hit(); }", "A high"),
    ("php", "$x = new A; try { $x = new B; } catch (E $e) { $x = new C; throw $e; } $x->hit();", "B high"),
    ("php", "$x = new A; $x ??= new B; $x->hit();", "A B medium"),
    ("rb", "x = A.new\nx = B.new if c\nx.hit", "A B medium"),
    ("rb", "x = A.new\nif c then x = B.new elsif o then x = C.new else x.hit end", "A high"),
    ("rb", "x = A.new\ncase c when 1 then x = B.new else x = C.new end\nx.hit", "B C medium"),
    ("rb", "x = A.new\nbegin; x = B.new; rescue; x.hit; end", "A B medium"),
    ("rb", "x = A.new\nx ||= B.new\nx.hit", "A B medium"),
    ("rb", "x = A.new\no.each { x = B.new }\nx.hit", "A B medium"),
    ("lua", "local x = A\nif c then x = B else x:hit() end", "A high"),
    ("lua", "local x = A\nif c then x = B end\nx:hit()", "A B medium"),
    ("lua", "local x = A\nwhile c do x:hit() x = B end", "A B medium"),
    ("lua", "local x = A\no(function() x:hit() end)\nlocal x = B\nx = C", "A high"),
    ("pl", "my $x = A->new; $x = B->new if $c; $x->hit;", "A B medium"),
    ("pl", "my $x = A->new; if ($c) { $x = B->new } else { $x->hit }", "A high"),
    ("pl", "my $x = A->new; for (@o) { $x->hit; $x = B->new; }", "A B medium"),
]
EVERYWHERE = [("py", *each) for each in PYTHON] + [(each, *case) for each in ("js", "ts") for case in SCRIPT] + OTHERS


@pytest.mark.parametrize(("extension", "body", "expected"), EVERYWHERE)
def test_a_use_sees_every_assignment_that_can_reach_it(extension, body, expected):
    assert hit_by(extension, in_function(extension, body)) == expected


@pytest.mark.parametrize(
    ("extension", "code", "expected"),
    [
        ("py", "x = A()\nif c: x = B()\nelse: x.hit()", "A high"),
        ("py", "x = A()\nif c: x = B()\nx.hit()", "A B medium"),
        ("py", "x = A()\nx.hit()\nx = B()", "A high"),
        ("py", "x = A()\ndef swap():\n  global x\n  x = B()\ndef use(): x.hit()", "A B medium"),
        ("js", "let x = new A(); if (c) x = new B(); x.hit();", "A B medium"),
        ("js", "let x = new A(); function swap() { x = new B(); } function use() { x.hit(); }", "A B medium"),
        ("php", "$x = new A; function run() { $x = new B; $x->hit(); }", "B high"),
    ],
)
def test_a_variable_of_the_file_follows_the_same_rules(extension, code, expected):
    assert hit_by(extension, code) == expected


def test_a_reassigned_variable_of_the_file_keeps_its_references():
    view = view_of({"main.py": "level = 1\nif c:\n    level = 2\nprint(level)\n"})
    [level] = view.named("level")
    assert [(each.line, each.confidence) for each in view.derived(Graph).references_to(level)] == [
        (1, "high"),
        (3, "high"),
        (4, "high"),
    ]


def test_branches_nested_too_deep_to_walk_lose_no_assignment():
    body = "let x = new A();" + "if (c) {" * 400 + "x = new B();" + "}" * 400 + "x.hit();"
    assert hit_by("js", in_function("js", body)) == "A B medium"


def test_of_hundreds_of_assignments_only_the_one_just_before_is_certain():
    many = "x = A()\n" + "if c: x = B()\n" * 200
    assert hit_by("py", in_function("py", many + "x.hit()")) == "B medium"
    assert hit_by("py", in_function("py", many + "x = C()\nif c: x.hit()")) == "C high"
