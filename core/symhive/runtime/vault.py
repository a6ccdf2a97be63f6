"""Who may read the vault's entries."""

from symhive.base.access import Key
from symhive.store.vault import Entry


def may_see(key: Key, entry: Entry) -> bool:
    """Whether the entry exists for this key. Even so, a host's token is never read back."""
    return key.is_operator or key.id in entry.readers
