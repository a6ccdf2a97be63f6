"""The tools that read files and symbols, through a running service."""

import pytest

from symhive.tools.tokens import estimate_tokens
from tests.support.service import Refused

SHOP = '''"""Takes orders. And more."""
import os
from decimal import Decimal

LIMIT = 3


class Cart(Base):
    @property
    def total(self, tax: int = 0) -> int:
        return Decimal(1)

    def clear(self):
        pass


def checkout(cart):
    return cart.total
'''
CHECKOUT = "def checkout(cart):\n    return cart.total"


@pytest.fixture(scope="module")
def project(service):
    return service.index(
        {
            "shop/cart.py": SHOP,
            "shop/deep/er/tax.py": "from shop.cart import LIMIT\n\ndef rate():\n    return 1\n",
            "windows.py": b"\xef\xbb\xbfdef first():\r\n    return '\xc3\xa9'\r\n",
            "latin.py": b"def cafe():\n    return '\xe9'  # \xc3\xa9\n",
            "pool.go": "package pool\n\ntype Pool struct{}\n\nfunc (p *Pool) Get(n int) error {}\n",
            "empty.txt": "",
            "logo.png": b"\x89PNG\0\0",
        }
    )


def test_outline_nests_members_and_drops_what_goes_without_saying(project):
    assert project.text("get_file_outline", file_path="shop/cart.py").split("\n")[1:] == [
        "5 LIMIT",
        "8 class Cart(Base)",
        " 10 total(tax: int = 0) -> int",
        " 13 clear()",
        "17 checkout(cart)",
    ]


def test_outline_puts_a_method_under_the_type_that_owns_it(project):
    assert project.text("get_file_outline", file_path="pool.go").endswith("Pool:\n 5 Get(n int) error")


def test_a_file_with_bare_carriage_returns_has_its_lines(service):
    project = service.index({"old.go": "package old\r// Run runs.\rfunc Run() {}\r"})
    assert project.text("get_symbol", symbol_id="Run").startswith("old.go:3")


def test_symbol_text_is_its_source_under_one_short_line(project):
    text = project.text("get_symbol", symbol_id="checkout")
    assert text == f"shop/cart.py:17-18\n{CHECKOUT}"
    assert estimate_tokens(text) - estimate_tokens(CHECKOUT) <= 30


def test_a_long_path_is_not_said_back_to_who_gave_it(service):
    path = "very/" * 20 + "far.py"
    project = service.index({path: "def away(): ...\n"})
    assert project.text("get_symbol", symbol_id=f"{path}::away").startswith("far.py:1-1")
    assert project.text("get_symbol", symbol_id="away").startswith(f"{path}:1-1")


def test_a_method_keeps_its_indentation_and_decorator(project):
    assert project.text("get_symbol", symbol_id="Cart.total").startswith("shop/cart.py:9-11\n    @property\n")


def test_context_lines_surround_the_exact_source(project):
    assert project.call("get_symbol", symbol_id="checkout", context_lines=3)["symbol"]["source"] == CHECKOUT
    text = project.text("get_symbol", symbol_id="checkout", context_lines=3)
    assert text == f"shop/cart.py:14-18\n        pass\n\n\n{CHECKOUT}"


def test_source_keeps_crlf_and_owns_up_to_bytes_that_are_not_utf8(project):
    windows = project.call("get_symbol", symbol_id="first")
    assert (windows["symbol"]["source"], windows["notes"]) == ("def first():\r\n    return 'é'", [])
    assert "U+FFFD" in project.text("get_symbol", symbol_id="cafe")


def test_imports_and_verification_come_on_request(project):
    text = project.text("get_symbol", symbol_id="checkout", include_imports=True, verify=True)
    assert text.startswith("import os\nfrom decimal import Decimal\nshop/cart.py:")
    assert text.endswith("\nVerified against the file.")
    both = project.text("get_symbols", symbol_ids=["checkout", "clear"], include_imports=True)
    assert both.count("import os") == 1


def test_outline_adds_imports_and_consumers_on_request(project):
    def tail(path):
        text = project.text("get_file_outline", file_path=path, include_imports=True, include_consumers=True)
        return text.split("\n")[-2:]

    assert tail("shop/cart.py") == ["imports: decimal, os", "imported by: shop/deep/er/tax.py"]
    assert tail("shop/deep/er/tax.py") == ["imports: shop/cart.py", "imported by: none"]
    assert tail("empty.txt") == ["imports: none", "imported by: none"]


def test_one_unknown_id_does_not_fail_a_batch(project):
    answer = project.call("get_symbols", symbol_ids=["checkout", "chekout", "rate"])
    assert [each["name"] for each in answer["symbols"]] == ["checkout", "rate"]
    assert "Near: shop/cart.py::checkout#function" in answer["notes"][0]


def test_file_content_whole_in_part_and_empty(project):
    assert project.call("get_file_content", file_path=str(project.root / "shop/cart.py"))["content"] == SHOP
    part = project.call("get_file_content", file_path="./shop/cart.py", start_line=17, end_line=99)
    assert (part["content"], part["end_line"]) == (CHECKOUT + "\n", 18)
    assert project.call("get_file_content", file_path="empty.txt")["content"] == ""


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ({"file_path": "shop/cart.py", "start_line": 19}, 400, "has 18 lines"),
        ({"file_path": "shop/cart.py", "start_line": 5, "end_line": 4}, 400, "before start_line"),
        ({"file_path": "cart.py"}, 404, "Near: shop/cart.py"),
        ({"file_path": "logo.png"}, 404, "left out of the index: binary"),
        ({"file_path": "../outside.py"}, 404, "No file"),
        ({"file_path": "a\0b"}, 404, "No file"),
        ({"path": "shop/cart.py"}, 400, "It takes: file_path"),
        ({"file_path": "shop/cart.py", "repo": "nowhere"}, 404, "No repository 'nowhere'"),
        ({"file_path": "shop/cart.py", "repo": "*"}, 400, "one repository"),
    ],
)
def test_a_wrong_argument_gets_the_cause(project, arguments, status, words):
    with pytest.raises(Refused, match=words) as refusal:
        project.call("get_file_content", **arguments)
    assert refusal.value.status == status


def test_tree_summarises_files_and_counts_folders_that_do_not_fit(project):
    assert project.text("get_file_tree", path_prefix="shop/").split("\n")[1:] == [
        "shop/",
        " cart.py: Takes orders.",
        " deep/",
        "  er/",
        "   tax.py: rate",
    ]
    assert "shop/ (2 files)" in project.text("get_file_tree", max_results=5)


def test_a_path_inside_a_folder_names_its_repository_unless_it_is_another_checkout(service, project):
    assert service.call("get_symbol", symbol_id="rate", repo=str(project.root / "shop"))
    (project.root / "shop/deep/.git").write_text("gitdir: elsewhere\n")
    with pytest.raises(Refused, match="No repository"):
        service.call("get_symbol", symbol_id="rate", repo=str(project.root / "shop/deep/er"))
    (project.root / "shop/deep/.git").unlink()


def test_a_path_with_a_nul_is_simply_not_found(project):
    with pytest.raises(Refused, match="No file"):
        project.call("get_file_content", file_path="/a\0b.py")


def test_json_holds_the_whole_source_unless_a_budget_is_set(service):
    source = "def long():\n" + "".join(f"    print('line {number}')\n" for number in range(5000))
    project = service.index({"long.py": source})
    assert project.call("get_file_content", file_path="long.py")["content"] == source
    assert project.call("get_symbol", symbol_id="long")["symbol"]["source"] == source.rstrip()
    head = project.call("get_file_content", file_path="long.py", max_tokens=200)
    assert 15 < head["end_line"] < 40
    assert f"start_line={head['end_line'] + 1}" in head["notes"][0]
    rest = project.call("get_file_content", file_path="long.py", start_line=head["end_line"] + 1)
    assert head["content"] + rest["content"] == source
    bare = project.call("get_symbol", symbol_id="long", max_tokens="200")
    assert (bare["symbol"]["source"], "left out" in bare["notes"][0]) == ("", True)
