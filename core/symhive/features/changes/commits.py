"""What workers learn from git, as it travels to the servers."""

from msgspec import Struct

from symhive.base.errors import InvalidError


class NoHistoryError(InvalidError):
    """A folder without git."""

    code = "no_history"


class NotFetchedError(InvalidError):
    """The clone of a URL repository must be fetched first, which only a `network` worker may do."""

    code = "not_fetched"


class PartialCloneError(InvalidError):
    """The folder was cloned with `--filter`, and git would have to fetch to answer."""

    code = "partial_clone"


class FileEdit(Struct, array_like=True, gc=False):
    path: str
    added: int
    removed: int
    was: str = ""  # the path before a rename


class Commit(Struct, gc=False):
    id: str  # empty for work that is not committed
    author: str  # the name and the address are those that the mailmap gives
    email: str
    time: int
    subject: str
    edits: list[FileEdit] = []
    change: str = ""  # in the history of a symbol: what happened to it
    signature: str = ""  # in the history of a symbol: its new signature, if the commit changed that


class Log(Struct):
    commits: list[Commit]  # newest first, without merges
    notes: list[str]


class Blame(Struct):
    author: str
    email: str
    time: int
    is_committed: bool
    lines: int = 0
