"""Views built straight from text, for tests of code that never sees Redis."""

import hashlib
import re
from pathlib import Path
from textwrap import dedent

from symhive.base.text import compress
from symhive.extract.shards import extract
from symhive.indexes.cover import view_in_memory
from symhive.model.registry import detect_language
from symhive.model.shard import Shard
from symhive.snapshot.content import Content


def split_files(fixture):
    """Several files in one string, each after a line `#- path`."""
    _, *parts = re.split(r"^#- (.+)\n", dedent(fixture), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def content_of(path, text):
    data = text.encode() if isinstance(text, str) else text
    language = detect_language(path, data)
    blob_id = hashlib.sha1(b"blob %d\0%b" % (len(data), data)).hexdigest()
    return Content.held(blob_id, language, len(data), compress(data), extract(data, language) if language else Shard())


def view_of(files, root=""):
    """`files` is a mapping of path to text, or a fixture for `split_files`."""
    files = split_files(files) if isinstance(files, str) else files
    return view_in_memory("sample", {path: content_of(path, text) for path, text in files.items()}, root)


def view_of_folder(folder):
    root = Path(folder).resolve()
    paths = [path for path in root.rglob("*") if path.is_file() and ".git" not in path.parts]
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
    return view_of({path: data for path, data in files.items() if b"\0" not in data[:8000]}, str(root))
