import re

from symhive.model.language import words
from symhive.resolve.edit_rules import FLOW_KEYWORDS, EditRules, Slot, Spelling, comment_opening
from symhive.resolve.questions import Questions
from symhive.snapshot.symbol import Symbol

_NEEDS_NO_ARGUMENT = re.compile(rb"[={@]|\bvar\b.*[?!]\s*$")


def spellings(symbol: Symbol, name: str) -> list[Spelling]:
    """A property wrapper, such as `@State`, adds `$name` and `_name`."""
    if symbol.kind != "field" or b"@" not in symbol.source.partition(symbol.name.encode())[0]:
        return []
    return [Spelling(f"${name}"), Spelling(f"_{name}", lambda file, start: file is symbol.file)]


def slots(ask: Questions, built: Symbol) -> list[Slot] | None:
    """A struct without an initialiser of its own gets one for its stored properties."""
    if "struct" not in built.modifiers or ask.own_members(built, "init"):
        return None
    fields = (each for each in built.children if each.kind == "field" and "static" not in each.modifiers)
    return [Slot(each.name, not _NEEDS_NO_ARGUMENT.search(each.source), False) for each in fields]


SWIFT = EditRules(
    ("swift",),
    directive=comment_opening(r"swift(?:lint|format):\w+:next | swift-format-ignore(?!-) | sourcery: | periphery:"),
    free_directive=comment_opening(
        r"swift-tools-version | swift(?:lint|format):\w++(?!:next) | swift-format-ignore-file | MARK:"
    ),
    keywords=FLOW_KEYWORDS
    | words("""
        as case catch class default defer enum extension false func guard import in init is let nil private protocol
        public repeat self static struct super switch throw true try var where
    """),
    spellings=spellings,
    slots=slots,
)
