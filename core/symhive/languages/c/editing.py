import re
from dataclasses import replace

from symhive.model.language import words
from symhive.resolve.edit_rules import BRACE_KEYWORDS, EditRules, comment_opening

C = EditRules(
    ("c",),
    directive=comment_opening(r"NOLINT(?:NEXTLINE)?\b | cppcheck-suppress | coverity\[ | lint\ -"),
    free_directive=comment_opening(r"NOLINT(?:BEGIN|END) | clang-format\ o | IWYU\ pragma | LCOV_EXCL_ | INDENT-O"),
    keywords=BRACE_KEYWORDS
    | words("char double extern float goto int long short sizeof static struct typedef union unsigned void"),
    spread=None,
)
CPP = replace(
    C,
    spread=re.compile(r".*\.\.\.$"),
    languages=("cpp", "cuda"),
    keywords=C.keywords
    | words("""
        auto bool catch class delete false friend namespace new operator private protected public template this
        throw true try typename using virtual
    """),
)
