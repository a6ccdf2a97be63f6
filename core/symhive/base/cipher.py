"""The vault's key file, and encryption under its keys.

No interruption may lose a key that something is encrypted under. So keys are only ever appended to the file, and one is
on the disk before its first use. The file is read at each use, so a rotation needs no restart.
"""

import base64
import hashlib
import os
import re
import socket
import time
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from symhive.base.address import VAULT_KEY_FILE
from symhive.base.errors import UnavailableError
from symhive.base.settings import FromEnvironment, Settings

KEY_BYTES, NONCE_BYTES = 32, 12
_KEY = re.compile(rb"shv_([0-9A-Za-z_-]{43}=)")


class VaultSettings(FromEnvironment, frozen=True):
    vault_key_file: str = ""


class Sealed(Struct, frozen=True):
    key_id: str
    nonce: bytes
    ciphertext: bytes


class MissingKeyError(UnavailableError):
    code = "vault_key_missing"


class KeyFile:
    """The file as it is at this moment."""

    def __init__(self) -> None:
        self.path = key_path()
        self._keys: dict[str, bytes] = {}  # by id, oldest first
        try:
            for written in _KEY.findall(self.path.read_bytes()):
                self._note(base64.urlsafe_b64decode(written))
        except FileNotFoundError:
            pass
        except OSError as error:
            raise MissingKeyError(
                f"{self.path} cannot be read ({error.strerror}). Let symhive's user read it."
            ) from None

    def __contains__(self, key_id: str) -> bool:
        return key_id in self._keys

    def newest(self) -> str:
        """The id of the newest key. An empty file gets its first."""
        return next(reversed(self._keys), "") or self.add()

    def add(self) -> str:
        """Makes a key, and returns its id."""
        key = os.urandom(KEY_BYTES)
        line = f"\nshv_{base64.urlsafe_b64encode(key).decode()} made {time.strftime('%Y-%m-%d')}, id {_id_of(key)}\n"
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.path.touch(0o600)
            with self.path.open("a") as file:
                file.write(line)
        except OSError as error:
            raise UnavailableError(
                f"{self.path} cannot be written ({error.strerror}). Mend that, or set SYMHIVE_VAULT_KEY_FILE."
            ) from None
        return self._note(key)

    def flush(self) -> None:
        """Call this before storing what was sealed, so that a power cut cannot keep the value and lose its key."""
        for path in (self.path, self.path.parent):
            with suppress(OSError):  # a read-only mount may refuse, and has nothing to flush
                descriptor = os.open(path, os.O_RDONLY)
                try:
                    os.fsync(descriptor)
                finally:
                    os.close(descriptor)

    def require(self, key_id: str) -> bytes:
        if key_id not in self._keys:
            raise MissingKeyError(
                f"The vault is encrypted under the key {key_id}, which {self.path} on {socket.gethostname()} lacks. "
                "Copy the vault's key file there. If it is lost, run `symhive vault rotate --drop-lost`."
            )
        return self._keys[key_id]

    def seal(self, key_id: str, name: str, value: str) -> Sealed:
        """The name is sealed in, so a value that is moved to another name in Redis does not open."""
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        nonce = os.urandom(NONCE_BYTES)
        return Sealed(key_id, nonce, AESGCM(self.require(key_id)).encrypt(nonce, value.encode(), name.encode()))

    def unseal(self, name: str, sealed: Sealed) -> str:
        from cryptography.exceptions import InvalidTag
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        try:
            return AESGCM(self.require(sealed.key_id)).decrypt(sealed.nonce, sealed.ciphertext, name.encode()).decode()
        except InvalidTag:
            raise UnavailableError(f"The vault's entry {name} is damaged. Store it again, or delete it.") from None

    def _note(self, key: bytes) -> str:
        self._keys[key_id := _id_of(key)] = key
        return key_id


def key_path() -> Path:
    named = VaultSettings.load().vault_key_file
    return Path(named).expanduser().absolute() if named else Settings.load().data_folder / VAULT_KEY_FILE


def make_first_key() -> None:
    """A service starts even if this fails. The vault's first use then tries again, and reports the cause."""
    with suppress(UnavailableError):
        KeyFile().newest()


def _id_of(key: bytes) -> str:
    return hashlib.sha256(key).hexdigest()[:12]
