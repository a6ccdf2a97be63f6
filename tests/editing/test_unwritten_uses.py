"""An edit is refused where it would break what does not show in the symbol."""

import pytest

from symhive.base.errors import InvalidError
from symhive.features.rename.messages import Edit
from symhive.features.rename.rename import plan_rename
from tests.editing.test_layout import edited
from tests.support.views import view_of


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.c", "typedef struct { int z; } T, *P;\n"),
        ("a.py", "T = P = lambda: 1\n"),
        ("a.js", "var T = window.P = function () {}\n"),
    ],
)
def test_deleting_one_name_of_a_statement_does_not_take_the_other(path, source):
    with pytest.raises(InvalidError, match="shares its statement with P"):
        edited(path, source, Edit("T", "delete"))


@pytest.mark.parametrize(
    ("path", "source", "name"),
    [
        ("a.kt", "class V { operator fun plus(o: V) = this }\n", "plus"),
        ("a.cs", "class V { public E GetEnumerator() => null; }\n", "GetEnumerator"),
    ],
)
def test_a_name_that_the_compiler_calls_must_stay(path, source, name):
    with pytest.raises(InvalidError, match="must stay"):
        plan_rename(view_of({path: source}), f"{path}::V.{name}", "other")
