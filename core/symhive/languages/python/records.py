"""The classes whose constructor is made from their annotated fields."""

import re
from collections.abc import Sequence

from symhive.model.language import words
from symhive.resolve.edit_rules import Slot
from symhive.resolve.files import syntax_of
from symhive.resolve.questions import Questions
from symhive.resolve.values import Foreign, Instance
from symhive.snapshot.symbol import Symbol

_DECORATOR = re.compile(r"@(?:\w+\.)*(?:dataclass|define|frozen|mutable)\b|auto_attribs=True")
_ORDERED_BASES, _KEYWORD_BASES = words("NamedTuple Struct"), words("BaseModel SQLModel TypedDict Schema")
_NO_ARGUMENT = re.compile(r"\b(?:ClassVar|KW_ONLY)\b|\binit=False")
_DESCRIBED = re.compile(r"(?:\w+\.)*(?:[Ff]ield|ib|attrib)\(\s*(?:\.\.\.|\w+=|\))")  # `Field(gt=0)` gives no default
_HAS_DEFAULT = re.compile(r"\b(?:default|factory|default_factory|alias|validation_alias)=(?!\.\.\.)|\bNotRequired\[")
_MAY_BE_PARTIAL = re.compile(r"\b(?:total=False|table=True|alias_generator)")


def slots(ask: Questions, built: Symbol) -> Sequence[Slot] | None:
    ancestry = ask.ancestry(Instance(built))
    classes = [*reversed([each.symbol for each in ancestry if isinstance(each, Instance)]), built]
    bases = {each.name for each in ancestry if isinstance(each, Foreign)}
    is_by_keyword = not bases.isdisjoint(_KEYWORD_BASES)
    if any(ask.own_members(each, name) for each in classes for name in ("__init__", "__new__")):
        return None
    if any(_MAY_BE_PARTIAL.search(each.source.decode(errors="replace")) for each in classes):
        return None
    if not is_by_keyword and bases.isdisjoint(_ORDERED_BASES):
        classes = [each for each in classes if _DECORATOR.search(each.decorators)]
    found = (_slot(field, not is_by_keyword) for each in classes for field in each.children if field.kind == "field")
    return list({each.name: each for each in found if each}.values()) if classes else None


def _slot(field: Symbol, is_positional: bool) -> Slot | None:
    syntax = syntax_of(field.file)
    header, text = syntax.header_of(field.definition), syntax.text((field.definition.start, field.definition.end))
    if not header.type or "assigned" in field.definition.tags or _NO_ARGUMENT.search(text):
        return None
    has_value = header.value is not None and not _DESCRIBED.match(syntax.text(header.value))
    is_optional = has_value or _HAS_DEFAULT.search(text) or (field.name.startswith("_") and not is_positional)
    return Slot(field.name, not is_optional, is_positional)
