"""What is said of a template engine. The logic that reads templates never asks which engine it is.

Patterns are those of `patterns.py`: a space stands for any white space.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from symhive.features.links.templates.blocks import Blocks
from symhive.features.links.templates.expressions import Notation, Role
from symhive.features.links.templates.patterns import NEVER
from symhive.model.facts import Span
from symhive.resolve.graph import Graph
from symhive.resolve.values import Value
from symhive.snapshot.symbol import Symbol


class Binder(NamedTuple):
    """A way to give a variable its value.

    The group `name` is the variable, or several, and without it the subject is meant. `value` or `type` says what it
    holds. Or it gets the result of a `tag`, or with the empty group `subject` the subject. Instead of all those,
    `pairs` may hold a list of names with values.
    """

    pattern: str
    blocks: Blocks | None = None  # it holds in the block that it opens; without one, in the rest of the file
    is_loop: bool = False  # the variable is an element of the value


class Inclusion(NamedTuple):
    """A way to include or extend a template, which the group `template` names. `pairs` and `value` are passed."""

    pattern: str
    is_loop: bool = False  # once for each element of the value


class Registrar(NamedTuple):
    """A way for code to offer a function or class to templates.

    The group `value` names it, or else the pattern stands in its decorator. `name` is what templates call it, if that
    is not its own name.
    """

    role: Role
    word: str  # every file that does so holds this word
    pattern: str
    member: str = ""  # the method that runs, where a class is offered


class Name(NamedTuple):
    """A string that names a template."""

    text: str
    folders: tuple[str, ...] = ("",)  # only files whose paths start with one of these can mean it so


class Imported(NamedTuple):
    alias: str
    name: str  # `*` for the whole module
    module: str
    statement: Span


@dataclass(frozen=True, eq=False)
class Engine:
    languages: frozenset[str]  # of the code that its templates use
    endings: tuple[str, ...]  # of its templates' paths
    code: tuple[str, ...]  # each captures a piece of code
    # Where several engines share an ending, this tells from a path and its text whether a file is this engine's.
    recognises: Callable[[str, str], bool] = lambda path, text: True
    is_last_resort: bool = False  # other engines are asked first
    # The parts of a file that are template, given its path and its text.
    markup: Callable[[str, str], Iterable[Span]] = lambda path, text: [(0, len(text))]
    ignored: str = NEVER  # comments, and whatever else is not template
    notation: Notation = field(default_factory=Notation)
    subject_code: tuple[str, ...] = ()  # each captures code whose names are members of the subject
    tags: tuple[str, ...] = ()  # each captures the name of a tag or component

    # Variables.
    binders: tuple[Binder, ...] = ()
    sigil: str = ""  # a variable has it in a template, but not where it is passed
    pair: str = NEVER  # one `name` and its `value` among `pairs`
    element: str = "E"  # what a loop gives, as `Library` writes it
    subject_names: tuple[str, ...] = ()  # variables that stand for the subject
    imports: Callable[[str], Iterable[Imported]] = lambda text: ()
    script: str = ""  # the language whose imports those are

    # What renders a template.
    names: Callable[[str, str], Iterable[Name]] = lambda path, text: ()  # given its path and its text
    inclusions: tuple[Inclusion, ...] = ()
    passed_as: Callable[[str], str] = lambda template: "."  # the variable that an inclusion's `value` becomes
    before_name: str = ""  # matches the code that ends where a string names a template to render it
    renderers: Callable[[Graph, str], Iterable[Symbol]] = lambda graph, path: ()  # those that do so by convention
    passes_subject: bool = False  # the last argument of the call that renders is the subject

    # What a name that stands alone means by the framework's conventions: given one renderer, and in any template.
    provided: Callable[[Graph, Symbol, str], Value | None] = lambda graph, renderer, name: None
    everywhere: Callable[[Graph, str], Value | None] = lambda graph, name: None
    tags_for: Callable[[Symbol], Iterable[str]] = lambda symbol: ()  # the tags for which `everywhere` gives a class
    names_code: bool = False  # a name that stands alone may be a definition, and not only a variable
    registrars: tuple[Registrar, ...] = ()

    # Members.
    defined_as: Callable[[str], tuple[str, ...]] = lambda name: (name,)  # what a member that is read may be called
    read_as: Callable[[str], tuple[str, ...]] = lambda name: (name,)  # the reverse
    naming_calls: bool = False  # a method runs without brackets
    # What libraries' members and filters give, as `Library` writes it: `Self`, or `E` for an element.
    results: Mapping[str, str] = field(default_factory=dict)
    common: frozenset[str] = frozenset()  # names that the framework's own objects have, for which nothing is guessed
    has_plain_objects: bool = False  # most data has no class, so that one class has a field says nothing
    builtins: frozenset[str] = frozenset()  # variables that are the framework's own
