"""Maps a file into memory without keeping it open.

Before Python 3.13, each `mmap` of a file holds a descriptor, and a server that holds a thousand repositories would run
out of them. A mapping of no file holds none. So one of those is made first, and the system is told to put the file in
its place. Python then reads and frees it as it does any other.
"""

import ctypes
import mmap
import os
from typing import BinaryIO

_MAP_FIXED = 0x10  # on Linux and on macOS

_map = ctypes.CDLL(None, use_errno=True).mmap
_map.restype = ctypes.c_void_p
_map.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int, ctypes.c_int, ctypes.c_int, ctypes.c_int64)


def map_file(file: BinaryIO) -> mmap.mmap:
    """For reading only. The file must not be empty."""
    size = os.fstat(file.fileno()).st_size
    mapping = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    address = ctypes.addressof(ctypes.c_char.from_buffer(mapping))
    if _map(address, size, mmap.PROT_READ, mmap.MAP_SHARED | _MAP_FIXED, file.fileno(), 0) != address:
        raise OSError(code := ctypes.get_errno(), os.strerror(code), file.name)
    return mapping
