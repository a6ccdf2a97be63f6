"""Decides whether a sender reaches a handler, for every system alike."""

from fnmatch import fnmatchcase

from symhive.features.links.messages.ends import Channel, End
from symhive.resolve.reference import Confidence
from symhive.snapshot.origin import is_test_path


def confidence_of(sender: End, handler: End) -> Confidence | None:
    """`None`: they do not meet. It is `high` only where both the key and its channel are known to be the same."""
    if sender.system != handler.system or not keys_meet(sender.key, handler.key):
        return None
    if is_test_path(handler.file.path) and not is_test_path(sender.file.path) and handler.via == "rpc":
        return None  # a test's fake server
    is_same = _is_same(sender.channel, handler.channel)
    if is_same is None:
        return None if sender.channel.needs_proof or handler.channel.needs_proof else "medium"
    is_exact = sender.key == handler.key and "*" not in sender.key and not sender.key.startswith("$")
    is_guess = sender.channel.is_guess or handler.channel.is_guess
    return ("high" if is_exact and not is_guess else "medium") if is_same else None


def keys_meet(one: str, other: str) -> bool:
    return one == other or _covers(one, other) or _covers(other, one)


def _covers(pattern: str, key: str) -> bool:
    return "*" in pattern and fnmatchcase(key, pattern.replace("[", "[[]").replace("?", "[?]"))


def _is_same(one: Channel, other: Channel) -> bool | None:
    """`None`: it cannot be told."""
    if one.only and other.only and one.only != other.only:
        return False
    if one.holder and one.holder == other.holder:
        return True
    if one.is_origin and other.is_origin:
        return False if one.service == other.service else None
    if one.types and other.types:
        if one.types[0] not in other.types and other.types[0] not in one.types:
            return False
        return True if one.is_self or other.is_self else None
    # One is an object of our class, and the other was made by a library.
    return False if (one.is_self and other.is_origin) or (other.is_self and one.is_origin) else None
