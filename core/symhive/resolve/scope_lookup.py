"""What a bare name means at a place.

Keywords come first. Then the scopes are tried from the inside out, each with its own declarations, the members of its
type and its wildcard imports. Then come the package and other files, and last the language's `special_name` hook. The
first that knows the name wins, and a name that none knows is `Foreign`.
"""

from collections.abc import Sequence

from symhive.model.facts import Fact
from symhive.model.parsed.reading import NOWHERE, receiver_end
from symhive.model.parsed.scopes import Declared, Scope
from symhive.model.parsed.syntax import holds
from symhive.model.shard import VALUE_KINDS
from symhive.model.written_type import ROOT
from symhive.resolve.files import best, fits, header_of, language_in, scopes_of, syntax_of
from symhive.resolve.remembering import Part
from symhive.resolve.values import NULL, UNKNOWN, Foreign, Instance, Named, Super, Value, Want, either, gathered
from symhive.snapshot.symbol import File, Symbol


class ScopeLookup(Part):
    def lookup(self, file: File, name: str, at: int, want: Want) -> Value:
        language = language_in(file)
        if name == ROOT:
            return self.resolver.expressions.ending_at(file, NOWHERE)
        if name in language.keywords.null_names:
            return NULL
        if want is Want.TYPE and name in language.keywords.path_keywords and language.hooks.special_name:
            return language.hooks.special_name(self.resolver.questions, file, name, at) or UNKNOWN
        if name in language.keywords.self_names or name in language.keywords.self_types:
            return self.own(file, at, as_type=name in language.keywords.self_types or want is Want.TYPE)
        if name in language.keywords.super_names:
            return self._super(file, at)
        found = self._in_scopes(file, name, at, want) or self.resolver.modules.beyond_file(file, name, at, want)
        if found is None and language.hooks.special_name:
            found = language.hooks.special_name(self.resolver.questions, file, name, at)
        # Without declared types, an unknown value may still be ours, such as a member of a base that we cannot see.
        return found or Foreign(name, sure=language.typing.is_typed or want is not Want.VALUE)

    def with_receiver(self, file: File, name: str, at: int, want: Want) -> Value:
        """Where objects serve as namespaces, a name that an export or an owner gives may be the end of a chain."""
        end = receiver_end(syntax_of(file), at) if language_in(file).objects.literals else None
        if end is None:
            return self.lookup(file, name, at, want)
        return self.resolver.members.find(self.resolver.expressions.ending_at(file, end), name, want)

    def path(self, file: File, path: Sequence[str], at: int, want: Want) -> Value:
        """The meaning of `a.b.c`, whose outer parts are modules or types."""
        found = self.lookup(file, path[0], at, want if len(path) == 1 else Want.TYPE)
        for position, name in enumerate(path[1:], 2):
            found = self.resolver.members.find(found, name, want if position == len(path) else Want.TYPE)
        return self.resolver.linkage.nearest_to(file, found) if len(path) > 1 else found

    def _super(self, file: File, at: int) -> Value:
        """What `super` means here. In an anonymous class that is `this`, which already stands for the base."""
        own = self.own(file, at, as_type=True)
        body = next((scope for scope in scopes_of(file).at(at).outwards() if scope.is_type), None)
        if body and body.fact and "anonymous" in body.fact.settings:
            return own
        return Super(own) if isinstance(own, Instance) else UNKNOWN

    def _in_scopes(self, file: File, name: str, at: int, want: Want) -> Value | None:
        scopes = scopes_of(file)
        declarations = scopes.declared(name)
        in_function = False
        for scope in scopes.at(at).outwards():
            found = None
            if (declared := declarations.get(scope)) is not None:
                found = self._among(file, scope, declared, at, want, in_function)
            if found is None and (scope.index >= 0 or scope.is_type):
                found = self._as_member(file, scope, name, at, want, in_function)
            if found is None and scope.fact and scope.is_function and want is not Want.TYPE:
                found = self._given_to_lambda(file, scope.fact, name, want)
            if found is None and scope.parent is not None and scope in scopes.wildcards:
                found = self.resolver.modules.through_wildcards(file, scopes.wildcards[scope], name, at, want)
            if found is not None:
                return found
            in_function = in_function or scope.is_function
        return None

    def _among(self, file: File, scope: Scope, declared: Declared, at: int, want: Want, deferred: bool) -> Value | None:
        """What one scope's declarations of a name give. `deferred`: the place is in a function inside that scope."""
        variables, language = self.resolver.variables, language_in(file)
        if generics := [each.fact for each in declared.bindings if each.fact.form == "generic"]:
            return gathered(self.resolver.types.written(file, each.type) for each in generics)
        if scope.is_type:  # a constructor's parameters reach the initialisers, but not the methods
            parameters = [each for each in declared.bindings if each.fact.form == "parameter"]
            is_seen = parameters and want is Want.VALUE and not deferred
            return variables.bound(file, parameters[0].fact, parameters[0].at) if is_seen else None
        is_separate = want is Want.TYPE or (want is Want.CALL and not language.scoping.locals_shadow_calls)
        symbols = [Symbol(file, index) for index in declared.definitions]
        if language.typing.is_typed and is_separate and not language.typing.types_name_values:
            symbols = [each for each in symbols if fits(each, want) or each.kind not in VALUE_KINDS]
        local = None
        if declared.bindings and not is_separate and not any(each.kind in VALUE_KINDS for each in symbols):
            is_global = bool(symbols or declared.imports)
            local = variables.visible(file, declared.bindings, at, deferred, is_global)
            is_rebound = not language.typing.is_typed and any(_rebinds(each, declared, at) for each in symbols)
            if local is not None and not is_rebound and (not is_global or all(each.sure for each in local.options)):
                return local
        found: list[Value] = [self.resolver.modules.local(best(symbols, want), want)] if symbols else []
        imports = syntax_of(file).imports
        found += [
            self.resolver.modules.imported(file, index, want)
            for index in declared.imports
            if not imports[index].start <= at < imports[index].end
        ]
        return either([*found, local] if local else found) if found else None

    def _given_to_lambda(self, file: File, function: Fact, name: str, want: Want) -> Value | None:
        """A name that a lambda has without declaring it: a parameter such as `it`, or a member of its `this`."""
        callbacks, implicit = self.resolver.callbacks, language_in(file).keywords.implicit_parameters
        receiver = callbacks.receiver(file, function.span)
        if receiver is not None:
            return self.resolver.members.implicit(receiver, name, want)
        if name in implicit and function.arguments is None:
            return callbacks.passed(file, function.span, implicit.index(name), 1)
        return None

    def _as_member(self, file: File, scope: Scope, name: str, at: int, want: Want, deferred: bool) -> Value | None:
        """A member of the type or namespace that this scope is in, named without a receiver."""
        language, members = language_in(file), self.resolver.members
        symbol = Symbol(file, scope.index) if scope.index >= 0 else None
        if symbol and symbol.kind == "module" and not scope.is_type:
            is_open = language.global_names and not language.importing.absolute_paths
            found = members.in_container(symbol, name, want) if is_open else None
            return self.resolver.linkage.seen_from(file, found)
        if symbol and scope.is_type and at < symbol.definition.body_start:
            is_in_parameters = want is Want.TYPE and holds(header_of(symbol).arguments, at)  # they see nested types
            nested = tuple(each for each in members.own(symbol, name) if fits(each, want)) if is_in_parameters else ()
            return Named(nested) if nested else None
        if scope.fact and scope.fact.owner and at < scope.fact.owner[1]:
            return None
        if language.scoping.class_scope == "methods":
            if scope.fact and "anonymous" in scope.fact.settings and (written := _written_in(file, scope, name, want)):
                return Named(written)
            if scope.is_type or (symbol and (owner := header_of(symbol).owner) and at >= owner[1]):
                own = self._type_of(file, scope)
                return None if own is None else members.implicit(own, name, want)
        elif language.scoping.class_scope == "body" and symbol and scope.is_type and not deferred:
            earlier = [each for each in members.own(symbol, name) if each.file is file and each.definition.end <= at]
            return Named(best(earlier, want)) if earlier else None
        return None

    def own(self, file: File, at: int, as_type: bool = False) -> Value:
        """What `this` is at a place: the instance, or the class itself in a static method."""
        is_static, scopes = False, scopes_of(file)
        annotated = scopes.declared("this") if language_in(file).scoping.functions_bind_this else {}
        for scope in scopes.at(at).outwards():
            for binding in annotated[scope].bindings if scope in annotated else ():
                return self.resolver.types.written(file, binding.fact.type)
            is_unbound = scope.fact and "unbound" in scope.fact.settings and not _keeps_this(file, scope)
            if is_unbound and not _is_value_of_method(file, scope):
                return UNKNOWN
            if scope.index >= 0 and scope.is_function:
                is_static = "static" in file.content.definitions[scope.index].tags
            is_lambda = scope.fact and scope.is_function
            own = (
                self.resolver.callbacks.receiver(file, (scope.start, scope.end))
                if is_lambda
                else self._type_of(file, scope)
            )
            if isinstance(own, Instance) and is_static and not as_type:
                return Named((own.symbol,))
            if own is not None:
                return own
        return UNKNOWN

    def own_labelled(self, file: File, label: str, at: int) -> Value:
        """An outer `this`, named after its class, its function, or the call that its lambda is passed to."""
        for scope in scopes_of(file).at(at).outwards():
            if scope.fact and scope.is_function:
                call = self.resolver.callbacks.call_taking(file, scope.fact.span)
                if call and syntax_of(file).text(call.span) == label:
                    return self.resolver.callbacks.receiver(file, scope.fact.span) or UNKNOWN
            elif scope.index >= 0 and Symbol(file, scope.index).name == label and (own := self._type_of(file, scope)):
                return own
        return UNKNOWN

    def _type_of(self, file: File, scope: Scope) -> Value | None:
        """The type whose members are written in this scope."""
        types, language = self.resolver.types, language_in(file)
        if scope.index < 0:
            return types.owner(file, scope.fact.owner) if scope.fact and scope.is_type else None
        symbol = Symbol(file, scope.index)
        if scope.is_type or (symbol.kind == "module" and language.global_names):
            return None if "namespace" in symbol.definition.tags else Instance(symbol)
        header, parent = header_of(symbol), symbol.parent
        if not language.scoping.functions_bind_this:
            return types.owner(file, header.owner) if header.owner else None
        function = syntax_of(file).expressions.get(header.value) if header.value else None
        if (function and "unbound" not in function.settings) or (scope.parent and scope.parent.is_type):
            return None  # an arrow function, or a class's method
        if _is_value_of_method(file, scope):
            return None  # the second name in `A.prototype.b = function b() {}`
        if header.owner is not None:
            return types.owner(file, header.owner)
        if symbol.kind == "function":
            has_fields = any(each.kind == "field" for each in symbol.children)
            return Instance(symbol) if has_fields or self.view.extending[symbol.name] else UNKNOWN
        return Instance(parent) if parent and parent.kind in VALUE_KINDS else UNKNOWN  # an object literal


def _written_in(file: File, anonymous: Scope, name: str, want: Want) -> tuple[Symbol, ...]:
    """The members of an anonymous class, which has no symbol to hold them."""
    around = scopes_of(file).around
    return tuple(each for each in file.named(name) if around(each.index).key == anonymous.key and fits(each, want))


def _keeps_this(file: File, function: Scope) -> bool:
    """As in `function () {}.bind(this)`."""
    pattern, syntax = language_in(file).scoping.keeps_this, syntax_of(file)
    return bool(pattern and pattern.match(syntax.code, function.end))


def _is_value_of_method(file: File, function: Scope) -> bool:
    """As in `A.prototype.b = function () {}`."""
    outer = function.parent
    if outer is None or outer.index < 0:
        return False
    if (outer.start, outer.end) == (function.start, function.end):  # it has a name of its own
        return _is_value_of_method(file, outer)
    return header_of(Symbol(file, outer.index)).value == (function.start, function.end)


def _rebinds(symbol: Symbol, declared: Declared, at: int) -> bool:
    """Whether a definition stands between a local of its name and the place, as a fallback for a parameter does."""
    start = symbol.definition.name_start
    is_assigned = any(holds(each.fact.span, start) for each in declared.bindings)
    filled = (each for each in declared.bindings if each.fact.value or each.fact.form == "parameter")
    return not is_assigned and any(each.at < start < at for each in filled)
