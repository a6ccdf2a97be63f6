"""Hands freed memory back to the system, which glibc does not do by itself. Elsewhere these do nothing."""

import ctypes

_M_ARENA_MAX = -8
_libc = ctypes.CDLL(None)


def share_one_arena() -> None:
    """Each thread would otherwise keep the most that it ever used."""
    if hasattr(_libc, "malloc_trim"):
        _libc.mallopt(_M_ARENA_MAX, 1)


def trim() -> None:
    if hasattr(_libc, "malloc_trim"):
        _libc.malloc_trim(0)
