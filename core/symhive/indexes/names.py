"""Which files define, call, import or extend each name."""

from collections.abc import Sequence
from typing import get_args

from symhive.indexes.table import Stretch, WordTable, inverted, joined, sections_of
from symhive.model.shard import Summary
from symhive.snapshot.symbol import File, summaries_of
from symhive.snapshot.view import Role

ROLES: tuple[Role, ...] = get_args(Role)


class NameTables:
    NAME = "names"

    def __init__(self, data: Stretch) -> None:
        self.tables = {role: WordTable(section) for role, section in sections_of(data).items()}

    @staticmethod
    def build(files: Sequence[File]) -> bytes:
        summaries = summaries_of(files)
        return joined({role: WordTable.build(holders(summaries, role)) for role in ROLES})


def holders(summaries: Sequence[Summary], role: Role) -> dict[bytes, list[int]]:
    return inverted(set(map(str.encode, getattr(each, role))) for each in summaries)
