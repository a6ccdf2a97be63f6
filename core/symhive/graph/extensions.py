"""Members that are added to foreign types and to type parameters, as by `fun String.shout()`."""

from msgspec import structs

from symhive.graph.files import best, files_of, language_in
from symhive.graph.memory import Part, remembered
from symhive.graph.values import UNKNOWN, Foreign, Instance, Named, Value, Want, symbols_of
from symhive.languages.registry import LANGUAGES
from symhive.view.symbol import File, Symbol


class Extensions(Part):
    def member(self, file: File, receiver: Value, name: str, want: Want) -> Value:
        """What `receiver.name` means in a file, which may not see every extension."""
        resolver, language = self.resolver, language_in(file)
        found = self._seen(file, resolver.members.find(receiver, name, want))
        if not language.extends_any_type or symbols_of(found):
            return found
        receiver = resolver.variables.settle(receiver)
        if name in language.library.universal:
            return Foreign(name, subject=Foreign("", (receiver,)))
        return self._by_name(file, receiver, name) or found

    def bare(self, file: File, found: Value, at: int) -> Value:
        """Checks what a name without a receiver means. An imported extension needs a `this` that suits it."""
        if not isinstance(found, Named) or found.subject or not any(map(_is_extension, found.symbols)):
            return self._seen(file, found)
        if plain := tuple(each for each in found.symbols if not _is_extension(each)):
            return structs.replace(found, symbols=plain)
        name = found.symbols[0].name
        return self._by_name(file, self.resolver.names.own(file, at), name) or Foreign(name, sure=False)

    @remembered(None)
    def of_foreign(self, foreign: Foreign, name: str, want: Want) -> Value | None:
        if statics := [each for holder, each in self._by_file_class(name) if holder == foreign.name]:
            return Named(tuple(statics))
        above = (each.library.supertypes.get(foreign.name, ()) for each in LANGUAGES.values())
        owners = {foreign.name}.union(*above)
        paths = {path for owner in owners for path in self.view.extending[owner]}
        found = [
            each
            for path in sorted(paths.intersection(self.view.defining[name]) if paths else ())
            for each in self.view.files[path].named(name)
            if each.definition.owner in _lineage(foreign, each)
            and isinstance(self.resolver.members.holder_of(each), Foreign)
        ]
        exact = [each for each in found if each.definition.owner == foreign.name]
        return Named(best(exact or found, want), foreign) if found else None

    @remembered(())
    def _by_file_class(self, name: str) -> tuple[tuple[str, Symbol], ...]:
        """Top-level definitions, each with the class that stands for its file in other languages."""
        files = (self.view.files[path] for path in sorted(self.view.defining[name]))
        return tuple(
            (file_class(file), each)
            for file in files
            if (file_class := language_in(file).file_class)
            for each in file.named(name)
            if each.parent is None
        )

    def _seen(self, file: File, found: Value) -> Value:
        if not isinstance(found, Named) or found.subject is None:
            return found
        seen = tuple(each for each in found.symbols if not each.definition.owner or self._sees(file, each))
        return structs.replace(found, symbols=seen) if seen else Foreign(found.symbols[0].name, sure=False)

    def _sees(self, file: File, extension: Symbol) -> bool:
        language, its = language_in(file), language_in(extension.file)
        if its is not language:
            return its.kin == language.kin and not its.extends_any_type
        return self.resolver.linkage.reaches(file, extension)

    def _by_name(self, file: File, receiver: Value, name: str) -> Value | None:
        """Extensions whose owner is not the receiver's type by name, and yet may hold it."""
        resolver, language = self.resolver, language_in(file)
        holders = {
            each: resolver.members.holder_of(each)
            for each in self._named(name, language.kin)
            if self._sees(file, each)
        }
        above = (receiver, *resolver.hierarchy.ancestry(receiver)) if isinstance(receiver, Instance) else ()
        types = {each.symbol for each in above if isinstance(each, Instance)}
        is_common = name in language.library.common_methods
        if suited := tuple(
            each
            for each, holder in holders.items()
            if (holder is UNKNOWN and not is_common)
            or (isinstance(holder, Instance) and holder.symbol in types)
        ):
            return Named(suited, receiver)
        foreign = tuple(each for each, holder in holders.items() if isinstance(holder, Foreign))
        if not foreign or receiver is UNKNOWN:
            return None
        is_nameless = isinstance(receiver, Foreign) and (not receiver.name or receiver.subject is not None)
        if is_nameless and not is_common and len({each.definition.owner for each in foreign}) == 1:
            return Named(foreign, receiver, sure=False)
        return Foreign(name, sure=False, subject=receiver if isinstance(receiver, Foreign) else None)

    @remembered(())
    def _named(self, name: str, kin: str) -> tuple[Symbol, ...]:
        files = files_of(self.view, self.view.defining[name], kin)
        return tuple(each for file in files for each in file.named(name) if each.definition.owner)


def _is_extension(symbol: Symbol) -> bool:
    return "extension" in symbol.definition.tags


def _lineage(foreign: Foreign, extension: Symbol) -> tuple[str, ...]:
    return foreign.name, *language_in(extension.file).library.supertypes.get(foreign.name, ())
