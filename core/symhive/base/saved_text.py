"""Converts a file's bytes to UTF-8, once, when it is read. All later code works on those UTF-8 bytes."""

import codecs
import re
from typing import NamedTuple

from symhive.base.text import BOM, decode

_HEAD_BYTES = 8000  # as far as git looks for a NUL
_NULS_IN_ANY_TEXT, _BYTES_PER_FURTHER_NUL = 2, 50
_CONTROL_BYTES = bytes([*range(7), *range(0x0E, 0x1A)])  # leaves out those that logs and terminals use
_WIDE_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_LONE_CR = re.compile(rb"\r(?!\n)")
_DECLARATION = re.compile(rb"coding|charset")


class SavedText(NamedTuple):
    """A file's text, and how it was saved."""

    utf8: bytes  # A stray byte in a UTF-8 file stays as it is, and `text.decode` shows it as U+FFFD.
    encoding: str = "utf-8"  # a codec's name
    has_cr_line_ends: bool = False  # `utf8` has LF in their place

    def saved(self, utf8: bytes) -> bytes:
        """Converts `utf8` to this file's encoding and line ends. Raises `UnicodeError` if it cannot be encoded.

        Some encodings spell a character in two ways, so check that `saved(self.utf8)` is the file before writing.
        """
        if self.has_cr_line_ends:
            utf8 = re.sub(rb"(?<!\r)\n", b"\r", utf8)
        return utf8 if self.encoding == "utf-8" else utf8.decode().encode(self.encoding)


def read_text(data: bytes) -> SavedText | None:
    """`None` for a binary file."""
    encoding = _encoding_of(data)
    if encoding is None:
        return None
    utf8 = data if encoding == "utf-8" else data.decode(encoding, "replace").encode()
    if _is_binary(utf8):
        return None
    if b"\r" in utf8 and utf8.count(b"\r") - utf8.count(b"\r\n") > utf8.count(b"\n"):
        return SavedText(_LONE_CR.sub(b"\n", utf8), encoding, has_cr_line_ends=True)
    return SavedText(utf8, encoding)


def _is_binary(data: bytes) -> bool:
    """Source may have a NUL in a string. A binary file has many, or other control bytes beside them."""
    if b"\0" not in (head := data[:_HEAD_BYTES]):
        return False
    control_bytes = len(head) - len(head.translate(None, _CONTROL_BYTES))
    return control_bytes > min(_NULS_IN_ANY_TEXT + len(head) // _BYTES_PER_FURTHER_NUL, len(head) // 8)


def _encoding_of(data: bytes) -> str | None:
    if data.startswith(_WIDE_BOMS):
        evidence = data
    elif _is_binary(data):
        head = data[:_HEAD_BYTES]
        if b"\0\0\0" in head or head.count(0) < len(head) // 4:
            return None  # The only text that looks binary is UTF-16, where about half of code's bytes are NUL.
        evidence = data
    elif _is_mostly_utf8(data):
        return "utf-8"
    else:
        # Code is nearly all ASCII, which chardet takes for English. The other lines are what tells encodings apart.
        lines = data.replace(b"\0", b"").splitlines()
        evidence = b"\n".join(line for line in lines if not line.isascii() or _DECLARATION.search(line))
    import chardet  # few repositories need it

    era = chardet.EncodingEra.MODERN_WEB
    name = chardet.detect(evidence, encoding_era=era, prefer_superset=True, compat_names=False)["encoding"]
    if name in ("utf-16", "utf-32"):  # naming the byte order keeps the BOM in the text, so it is saved again
        return f"{name}-le" if data.startswith(codecs.BOM_UTF16_LE) else f"{name}-be"
    return name


def _is_mostly_utf8(data: bytes) -> bool:
    """A file with invalid bytes still counts as UTF-8 if it has at least as many valid non-ASCII characters."""
    if data.isascii() or data.startswith(BOM):
        return True
    text = data.decode(errors="replace")
    strays = text.count("\ufffd") - data.count("\ufffd".encode()) if "\ufffd" in text else 0
    return not strays or 2 * strays <= len(text) - len(text.encode("ascii", "ignore"))


def ignore_text(data: bytes) -> str:
    """Decodes an ignore file. It may be UTF-16, from PowerShell's `>`, and a misread rule would exclude nothing."""
    text = read_text(data)
    return decode(text.utf8) if text else ""
