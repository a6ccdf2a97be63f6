"""Reads git's `--raw -z` output."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from symhive.base.text import decode

RAW = ("--raw", "-z", "--no-abbrev", "--no-color", "--relative")
_RECORD = re.compile(rb":(\d{6}) (\d{6}) (\w+) (\w+) (?:[RC]\d+\0([^\0]+)|[A-Z]\d*)\0([^\0]+)\0")


class Version(NamedTuple):
    path: str
    object_id: str  # empty where there is no regular file


class Difference(NamedTuple):
    before: Version
    after: Version


def differences_in(output: bytes, prefix: str = "") -> Iterator[Difference]:
    for old_mode, new_mode, old_id, new_id, was, path in _RECORD.findall(output):
        yield Difference(_version(prefix, was or path, old_mode, old_id), _version(prefix, path, new_mode, new_id))


def _version(prefix: str, path: bytes, mode: bytes, object_id: bytes) -> Version:
    return Version(prefix + decode(path), object_id.decode() if mode.startswith(b"100") else "")
