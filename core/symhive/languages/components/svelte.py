"""In a Svelte component, `$count` reads the store `count`."""

from symhive.languages.javascript import rules
from symhive.resolve.questions import Questions
from symhive.resolve.values import Named, Value, Want
from symhive.snapshot.symbol import File


def special_name(ask: Questions, file: File, name: str, at: int) -> Value | None:
    if name.startswith("$") and name[1:] and not rules.RUNE.match(file.content.source, at):
        store = ask.lookup(file, name[1:], at, Want.VALUE)
        return store if isinstance(store, Named) else None
    return rules.special_name(ask, file, name, at)
