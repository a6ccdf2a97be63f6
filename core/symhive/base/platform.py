"""What differs on Windows, where only the client runs. Hooks load this too, so it imports next to nothing."""

import os
import sys

from symhive.base.errors import UnavailableError

WINDOWS = sys.platform == "win32"
NO_SERVICE = (
    "The symhive service does not run on Windows. Run it in WSL or on a team's server, "
    "and join that with `symhive connect`."
)
# For `os.open`: no final link is followed, a pipe does not block, and line ends are left alone.
PLAIN_FILE = sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))

if WINDOWS:  # or else a `git.exe` in the project's folder would be run in place of the real one
    os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"


def require_service_platform() -> None:
    if WINDOWS:
        raise UnavailableError(NO_SERVICE)


def with_slashes(path: str) -> str:
    """A path of this machine, with `/` between its parts as git and the server write them."""
    return path.replace(os.sep, "/")


def is_same_path(one: str, other: str) -> bool:
    """Windows ignores case and the direction of slashes."""
    return os.path.normcase(one) == os.path.normcase(other)
