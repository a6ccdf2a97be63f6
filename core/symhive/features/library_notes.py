"""What an answer says about a library: where its source is, or why there is none."""

import re

from symhive.features.lookup import nearest_names
from symhive.libraries.ecosystem import ecosystems
from symhive.libraries.lookup import module_file
from symhive.libraries.outside import Outside, OutsideCode
from symhive.resolve.files import language_in, syntax_of
from symhive.snapshot.symbol import File
from symhive.snapshot.view import View


def description(view: View, outside: Outside) -> str:
    """What it is, and why its source is missing if it is."""
    libraries, written = view.derived(OutsideCode), outside.written
    if outside.symbols:
        return " ".join(
            [
                f"{written} is {'inside ' * bool(outside.member)}{outside.symbols[0].id}, in {outside.package}.",
                *version_notes(view, outside),
            ]
        )
    assert outside.name is not None
    if file := module_file(libraries, outside):
        where = f"{libraries.package_of(file)}; get_file_outline lists {file.path}"
        names = [*file.content.indexes_by_name, *passed_on(file)]
        near = [each for each in nearest_names(outside.name.words[-1], names) if each != outside.name.words[-1]]
        advice = f" Near: {', '.join(near)}." if near else ""
        advice += f" {file.content.shard.problem}".rstrip()
        return f"No definition of {written} was found in {where}. It may be a module, be compiled or not exist.{advice}"
    module, ecosystem = outside.name.module, ecosystems().get(outside.kin)
    if ecosystem and ecosystem.is_standard(module):
        return f"{written} is from the standard library, {ecosystem.missing_standard}."
    locked = libraries.locked(outside)
    if libraries.failure:
        state = f"whose source is missing. {libraries.failure.rstrip('.')}"
    elif not ecosystem:
        state = "whose source is not read for this language"
    elif not view.root:
        state = "which is not installed where the server can read it, as this is not a folder on its host"
    else:
        state = f"{ecosystem.missing} for {view.repo}"
    version = f" {locked.path} names {locked.package}." if locked else " No lock file names it." * bool(ecosystem)
    return f"{written} is from {locked.package.name if locked else module}, {state}.{version}"


def passed_on(file: File) -> list[str]:
    """The names that a module offers without defining them. A package's entry often holds nothing else."""
    exports_all, ecosystem = language_in(file).importing.imports_are_exported, ecosystems().get(language_in(file).kin)
    imports = (each for each in syntax_of(file).imports if each.module and (exports_all or "export" in each.tags))
    imports = (each for each in imports if not (ecosystem and ecosystem.is_standard(each.module)))
    names = (
        f"* from {each.module}" if each.alias == "*" else each.alias
        for each in imports
        if each.name or each.alias == "*"
    )
    return [name for name in dict.fromkeys(names) if name and not name.startswith("_")]


def version_notes(view: View, outside: Outside) -> list[str]:
    """An environment that is out of date would teach the wrong API."""
    if not (outside.package and outside.name):
        return []
    locked = view.derived(OutsideCode).locked_as(outside.kin, outside.package.name, outside.importer)
    is_exact = locked and re.fullmatch(r"v?\d+\.\d+[\w.+-]*", locked.package.version)
    differs = locked and is_exact and not f"{outside.package.version}.".startswith(f"{locked.package.version}.")
    return [f"{locked.path} names {locked.package}, which is not the installed version."] if locked and differs else []
