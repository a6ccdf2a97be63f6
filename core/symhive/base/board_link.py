"""Where a board is on the dashboard. The server announces that in its progress, where a local client finds it."""

import re

_LINK = re.compile(r"#decisions\?board=([0-9a-f]{1,32})\b")


def view_of(board_id: str) -> str:
    return f"#decisions?board={board_id}"


def board_in(text: str) -> str:
    """The id of the board that the text links to, or ""."""
    return found[1] if (found := _LINK.search(text)) else ""
