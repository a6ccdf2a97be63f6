"""Something that the team learned, and how it is found again."""

import re
from collections.abc import Collection, Sequence
from typing import Literal

from msgspec import Struct

from symhive.features.memories.anchors import Anchor
from symhive.features.search.texts import score_texts
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View

Outcome = Literal["note", "fix", "failure"]

MAX_ANCHORS = 500
TIE_WEIGHT = 0.5  # how much a match with an anchored symbol counts, beside a match with the message
_WENT_WRONG = re.compile(
    r"\b(bug|(?:hot)?fix|broke|crash|fail|regress|revert|outage|incident|leak|deadlock|race|wrong|corrupt)"
    r"(?:s|n|e[ds]|ing|ures?|ions?)?\b",
    re.IGNORECASE,
)
# A name from code stands in backticks or before brackets, or has an underscore or a capital inside it.
_CODE_NAME = re.compile(r"`(?:\w+\.)*(\w+)|\b(\w+)\(|\b(?=\w*(?:_|[a-z][A-Z]))(\w+)")


class Memory(Struct, frozen=True):
    id: str
    message: str
    outcome: Outcome
    tags: list[str]
    author: str
    key_id: str
    repo: str  # where it was learned
    repo_id: str
    created_at: float
    anchors: list[Anchor]
    files: list[str]  # the files that changed with it and hold none of its anchors
    keys_from: float = 0  # of the repository where it was learned

    @property
    def paths(self) -> set[str]:
        return {*self.files, *(each.file_path for each in self.anchors)}

    def symbols_in(self, view: View) -> list[Symbol]:
        return [symbol for each in self.anchors if (symbol := each.symbol(view))]

    def is_tied_to(self, symbol_ids: Collection[str]) -> bool:
        """Whether it is anchored to one of these symbols, or to a class or module that holds one."""
        ids = {each.id for each in self.anchors}
        members = tuple(f"{each.rpartition('#')[0]}." for each in ids)
        return any(each in ids or each.startswith(members) for each in symbol_ids)


def tags_of(typed: Sequence[str]) -> list[str]:
    return sorted({tag.strip().lower() for each in typed for tag in each.split(",")} - {""})


def outcome_of(words: str) -> Outcome:
    found = _WENT_WRONG.findall(words.lower())
    return "fix" if {"fix", "hotfix"} & set(found) else "failure" if found else "note"


def symbols_named_in(view: View, message: str) -> list[Symbol]:
    """The symbols that the message names. A name that several symbols share is passed over."""
    names = dict.fromkeys(map("".join, _CODE_NAME.findall(message)))
    candidates = (view.named(name) for name in names if len(view.defining[name]) == 1)
    return [found[0] for found in candidates if len(found) == 1]


def ranked(memories: Sequence[Memory], task: str, symbol_ids: Sequence[str]) -> list[Memory]:
    """The memories that share words with the task or are anchored to its symbols. Equal scores keep their order."""
    said = score_texts(task, [" ".join([each.message, *each.tags]) for each in memories])
    named = score_texts(task, [" ".join([*each.files, *map(_names, each.anchors)]) for each in memories])
    nearness = {symbol_id: 1 / place for place, symbol_id in enumerate(symbol_ids, 1)}
    tied = [max((nearness.get(one.id, 0) for one in each.anchors), default=0) for each in memories]
    scores = [words + TIE_WEIGHT * (names + ties) for words, names, ties in zip(said, named, tied, strict=True)]
    return [memories[at] for at in sorted(range(len(memories)), key=lambda at: -scores[at]) if scores[at]]


def _names(anchor: Anchor) -> str:
    return " ".join(each.rpartition("#")[0] for each in {anchor.id, anchor.first_id})
