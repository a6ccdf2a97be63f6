"""What is never stored or served, from a folder, a clone or history alike."""

import os
import re
import stat
from pathlib import Path

from symhive.limits import MAX_FILE_BYTES, MB

SECRET_FOLDERS = frozenset({".git", ".ssh", ".gnupg", ".aws"})

_SECRET_PATH = re.compile(
    r"""(?:^|/)(?:
        (?:\.git|\.ssh|\.gnupg|\.aws)/.*
        | \.docker/config\.json | \.kube/config | kubeconfig | \.cargo/credentials
        | id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)? | [._]netrc
        | \.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|credentials|secrets?)
        | \.?(?:credentials|secrets?)\.(?:json|ya?ml|toml|ini|xml|txt) | credentials
        | (?:client_secret|service[-_]account)[^/]*\.json
        | [^/]*\.(?:key|p12|pfx|jks|keystore|ppk|kdbx|tfstate|tfstate\.backup)
    )$""",
    re.VERBOSE | re.IGNORECASE,
)
_ENV_NAME = re.compile(r"\.env(?:rc)?|\.env[.-].*|.*\.env")
_SOURCE_NAME = re.compile(r".*\.(?:[cm]?[jt]sx?|py|rb|go|rs|php|md)")
# A header followed by key material, so that code which only mentions the header is left alone.
_PRIVATE_KEY = re.compile(rb"(PRIVATE KEY(?: BLOCK)?-----)((?:[\w\s+/=:,.\"'`#*\\]|-(?!-)){64,20000}?)(?=-----END)")
_KEY_MATERIAL = re.compile(rb"[A-Za-z0-9+/=]{8,}")
_ASSIGNMENT = re.compile(
    rb"""^(?:\xef\xbb\xbf)?[ \t]*(?:export[ \t]+)?([A-Za-z_][\w.-]*)[ \t]*=[ \t]*
    (?:"(?:[^"\\]|\\.)*(?:"|\Z) | '[^']*(?:'|\Z) | `[^`]*(?:`|\Z)
      | -----BEGIN.*?(?:-----END|\Z) | (?:[^\n]*\\\r?\n)*)
    [^\n]* | [^\n]+""",
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)


class SkippedError(Exception):
    """The file is not indexed. The message is the reason."""


def check_path(path: str, size: int = 0) -> None:
    if _SECRET_PATH.search(path):
        raise SkippedError("secret")
    if size > MAX_FILE_BYTES:
        raise SkippedError(f"too large (over {MAX_FILE_BYTES // MB} MB)")


def is_env_file(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return ".env" in name and bool(_ENV_NAME.fullmatch(name)) and not _SOURCE_NAME.fullmatch(name)


def storable(path: str, data: bytes) -> bytes:
    """The bytes that may be stored or shown for this file. Raises `SkippedError` if none may."""
    check_path(path, len(data))
    if data.find(b"\0", 0, 8000) >= 0:  # git's own test
        is_utf16 = data.startswith((b"\xff\xfe", b"\xfe\xff"))
        raise SkippedError("UTF-16 (save it as UTF-8)" if is_utf16 else "binary")
    if is_env_file(path):
        return _ASSIGNMENT.sub(_name_only, data)
    if b"PRIVATE KEY" in data and _PRIVATE_KEY.search(data):
        if data.lstrip().startswith(b"-----BEGIN"):
            raise SkippedError("secret")
        return _PRIVATE_KEY.sub(_masked_key, data)
    return data


def _name_only(match: re.Match[bytes]) -> bytes:
    """Comments go too, since they often hold old values. Line numbers stay."""
    return (match[1] + b"=" if match[1] else b"") + b"\n" * match[0].count(b"\n")


def _masked_key(match: re.Match[bytes]) -> bytes:
    """A key inside code, as tests have them: the file is indexed with its offsets intact."""
    if not re.search(rb"[A-Za-z0-9+/]{40}", match[2]):
        return match[0]
    return match[1] + _KEY_MATERIAL.sub(lambda run: run[0][:1] + b"x" * (len(run[0]) - 1), match[2])


def real_path_inside(root: str, path: str) -> str:
    """`path` with its links resolved, relative to `root`, which is a real path itself."""
    real = os.path.realpath(f"{root}/{path}")
    if not real.startswith(f"{root}/"):
        raise SkippedError("symlink that leaves the folder")
    return real[len(root) + 1 :]


def read_regular(full_path: str) -> bytes:
    """Never follows a final link, and never blocks on a pipe or a device."""
    descriptor = os.open(full_path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise SkippedError("not a regular file")
        return os.read(descriptor, min(status.st_size, MAX_FILE_BYTES) + 1)
    finally:
        os.close(descriptor)


def read_storable(root: str, path: str) -> bytes:
    """What the index would hold for this file now. Raises `SkippedError` or `OSError`."""
    check_path(path)
    real = real_path_inside(root, path)
    return storable(real, read_regular(f"{root}/{real}"))


def holds_a_home(folder: Path) -> bool:
    """Whether this real path is somebody's home folder or lies above one, as `/` does."""
    usual = {str(folder), str(folder.parent)} & {"/home", "/Users"} or folder == Path("/root")
    own = Path(os.path.expanduser("~")).resolve()  # noqa: PTH111 (`Path` raises for a user without a home)
    return bool(usual) or own.is_relative_to(folder)
