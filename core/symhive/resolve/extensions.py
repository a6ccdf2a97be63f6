"""Members that are added to foreign types and to type parameters, as by `fun String.shout()`.

Such a member is not found by looking inside a type. It is found by its name, and counts only where the calling file
sees it and the receiver suits it. Where the receiver's type is unknown, the answer is a guess at best.
"""

from msgspec import structs

from symhive.resolve.files import best, files_of, language_in
from symhive.resolve.language import LanguageRules
from symhive.resolve.registry import all_rules
from symhive.resolve.remembering import Part, remembered
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Named, Value, Want, symbols_of
from symhive.snapshot.symbol import File, Symbol


class Extensions(Part):
    def member(self, file: File, receiver: Value, name: str, want: Want) -> Value:
        """What `receiver.name` means in a file, which may not see every extension."""
        resolver, language = self.resolver, language_in(file)
        found = self._seen(file, resolver.members.find(receiver, name, want))
        if language.frameworks and want is not Want.TYPE and not symbols_of(found):
            found = resolver.frameworks.member(file, receiver, name, want) or found
        if not language.typing.extends_any_type or symbols_of(found):
            return found
        receiver = resolver.variables.settle(receiver)
        if name in language.library.universal:
            return Foreign(name, subject=Foreign("", (receiver,)))
        if not self.visible(file, name):
            return found
        is_untold = receiver is UNKNOWN or (isinstance(receiver, Foreign) and (receiver.subject or not receiver.name))
        # A library's base may inherit from the class that is extended, as `UILabel` does from `UIView`.
        is_untold = is_untold or bool(resolver.hierarchy.foreign_ancestors(receiver))
        extension = self._suited(file, receiver, name) or (self._likely(file, name) if is_untold else None)
        return extension or (structs.replace(found, sure=False) if isinstance(found, Foreign) else found)

    def bare(self, file: File, found: Value, at: int) -> Value:
        """Checks the meaning found for a bare name. An imported extension counts only if `this` suits it."""
        if not isinstance(found, Named) or found.subject or not any(map(_is_extension, found.symbols)):
            return self._seen(file, found)
        if plain := tuple(each for each in found.symbols if not _is_extension(each)):
            return structs.replace(found, symbols=plain)
        name, own = found.symbols[0].name, self.resolver.names.own(file, at)
        suited = self._suited(file, own, name) or self._likely(file, name)
        return suited or Foreign(name, sure=False)

    def surely_takes(self, extension: Symbol, receiver: Value, file: File) -> bool:
        """An extension of every type proves nothing if a library's type may have a method of that name itself."""
        pairing = self.resolver.overloads.receiver_pairing(extension, receiver, file)
        if pairing.takes_anything:
            return extension.name not in language_in(file).library.common_methods
        return pairing.fit.is_known

    @remembered(None)
    def of_foreign(self, foreign: Foreign, name: str, want: Want) -> Value | None:
        """The members that this repository adds to a foreign type, or to one of its supertypes."""
        if not self.view.defining[name]:
            return None
        if statics := [each for holder, each in self._by_file_class(name) if holder == foreign.name]:
            return Named(tuple(statics))
        above = (each.library.supertypes.get(foreign.name, ()) for each in all_rules().values())
        owners = {foreign.name}.union(*above)
        paths = {path for owner in owners for path in self.resolver.members.adding_to(owner)}
        found = [
            each
            for path in sorted(paths.intersection(self.view.defining[name]) if paths else ())
            for each in self.view.files[path].named(name)
            if each.definition.owner in _lineage(foreign, each)
            and isinstance(self.resolver.members.holder_of(each), Foreign)
        ]
        exact = [each for each in found if each.definition.owner == foreign.name]
        return Named(best(exact or found, want), foreign, sure=foreign.sure) if found else None

    @remembered(())
    def _by_file_class(self, name: str) -> tuple[tuple[str, Symbol], ...]:
        """Top-level definitions, each with the class that stands for its file in other languages."""
        files = (self.view.files[path] for path in sorted(self.view.defining[name]))
        return tuple(
            (file_class(file), each)
            for file in files
            if (file_class := language_in(file).importing.file_class)
            for each in file.named(name)
            if each.parent is None
        )

    def _seen(self, file: File, found: Value) -> Value:
        """Leaves out the extensions that a file does not see."""
        if not isinstance(found, Named) or found.subject is None:
            return found
        if len(found.symbols) == 1 and not found.symbols[0].definition.owner:
            return found
        seen = self._seen_among(file, found.symbols)
        return structs.replace(found, symbols=seen) if seen else Foreign(found.symbols[0].name, sure=False)

    @remembered(())
    def _seen_among(self, file: File, members: tuple[Symbol, ...]) -> tuple[Symbol, ...]:
        return tuple(each for each in members if not each.definition.owner or self._sees(file, each))

    def _sees(self, file: File, extension: Symbol) -> bool:
        language, its = language_in(file), language_in(extension.file)
        if its is not language:
            return its.kin == language.kin and not its.typing.extends_any_type
        return self.resolver.linkage.reaches(file, extension)

    def _suited(self, file: File, receiver: Value, name: str) -> Named | None:
        """The visible extensions that accept the receiver: those of its type, of a base, or of a type parameter."""
        above = self.resolver.hierarchy.ancestors(receiver)
        types = [receiver.symbol, *above] if isinstance(receiver, Instance) else []

        def suits(extension: Symbol) -> bool:
            holder = self.resolver.members.holder_of(extension)
            if holder is UNKNOWN:
                return name not in language_in(file).library.common_methods
            return holder.symbol in types if isinstance(holder, Instance) else holder == receiver

        suited = tuple(filter(suits, self.visible(file, name)))
        return Named(suited, receiver, sure=receiver.sure) if suited else None

    def _likely(self, file: File, name: str) -> Named | None:
        """A guess for a receiver of unknown type, if the name is unusual and extends only one foreign type."""
        language, visible = language_in(file), self.visible(file, name)
        if len({each.definition.owner for each in visible}) != 1 or name in language.library.common_methods:
            return None
        holder = self.resolver.members.holder_of(visible[0])
        is_telling = not name.islower() or name[-1].isdigit() or visible[0].definition.owner in _builtins(language)
        return Named(visible, holder, sure=False) if is_telling and isinstance(holder, Foreign) else None

    @remembered(())
    def visible(self, file: File, name: str) -> tuple[Symbol, ...]:
        return tuple(each for each in self._named(name, language_in(file).kin) if self._sees(file, each))

    @remembered(())
    def _named(self, name: str, kin: str) -> tuple[Symbol, ...]:
        files = files_of(self.view, self.view.defining[name], kin)
        return tuple(each for file in files for each in file.named(name) if each.definition.owner)


def _builtins(language: LanguageRules) -> set[str]:
    supertypes = language.library.supertypes
    return {language.library.string, *supertypes}.union(*supertypes.values())


def _is_extension(symbol: Symbol) -> bool:
    return "extension" in symbol.definition.tags


def _lineage(foreign: Foreign, extension: Symbol) -> tuple[str, ...]:
    return foreign.name, *language_in(extension.file).library.supertypes.get(foreign.name, ())
