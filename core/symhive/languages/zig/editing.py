from symhive.model.language import words
from symhive.resolve.edit_rules import FLOW_KEYWORDS, EditRules, comment_opening

ZIG = EditRules(
    ("zig",),
    free_directive=comment_opening(r"zig\ fmt:\ o"),
    keywords=FLOW_KEYWORDS - {"do"}
    | words("""
        align and anytype asm catch comptime const defer enum errdefer error export extern false fn inline null opaque
        or orelse packed pub struct switch test threadlocal true try undefined union unreachable var volatile
    """),
    takes_any_arguments=True,  # a method's first argument may be its receiver
)
