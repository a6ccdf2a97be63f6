"""A server may hold thousands of index files, so they cost it no descriptors and few threads."""

import psutil

from symhive.features.search.filters import Filters
from symhive.indexes import packs, word_index
from symhive.indexes.cover import Cover
from symhive.indexes.packing import write_pack
from symhive.indexes.packs import Pack
from symhive.tools.core.search_symbols import rank
from tests.support.service import wait_until
from tests.support.views import view_of

PACKS = 12


def test_open_packs_hold_no_descriptor_and_a_bounded_number_of_threads(tmp_path, monkeypatch):
    monkeypatch.setattr(packs, "MIN_MAPPED_BYTES", 1)
    monkeypatch.setattr(word_index, "MAX_OPEN", 2)
    views = [view_of({"a.py": f'def pay_{number}():\n    """Refund an invoice."""\n'}) for number in range(PACKS)]
    for number, view in enumerate(views):
        write_pack(tmp_path / str(number), list(view.files.values()))
        view.index = Cover.of(view.files, [Pack(tmp_path / str(number))])
    process = psutil.Process()
    threads = process.num_threads()

    for number, view in [*enumerate(views)] * 2:
        for query in (f"pay_{number}", "refund an invoice"):
            assert [hit.symbol.name for hit in rank(view, query, Filters(), 5).hits] == [f"pay_{number}"]

    wait_until(lambda: not [each for each in process.open_files() if each.path.startswith(str(tmp_path))])
    wait_until(lambda: process.num_threads() <= threads + 2, "the threads of closed indexes to end")
