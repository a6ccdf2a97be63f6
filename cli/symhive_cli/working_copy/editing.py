"""Edits of a working copy. The server works them out and checks them, and they are written here."""

from collections.abc import Callable, Mapping
from typing import Any

import msgspec

from symhive.base.errors import ConflictError
from symhive.base.platform import WINDOWS, is_same_path
from symhive.base.privacy import MaskedText, SkippedError, masked, real_path_inside
from symhive.base.settings import Settings
from symhive.base.text import blob_id_of
from symhive.features.rename.messages import Patch
from symhive_cli.client import Client
from symhive_cli.working_copy.keeper import Keeper
from symhive_workers.editing import journal
from symhive_workers.editing.saving import check_splice, read_editable, saved_after, uneditable


def edit(keeper: Keeper, client: Client, anew: Callable[[], Client], tool: str, arguments: Any) -> dict[str, Any]:
    """Returns the tool's `text` and `result`. `anew` brings the copy up to date again."""
    root = str(keeper.folder)
    for is_last in (False, True):
        answer: dict[str, Any] = client.request("POST", f"/v1/copies/tools/{tool}", arguments)
        patches = msgspec.convert(answer["patches"], dict[str, Patch])
        with journal.locked(Settings.load(), root) as held:
            files = {path: _read(root, path) for path in patches}
            differing = [path for path, (_, text) in files.items() if blob_id_of(text.indexed) != patches[path].blob_id]
            if not differing:
                writes = _writes(root, files, patches)
                if writes and not answer["result"]["dry_run"]:
                    held.write(writes)
                return answer
        if not is_last:
            keeper.exact.update(differing)
            client = anew()
    raise ConflictError(f"{differing[0]} changed while the edit was worked out. Ask again.")


def _read(root: str, path: str) -> tuple[bytes, MaskedText]:
    """The path comes from the server, so it is checked as if it came from anyone."""
    try:
        # The privacy rules know a folder such as `.git` only by a `/`.
        if (WINDOWS and "\\" in path) or not is_same_path(real_path_inside(root, path), path):
            raise SkippedError("it is reached through a link")
    except SkippedError as reason:
        raise uneditable(path, reason) from None
    saved = read_editable(root, path)
    return saved, masked(path, saved)


def _writes(
    root: str, files: Mapping[str, tuple[bytes, MaskedText]], patches: Mapping[str, Patch]
) -> list[journal.Write]:
    """Only this machine has the secrets and the encoding, so only here can an edit be checked against them."""
    writes = []
    for path, (saved, text) in files.items():
        for splice in patches[path].splices:
            check_splice(path, text, splice)
        writes.append(journal.Write(f"{root}/{path}", saved, saved_after(path, saved, text, patches[path].splices)[0]))
    return writes
