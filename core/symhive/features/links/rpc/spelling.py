"""Generators spell a schema's name by the custom of each language: `GetCart`, `getCart`, `get_cart`."""

import re
from functools import lru_cache

_WORD_START = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[\W_]+")


def folded(name: str) -> str:
    """The same for all its spellings."""
    return name.replace("_", "").replace("-", "").lower()


@lru_cache(maxsize=4096)
def spellings(name: str) -> tuple[str, ...]:
    """The first starts each word with a capital."""
    parts = list(filter(None, _WORD_START.split(name)))
    joined = "".join(part[0].upper() + part[1:] for part in parts), "".join(map(str.capitalize, parts))
    lowered = (each[:1].lower() + each[1:] for each in joined)
    return tuple(dict.fromkeys((*joined, *lowered, "_".join(parts).lower(), name)))
