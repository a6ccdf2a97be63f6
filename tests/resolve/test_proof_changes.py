"""What other code may change or replace proves nothing, and what nothing changes still does."""

import pytest

from symhive.resolve.interface import keeps_interfaces
from tests.support.verdicts import calls_named
from tests.support.views import view_of

CLASSES = {
    "py": "class A:\n    def hit(self): ...\nclass B:\n    def hit(self): ...\n",
    "js": "class A { hit() {} }\nclass B { hit() {} }\n",
    "rb": "class A\n  def hit; end\nend\nclass B\n  def hit; end\nend\n",
    "php": "<?php\nclass A { function hit() {} }\nclass B { function hit() {} }\n",
}


@pytest.mark.parametrize(
    ("ending", "code", "harmless", "change"),
    [
        ("py", "%s\ndef make():\n    return A()\nmake().hit()", "@functools.cache", "@wrap"),
        ("py", "def f():\n    xs = [A()]\n    %s\n    for x in xs: x.hit()", "xs.sort()", "xs.append(B())"),
        ("py", "def f():\n    xs = [A()]\n    %s\n    xs[1].hit()", "xs[0] == 1", "xs += [B()]"),
        ("py", "def f():\n    %s, x = A(), A(), B()\n    x.hit()", "y, z", "*y"),
        ("py", "def f(z):\n    pair = (%s, A())\n    pair[1].hit()", "z", "*z"),
        ("js", "function f() { const xs = [new A()]; %s; xs[1].hit() }", "xs.sort()", "xs.push(new B())"),
        ("js", "function f(more) { const o = { x: new A(), %s }; o.x.hit() }", "y: 1", "...more"),
        ("js", "const o = { %s }; o.hit()", "...more, hit() {}", "hit() {}, ...more"),
        ("rb", "def f\n  xs = [A.new]\n  %s\n  xs.each { |x| x.hit }\nend", "xs.sort", "xs << B.new"),
        ("php", "function f() { $xs = [new A()]; %s; foreach ($xs as $x) $x->hit(); }", "g()", "$xs[] = new B()"),
    ],
)
def test_a_call_is_high_only_without_the_change(ending, code, harmless, change):
    def is_high(part):
        path = f"a.{ending}"
        [call] = calls_named({path: CLASSES[ending] + code % part + "\n"}, path, "hit")
        return call.confidence == "high"

    assert is_high(harmless)
    assert not is_high(change)


def test_adding_to_a_returned_list_changes_what_other_files_may_rely_on():
    code = CLASSES["py"] + "def f():\n    xs = [A()]\n    xs.%s(B())\n    return xs\n"
    before, after = (view_of({"a.py": code % method}).files["a.py"] for method in ("count", "append"))
    assert not keeps_interfaces([(before, after)])
