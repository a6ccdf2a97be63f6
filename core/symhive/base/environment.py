"""Settings that are saved in the data folder, and stand in for variables that the environment lacks.

The shared service is started by whichever client needs it first, and some clients pass on almost nothing of their
environment. So each command begins by adding the saved variables to its own, where git and the HTTP libraries
find them too. Hooks load this, so it imports next to nothing.
"""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from symhive.base.errors import InvalidError

SETTINGS_FILE = "settings.env.json"  # the privacy rules mask a file of this name, in case it is ever indexed
DEFAULT_HOME = "~/.symhive"
PROXIES = ("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY")
CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "GIT_SSL_CAINFO")
CORTEX = ("FIREKEEP_CORTEX_URL", "FIREKEEP_INTERNAL_KEY")
# These can be saved, but `doctor` does not compare them: each login may have an ssh agent of its own.
FOR_SSH = ("SSH_AUTH_SOCK",)
FOR_CLIENTS = ("SYMHIVE_ALLOW_HTTP", "SYMHIVE_HOOK_MS", "SYMHIVE_TOOLSETS", "SYMHIVE_REPO", "SYMHIVE_SYNC")
# These are never saved here: a saved one would silently overrule the command that sets it.
SET_OTHERWISE = {
    "SYMHIVE_HOME": "It says where settings are saved, so it must be in the environment.",
    "SYMHIVE_URL": "`symhive connect` saves a server.",
    "SYMHIVE_KEY": "`symhive connect` saves a server with its key.",
    "SYMHIVE_PERSONAL": "Run `symhive personal on`.",
}

_added: set[str] = set()


def data_folder() -> Path:
    return Path(os.environ.get("SYMHIVE_HOME") or DEFAULT_HOME).expanduser().absolute()


def saved() -> dict[str, str]:
    path = data_folder() / SETTINGS_FILE
    try:
        found = json.loads(path.read_bytes())
        if not isinstance(found, dict) or not all(isinstance(each, str) for each in found.values()):
            raise ValueError("it must map names to text")
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError) as error:
        raise InvalidError(f"{path} cannot be read ({error}). Mend or delete it.") from None
    return found


def add_saved() -> None:
    for name, value in saved().items():
        if not value_in(os.environ, name):
            os.environ.update(dict.fromkeys(_spellings(name), value))
            _added.update(_spellings(name))


def given() -> dict[str, str]:
    """The environment without the saved settings, so that a process started with it reads them afresh."""
    return {name: value for name, value in os.environ.items() if name not in _added}


def value_in(variables: Mapping[str, str], name: str) -> str:
    return next(filter(None, map(variables.get, _spellings(name))), "")


def for_the_service(variables: Mapping[str, str]) -> dict[str, str]:
    """Those of `variables` that change what the service does."""
    own = [name for name in variables if name.startswith("SYMHIVE_") and name not in (*FOR_CLIENTS, *SET_OTHERWISE)]
    names = sorted([*own, "GITHUB_TOKEN", *CORTEX, *PROXIES, *CERTIFICATES])
    return {name: value for name in names if (value := value_in(variables, name))}


def is_on(name: str) -> bool:
    return os.environ.get(name, "").lower() not in ("", "0", "false", "no", "off")


def _spellings(name: str) -> tuple[str, ...]:
    """Programs disagree on the case of the proxy variables."""
    return (name.lower(), name) if name in PROXIES else (name,)
