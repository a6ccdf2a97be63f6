import re
from collections.abc import Iterator

from msgspec import structs

from symhive.languages.php import docblocks, narrowing
from symhive.model.facts import Import, piece
from symhive.model.language import Captures, Keywords, Language, Notation, Parsing, Recognition, words

_LAST_STRING = re.compile(rb"""["']([^"'$]+)["'][\s)]*\Z""")


def included(captures: Captures, source: bytes) -> Iterator[Captures]:
    """Takes the last string of a path such as `__DIR__ . '/lib.php'` for the file's name."""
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


PHP = Language(
    name="php",
    assignments_declare=True,
    global_names=True,
    recognition=Recognition(extensions=(".php", ".phtml"), interpreters=("php",)),
    parsing=Parsing(
        queries=("php/query.scm",),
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
    ),
    notation=Notation(separators=(b"?->", b"->", b"::", b"\\"), type_noise=re.compile(r"non-empty-")),
    keywords=Keywords(
        null_names=words("null NULL"),
        self_names=words("$this"),
        self_types=words("self static $this"),
        super_names=words("parent"),
        constructor_names=words("__construct"),
    ),
)
