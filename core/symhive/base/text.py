"""Helpers for source text, which is kept as bytes and decoded only for an answer."""

import hashlib
import threading
from collections.abc import Iterable

import zstandard

BOM = b"\xef\xbb\xbf"


class _Codecs(threading.local):
    """One pair for each thread, reused because making a zstd context costs as much as compressing a small file."""

    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(level=1)
        self.decompressor = zstandard.ZstdDecompressor()


_codecs = _Codecs()
_BLANK = bytes(byte if byte in b"\r\n" else ord(" ") for byte in range(256))


def decode(data: bytes) -> str:
    return data.decode(errors="replace")


def compress(data: bytes) -> bytes:
    # Copied, because zstandard's own result keeps a buffer of the input's size.
    return bytes(memoryview(_codecs.compressor.compress(data)))


def decompress(data: bytes) -> bytes:
    return _codecs.decompressor.decompress(data)


def blanked(source: bytes, spans: Iterable[tuple[int, int]]) -> bytes:
    """Replaces the spans with spaces, so that all offsets and line numbers stay the same."""
    code = bytearray(source)
    for start, end in spans:
        code[start:end] = source[start:end].translate(_BLANK)
    return bytes(code)


def printable(path: str) -> str:
    """`path` itself, unless it was not UTF-8 on disk."""
    return path if path.isascii() else decode(path.encode(errors="surrogateescape"))


def blob_id_of(data: bytes) -> str:
    digest = hashlib.sha1(b"blob %d\0" % len(data))
    digest.update(data)
    return digest.hexdigest()
