"""What a server and a worker tell each other about an edit."""

from typing import Literal

from msgspec import Struct

from symhive.base.access import Key

Operation = Literal["replace", "edit_within", "insert_before", "insert_after", "delete"]


class Edit(Struct, frozen=True, forbid_unknown_fields=True):
    symbol_id: str
    operation: Operation
    content: str = ""
    find: str = ""
    replace: str | None = None
    replace_all: bool = False


class Splice(Struct, frozen=True, array_like=True):
    """`text` takes the place of the bytes from `start` to `end`."""

    start: int
    end: int
    text: str = ""


class Patch(Struct, frozen=True):
    """One file's splices. Their offsets are right only for the blob with this id."""

    blob_id: str
    splices: list[Splice]


class Mention(Struct, frozen=True):
    path: str
    line: int
    text: str  # of that line


class Renaming(Struct, frozen=True):
    patches: dict[str, Patch]  # by path
    uncertain: list[Mention]  # code and templates that may mean the symbol, the likeliest first
    mentions: list[Mention]  # strings, comments and documents
    notes: list[str]
    unread: dict[str, str]  # files that could not be searched, each with the reason


class EditOrder(Struct, frozen=True):
    """What every edit task is told besides the edit."""

    repo_id: str
    dry_run: bool
    working_directory: str
    key: Key  # the caller's


class EditedFile(Struct, frozen=True):
    path: str
    added: int  # lines
    removed: int


class EditOutcome(Struct, kw_only=True):
    wrote_to: str
    indexed_path: str
    rerouted: bool
    diff: str = ""
    files: list[EditedFile] = []
    dry_run: bool = False
    notes: list[str] = []
    patches: dict[str, Patch] = {}  # for a client to apply, where the files are not the server's

    def add(self, diff: str, file: EditedFile, notes: list[str]) -> None:
        self.diff += diff
        self.files.append(file)
        self.notes += notes


class EditProblem(Struct, frozen=True):
    line: int
    column: int
    message: str
