from symhive.languages.php.frameworks.eloquent import other_names
from symhive.model.language import words
from symhive.resolve.edit_rules import FLOW_KEYWORDS, EditRules, Spelling, comment_opening

_MAGIC = words("""
    __construct __destruct __get __set __isset __unset __call __callStatic __invoke __toString __clone __sleep
    __wakeup __serialize __unserialize __set_state __debugInfo
""")

PHP = EditRules(
    ("php",),
    directive=comment_opening(r"phpcs:ignore\b | @phpstan-ignore | @psalm-suppress"),
    free_directive=comment_opening(r"phpcs:(?:disable|enable|ignoreFile) | @codeCoverageIgnore(?:Start|End)"),
    keywords=FLOW_KEYWORDS
    | words("""
        array case catch class clone const default echo empty foreach function global include isset list match
        namespace new print require static switch throw try unset use
    """),
    members_take_keywords=True,
    spellings=lambda symbol, name: map(Spelling, other_names(symbol, name)),
    is_special=lambda symbol: symbol.name in _MAGIC,
)
