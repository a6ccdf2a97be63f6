from symhive.model.language import words
from symhive.resolve.edit_rules import FLOW_KEYWORDS, EditRules, comment_opening

SOLIDITY = EditRules(
    ("solidity",),
    directive=comment_opening(r"(?:solhint|slither|forge-lint:\ )-?disable-next-line"),
    free_directive=comment_opening(r"SPDX-License-Identifier | solhint-(?:disable|enable)(?!-)"),
    keywords=FLOW_KEYWORDS
    | words("""
        abstract address bool bytes calldata catch constant constructor contract delete emit enum event external false
        function immutable import interface internal is library mapping memory modifier new override payable private
        public pure returns storage string struct true try type uint using view virtual
    """),
    is_special=lambda symbol: symbol.name in ("constructor", "fallback", "receive"),
    takes_any_arguments=True,  # `using` passes the first argument as the receiver
)
