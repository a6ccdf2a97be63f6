"""A Jupyter notebook as the index holds it: the text of its cells, without outputs.

Outputs are large, and often show private data. Each line of a cell stays on the line that it has in the file's JSON,
so that line numbers agree with the disk, with diffs and with blame. All other lines are left empty.
"""

import json
import re
from collections.abc import Iterator

from symhive.base.text import BOM, decode

HEADING = b"# Jupyter notebook"
CELL_MARK = "# %%"

_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*+:)?|[\[\]{}]')
_INLINE_DATA = re.compile(r"(?<=;base64,)[\w+/=]++")
_CELL_DEPTH = 3  # the notebook, its list of cells, the cell


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def cells_as_text(saved: bytes) -> bytes:
    """Its own result passes through unchanged. Raises `ValueError` for what is no notebook of format 4."""
    if saved.startswith(HEADING) or not saved.strip():
        return saved
    text = decode(saved.removeprefix(BOM))
    try:
        notebook = json.loads(text)
        kinds = [cell.get("cell_type", "code") for cell in notebook["cells"]]
        about = notebook.get("metadata", {})
        kernel = about.get("kernelspec", {}).get("language") or about.get("language_info", {}).get("name")
        lines, is_aligned = _lines(text, kinds)
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(error) from None
    language = f" ({' '.join(str(kernel).lower().split())})" if kernel else ""
    numbers = "the file's" if is_aligned else "not the file's"
    lines[0] = f"{decode(HEADING)}{language}: cells without outputs, read-only. Line numbers are {numbers}."
    return "\n".join([*lines, ""]).encode(errors="replace")


def _lines(text: str, kinds: list[str]) -> tuple[list[str], bool]:
    """The first line is kept free. Also tells whether every line could keep its number."""
    lines, is_aligned, marked = [""], True, -1
    for cell, row, piece in _sources(text):
        is_code = kinds[cell] == "code"
        if cell != marked:
            marked = cell
            lines += [""] * (row - 1 - len(lines))
            lines.append(f"{CELL_MARK} cell {cell + 1}" + ("" if is_code else " [text]"))
        lines += [""] * (row - len(lines))
        for line in piece.removesuffix("\n").split("\n"):
            is_aligned = is_aligned and len(lines) == row
            lines.append(line.rstrip("\r") if is_code else f"# {_INLINE_DATA.sub('...', line)}".rstrip())
    return lines, is_aligned


def _sources(text: str) -> Iterator[tuple[int, int, str]]:
    """Each string of a cell's `source`, with the indexes of its cell and its line. A JSON parser tells no lines."""
    keys: list[str] = []  # the latest key of each open object, and "" for a list
    cell, row, counted = -1, 0, 0
    for token in _TOKEN.finditer(text):
        if token[2]:
            keys[-1] = token[1]
        elif token[1]:
            if keys[:_CELL_DEPTH] == ['"cells"', "", '"source"']:
                row, counted = row + text.count("\n", counted, token.start()), token.start()
                yield cell, row, json.loads(token[1])
        elif token[0] in "[{":
            cell += keys == ['"cells"', ""]
            keys.append("")
        else:
            keys.pop()
