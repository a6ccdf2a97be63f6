"""The rules half of a language: what its names mean, within a file and across files.

Each folder in `languages/` exports its `LanguageRules` from `rules.py`. No shard depends on them, so a changed rule
parses nothing again. The syntax half is `Language` in `model/language.py`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from re import Pattern
from typing import TYPE_CHECKING, Literal, NamedTuple

from symhive.base.lazy import lazy
from symhive.model.facts import Fact, Import, Span
from symhive.model.language import Keywords, Language, Notation
from symhive.model.written_type import WrittenType
from symhive.resolve.customs import Customs
from symhive.resolve.standard_library import Library

if TYPE_CHECKING:
    from symhive.resolve.project import Project
    from symhive.resolve.questions import Questions
    from symhive.resolve.values import Named, Value, Want
    from symhive.snapshot.symbol import File, Symbol

Visibility = Literal["public", "protected", "package", "private"]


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


@dataclass(frozen=True)
class Scoping:
    """Which declaration a bare name reaches."""

    class_scope: Literal["methods", "body", "none"] = "none"  # where a member can be named without a receiver
    hoists: bool = False  # a local shadows outer names in all of its scope, even before its declaration
    fields_apart: bool = False  # a field and a method may share a name
    locals_shadow_calls: bool = True  # with a local `f`, `f()` calls what that holds
    functions_bind_this: bool = False  # all but arrow functions have a `this` of their own
    keeps_this: Pattern[bytes] | None = None  # after such a function, what gives it the `this` around it
    path_is_type: bool = True  # what stands before `::` is no variable
    branches_give_values: bool = False  # an `if` or a `case` has the value of its branch's last statement
    nested_functions_escape: bool = False  # other files can name a function that is defined inside another


@dataclass(frozen=True)
class Typing:
    """What values and types can be."""

    is_typed: bool = True  # if so, what a library returns is known not to be ours
    multiple_values: bool = False  # `a, ok := f()`
    types_name_values: bool = False  # `typeof a` and `A["b"]` are the types of what these hold
    files_are_types: bool = False  # an imported file can be a value's type, whose members are its top-level names
    structural_interfaces: bool = False  # a type implements an interface by having its methods
    reopens_types: bool = False  # same-named types in a namespace are one; a query can also tag them `partial`
    overloads_types: bool = False  # `Result` and `Result<T>` are two types
    extends_any_type: bool = False  # members can be added to foreign types and to type parameters
    extends_renamed: bool = False  # members can be added to a type under the name that an import gave it
    # Whether `A?` is another type than `A` to an overload, given `A` and whether it stands as a type argument.
    optional_differs: Callable[[Value, bool], bool] | None = None


@dataclass(frozen=True)
class Objects:
    """Objects that belong to no class, and the types that describe them."""

    literals: bool = False  # the value `{a: b}` has the member `a`; otherwise it is a map
    literal_methods: bool = False  # `{ run(a) {} }` defines a method, for whoever is handed the object
    shorthand_keys: bool = False  # `{a}` means `{a: a}`
    members_by_key: bool = False  # a variable has members of its own from its keys, unless it holds `new A()`
    structural_types: bool = False  # any value that has the members of a type is of that type
    inline_types: bool = False  # `{a: A}` is a type, whose key is `a`
    literal_types: bool = False  # a string in a type is a value or a key, and never a quoted type
    values_in_types: bool = False  # a value's name may stand where a type's would: `typeof a`, `a.f = ...`


@dataclass(frozen=True)
class Calling:
    """Which function a call reaches, and how its arguments meet the parameters."""

    calls_without_brackets: bool = False  # naming a method calls it
    has_infix_calls: bool = False  # `a plus b` calls `plus`
    super_is_constructor: bool = True  # `super(...)` calls the base's constructor
    overloads: bool = False  # the arguments choose among functions of one name
    exact_arguments: bool = False  # a function that the arguments do not fit is not the one called
    counts_arguments: bool = True  # a call with too few or too many arguments is an error
    names_arguments: bool = True  # `f(a = 1)` names a parameter
    labels_arguments: bool = False  # a parameter's first word, unless it is `_`, is part of every call
    infers_from_result: bool = False  # a type parameter may be inferred from the expected result
    generics_are_exact: bool = False  # `f<T>(T)` beats an overload that takes a base of the argument's type
    # Whether a value may stand for a type parameter with these constraints, as far as they name no type.
    meets: Callable[[Value, frozenset[str]], bool] = lambda value, constraints: True
    takes_lambda: Callable[[Symbol], bool] = lambda interface: True  # whether a lambda may stand for one of its own
    qualifier: Callable[[Symbol], str] | None = None  # a word such as `const` that tells a method from its twin
    hides_overloads: bool = False  # a method hides all of its name in the bases, unless its class imports them
    marks_static: bool = False  # only a method that is marked `static` can be called on its class
    package_access: bool = False  # what is not private can be used in its whole package


@dataclass(frozen=True)
class Importing:
    """How one file reaches the names of another."""

    # The files that an import means, given the importer's path. `None`: it names a namespace or a path in scope.
    locate: Callable[[Import, str, Project], Sequence[str] | None] = lambda each, importer, project: None
    # The files of the module that is reached by a name under the module at a path.
    submodule: Callable[[str, str, Project], Sequence[str]] = lambda path, name, project: ()
    package_files: Callable[[str, Project], Sequence[str]] | None = None  # the files of a file's own package
    file_class: Callable[[File], str] | None = None  # the class under which related languages see top-level names
    includes_files: bool = False  # a file sees the declarations of those that it includes
    sees_outer_namespaces: bool = False  # code in `A.B` sees the names of `A`
    absolute_paths: bool = False  # in module `A`, `B` never means `A.B` of another file
    imports_are_exported: bool = False  # whoever imports a file also gets what that file imported
    marks_exports: bool = False  # a top-level name stays in its file unless the file exports it
    ambient_endings: tuple[str, ...] = ()  # file name endings whose types need no export
    package_names: Callable[[Project], Iterable[str]] = lambda project: ()  # the names that others import it by


class Variants(NamedTuple):
    """Ways to write a name that no list can hold, so that a search for the word misses them. They are left over."""

    texts: tuple[str, ...]  # a file with a variant holds one of these in some letter case; a space marks a word's end
    # Where the name starts in each variant, given a file's text, the name and `kind`. Results are kept under this
    # function, so it is a plain one, with all that it needs to know of the symbol in `kind`.
    find: Callable[[bytes, bytes, str], Iterable[int]]
    kind: str


@dataclass(frozen=True)
class Hooks:
    """Where a language has a rule of its own. A hook that returns `None` leaves the question to the resolver.

    `questions.py` says what a hook may ask, and what it must keep to.
    """

    special_name: Callable[[Questions, File, str, int], Value | None] | None = None  # a name that nothing declares
    special_callee: Callable[[Questions, File, Fact], Value | None] | None = None  # what a called name means
    special_call: Callable[[Questions, File, Fact], Value | None] | None = None  # a call's result
    # The method that runs when an object is called, given the callee. The name still refers to the object too.
    invoked: Callable[[Questions, File, Fact, Value], Value | None] | None = None
    receiver_qualifier: Callable[[Questions, File, Fact], str | None] | None = None  # see `Calling.qualifier`
    special_parameter: Callable[[Questions, File, Fact], Value | None] | None = None  # a parameter without a type
    # A type that is written with a macro, given the macro's definitions and its arguments.
    macro_type: Callable[[Sequence[Symbol], tuple[Value, ...]], Value] | None = None
    specialized: Callable[[Questions, Named, WrittenType], Named] | None = None  # which namesake a written type is
    operation: Callable[[Questions, File, Span], Value | None] | None = None  # an expression that is no chain
    implicit_generics: Callable[[Questions, Symbol], tuple[str, ...]] | None = None  # type parameters not listed
    sees: Callable[[Questions, File, Symbol], bool] | None = None  # whether a file can use another file's symbol
    # More words under which a symbol may be used, each with the paths where it may be (`None`: anywhere).
    special_spellings: Callable[[Questions, Symbol], dict[str, set[str] | None]] | None = None
    # Lines in which a word that is not called may be something else than the function of its name. `\0` is the word.
    mere_word: Pattern[bytes] | None = None
    is_evaluated: Callable[[File, int], bool] | None = None  # whether the string around a place is run as code
    respell: Callable[[Symbol, str], Iterable[str]] = lambda symbol, name: ()  # other ways to write any of its names
    variants: Callable[[Symbol], Variants | None] | None = None
    # Set this if a hook searches a whole file or definition. Any edit may then change what other files mean.
    search_bodies: bool = False


@dataclass(frozen=True)
class Framework:
    """What one library hands back that no source spells out, such as the rows of a model or the state of a store.

    These are hooks, and keep to the same rules. They are asked very often, so each starts with a cheap test, and
    returns `None` for whatever is not its library's. They may read declarations, and the values that `Questions` gives,
    but the text of a function only through `watched_source`: it is no part of the file's interface (`interface.py`).
    """

    # `receiver.name`, where the repository defines no such member. The receiver may be `UNKNOWN`.
    member: Callable[[Questions, File, Value, str, Want], Value | None] | None = None
    result: Callable[[Questions, File, Fact, Value], Value | None] | None = None  # of a call, given its callee
    # What naming a variable, a field or a method gives, when it is read from a subject.
    held: Callable[[Questions, Symbol, Value | None], Value | None] | None = None
    # A parameter that has no type, or a library's type without its arguments.
    parameter: Callable[[Questions, File, Fact], Value | None] | None = None
    # The function that a call of a variable runs, as after `Shown = memo(Card)`.
    wrapped: Callable[[Questions, Symbol], Value | None] | None = None
    wrappers: frozenset[str] = frozenset()  # the calls by which a file may wrap another file's function in that way
    respell: Callable[[Symbol, str], Iterable[str]] | None = None  # the other names under which `member` finds a symbol
    variants: Callable[[Symbol], Variants | None] | None = None
    # Result types that leave out what they hold, as `QuerySet` does. The function's `return` statements are read too.
    vague_results: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class LanguageRules:
    language: Language
    visibility: Callable[[Symbol], Visibility] = _public_by_default
    library: Library = field(default_factory=Library)
    scoping: Scoping = Scoping()
    typing: Typing = Typing()
    objects: Objects = Objects()
    calling: Calling = Calling()
    importing: Importing = Importing()
    hooks: Hooks = Hooks()
    frameworks: tuple[Framework, ...] = ()
    customs: Customs = field(default_factory=Customs)

    @lazy
    def vague_results(self) -> frozenset[str]:
        return frozenset[str]().union(*(each.vague_results for each in self.frameworks))

    # Shortcuts to the syntax half, so that a reader of the rules needs only one object.

    @lazy
    def name(self) -> str:
        return self.language.name

    @lazy
    def kin(self) -> str:
        return self.language.kin

    @lazy
    def is_code(self) -> bool:
        return self.language.is_code

    @lazy
    def assignments_declare(self) -> bool:
        return self.language.assignments_declare

    @lazy
    def global_names(self) -> bool:
        return self.language.global_names

    @lazy
    def notation(self) -> Notation:
        return self.language.notation

    @lazy
    def keywords(self) -> Keywords:
        return self.language.keywords
