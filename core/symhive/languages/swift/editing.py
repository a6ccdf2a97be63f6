from symhive.model.language import words
from symhive.resolve.edit_rules import FLOW_KEYWORDS, EditRules, Spelling, comment_opening
from symhive.snapshot.symbol import Symbol


def spellings(symbol: Symbol, name: str) -> list[Spelling]:
    """A property wrapper, such as `@State`, adds `$name` and `_name`."""
    if symbol.kind != "field" or b"@" not in symbol.source.partition(symbol.name.encode())[0]:
        return []
    return [Spelling(f"${name}"), Spelling(f"_{name}", lambda file, start: file is symbol.file)]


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
)
