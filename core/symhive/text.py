"""Bytes stay bytes until an answer needs words."""

import zstandard

BOM = b"\xef\xbb\xbf"


def decode(data: bytes) -> str:
    return data.decode(errors="replace")


def compress(data: bytes) -> bytes:
    return zstandard.compress(data, 1)


def decompress(data: bytes) -> bytes:
    return zstandard.decompress(data)
