"""The rules of every language, loaded from the `rules.py` of each folder in `languages/`."""

from functools import cache

from symhive.model.language import PLAIN_TEXT
from symhive.model.registry import LANGUAGES, exported
from symhive.resolve.language import LanguageRules


@cache
def all_rules() -> dict[str, LanguageRules]:
    """By name. They load at the first use and not at import, because they import parts of the resolver."""
    defaults = [LanguageRules(each) for each in (PLAIN_TEXT, *LANGUAGES.values())]
    return {each.name: each for each in (*defaults, *exported("rules", LanguageRules))}


@cache
def rules_of(language: str) -> LanguageRules:
    return all_rules().get(language) or all_rules()[PLAIN_TEXT.name]
