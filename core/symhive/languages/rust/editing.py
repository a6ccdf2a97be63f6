import re

from symhive.model.language import words
from symhive.resolve.edit_rules import FLOW_KEYWORDS, EditRules, Slot
from symhive.resolve.files import scopes_of, syntax_of
from symhive.resolve.questions import Questions
from symhive.snapshot.symbol import Symbol

_STANDARD_TRAITS = {
    **dict.fromkeys(("Debug", "Display"), "fmt/1"),
    **dict.fromkeys(("Copy", "Eq", "Send", "Sync", "Unpin"), ""),
    "AsMut": "as_mut/0",
    "AsRef": "as_ref/0",
    "Borrow": "borrow/0",
    "Clone": "clone/0",
    "Default": "default/0",
    "Deref": "deref/0",
    "DerefMut": "deref_mut/0",
    "Drop": "drop/0",
    "From": "from/1",
    "FromIterator": "from_iter/1",
    "FromStr": "from_str/1",
    "Future": "poll/1",
    "Hash": "hash/1",
    "Index": "index/1",
    "IndexMut": "index_mut/1",
    "IntoIterator": "into_iter/0",
    "Iterator": "next/0",
    "Ord": "cmp/1",
    "PartialEq": "eq/1",
    "PartialOrd": "partial_cmp/1",
    "TryFrom": "try_from/1",
}


def implements_a_trait(member: Symbol) -> bool:
    """`impl Trait for Type` holds only the trait's members."""
    block = scopes_of(member.file).around(member.index).fact
    return bool(block and syntax_of(member.file).within("base", block.span))


def slots(ask: Questions, built: Symbol) -> list[Slot] | None:
    fields = [each for each in built.children if each.kind == "field"]
    is_struct = built.kind == "class" and fields
    return [Slot(each.name, "cfg(" not in each.decorators, False) for each in fields] if is_struct else None


RUST = EditRules(
    ("rust",),
    directive=re.compile(rb"//+ ?(?P<kind>SAFETY:|cbindgen:)"),
    free_directive=re.compile(rb"(?P<kind>/[/*]!|//@)"),  # the module's own documentation, and a test's settings
    keywords=FLOW_KEYWORDS
    | words("""
        as async await const crate dyn enum extern false fn impl in let loop match mod move mut pub ref self Self
        static struct super trait true type unsafe use where _
    """),
    is_special=lambda symbol: symbol.name == "_",
    marks_override=implements_a_trait,
    standard_interfaces=_STANDARD_TRAITS,
    spread=None,
    slots=slots,
)
