"""Saves records all the time, and checks that each one that was acknowledged is still there."""

import itertools
import threading
import time
from contextlib import suppress
from typing import NamedTuple

import httpx

from benchmarks.faults import patiently
from tests.support.service import Refused

PAUSE_SECONDS = 0.04
ENTRIES_A_STATE = 200


class Entry(NamedTuple):
    label: str
    sent: float
    acknowledged: float


class Ledger:
    """Writes keys, memories and entries of working states in turn, on a thread, until its `with` block ends."""

    def __init__(self, project):
        self._project = project.using()
        self._entries, self._excused, self._states = [], [], set()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._write)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stopped.set()
        self._thread.join()

    def excuse(self, start, end):
        """Writes that were under way in this time may be lost."""
        self._excused.append((start, end))

    def check(self):
        """Returns how many records were acknowledged, and how many of them were lost with an excuse."""
        held = patiently(self._held)
        lost = [entry for entry in self._entries if entry.label not in held]
        unexcused = [
            entry
            for entry in lost
            if not any(entry.acknowledged >= start and entry.sent <= end for start, end in self._excused)
        ]
        assert not unexcused, f"acknowledged, and lost: {unexcused}"
        return len(self._entries), len(lost)

    def _write(self):
        for number in itertools.count():
            if self._stopped.wait(PAUSE_SECONDS):
                return
            label, sent = f"record {number}", time.monotonic()
            with suppress(httpx.TransportError, Refused):
                self._save(number, label)
                self._entries.append(Entry(label, sent, time.monotonic()))

    def _save(self, number, label):
        if number % 10 == 0:
            self._project.json("POST", "/v1/keys", {"name": label})
        elif number % 10 == 5:
            self._project.call("learn_from_changes", message=label, symbol_ids=["anchor"])
        else:
            state = f"state-{number // ENTRIES_A_STATE}"
            self._project.call("save_working_state", name=state, decisions=[label])
            self._states.add(state)

    def _held(self):
        call = self._project.call
        held = {key["name"] for key in self._project.json("GET", "/v1/keys")["keys"]}
        for offset in itertools.count(0, 100):
            page = call("list_memories", offset=offset, max_results=100, max_tokens=100_000)["memories"]
            held |= {memory["message"] for memory in page}
            if not page:
                break
        for state in self._states:
            with suppress(Refused):  # a tear can take a whole state
                held |= set(call("restore_working_state", name=state)["decisions"])
        return held
