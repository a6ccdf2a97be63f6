"""What a language tells the extractor and the resolver. Neither asks which language it is."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from symhive.extract.matches import Captures
    from symhive.model.facts import Fact, Import
    from symhive.model.shard import Kind
    from symhive.resolve.project import Project
    from symhive.resolve.resolver import Resolver
    from symhive.resolve.values import Value
    from symhive.snapshot.symbol import File, Symbol

Visibility = Literal["public", "protected", "package", "private"]
Reader = Callable[["Captures", bytes], Iterable["Captures"]]  # rewrites one match into any number
FOLDER = Path(__file__).parents[1] / "languages"


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def giving(templates: Mapping[str, str]) -> dict[str, str]:
    """From `{template: "name name"}` to `{name: template}`."""
    return {name: template for template, names in templates.items() for name in names.split()}


class Entry(NamedTuple):
    """A definition as a scanner finds it. Those that lie inside another are its children."""

    name: bytes
    kind: Kind
    start: int
    name_start: int
    body_start: int
    end: int


@dataclass(frozen=True)
class Library:
    """As much of the standard library as it takes to follow our own types through it.

    A template is a type in which `Self` is the receiver (for a function, its first argument), `E` what
    iterating over it gives, `K` its key, `V` its value, and `First` and `Second` its type arguments. Of the
    call, `A` is the last argument, `AE` its element, `R` its result as a callback, `SR` that of the first
    argument, and `G` the explicit type argument (`GV` the last of several). `_` is unknown.
    """

    wrappers: frozenset[str] = frozenset()  # stand for their first argument: Optional, Box
    unions: frozenset[str] = frozenset()
    maps: frozenset[str] = frozenset()
    tuples: frozenset[str] = frozenset()
    awaitables: frozenset[str] = frozenset()
    metatypes: frozenset[str] = frozenset()  # the class itself: type[A]
    results: frozenset[str] = frozenset()  # what a function returns: ReturnType<typeof f>
    anything: frozenset[str] = frozenset()  # say nothing of a value: Any, object
    optionals: frozenset[str] = frozenset()  # opened by a trailing `?` or `!`
    records: frozenset[str] = frozenset()  # bases whose heirs unpack field by field
    callables: frozenset[str] = frozenset()  # function types, whose last argument is the result
    pointers: frozenset[str] = frozenset()  # opened by `->` and `*`; with them, any value may be an array
    map_element: str = "tuple<K, V>"
    methods: Mapping[str, str] = field(default_factory=dict)  # templates of results
    functions: Mapping[str, str] = field(default_factory=dict)
    # Templates of a callback's parameters. Under `name()`, `Self` is the first of the other arguments.
    callbacks: Mapping[str, str] = field(default_factory=dict)
    patterns: Mapping[str, str] = field(default_factory=dict)  # templates of what `Some(x)` binds
    common_methods: frozenset[str] = frozenset()  # never guessed to be ours
    root_methods: frozenset[str] = frozenset()  # those among them that every class inherits
    # For overloads: each closed type, with the types that accept it, best first.
    conversions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    top: str = ""  # the type that accepts every value, and that no other type accepts
    spread: bytes = b""  # marks an argument that only a variadic parameter takes
    string: str = "string"
    character: str = ""  # the type of a single-quoted literal, where that is no string
    iterate: tuple[str, ...] = ()  # the methods behind a loop, an index and a call
    index: tuple[str, ...] = ()
    call: tuple[str, ...] = ()
    universal: frozenset[str] = frozenset()  # methods of every value, which is `E` in their templates
    receivers: Mapping[str, str] = field(default_factory=dict)  # templates of `this` in a callback
    supertypes: Mapping[str, Sequence[str]] = field(default_factory=dict)  # whose extensions a type has too
    itself: tuple[str, ...] = ()  # members of any class that give the class: `A.self`
    copy: tuple[str, ...] = ()  # methods that any type may have, and that give the same type
    allocator: str = ""  # a method that makes the instance, and may make one of another class
    dereference: tuple[str, ...] = ()  # gives a value whose members the type has too


def visibility_by_keyword(default: Visibility) -> Callable[[Symbol], Visibility]:
    keywords: dict[str, Visibility] = {
        "public": "public", "open": "public", "protected": "protected",
        "internal": "package", "private": "private", "fileprivate": "private",
    }  # fmt: skip

    def visibility(symbol: Symbol) -> Visibility:
        written = next((keywords[word] for word in symbol.modifiers if word in keywords), None)
        return written or ("public" if symbol.parent and symbol.parent.kind == "interface" else default)

    return visibility


def visibility_by_underscore(symbol: Symbol) -> Visibility:
    return "private" if symbol.name.startswith("_") else "public"


_public_by_default = visibility_by_keyword("public")


@dataclass(frozen=True, eq=False)
class Language:
    name: str
    queries: tuple[str, ...] = ()  # relative to this folder
    extensions: tuple[str, ...] = ()
    filenames: tuple[str, ...] = ()
    interpreters: tuple[str, ...] = ()  # as a shebang names them, without a version
    aliases: tuple[str, ...] = ()
    claims: Callable[[str, bytes], bool] | None = None  # takes a file from another language by its content
    grammar: str = ""  # where it differs from the name
    family: str = ""  # languages that can call each other share one
    is_code: bool = True  # otherwise it only has an outline
    scan: Callable[[bytes], Iterable[Entry]] | None = None  # outlines a format that no grammar reads well
    max_symbols: int = 5000  # in the outline of a file that is not code
    prepare: Callable[[bytes], bytes] = lambda source: source  # must keep every offset and line end
    readers: Mapping[str, Reader] = field(default_factory=dict)  # by the name that `read` gives
    expand_import: Callable[[Import], Iterable[Import]] = lambda each: (each,)
    visibility: Callable[[Symbol], Visibility] = _public_by_default

    # How expressions and types are written.
    separators: tuple[bytes, ...] = (b"?.", b".")
    name_marks: bytes = b""  # may stand in a name, beside letters, digits, `_` and `$`
    sigils: bytes = b""  # may stand before a name without being part of it
    type_noise: re.Pattern[str] | None = None
    plain_type: Callable[[str], str] = lambda written: written  # rewrites what would be misread
    null_names: frozenset[str] = words("null nil")
    self_names: frozenset[str] = words("this")
    self_types: frozenset[str] = frozenset()
    class_names: frozenset[str] = frozenset()  # by custom, parameters that hold the class
    path_keywords: frozenset[str] = frozenset()  # open a path, and are left to `special_name`
    super_names: frozenset[str] = words("super")
    super_is_constructor: bool = True  # what `super(...)` calls
    path_is_type: bool = True  # what stands before `::` is no variable
    implicit_parameters: tuple[str, ...] = ()  # of a lambda that lists none: `it`
    constructor_names: frozenset[str] = frozenset()  # or tag them `constructor`

    # How names are found.
    class_scope: Literal["methods", "body", "none"] = "none"  # from where a member's bare name reaches it
    receiver_is_parameter: bool = False  # a method's first parameter
    functions_bind_this: bool = False  # all but arrow functions have a `this` of their own
    object_literals: bool = False  # `{a: b}` has the member `a`
    colon_labels: bool = True  # in `{a: b}` and `f(a: b)`, `a` is no variable
    hoists: bool = False  # a local shadows outer names in all of its scope
    assignments_declare: bool = False
    fields_apart: bool = False  # a field and a method may share a name
    locals_shadow_calls: bool = True
    calls_without_brackets: bool = False
    multiple_values: bool = False  # `a, ok := f()`
    types_name_values: bool = False  # `typeof a` and `A["b"]` are the types of what these hold
    is_typed: bool = True  # then what a library returns is known not to be ours
    overloads: bool = False
    exact_arguments: bool = False  # a function that the arguments do not fit is not the one called
    names_arguments: bool = True  # `f(a = 1)` names a parameter
    infers_from_result: bool = False  # a type parameter need not show in the arguments
    labels_arguments: bool = False  # a parameter's first word, unless it is `_`, is part of every call
    extends_any_type: bool = False  # members can be added to foreign types and to type parameters
    extends_renamed: bool = False  # and to a type under the name that an import gave it
    structural_interfaces: bool = False
    reopens_types: bool = False  # namesakes in one namespace are one type; or tag them `partial`
    global_names: bool = False  # names live in namespaces, not in files
    includes_files: bool = False  # a file sees the declarations of those that it includes
    sees_outer_namespaces: bool = False
    absolute_paths: bool = False  # in module `A`, `B` never means `A.B` of another file
    imports_are_exported: bool = False
    library: Library = Library()

    # The files that a module's name means, seen from a file. `None`: it is a namespace or a path in scope.
    locate: Callable[[Import, str, Project], Sequence[str] | None] = lambda each, importer, project: None
    submodule: Callable[[str, str, Project], Sequence[str]] = lambda path, name, project: ()
    package_files: Callable[[str, Project], Sequence[str]] | None = None  # files that share all names
    file_class: Callable[[File], str] | None = None  # holds its top-level names for the family
    sees: Callable[[Resolver, File, Symbol], bool] | None = None  # whether a file can use another's symbol

    # Where a language has a rule of its own. `None` leaves it to the resolver.
    special_name: Callable[[Resolver, File, str, int], Value | None] | None = None  # a name nothing declares
    special_callee: Callable[[Resolver, File, Fact], Value | None] | None = None  # what a called name means
    special_spellings: Callable[[Resolver, Symbol], dict[str, set[str] | None]] | None = None  # see aliases.py
    respell: Callable[[Symbol, str], Iterable[str]] = lambda symbol, name: ()  # other ways to write any of its names
    special_call: Callable[[Resolver, File, Fact], Value | None] | None = None  # a call's result
    implicit_generics: Callable[[Resolver, Symbol], tuple[str, ...]] | None = None
    special_parameter: Callable[[Resolver, File, Fact], Value | None] | None = None  # one without a type

    def query_text(self) -> str:
        return "\n".join((FOLDER / path).read_text(encoding="utf-8") for path in self.queries)

    @property
    def kin(self) -> str:
        return self.family or self.name


PLAIN_TEXT = Language(name="", is_code=False)
