"""What agents' clients do differently on Windows. Hooks load this too, so it imports next to nothing."""

import re
from contextlib import suppress

# The programs that may stand between a client and its bridge or its hook: launchers and shells.
_GO_BETWEEN = r"(?i)(?:python[\w.]*|py|symhive|uvx?|cmd|powershell|pwsh|bash|sh)\.exe"


def client_pid() -> int:
    """The process id of the client that started this bridge or hook, or 0. Windows' shells have no `$PPID`."""
    import psutil  # type: ignore[import-untyped]

    with suppress(psutil.Error, OSError):
        process = psutil.Process()
        while process := process.parent():
            if not re.fullmatch(_GO_BETWEEN, process.name()):
                return int(process.pid)
    return 0


def without_url_slash(path: str) -> str:
    """`/c:/shop`, as a URL has it and Cursor passes it on, is `c:/shop`."""
    return path[1:] if re.match(r"/[A-Za-z]:(?:[/\\]|$)", path) else path
