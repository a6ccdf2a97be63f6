from collections.abc import Iterator

from symhive.languages.java.accessors import accessor_names, property_name
from symhive.languages.java.subtypes import is_no_subtype
from symhive.model.language import words
from symhive.resolve.edit_rules import CLASS_KEYWORDS, EditRules, Slot, Spelling, comment_opening
from symhive.resolve.questions import Questions
from symhive.snapshot.symbol import File, Symbol

_OF_ANY_OBJECT = words("toString equals hashCode finalize")
_STANDARD_INTERFACES = {
    **dict.fromkeys(("AutoCloseable", "Closeable"), "close/0"),
    **dict.fromkeys(("Cloneable", "RandomAccess", "Serializable"), ""),
    "Appendable": "append/1 append/1 append/3",
    "Callable": "call/0",
    "Comparable": "compareTo/1",
    "Comparator": "compare/2",
    "Consumer": "accept/1",
    "Flushable": "flush/0",
    "Function": "apply/1",
    "Iterable": "iterator/0",
    "Iterator": "hasNext/0 next/0",
    "Predicate": "test/1",
    "Runnable": "run/0",
    "Supplier": "get/0",
}


def is_of_any_object(symbol: Symbol) -> bool:
    return symbol.kind == "method" and symbol.name in _OF_ANY_OBJECT


def spellings(symbol: Symbol, name: str) -> Iterator[Spelling]:
    yield from map(Spelling, accessor_names(symbol, name))
    if symbol.kind == "method" and (read_as := property_name(name)):
        yield Spelling(read_as, _reads_a_property)


def _reads_a_property(file: File, start: int) -> bool:
    """Kotlin, Groovy and templates call `getName()` by writing `.name`."""
    return file.content.language != "java" and file.content.source.endswith((b".", b"{"), 0, start)


def slots(ask: Questions, built: Symbol) -> list[Slot] | None:
    """A record's components, unless another constructor may take the call."""
    if "record" not in built.modifiers or any(b"this(" in each.source for each in built.children):
        return None
    components = [each for each in built.children if each.definition.start < built.definition.body_start]
    return None if "..." in built.signature else [Slot(each.name, True) for each in components]


JAVA = EditRules(
    ("java",),
    directive=comment_opening(r"NOPMD | SUPPRESS\ CHECKSTYLE | language="),
    free_directive=comment_opening(r"CHECKSTYLE[:.] | spotless:o"),
    keywords=CLASS_KEYWORDS
    | words("""
        abstract assert boolean byte char double extends final float goto implements import instanceof int interface
        long native package private protected public short static super synchronized throws transient volatile _
    """),
    is_special=is_of_any_object,
    spellings=spellings,
    standard_interfaces=_STANDARD_INTERFACES,
    is_no_subtype=is_no_subtype,
    slots=slots,
)
