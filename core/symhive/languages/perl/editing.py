import re
from collections.abc import Sequence

from symhive.resolve.edit_rules import EditRules, comment_opening
from symhive.resolve.questions import Questions
from symhive.snapshot.symbol import File, Symbol

_EXPORTS_SO_FAR = re.compile(rb"[@%]EXPORT(?:_OK|_TAGS)?\s*=[^;#]*")


def exports_it(ask: Questions, family: Sequence[Symbol], file: File, start: int) -> bool:
    """As in `our @EXPORT = qw(name)`."""
    source = file.content.source
    is_listed = _EXPORTS_SO_FAR.fullmatch(source, max(source.rfind(b"EXPORT", 0, start) - 1, 0), start)
    return bool(is_listed) and any(each.file is file for each in family)


PERL = EditRules(
    ("perl",), free_directive=comment_opening(r"(?:no|use)\ critic | line\ \d | <<< | >>>"), declares=exports_it
)
