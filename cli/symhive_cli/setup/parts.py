"""What symhive keeps in a client's file. Each part can add itself to the file's text and remove itself again."""

import re
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any, Protocol

import tomlkit

from symhive.base.jsonc import loads
from symhive_cli.setup import jsonc

NAME = "symhive"
HOOK_MODULE = "symhive_cli.hook"
_BEGIN, _END = f"<!-- {NAME}: begin -->", f"<!-- {NAME}: end -->"
_BLOCK = re.compile(rf"(\r?\n)?{_BEGIN}(?:(?!{_BEGIN}).)*?{_END}(\r?\n)?", re.DOTALL)
_BOM = "\ufeff"


class Part(Protocol):
    """Empty text stands for no file. `ValueError` means that the file cannot be understood."""

    @property
    def path(self) -> Path: ...
    def added(self, text: str) -> str: ...
    def removed(self, text: str) -> str: ...


@dataclass(frozen=True)
class OwnFile:
    path: Path
    content: str

    def added(self, text: str) -> str:
        return self.content

    def removed(self, text: str) -> str:
        return ""


@dataclass(frozen=True)
class Block:
    """A marked passage in the user's own rules."""

    path: Path
    content: str

    def added(self, text: str) -> str:
        block = f"{_BEGIN}\n{self.content}{_END}\n".replace("\n", _newline(text))
        if _BLOCK.search(text):
            return _BLOCK.sub(lambda found: (found[1] or "") + block, text)
        return text + (_newline(text) if text else "") + block

    def removed(self, text: str) -> str:
        return _BLOCK.sub(lambda found: found[1] or "" if found.end() < len(text) else "", text)


@dataclass(frozen=True)
class JsonServer:
    path: Path
    entry: dict[str, Any]
    tables: tuple[tuple[str, ...], ...] = (("mcpServers",),)  # the first that exists, or else the last

    def added(self, text: str) -> str:
        text = text if text.strip(f"{_BOM} \t\r\n") else "{}\n"
        document = loads(text)
        table = next((each for each in self.tables if _table(document, each) is not None), self.tables[-1])
        present = (_table(document, table) or {}).get(NAME)
        wanted = _merged(present, self.entry)
        return text if wanted == present else jsonc.with_member(text, (*table, NAME), wanted)

    def removed(self, text: str) -> str:
        before = text
        for table in self.tables:
            if NAME in text and NAME in (_table(loads(text), table) or {}):
                text = jsonc.without_member(text, (*table, NAME))
        return "" if text != before and text == "{}\n" else text


@dataclass(frozen=True)
class JsonHooks:
    """Our groups of hooks in a file that also holds the user's. Ours are told by their command."""

    path: Path
    groups: dict[str, list[dict[str, Any]]]  # by event

    def added(self, text: str) -> str:
        text = text if text.strip(f"{_BOM} \t\r\n") else "{}\n"
        for event, ours in self.groups.items():
            present = self._groups_of(text, event)
            if [each for each in present if HOOK_MODULE in str(each)] != ours:
                text = jsonc.with_member(text, ("hooks", event), _theirs(present) + ours)
        return text

    def removed(self, text: str) -> str:
        before = text
        for event in self.groups if HOOK_MODULE in text else ():
            present, place = self._groups_of(text, event), ("hooks", event)
            if (theirs := _theirs(present)) != present:
                text = jsonc.with_member(text, place, theirs) if theirs else jsonc.without_member(text, place)
        return "" if text != before and text == "{}\n" else text

    def _groups_of(self, text: str, event: str) -> list[Any]:
        groups = (_table(loads(text), ("hooks",)) or {}).get(event, [])
        if not isinstance(groups, list):
            raise ValueError(f"{event} is not a list")
        return groups


def _theirs(groups: list[Any]) -> list[Any]:
    return [each for each in groups if HOOK_MODULE not in str(each)]


@dataclass(frozen=True)
class TomlServer:
    path: Path
    entry: dict[str, Any]
    table = "mcp_servers"

    def added(self, text: str) -> str:
        document = tomlkit.parse(text.removeprefix(_BOM))
        present = (_table(document.unwrap(), (self.table,)) or {}).get(NAME)
        if (wanted := _merged(present, self.entry)) == present:
            return text
        document.setdefault(self.table, tomlkit.table(is_super_table=True))[NAME] = wanted
        return self._written(document, text)

    def removed(self, text: str) -> str:
        document: Any = tomlkit.parse(text.removeprefix(_BOM))
        if NAME not in (_table(document.unwrap(), (self.table,)) or {}):
            return text
        del document[self.table][NAME]
        return self._written(document, text)

    def _written(self, document: tomlkit.TOMLDocument, like: str) -> str:
        text = _BOM * like.startswith(_BOM) + tomlkit.dumps(document)
        # tomlkit separates tables with a blank line, and leaves it behind when the last table is removed.
        if like.strip() and text.strip():
            text = text.rstrip("\r\n") + like[len(like.rstrip("\r\n")) :]
        return re.sub(r"\r?\n", _newline(like), text)


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _table(document: Any, path: tuple[str, ...]) -> dict[str, Any] | None:
    def inner(outer: Any, name: str) -> Any:
        if not isinstance(outer, dict) or not isinstance(outer.get(name, {}), dict):
            raise ValueError(f"{name} is not a table of names")
        return outer.get(name, {})

    outer = reduce(inner, path[:-1], document)
    found: dict[str, Any] = inner(outer, path[-1])
    return found if path[-1] in outer else None


def _merged(present: Any, entry: dict[str, Any]) -> dict[str, Any]:
    """What the user has added to a command's entry stays, such as approvals and variables."""
    if not isinstance(present, dict) or "command" not in present:
        return entry
    variables = {
        name: present[name] | value
        for name, value in entry.items()
        if isinstance(value, dict) and isinstance(present.get(name), dict)
    }
    return present | entry | variables
