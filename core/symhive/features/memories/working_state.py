"""An agent's working state, and the cursors that ask for only what is new in it.

Every entry keeps the revision at which it last changed, and a cursor names one revision. A cursor is believed only
if it is of this very state and names a revision that the state remembers. Any other gives the whole state, since too
much is safer than too little.
"""

import re
import secrets
import time
import zlib
from collections.abc import Mapping
from typing import Literal, NamedTuple

from msgspec import Struct, field

Section = Literal["plan", "decisions", "files", "progress", "scratchpad"]
Fault = Literal["absent", "unparsable", "unreadable", "foreign", "stale", "unanchored"]
Texts = Mapping[Section, Mapping[str, str | None]]  # by label; `None` removes the entry

MAX_MARKS = 500
_CURSOR_FORMAT = "1"
_CURSOR = re.compile(r"(\w+)\.(\w+)\.(\w+)\.(\w+)")


class StateEntry(NamedTuple):
    text: str | None  # a removed entry stays as `None`, for deltas to report
    revision: int


def _new_token() -> str:
    return secrets.token_hex(4)


class WorkingState(Struct):
    key_id: str
    name: str
    epoch: str = field(default_factory=_new_token)  # tells it from an earlier state of the same name
    revision: int = 0
    # One for each of the last revisions. They are random, since numbers repeat after a backup is restored.
    marks: list[str] = []
    sections: dict[Section, dict[str, StateEntry]] = {}
    saved_at: float = 0  # 0 in a state that the first release saved

    def write(self, texts: Texts) -> int:
        """Returns how many entries changed."""
        changed = [
            (section, label, text)
            for section, entries in texts.items()
            for label, text in entries.items()
            if self.sections.get(section, {}).get(label, StateEntry(None, 0)).text != text
        ]
        if changed:
            self.revision, self.saved_at = self.revision + 1, time.time()
            self.marks = [*self.marks, _new_token()][-MAX_MARKS:]
        for section, label, text in changed:
            self.sections.setdefault(section, {})[label] = StateEntry(text, self.revision)
        return len(changed)

    def since(self, revision: int, section: Section) -> dict[str, str | None]:
        entries = self.sections.get(section, {})
        return {label: entry.text for label, entry in entries.items() if entry.revision > revision}

    def unchanged_since(self, revision: int) -> dict[Section, int]:
        counts = {
            section: sum(each.text is not None and each.revision <= revision for each in entries.values())
            for section, entries in self.sections.items()
        }
        return {section: count for section, count in counts.items() if count}

    @property
    def cursor(self) -> str:
        return f"{_CURSOR_FORMAT}.{self._address}.{self.epoch}.{self.marks[-1]}"

    def revision_at(self, cursor: str) -> tuple[int, Fault | None]:
        """The revision that a cursor names. Where it cannot be relied on, that is 0, with the reason."""
        parts = _CURSOR.fullmatch(cursor.strip())
        if not parts:
            return 0, "unparsable" if cursor.strip() else "absent"
        written_in, address, epoch, mark = parts.groups()
        checks: dict[Fault, bool] = {
            "unreadable": written_in == _CURSOR_FORMAT,
            "foreign": address == self._address,
            "stale": epoch == self.epoch,
            "unanchored": mark in self.marks,
        }
        if fault := next((fault for fault, holds in checks.items() if not holds), None):
            return 0, fault
        return self.revision - self.marks[::-1].index(mark), None

    @property
    def _address(self) -> str:
        return f"{zlib.crc32(f'{self.key_id}/{self.name}'.encode()):x}"
