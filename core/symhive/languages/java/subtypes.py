"""The common types of the standard library, each with all its supertypes, so that a missing one is a proof."""

from symhive.model.language import words
from symhive.resolve.questions import Questions
from symhive.resolve.values import Foreign, Instance, Value

_COLLECTION = "Collection Iterable"
_LIST = f"List SequencedCollection {_COLLECTION}"
_COPIED = "Cloneable Serializable"
_SUPERTYPES = {
    "java.lang": {
        **dict.fromkeys(("Appendable", "AutoCloseable", "CharSequence", "Cloneable", "Comparable"), ""),
        **dict.fromkeys(("Iterable", "Runnable"), ""),
        "Class": "AnnotatedElement Constable GenericDeclaration OfField Serializable Type TypeDescriptor",
        "Exception": "Throwable Serializable",
        "RuntimeException": "Exception Throwable Serializable",
        "StringBuilder": "Appendable CharSequence Comparable Serializable",
        "Throwable": "Serializable",
    },
    "java.io": {
        "Closeable": "AutoCloseable",
        "File": "Comparable Serializable",
        "InputStream": "AutoCloseable Closeable",
        "OutputStream": "AutoCloseable Closeable Flushable",
        "Reader": "AutoCloseable Closeable Readable",
        "Serializable": "",
        "Writer": "Appendable AutoCloseable Closeable Flushable",
    },
    "java.net": {"URI": "Comparable Serializable", "URL": "Serializable"},
    "java.nio.file": {"Path": "Comparable Iterable Watchable"},
    "java.time": {"Duration": "Comparable Serializable TemporalAmount"},
    "java.util": {
        **dict.fromkeys(("Comparator", "Iterator", "Map", "Optional"), ""),
        "ArrayList": f"AbstractCollection AbstractList RandomAccess {_LIST} {_COPIED}",
        "Collection": "Iterable",
        "HashMap": f"AbstractMap Map {_COPIED}",
        "HashSet": f"AbstractCollection AbstractSet Set {_COLLECTION} {_COPIED}",
        "List": _LIST,
        "Set": _COLLECTION,
        "UUID": "Comparable Serializable",
    },
}
_UNWRITTEN_BASES = words("Object Enum Record Annotation")


def is_no_subtype(ask: Questions, value: Value, expected: Foreign) -> bool:
    if expected.name in _UNWRITTEN_BASES:
        return False
    if isinstance(value, Instance) and value.symbol.kind in ("class", "interface"):
        return all(_lacks(each, expected.name) for each in ask.ancestry(value) if isinstance(each, Foreign))
    return isinstance(value, Foreign) and _lacks(value, expected.name)


def _lacks(value: Foreign, name: str) -> bool:
    package = value.module.removesuffix(f".{value.name}") or "java.lang"
    supertypes = _SUPERTYPES.get(package, {}).get(value.name) if value.sure and value.subject is None else None
    return supertypes is not None and name not in (value.name, *supertypes.split())
