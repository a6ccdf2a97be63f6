"""Changes the saved settings. A name or a value that the service would ignore or refuse is refused here."""

import json
import pkgutil
import re
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import msgspec

from symhive.base import environment, local
from symhive.base.errors import InvalidError, NotFoundError
from symhive.base.platform import WINDOWS
from symhive.base.settings import FromEnvironment

_PACKAGES = ("symhive", "symhive_api", "symhive_workers", "symhive_cli")
_FILES = (*environment.CERTIFICATES, "SYMHIVE_TLS_CERT", "SYMHIVE_TLS_KEY", "SYMHIVE_VAULT_KEY_FILE")
_SECRET_NAME = re.compile(r".*_(TOKENS?|KEY|SECRET|PASSWORD)")
_USER_AND_PASSWORD = re.compile(r"(^|(?<=://))(?!\w+://).*(?=@)|(?<=password=)[^&]*")


def named(typed: str) -> str:
    """The full name of a setting. For example, `port` means SYMHIVE_PORT."""
    name = typed.strip().upper().replace("-", "_")
    if advice := environment.SET_OTHERWISE.get(f"SYMHIVE_{name.removeprefix('SYMHIVE_')}"):
        raise InvalidError(f"{name} cannot be saved. {advice}")
    if found := next((each for each in (name, f"SYMHIVE_{name}") if each in _types()), None):
        return found
    near = get_close_matches(name[:100], _types()) or sorted(_types())
    raise NotFoundError(f"There is no setting {typed[:100]!r}. Use one of: {', '.join(near)}.")


def save(name: str, value: str) -> None:
    if not value or "\0" in value:
        raise InvalidError(f"{name} needs a value. `symhive config unset {name}` forgets it.")
    try:
        msgspec.convert({name: value}, _types()[name], strict=False)
    except msgspec.ValidationError as error:
        raise InvalidError(f"{name} is wrong: {str(error).partition(' - at ')[0]}.") from None
    if name in _FILES:  # the service has a working folder of its own
        value = str(Path(value).expanduser().absolute())
    _write(environment.saved() | {name: value})


def forget(typed: str) -> str:
    """Returns the setting's name."""
    saved = environment.saved()
    saved.pop(name := typed if typed in saved else named(typed), None)
    _write(saved)
    return name


def shown(name: str, value: str) -> str:
    return "(hidden)" if _SECRET_NAME.fullmatch(name) else _USER_AND_PASSWORD.sub("(hidden)", value)


def _write(saved: dict[str, str]) -> None:
    path = environment.data_folder() / environment.SETTINGS_FILE
    try:
        local.write_private(path, json.dumps(saved, indent=2) + "\n")
    except OSError as error:
        raise InvalidError(f"{path} cannot be written ({error.strerror}).") from None


@cache
def _types() -> dict[str, Any]:
    """For each setting, the type that `{name: value}` must fit.

    Features declare settings beside their code, so every module is imported.
    """
    for package in map(import_module, () if WINDOWS else _PACKAGES):  # Windows runs no service, and lacks its imports
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    owners = {
        field.encode_name: each for each in FromEnvironment.__subclasses__() for field in msgspec.structs.fields(each)
    }
    others = (*environment.FOR_CLIENTS, *environment.FOR_SSH, *environment.PROXIES, *environment.CERTIFICATES)
    return dict.fromkeys(others, dict[str, str]) | {"SYMHIVE_HOOK_MS": dict[str, float]} | owners
