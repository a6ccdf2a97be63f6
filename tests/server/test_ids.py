"""`::` parts a path from a name, and may also stand inside either."""

import pytest

from symhive.snapshot.ids import split_id
from tests.support.git import commit

FILES = {
    "a::b.py": "def charge(): ...\ndef pay():\n    charge()\n",
    "v1.0::tests/test_c.py": "def helper(): ...\ndef test_it():\n    helper()\n",
}


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("a.py", "f#function"),
        ("a::b.py", "f#function"),
        ("v1.0::x/b.py", "C.f"),
        ("a.cpp", "ns::f"),
        ("a::b.md", "See x.py::f#heading"),
        ("bin/tool", "Shop::run"),
    ],
)
def test_an_id_is_split_after_its_path(path, name):
    assert split_id(f"{path}::{name}") == (path, name)


def test_a_known_file_decides():
    assert split_id("a.py::b.py::f", {"a.py", "a.py::b.py"}) == ("a.py::b.py", "f")


def test_tools_take_the_ids_that_they_give(service):
    commit(folder := service.new_folder(FILES), {})
    project = service.index(folder)
    charge = project.call("get_file_outline", file_path="a::b.py")["symbols"][0]["id"]
    assert charge == "a::b.py::charge#function"
    assert "a::b.py: pay 3" in project.text("get_callers", symbol_id=charge)
    assert project.call("edit_plan", target="a::b.py")["path"] == "a::b.py"
    learned = project.call("learn_from_changes", message="Charges once", symbol_ids=[charge])
    assert "gone" not in str(learned)
    project.call("replace_symbol_body", symbol_id=charge, new_body="def charge(): return 1")
    project.call("batch_rename", symbol_id="v1.0::tests/test_c.py::helper", new_name="aid")
    assert (folder / "a::b.py").read_text().startswith("def charge(): return 1\n")
    assert " v1.0::tests/test_c.py: aid, test_it" in project.text("get_review_context")
