"""Which notebooks are Python, and IPython's additions to it, which are hidden from the grammar."""

import re

from symhive.base.notebooks import CELL_MARK, HEADING, is_notebook
from symhive.languages.conditionals import blank

_MARK = CELL_MARK.encode()
# A cell such as `%%bash` is in another language. Those listed here hold Python.
_OTHER_CELL = re.compile(rb"^%%(?!time|capture|prun|debug).*+(?:\n(?!" + _MARK + rb").*+)*+", re.MULTILINE)
_RUNS_CODE = re.compile(rb"^([ \t]*+)(%(?:time|timeit|prun)(?: +-\w ?\d*+)*+ ++)(?=\S)", re.MULTILINE)
# `!ls`, `%cd`, `files = !ls` and `plot?`.
_COMMAND = re.compile(
    rb"^([ \t]*+(?:\w++ *+= *+)?)((?:![^=\n]|%%?[a-z]{2}|\?)(?:.*\\\n)*+.*+|[\w.]++\?++$)", re.MULTILINE
)


def is_python_notebook(path: str, data: bytes) -> bool:
    """One that names no language is taken to be Python."""
    return data.startswith((HEADING + b" (python", HEADING + b":")) and is_notebook(path)


def without_magics(source: bytes) -> bytes:
    """Keeps every offset. A command becomes a `0` and a comment, as it may be all that a block holds."""
    if not source.startswith(HEADING):
        return source
    source = _OTHER_CELL.sub(lambda cell: _as_comments(cell[0]), source)
    source = _RUNS_CODE.sub(lambda found: found[1] + b"0;" + blank(found[2][2:]), source)
    return _COMMAND.sub(lambda found: found[1] + b"0" + _as_comments(found[2][1:]), source)


def _as_comments(text: bytes) -> bytes:
    return b"\n".join(line and b"#".ljust(len(line)) for line in text.split(b"\n"))
