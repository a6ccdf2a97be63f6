"""What lies beyond a limit of the resolver, or is unknown to it, is never taken for proven."""

import pytest

from symhive.resolve import limits
from tests.support.verdicts import verdict


def classes(count, body="def hit(self): ..."):
    return "".join(f"class T{at}:\n    {body}\n" for at in range(count))


HEIRS = "class Base:\n    def hit(self): ...\nclass Other:\n    def hit(self): ...\n" + "".join(
    f"class T{at}(Base): ...\n" for at in range(12)
)


def names(count):
    return [f"T{at}" for at in range(count)]


def union(count):
    return f"def use(x: {' | '.join([*names(count), 'Other'])}):\n    x.hit()\n"


def returns(count):
    branches = "".join(f"    if n == {at}:\n        return T{at}()\n" for at in range(count))
    return f"def make(n):\n{branches}    return Other()\nmake(1).hit()\n"


def fields(count):
    setters = "".join(f"    def set{at}(self):\n        self.x = T{at}()\n" for at in range(count))
    last = "    def last(self):\n        self.x = Other()\n"
    return f"class Box:\n{setters}{last}    def use(self):\n        self.x.hit()\n"


def locals_(count):
    branches = "".join(f"    if n == {at}:\n        x = T{at}()\n" for at in range(count))
    return f"def use(n):\n    x = Other()\n{branches}    x.hit()\n"


def elements(count):
    return f"for x in [{'(), '.join([*names(count), 'Other'])}()]:\n    x.hit()\n"


@pytest.mark.parametrize(
    ("code", "limit"),
    [
        (union, limits.MAX_OPTIONS),
        (returns, limits.MAX_RETURNS),
        (fields, limits.MAX_ASSIGNMENTS),
        (locals_, limits.MAX_ASSIGNMENTS),
        (elements, limits.MAX_ITEMS),
    ],
)
def test_a_type_beyond_a_limit_puts_the_others_in_doubt(code, limit):
    assert verdict({"use.py": HEIRS + code(limit - 1)}) == [("medium", ["Base", "Other"])]
    assert verdict({"use.py": HEIRS + code(limit)}) == [("medium", ["Base"])]


def test_the_ninth_of_nine_types_is_not_left_to_the_builtins():
    builtins = "int | str | bytes | float | list | dict | set | tuple"
    assert verdict({"use.py": f"{classes(2)}def use(x: {builtins} | T1):\n    x.hit()\n"}) == [("low", [])]


@pytest.mark.parametrize(
    "body",
    [
        "(T0() if c else other).hit()",
        "(other or T0()).hit()",
        "(other or T0()).same().same().hit()",
        "[T0(), other][c].hit()",
        "(T0() if c else library.make()).hit()",
    ],
)
def test_ours_or_something_unknown_is_not_proven(body):
    types = classes(2, "def hit(self): ...\n    def same(self) -> 'T0': ...")
    assert verdict({"use.py": f"import library\n{types}def use(c, other):\n    {body}\n"}) == [("medium", ["T0"])]


@pytest.mark.parametrize("written", ["T0 | None", "T0 | int", "T0 | Plain"])
def test_an_option_that_lacks_the_method_casts_no_doubt(written):
    code = f"{classes(2)}class Plain: ...\ndef use(x: {written}):\n    x.hit()\n"
    assert verdict({"use.py": code}) == [("high", ["T0"])]


def test_a_branch_that_leaves_casts_no_doubt():
    code = "class A { fun hit() {} }\nfun use(a: A?) {\n  val b = a ?: return\n  b.hit()\n}\n"
    assert verdict({"use.kt": code}, "use.kt") == [("high", ["A"])]


@pytest.mark.parametrize("passing", ["from m{} import hit", "from m{} import *"])
def test_a_chain_of_imports_beyond_the_depth_is_unresolved(passing):
    def chain(length):
        files = {f"m{at}.py": passing.format(at + 1) for at in range(length)}
        return files | {f"m{length}.py": "def hit(): ...", "use.py": "from m0 import hit\nhit()\n"}

    assert verdict(chain(5)) == [("high", ["m5.py"])]
    assert verdict(chain(limits.MAX_DEPTH)) == [("low", [])]
