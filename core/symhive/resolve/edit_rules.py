"""What a language tells the edit tools. Each folder in `languages/` exports its `EditRules` from `editing.py`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from symhive.model.language import Parse, words
from symhive.model.registry import exported

if TYPE_CHECKING:
    from symhive.model.shard import SyntaxProblem
    from symhive.resolve.questions import Questions
    from symhive.resolve.values import Foreign, Value
    from symhive.snapshot.symbol import File, Symbol

_OVERRIDES = re.compile(r"\b[Oo]verride\b")

# Keywords that many languages share.
FLOW_KEYWORDS = words("break continue do else for if return while")
BRACE_KEYWORDS = FLOW_KEYWORDS | words("case const default enum switch")
CLASS_KEYWORDS = BRACE_KEYWORDS | words("catch class false finally new null this throw true try void")


class Spelling(NamedTuple):
    """Another way to write a symbol's name, which the language derives from it."""

    text: str
    fits: Callable[[File, int], bool] = lambda file, start: True  # whether it can mean the symbol at this place
    is_only_listed: bool = False  # the resolver cannot verify it, so a rename lists it and leaves it


class Slot(NamedTuple):
    """A field, as an argument for making an object."""

    name: str
    is_required: bool
    is_positional: bool = True
    is_required_in_order: bool = False  # only a list of values without their names must hold it


class Rewrite(NamedTuple):
    start: int
    end: int
    text: str


def comment_opening(pattern: str) -> re.Pattern[bytes]:
    """Matches a comment whose first words match `pattern`, which may hold white space for legibility."""
    return re.compile(rb"[\s/*#!-]*(?P<kind>%b)" % pattern.encode(), re.VERBOSE)


@dataclass(frozen=True)
class EditRules:
    languages: tuple[str, ...]

    # Comments that a compiler or a tool obeys. The group `kind` tells one directive from another.
    directive: re.Pattern[bytes] | None = None  # applies to the definition below it, and is deleted with it
    free_directive: re.Pattern[bytes] | None = None  # applies to the file or a region, and always stays

    # Syntax.
    # Rewrites valid code that the parsers do not know into code that they do. It keeps each line's number.
    simplify: Callable[[bytes], bytes] = lambda source: source
    strict_check: Callable[[str, bytes, Parse], SyntaxProblem | None] | None = None  # given a path and its text
    has_lists: bool = True  # definitions can be separated by commas
    always_lists: bool = False  # definitions always are

    # New names.
    keywords: frozenset[str] = FLOW_KEYWORDS  # a rename must refuse these, since grammars often accept them as names
    members_take_keywords: bool = False
    plain_word: Callable[[Symbol, str], str] = lambda symbol, name: name  # a name without its marks
    letters: str = ""  # characters that count as letters, even at the start of a name

    # Names that must stay.
    is_special: Callable[[Symbol], bool] = lambda symbol: False  # the language gives this name a meaning
    marks_override: Callable[[Symbol], bool] = lambda member: False  # other than by the word `override`
    # Whether the standard library requires a member of a type that has these bases from outside.
    is_required: Callable[[Questions, Symbol, Sequence[Foreign]], bool] = lambda ask, member, bases: False
    shape_bases: frozenset[str] = frozenset()  # bases that make a class a structural type, like `Protocol`

    # Where a rename goes.
    spellings: Callable[[Symbol, str], Iterable[Spelling]] = lambda symbol, name: ()  # same order for every name
    # Whether text that is not code, such as a string, declares one of the symbols here and is renamed with them.
    declares: Callable[[Questions, Sequence[Symbol], File, int], bool] = lambda ask, family, file, start: False
    # The change at a place, from an old name to a new one, where it is more than the name.
    rewrite: Callable[[File, int, str, str], Rewrite | None] = lambda file, start, old, new: None
    imports_spell_modules: bool = False  # in an import, every word but the imported names is part of the module's name

    # What a review takes for broken.
    builtins: frozenset[str] = frozenset()  # names that mean something without a definition or an import
    # The methods that each of these requires, as `name/parameters`.
    standard_interfaces: Mapping[str, str] = field(default_factory=dict)
    # All that an object literal of each of these types may have, as `name/parameters`, or `name` for any value.
    standard_shapes: Mapping[str, str] = field(default_factory=dict)
    # Builtin types by their sort, such as `number`. Each takes only values of its own sort.
    scalars: Mapping[str, str] = field(default_factory=dict)
    # Whether a value, given first, is known to be no subtype of a type from outside.
    is_no_subtype: Callable[[Questions, Value, Foreign], bool] = lambda ask, value, expected: False
    excuse: re.Pattern[bytes] | None = None  # a comment that lets the next line fail the check of types

    # Calls.
    spread: re.Pattern[str] | None = re.compile(r"\*|\.\.\.|.*\.\.\.$")  # an argument that may stand for any number
    takes_any_arguments: bool = False  # any argument may be left out
    # A type's fields, where the language or a library makes its constructor from them.
    slots: Callable[[Questions, Symbol], Sequence[Slot] | None] = lambda ask, built: None


_OF_TEXT = EditRules((), has_lists=False)


def edit_rules(language: str) -> EditRules:
    return _by_language().get(language, _OF_TEXT)


def says_it_overrides(member: Symbol) -> bool:
    is_marked = edit_rules(member.file.content.language).marks_override(member)
    return is_marked or bool(_OVERRIDES.search(" ".join([member.decorators, *member.modifiers])))


@cache
def _by_language() -> dict[str, EditRules]:
    return {language: each for each in exported("editing", EditRules) for language in each.languages}
