"""Keeps the embedded server from damaging its log when the disk is full.

When only a part of a write fits, Redis truncates the log to cut that part off, and later writes it all again. But the
log that a rewrite began is not opened for appending, so the second write lands after a gap of zeros. Redis then takes
the file to be shorter than it is, and at the next full disk it cuts off writes that it had acknowledged.

If the truncation fails, Redis takes another path, which is sound: it keeps the part, and writes the rest once there is
room. So the server runs under a seccomp filter that fails `ftruncate`. The invariant is that its log only ever grows.
"""

import ctypes
import errno
import platform
import struct
import sys

_FTRUNCATE = {"x86_64": 77, "aarch64": 46}

# From linux/prctl.h, linux/seccomp.h and linux/bpf_common.h.
_NO_NEW_PRIVILEGES, _SET_SECCOMP, _FILTER_MODE = 38, 22, 2
_LOAD_CALL, _SKIP_UNLESS_EQUAL, _RETURN = 0x20, 0x15, 0x06
_FAIL_WITH, _ALLOW = 0x00050000, 0x7FFF0000


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def forbid_truncating() -> None:
    """For this process and the programs that it runs. Where there is no seccomp, `log_gaps` mends what it can."""
    if sys.platform != "linux" or platform.machine() not in _FTRUNCATE:
        return
    steps = [
        (_LOAD_CALL, 0, 0, 0),
        (_SKIP_UNLESS_EQUAL, 0, 1, _FTRUNCATE[platform.machine()]),
        (_RETURN, 0, 0, _FAIL_WITH | errno.EPERM),
        (_RETURN, 0, 0, _ALLOW),
    ]
    program = _Program(len(steps), b"".join(struct.pack("HBBI", *step) for step in steps))
    prctl = ctypes.CDLL(None).prctl
    prctl.argtypes = (ctypes.c_int, *4 * [ctypes.c_ulong])
    prctl(_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    prctl(_SET_SECCOMP, _FILTER_MODE, ctypes.addressof(program), 0, 0)
