"""Who may read the vault's entries, and how their values are kept out of what agents record."""

from contextlib import suppress
from typing import Any

from redis import Redis

from symhive.base.access import Key
from symhive.base.errors import UnavailableError
from symhive.runtime.call import Call
from symhive.store import vault
from symhive.store.vault import Entry

MIN_HIDDEN_LENGTH = 8  # a shorter value would turn up in ordinary text


def may_see(key: Key, entry: Entry) -> bool:
    """Whether the entry exists for this key. Even so, a host's token is never read back."""
    return key.is_operator or key.id in entry.readers


async def without_values(call: Call, data: Any) -> Any:
    """JSON data, with `[vault: NAME]` in the place of each value that it quotes.

    Only the caller's own entries are looked for. Otherwise it could try guesses at the others, and see which are
    hidden.
    """
    names = await call.store.call(_names_by_value, call.caller.key)
    longest_first = sorted(names, key=len, reverse=True)

    def hidden(part: Any) -> Any:
        if isinstance(part, dict):
            return {hidden(name): hidden(each) for name, each in part.items()}
        if isinstance(part, list | tuple):
            return [hidden(each) for each in part]
        for value in longest_first if isinstance(part, str) else ():
            part = part.replace(value, f"[vault: {names[value]}]")
        return part

    return hidden(data) if names else data


def _names_by_value(redis: Redis, key: Key) -> dict[str, str]:
    names = {}
    for entry in vault.every(redis):
        with suppress(UnavailableError):  # what this host cannot open, it cannot have given out
            if may_see(key, entry) and len(value := vault.value_of(entry).strip()) >= MIN_HIDDEN_LENGTH:
                names[value] = entry.name
    return names
