"""Bytes stay bytes until an answer needs words."""

import threading

import zstandard

BOM = b"\xef\xbb\xbf"


class _Codecs(threading.local):
    """Making a context costs as much as compressing a small file."""

    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(level=1)
        self.decompressor = zstandard.ZstdDecompressor()


_codecs = _Codecs()


def decode(data: bytes) -> str:
    return data.decode(errors="replace")


def compress(data: bytes) -> bytes:
    # Copied, because zstandard's own result keeps a buffer of the input's size.
    return bytes(memoryview(_codecs.compressor.compress(data)))


def decompress(data: bytes) -> bytes:
    return _codecs.decompressor.decompress(data)
