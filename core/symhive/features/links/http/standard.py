"""What the functions of standard libraries do to a URL. Languages name them much alike, so they are known by name."""

import re
from collections.abc import Callable, Mapping, Sequence

from symhive.extract.routes.framework import METHODS
from symhive.features.links.http.arguments import Arguments
from symhive.features.links.http.reading import entries
from symhive.features.links.http.request import HOLE, SEVERAL, hole, spelled_part
from symhive.features.links.http.sent import names_a_url
from symhive.features.links.http.things import Expression, Outside, Record, Things, concatenated, merged, texts_in
from symhive.model.language import words
from symhive.resolve.files import syntax_of

Evaluate = Callable[[Expression | None], Things]

_FORMATTING = words("format Format formatted Sprintf sprintf format!")
_JOINING = words("urljoin urlJoin JoinPath Join join implode")
_REPLACING = words("replace Replace replaceAll gsub sub")
# These give their argument, or something that stands for it.
_CONVERTING = words(
    "str String string URI Uri URL url parse Parse create encodeURI encodeURIComponent quote quote_plus PathEscape "
    "escape urlencode rawurlencode freeze inject unref fromUriString fromHttpUrl fromPath build_absolute_uri"
)
# These give their receiver, or change no more than its query, its case or the slashes at its ends.
_KEEPING = words(
    "toString ToString String to_s to_string to_owned as_str toUriString toURI toUri toURL build buildAndExpand encode "
    "queryParam strip lstrip rstrip trim Trim TrimEnd TrimStart trimEnd removesuffix removeprefix chomp freeze "
    "upper lower toUpperCase toLowerCase"
)
_TRIMMING = words("TrimSuffix TrimRight TrimPrefix TrimLeft trim rtrim ltrim")
_READING_SETTINGS = words("getenv Getenv getProperty GetEnvironmentVariable env config")
_SETTINGS = re.compile(r"(?i)(?:env|environ|config\w*|settings|viper)$")
_PLACEHOLDER = re.compile(r"\$\{[^{}]*\}|%(?:\((\w+)\))?[-+#\d.]*[sdvqf]|\{(\w*)(?:[:!][^{}]*)?\}")


def is_verb(name: str) -> bool:
    return name.upper() in METHODS


def result(name: str, receivers: Things, arguments: Arguments, of: Evaluate) -> Things | None:
    """`None` for a function that is not known here."""
    given = arguments.positional
    texts = tuple(each for each in receivers if isinstance(each, str))
    is_on_text = any(map(spelled_part, texts))
    origin = next((each.origin for each in receivers if isinstance(each, Outside)), "")
    if name in _FORMATTING and (is_on_text or given):
        template, rest = (texts, given) if is_on_text else (of(given[0]), given[1:])
        return formatted(template, rest, arguments.labelled, of)
    if texts and (name in _KEEPING and (is_on_text or not given or "strip" in name)):
        return texts
    if texts and name in _REPLACING:
        return _replaced(texts, arguments, of)
    if texts and name in ("concat", "path"):
        return concatenated([texts, *map(of, given)])
    if not given:
        return None
    if name == "require":
        return tuple(map(Outside, texts_in(of(given[0]))))
    if name in _JOINING:
        return _joined(receivers, given, of)
    if name == "URL" and len(given) == 2:
        return concatenated([of(given[1]), ("/",), of(given[0])])
    if name in _TRIMMING or (name in _CONVERTING and (name != "create" or origin.endswith("URI"))):
        return of(given[0])
    if name in _READING_SETTINGS or (name.lower() in ("get", "getstring", "fetch") and _SETTINGS.search(origin)):
        return merged([map(hole, texts_in(of(given[0]))), of(arguments.at(1))])
    if names_a_url(name):  # as `absoluteUrl("/users")` does
        paths = tuple(each for each in of(given[0]) if isinstance(each, str) and each.startswith(("/", "${@")))
        return concatenated([(hole(name),), paths]) if paths else None
    return None


def formatted(
    templates: Things, listed: Sequence[Expression], labelled: Mapping[str, Expression], of: Evaluate
) -> Things:
    def filled(template: str) -> Things:
        parts: list[Things] = []
        at, left = 0, iter(listed)
        for each in _PLACEHOLDER.finditer(template):
            if not HOLE.match(each[0]):
                key = each[1] or each[2] or ""
                numbered = listed[int(key) :][:1] if key.isdigit() else []
                value = next(iter(numbered), labelled.get(key)) if key else next(left, None)
                parts += [(template[at : each.start()],), of(value) or (hole(key),)]
                at = each.end()
        return concatenated([*parts, (template[at:],)])

    return merged(map(filled, texts_in(templates)))


def _replaced(texts: tuple[str, ...], arguments: Arguments, of: Evaluate) -> Things:
    """A pattern that is no plain text is taken to tidy the URL, as by removing a last slash."""
    old, new = (next(iter(of(arguments.at(position))), None) for position in (0, 1))
    if not isinstance(old, str) or not old or HOLE.search(old):
        return texts
    return tuple(
        text.replace(old, new if isinstance(new, str) else hole()) if old in spelled_part(text) else text
        for text in texts
    )


def _joined(receivers: Things, given: Sequence[Expression], of: Evaluate) -> Things:
    """`["a", b].join("/")`, `"/".join(["a", b])`, `implode("/", ["a", b])` or `join("a", b)`."""
    operands = [*receivers, *(each for argument in given[:2] for each in of(argument))]
    separators = tuple(each for each in operands if isinstance(each, str) and len(each) < 2)
    if lists := [each.brackets for each in operands if isinstance(each, Record)]:
        listed = [[each.at(span) for _, span in entries(syntax_of(each.file), each.span)] for each in lists]
    elif separators or len(given) < 2:  # of a list that is not known
        return (hole(SEVERAL if "/" in separators else ""),)
    else:
        listed = [list(given)]
    return merged(
        concatenated([part for each in one for part in (separators or ("/",), of(each))][1:]) for one in listed
    )
