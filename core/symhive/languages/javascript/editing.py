import re
from collections.abc import Iterator
from dataclasses import replace

from symhive.languages.javascript.rules import RUNE, store_names
from symhive.model.language import giving, words
from symhive.resolve.edit_rules import CLASS_KEYWORDS, EditRules, Spelling, comment_opening
from symhive.snapshot.symbol import File, Symbol

_OF_ANY_OBJECT = words("toString valueOf toJSON toLocaleString")
_STANDARD_SHAPES = {
    "EventListenerObject": "handleEvent/1",
    "PropertyDescriptor": "configurable enumerable value writable get/0 set/1",
    "ProxyHandler": """
        apply/3 construct/3 defineProperty/3 deleteProperty/2 get/3 getOwnPropertyDescriptor/2 getPrototypeOf/1 has/2
        isExtensible/1 ownKeys/1 preventExtensions/1 set/4 setPrototypeOf/2
    """,
    "UnderlyingSink": "abort/1 close/0 start/1 type write/2",
    "UnderlyingSource": "autoAllocateChunkSize cancel/1 pull/1 start/1 type",
}
_HUMP = re.compile(r"(?<=[a-z\d])(?=[A-Z])")


def spellings(symbol: Symbol, name: str) -> Iterator[Spelling]:
    yield from (Spelling(each, _may_read_a_store) for each in store_names(symbol, name))
    if "-" in (hyphenated := _HUMP.sub("-", name).lower()):  # as Vue's markup writes a component or a prop
        yield Spelling(hyphenated, _is_in_vue_tag, is_only_listed=True)


def _may_read_a_store(file: File, start: int) -> bool:
    return file.content.language == "svelte" and not RUNE.match(file.content.source, start)


def _is_in_vue_tag(file: File, start: int) -> bool:
    source = file.content.source
    return file.content.language == "vue" and source.rfind(b"<", 0, start) > source.rfind(b">\n", 0, start)


TYPESCRIPT = EditRules(
    ("typescript",),
    directive=comment_opening(
        r"@ts-(?:ignore|expect-error) | (?:es|ox)lint-disable-next-line | tslint:disable-next-line | prettier-ignore"
        r" | biome-ignore\b(?!-) | deno-\w+-ignore(?!-) | (?:istanbul|[cv]8)\ ignore\ next | svelte-ignore"
        r" | @?__(?:PURE|NO_SIDE_EFFECTS)__ | \$Flow\w+"
    ),
    free_directive=comment_opening(
        r"@ts-(?:no)?check | <(?:reference|amd-) | (?:es|ox)lint(?:-disable|-enable|-env)?(?![\w-])"
        r" | globals?\ [\w$,:\s]+\*/"
        r" | tslint:(?:disable|enable)(?!-) | js[hl]int\  | @(?:flow|jsx\w*|license|preserve|\w+-environment)\b"
        r" | biome-ignore- | deno-\w+-ignore-file | (?:istanbul|[cv]8)\ ignore\ (?:file|start|stop) | (?<=/\*!)"
    ),
    keywords=CLASS_KEYWORDS
    | words("await debugger delete export extends function import in instanceof let super typeof var with yield"),
    members_take_keywords=True,
    letters="$",
    is_special=lambda symbol: symbol.kind == "method" and symbol.name in _OF_ANY_OBJECT,
    spellings=spellings,
    standard_shapes=_STANDARD_SHAPES,
    scalars=giving({"number": "number bigint int long float double", "text": "string", "truth": "boolean true false"}),
    excuse=comment_opening("@ts-(?:ignore|expect-error)"),
)
# The grammar takes `&&` in the text of an element for a broken entity. `||` is right wherever `&&` is.
TSX = replace(TYPESCRIPT, languages=("tsx",), simplify=lambda source: source.replace(b"&&", b"||"))
JAVASCRIPT = replace(TSX, languages=("javascript",), takes_any_arguments=True)
