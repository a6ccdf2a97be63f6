"""All that a language's rules may ask of the resolver.

The resolver is written once, for all languages. Where a language has a rule of its own, it gives a function for one
of the `Hooks` in `language.py`. The resolver calls that hook with a `Questions`, through which the hook can ask about
other names, calls and types. The goal is that a language can be added, and the resolver's parts rearranged, without
either touching the other.

The invariant is that a hook's answer depends only on its arguments and on what it learns from `Questions`. So a hook
keeps no state, and the resolver may remember its answer, share it between threads, or ask again. A hook that wants a
cache puts `@remembered` on a function whose first parameter is the `Questions`. Any question may lead back to the one
that is being answered. The resolver ends such a cycle with `UNKNOWN` or an empty answer, so a hook must never take
those as proof that a name is someone else's.

The answers are the values in `values.py`. `Named` is a definition itself, such as a function, a class or a variable.
`Instance` is an object of one of our types, and `Foreign` is something from outside the repository.
"""

from collections.abc import Iterable, Iterator, Sequence

from symhive.model.facts import Fact, Import, Span
from symhive.model.written_type import WrittenType
from symhive.resolve.files import syntax_of
from symhive.resolve.project import Project
from symhive.resolve.remembering import Part
from symhive.resolve.values import Foreign, Instance, Module, Named, Namespace, Value, Want
from symhive.snapshot.symbol import File, Symbol


class Questions(Part):
    """Besides these, a hook may read `view`, and one file's own facts through `files.py`."""

    @property
    def project(self) -> Project:
        """The repository's paths and manifests."""
        return self.resolver.project

    def watched_source(self, file: File) -> bytes:
        """A file's code, for a hook that reads inside its functions. Any edit of it then drops all results."""
        self.project.manifests.add(file.path)
        return syntax_of(file).code

    # Names. `at` is an offset in the file, and `want` says whether a value, a callee or a type is looked for.

    def lookup(self, file: File, name: str, at: int, want: Want) -> Value:
        """What a bare name would mean at a place, by scopes and imports."""
        return self.resolver.names.lookup(file, name, at, want)

    def lookup_path(self, file: File, path: Sequence[str], at: int, want: Want) -> Value:
        """What `a.b.c` would mean at a place, where the outer parts are modules or types."""
        return self.resolver.names.path(file, path, at, want)

    def denoted(self, file: File, span: Span, want: Want) -> Value:
        """What the name that is written here means, after whatever receiver it has."""
        return self.resolver.expressions.denoted(file, span, want)

    def surely_bound_to(self, file: File, span: Span) -> Sequence[Symbol]:
        """The symbols that a search for references would credit, at `high`, with the name that is written here."""
        reference = self.resolver.binder.occurrence(file, span)
        return reference.targets if reference and reference.confidence == "high" else ()

    def this(self, file: File, at: int, as_type: bool = False) -> Value:
        """What `this` is at a place: the instance, or in a static method the class, unless `as_type` is set."""
        return self.resolver.names.own(file, at, as_type)

    # Values and types.

    def meaning(self, file: File, span: Span) -> Value:
        """What the expression here means. For a variable that is the variable itself."""
        return self.resolver.expressions.of(file, span)

    def held(self, file: File, span: Span) -> Value:
        """The value of the expression that is written here."""
        return self.resolver.expressions.held(file, span)

    def settle(self, value: Value) -> Value:
        """Replaces a named variable or property by what it holds. Any other value stays."""
        return self.resolver.variables.settle(value)

    def written_type(self, file: File, span: Span | None, at: int | None = None) -> Value:
        """A value of the type that is written here. Its names are looked up from `at`, or else from where they are."""
        return self.resolver.types.written(file, span, (), at)

    def parsed_type(self, file: File, span: Span) -> WrittenType:
        """A type's names and arguments, with none of them looked up."""
        return self.resolver.types.parsed(file, span)

    def instance_of(self, file: File, span: Span) -> Value:
        """An instance of the class that the expression here gives."""
        return self.resolver.types.instantiate(self.resolver.expressions.of(file, span), (), file)

    def fill(self, template: str, subject: Value, file: File) -> Value:
        """The type that a template gives for a value, such as `E` for its elements. `Library` lists the letters."""
        return self.resolver.libraries.fill(template, subject, file)

    # Members.

    def member(self, value: Value, name: str, want: Want) -> Value:
        """What `value.name` means, be it ours, foreign or unknown."""
        return self.resolver.members.find(value, name, want)

    def our_member(self, value: Value, name: str, want: Want) -> Value | None:
        """What `value.name` means, if this repository defines or imports it."""
        return self.resolver.members.ours(value, name, want)

    def static_member(self, container: Symbol, name: str, want: Want) -> Value | None:
        """A member that is read from a class or module itself."""
        return self.resolver.members.in_container(container, name, want)

    def own_members(self, container: Symbol, name: str) -> tuple[Symbol, ...]:
        """Those written inside a type or added to it from outside, without any that it inherits."""
        return self.resolver.members.own(container, name)

    def container_of(self, member: Symbol) -> Symbol | None:
        """The type that a member belongs to, even if it is written outside that type."""
        return self.resolver.members.container_of(member)

    def principal(self, part: Symbol) -> Symbol:
        """Of a module that several files reopen, the one part that stands for them all."""
        return self.resolver.members.principal(part)

    def member_or_extension(self, file: File, receiver: Value, name: str, want: Want) -> Value:
        """What `receiver.name` means in a file, with the extensions that this file sees."""
        return self.resolver.extensions.member(file, receiver, name, want)

    def framework_member(self, file: File, receiver: Value, name: str, want: Want) -> Value | None:
        """A member that one of the language's frameworks gives, for a hook that looks members up by itself."""
        return self.resolver.frameworks.member(file, receiver, name, want)

    def without_receiver(self, file: File, found: Value, at: int) -> Value:
        """Checks what a bare name was found to mean: an extension needs a `this` at that place which suits it."""
        return self.resolver.extensions.bare(file, found, at)

    # Inheritance.

    def bases(self, instance: Instance) -> Sequence[Instance | Foreign]:
        """Its direct bases and mixins."""
        return self.resolver.hierarchy.bases(instance)

    def written_bases(self, holder: Symbol) -> Iterator[tuple[File, Fact, int]]:
        """Each direct base as it is written, with the place from which its name is looked up."""
        return self.resolver.hierarchy.base_facts(holder)

    def ancestry(self, instance: Instance) -> Sequence[Instance | Foreign]:
        """All its bases, near and far, in the order in which members are sought."""
        return self.resolver.hierarchy.ancestry(instance)

    def descendants(self, holder: Symbol) -> list[Symbol]:
        """All types that inherit from it, near and far."""
        return self.resolver.hierarchy.descendants(holder)

    def overridden(self, method: Symbol) -> tuple[Symbol, ...]:
        """The methods of bases and interfaces that it overrides."""
        return self.resolver.hierarchy.overridden(method)

    # Calls.

    def callee(self, file: File, call: Fact) -> Value:
        """What is called, after the choice among overloads."""
        return self.resolver.calls.callee(file, call)

    def run_by(self, file: File, call: Fact) -> list[Symbol]:
        """The functions that it may run, which for a class are its constructors."""
        return self.resolver.calls.run_by(file, call)

    def receiver(self, file: File, call: Fact) -> Value | None:
        """What the name is called on. `None`: it stands alone."""
        return self.resolver.calls.receiver(file, call)

    def arguments(self, file: File, call: Fact) -> list[Span]:
        """Where each argument is written."""
        return self.resolver.calls.arguments(file, call)

    def type_arguments(self, file: File, call: Fact) -> tuple[Value, ...]:
        """Those that the call writes out, as in `make<A>()`."""
        return self.resolver.calls.type_arguments(file, call)

    def invoke(self, callee: Value, file: File, call: Fact | None) -> Value:
        """The result of calling a value, with the arguments of `call`."""
        return self.resolver.calls.invoke(callee, file, call)

    def library_result(self, callee: Foreign, file: File, call: Fact) -> Value:
        """The result of calling foreign code, by the templates of the language's `Library` alone."""
        return self.resolver.libraries.result(callee, file, call)

    def returned(self, function: Symbol) -> Value:
        """What a function declares or is seen to return, whatever its arguments."""
        return self.resolver.calls.returned(function, ())

    # Overloads.

    def constructors(self, instance: Instance, file: File, call: Fact) -> tuple[Symbol, ...]:
        """Those of a type that suit a call."""
        return self.resolver.overloads.constructor(instance, file, call)

    def choose(self, named: Named, file: File, call: Fact) -> Named:
        """Those of these overloads that a call may mean."""
        return self.resolver.overloads.choose(named, file, call)

    def accepts(self, function: Symbol, file: File, call: Fact) -> bool:
        """Whether the number and labels of the arguments fit."""
        return self.resolver.overloads.accepts(function, file, call)

    def may_take(self, function: Symbol, named: Named, file: File, call: Fact) -> bool:
        """Whether they fit, and none has a type that rules the function out. `named` is how it was reached."""
        return self.resolver.overloads.may_take(function, named, file, call)

    def surely_takes(self, function: Symbol, named: Named, file: File, call: Fact, wholly: bool = False) -> bool:
        """Whether they may be taken, and every type that matters to that is known."""
        return self.resolver.overloads.surely_takes(function, named, file, call, wholly)

    def surely_extends(self, extension: Symbol, receiver: Value, file: File) -> bool:
        """Whether the receiver is known to suit an extension."""
        return self.resolver.extensions.surely_takes(extension, receiver, file)

    def visible_extensions(self, file: File, name: str) -> tuple[Symbol, ...]:
        """The members of this name that are written outside their types, and that the file sees."""
        return self.resolver.extensions.visible(file, name)

    # Arguments and lambdas, seen from inside.

    def argument_around(self, file: File, at: int) -> Span | None:
        """The argument of the innermost call that holds a place."""
        return self.resolver.callbacks.argument_around(file, at)

    def call_taking(self, file: File, argument: Span) -> Fact | None:
        """The call that an argument belongs to."""
        return self.resolver.callbacks.call_taking(file, argument)

    def expected(self, file: File, argument: Span) -> Value:
        """The type of the parameter that an argument fills."""
        return self.resolver.callbacks.expected(file, argument)

    def passed_to_lambda(self, file: File, function: Span, position: int, count: int) -> Value:
        """The value of one of a lambda's `count` parameters."""
        return self.resolver.callbacks.passed(file, function, position, count)

    def passed_by(self, method: Named, position: int) -> Value:
        """One parameter of the lambda that a method takes first."""
        return self.resolver.function_types.passed_by(method, position)

    def this_in_lambda(self, file: File, function: Span) -> Value | None:
        """The `this` that a lambda is given. `None`: it keeps the one around it."""
        return self.resolver.callbacks.receiver(file, function)

    # Imports.

    def located(self, file: File, statement: Import) -> Sequence[str] | None:
        """The files that an import names. `None`: it names a namespace or a path in scope."""
        return self.resolver.modules.located(file, statement)

    def module_at(self, paths: Sequence[str]) -> Module:
        """The module that those files make up."""
        return self.resolver.modules.at(paths)

    def imported(self, file: File, index: int, want: Want) -> Value:
        """What a file's import at this index binds."""
        return self.resolver.modules.imported(file, index, want)

    def imported_package(self, file: File, name: str) -> Module | None:
        """The import, among those without an alias, whose files declare a package of this name."""
        return self.resolver.modules.by_package_name(file, name)

    def with_global_imports(self, file: File) -> tuple[File, ...]:
        """The files whose `global` imports hold in this one."""
        return self.resolver.modules.with_global_imports(file)

    def in_module(self, module: Module, name: str, want: Want) -> Value | None:
        """What a module exports under a name."""
        return self.resolver.modules.in_module(module, name, want)

    def in_namespace(self, namespace: Namespace, name: str, want: Want) -> Value | None:
        """What any file declares under a name in a namespace."""
        return self.resolver.modules.in_namespace(namespace, name, want)

    # Which of several files' definitions a file sees.

    def includes(self, file: File, path: str) -> bool:
        """Whether a file is the one at `path`, or takes it in whole, directly or not."""
        return self.resolver.linkage.includes(file, path)

    def included(self, path: str) -> frozenset[str]:
        """All the paths that a file includes in that sense."""
        return self.resolver.linkage.included(path)

    def included_with(self, file: File) -> frozenset[str]:
        """The paths that some other file takes in along with this one."""
        return self.resolver.linkage.included_with(file)

    def reaches(self, file: File, symbol: Symbol) -> bool:
        """Whether a file can use a symbol, which may be private to other files."""
        return self.resolver.linkage.reaches(file, symbol)

    def seen_from(self, file: File, found: Value | None) -> Value | None:
        """What is left of a meaning without the symbols that a file does not reach."""
        return self.resolver.linkage.seen_from(file, found)

    def nearest_to(self, file: File, found: Value) -> Value:
        """Of a global name that is defined twice, as in two programs of one repository, the nearer definition."""
        return self.resolver.linkage.nearest_to(file, found)

    def nearest_paths(self, file: File, symbols: Iterable[Symbol]) -> list[str]:
        """The paths of those symbols that are nearest to a file: its own, else included ones, else by folder."""
        return self.resolver.linkage.nearest_paths(file, symbols)
