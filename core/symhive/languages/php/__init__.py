from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec import structs

from symhive.languages.php import docblocks, narrowing
from symhive.model.facts import Fact, Import, piece
from symhive.model.identifiers import unspaced
from symhive.model.language import Language, Library, giving, words
from symhive.model.parsed.reading import receiver_word
from symhive.resolve.project import Project, folder_of, join, nearest
from symhive.resolve.values import Foreign, Instance, Value, Want, symbols_of

if TYPE_CHECKING:
    from symhive.extract.matches import Captures
    from symhive.resolve.resolver import Resolver
    from symhive.snapshot.symbol import File

_LAST_STRING = re.compile(rb"""["']([^"'$]+)["'][\s)]*\Z""")
_MAKERS = words("app resolve make get createMock createStub mock getMockForAbstractClass")

LIBRARY = Library(
    maps=words("""
        array iterable list Collection ArrayCollection Generator Iterator Traversable ArrayIterator
        SplObjectStorage
    """),

    anything=words("mixed object callable void never false true resource"),
    map_element="V",
    methods=giving({
        "V": "first last get find current pop shift",
        "Self": "filter reject sortBy values all toArray unique",
    }),
    functions=giving({
        "V": "reset end current next array_pop array_shift",
        "Self": """array_values array_filter array_reverse array_slice array_merge array_unique
                   iterator_to_array""",
    }),
    callbacks=giving({
        "V": "each map filter reject sortBy array_map() array_filter() array_walk() usort() uasort()",
    }),
    common_methods=words("""
        get set has add remove all count first format current next key valid rewind read write close execute
        query fetch prepare create find where with method expects send getMessage getCode getName getValue
        toArray
    """),
    iterate=("getIterator",),
    index=("offsetGet",),
    call=("__invoke",),
)  # fmt: skip


def included(captures: Captures, source: bytes) -> Iterator[Captures]:
    """Of `__DIR__ . '/lib.php'`, the last string names the file."""
    if path := _LAST_STRING.search(source, *captures["module"][0].byte_range):
        yield captures | {"module": piece(*path.span(1))}


def expand_import(each: Import) -> Iterator[Import]:
    """The query gives the path as the name, and a group's prefix as the module."""
    if "file" in each.tags:
        yield each
        return
    outer, _, name = each.name.rpartition("\\")
    module = "\\".join(filter(None, (each.module, outer.lstrip("\\")))) or "\\"
    start = each.name_start + len(each.name.encode()) - len(name.encode())
    alias = name if each.alias_start < 0 else each.alias
    yield structs.replace(each, module=module, name=name, alias=alias, name_start=start)


def locate(each: Import, importer: str, project: Project) -> Sequence[str] | None:
    if "file" not in each.tags:
        return None
    written = each.module.lstrip("/")
    return project.first(join(folder_of(importer), written)) or nearest(project.ending(join(written)), importer)


def past_traits(resolver: Resolver, file: File, call: Fact) -> Value | None:
    """`parent::` does not see the traits that the class itself uses."""
    if receiver_word(resolver.syntax_of(file), call.span[0]) != "parent":
        return None
    own = resolver.names.own(file, call.span[0], as_type=True)
    bases = resolver.hierarchy.bases(own) if isinstance(own, Instance) else ()
    parents = [each for each in bases if not (isinstance(each, Instance) and "trait" in each.symbol.definition.tags)]
    if not 0 < len(parents) < len(bases):
        return None
    return resolver.members.find(parents[0], resolver.syntax_of(file).text(call.span), Want.CALL)


def special_call(resolver: Resolver, file: File, call: Fact) -> Value | None:
    return _made_by_container(resolver, file, call) or _documented_above(resolver, file, call)


def _documented_above(resolver: Resolver, file: File, call: Fact) -> Value | None:
    """A method that only says `array` inherits the docblock of the one that it overrides."""
    for method in symbols_of(resolver.calls.callee(file, call))[:1]:
        if resolver.calls.returned(method, ()) == Foreign("array"):
            return next((resolver.calls.returned(each, ()) for each in resolver.hierarchy.overridden(method)), None)
    return None


def _made_by_container(resolver: Resolver, file: File, call: Fact) -> Value | None:
    """A container that is asked for `Mailer::class` gives a `Mailer`."""
    syntax = resolver.syntax_of(file)
    arguments = resolver.calls.arguments(file, call) if syntax.text(call.span) in _MAKERS else []
    if not arguments or not unspaced(syntax.text(arguments[0])).endswith("::class"):
        return None
    return resolver.types.instantiate(resolver.expressions.of(file, arguments[0]), (), file)


PHP = Language(
    name="php",
    queries=("php/query.scm",),
    extensions=(".php", ".phtml"),
    interpreters=("php",),
    readers={
        each.__name__: each
        for each in (
            included,
            narrowing.tested,
            narrowing.asserted,
            docblocks.result,
            docblocks.field,
            docblocks.parameter,
            docblocks.annotated,
        )
    },
    expand_import=expand_import,
    separators=(b"?->", b"->", b"::", b"\\"),
    type_noise=re.compile(r"non-empty-"),
    null_names=words("null NULL"),
    self_names=words("$this"),
    self_types=words("self static $this"),
    super_names=words("parent"),
    super_is_constructor=False,
    path_is_type=False,
    constructor_names=words("__construct"),
    assignments_declare=True,
    fields_apart=True,
    is_typed=False,
    global_names=True,
    library=LIBRARY,
    locate=locate,
    special_callee=past_traits,
    special_call=special_call,
)
