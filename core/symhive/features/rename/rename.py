"""Works out what a rename changes, and what it leaves for the caller to check. It writes nothing."""

import re

from symhive.base.errors import InvalidError
from symhive.base.text import decode
from symhive.features.rename.collisions import check_free
from symhive.features.rename.derived import derived_sites
from symhive.features.rename.dictated import check_not_special, check_owned
from symhive.features.rename.family import family_of
from symhive.features.rename.linked import linked_sites
from symhive.features.rename.messages import Mention, Patch, Renaming, Splice
from symhive.features.rename.new_name import check_name
from symhive.features.rename.places import is_shorthand
from symhive.features.rename.sites import sites_of
from symhive.features.rename.subject import RenameSite, Subject, Verdict
from symhive.features.rename.target import find_target
from symhive.model.parsed.reading import follows
from symhive.resolve.edit_rules import edit_rules
from symhive.resolve.files import language_in, syntax_of
from symhive.resolve.graph import Graph
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View

EXCERPT_BYTES = 60  # on either side of a name


def plan_rename(view: View, symbol_id: str, new_name: str) -> Renaming:
    graph, symbol = view.derived(Graph), find_target(view, symbol_id)
    _check_renamable(symbol)
    check_name(symbol, new_name)
    check_not_special(symbol)
    family = family_of(graph, symbol)
    notes = list(check_owned(graph, family))
    subject = Subject(graph, family)
    sites, derived = list(sites_of(subject)), derived_sites(subject, new_name)
    certain = [site for site in sites if site.verdict is Verdict.CERTAIN]
    check_free(graph, family, certain, new_name)
    if symbol.definition.is_type and f"/{symbol.name}." in f"/{symbol.path}":
        notes.append(f"{symbol.path} is named after it, and keeps its name.")
    splices = {site: _splice(site, new_name) for site in certain}
    splices |= {
        site: Splice(site.start, site.end, text) for site, text in derived.items() if site.verdict is Verdict.CERTAIN
    }
    patches: dict[str, Patch] = {}
    for site, splice in sorted(splices.items(), key=lambda each: (each[0].file.path, each[0].start)):
        patches.setdefault(site.file.path, Patch(site.file.content.blob_id, [])).splices.append(splice)
    changed = {(site.file, site.end) for site in splices}  # `$name` ends where the `name` in it does
    left = [
        site for site in (*sites, *derived, *linked_sites(subject, certain)) if (site.file, site.end) not in changed
    ]
    uncertain, mentions = _listed(left)
    return Renaming(patches, uncertain, mentions, notes, subject.unread)


def _check_renamable(symbol: Symbol) -> None:
    is_written = symbol.file.content.source.startswith(symbol.name.encode(), symbol.definition.name_start)
    if not (is_written and language_in(symbol.file).is_code) or symbol.kind == "route":
        raise InvalidError(f"{symbol.id} is no name in code. Change it with edit_within_symbol.")
    if re.search(r"[.:\\~ =<>+*\[]", symbol.name):
        raise InvalidError(f"{symbol.name} is a path or an operator, not one name. Change it with batch_edit.")


def _splice(site: RenameSite, new_name: str) -> Splice:
    """The edit at one site. `{ old }` becomes `{ old: new }`, and `{ new: old }` becomes `{ new }`."""
    file, start = site.file, site.start
    if rewrite := edit_rules(file.content.language).rewrite(file, start, site.name, new_name):
        return Splice(*rewrite)
    is_import = any(each.name_start == start for each in syntax_of(file).imports)
    if is_shorthand(file, start) and not is_import:
        return Splice(start, site.end, f"{site.name}: {new_name}")
    if language_in(file).objects.shorthand_keys:
        source, key = file.content.source, f"{new_name}: ".encode()
        is_pair = source.endswith(key, 0, start) and follows(syntax_of(file), start - len(key), b"{", b",")
        is_value = is_pair and not syntax_of(file).types.covering(start) and not is_import
        if is_value and re.match(rb"\s*[,}]", source[site.end : site.end + 200]):
            start -= len(key)
    return Splice(start, site.end, new_name)


def _listed(sites: list[RenameSite]) -> tuple[list[Mention], list[Mention]]:
    """The lines of code and the lines of prose. A line with several sites is listed once, by the likeliest."""
    by_line: dict[tuple[str, int], RenameSite] = {}
    for site in sorted(sites, key=lambda each: (each.verdict.value, each.file.path, each.start)):
        by_line.setdefault((site.file.path, site.file.content.line_at(site.start)), site)
    code: list[Mention] = []
    prose: list[Mention] = []
    for (path, line), site in by_line.items():
        is_prose = site.verdict in (Verdict.QUOTED, Verdict.PROSE)
        (prose if is_prose else code).append(Mention(path, line, _excerpt(site)))
    return code, prose


def _excerpt(site: RenameSite) -> str:
    source = site.file.content.source
    before = source[max(site.start - EXCERPT_BYTES, 0) : site.start].rpartition(b"\n")[2]
    after = source[site.start : site.end + EXCERPT_BYTES].partition(b"\n")[0]
    return decode(before + after).strip()
