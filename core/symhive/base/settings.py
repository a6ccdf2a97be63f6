"""Settings come from the environment: the field `redis_url` is `SYMHIVE_REDIS_URL`.

`environment.add_saved` adds the saved settings to the environment before any are loaded. A feature with settings of its
own subclasses `FromEnvironment` beside its code.
"""

import hashlib
import os
from pathlib import Path
from typing import Annotated, Self

import msgspec

from symhive.base.environment import DEFAULT_HOME
from symhive.base.errors import InvalidError


class FromEnvironment(msgspec.Struct, frozen=True, rename=lambda name: f"SYMHIVE_{name.upper()}"):
    @classmethod
    def load(cls) -> Self:
        given = {name: value for name, value in os.environ.items() if value}
        try:
            return msgspec.convert(given, cls, strict=False)
        except msgspec.ValidationError as error:
            raise InvalidError(f"A setting is wrong: {error}. Correct or unset it.") from None


class Settings(FromEnvironment, frozen=True):
    home: str = DEFAULT_HOME
    redis_url: str = ""
    admin_key: str = ""
    roots: str = ""
    host: str = "127.0.0.1"
    port: int = 9120
    servers: Annotated[int, msgspec.Meta(ge=0, le=256)] = 0  # the most server processes; 0 for one a core
    preload: bool = True  # whether the common grammars are loaded at the start, or when first needed
    tls_cert: str = ""
    tls_key: str = ""
    github_url: str = "https://github.com"
    github_api_url: str = "https://api.github.com"
    github_token: str = msgspec.field(default="", name="GITHUB_TOKEN")

    @property
    def data_folder(self) -> Path:
        return Path(self.home).expanduser().absolute()


class Setting(msgspec.Struct):
    """A variable that a running server has."""

    name: str
    fingerprint: str
    is_saved: bool  # it came from the data folder, and not from whoever started the server


def fingerprint(value: str) -> str:
    """A hash of a setting's value that is long enough to show a change, and too short to confirm a guess."""
    return hashlib.sha256(os.fsencode(value)).hexdigest()[:4]
