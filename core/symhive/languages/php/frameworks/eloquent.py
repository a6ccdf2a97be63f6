"""Laravel's Eloquent: queries, relations, factories, and the scopes and accessors that are called by other names.

A query, a relation and a factory are each a `Foreign` whose first argument is the model, just as the docblock type
`Builder<Post>` gives.
"""

import re
from collections.abc import Iterator

from symhive.languages.declarations import argument, as_instance, called_name, class_given, library_bases, quoted
from symhive.model.facts import Fact
from symhive.model.language import words
from symhive.resolve.files import header_of, parameters_of, scopes_of, syntax_of
from symhive.resolve.language import Framework
from symhive.resolve.questions import Questions
from symhive.resolve.values import Foreign, Instance, Named, Super, Value, Want, following, symbols_of
from symhive.snapshot.symbol import File, Symbol

_MODULE = "Illuminate"
_BASES = words("Model Pivot MorphPivot User")
_OF_LARAVEL = re.compile(r"Illuminate|Eloquent|^$")  # a base that is written with its namespace has no module
_TO_ONE = words("BelongsTo HasOne HasOneThrough MorphOne")
_RELATIONS = _TO_ONE | words("HasMany HasManyThrough BelongsToMany MorphMany MorphToMany MorphedByMany")
_QUERIES = _RELATIONS | words("Builder Relation")
_COLLECTIONS = words("Collection LazyCollection LengthAwarePaginator Paginator")
_GIVE_ONE = words("""
    find findOrFail findOr findOrNew first firstOrFail firstOr firstOrNew firstOrCreate firstWhere sole create make
    forceCreate createQuietly updateOrCreate createOrFirst getModel getRelated newModelInstance
""")
_GIVE_MANY = words("get all findMany cursor lazy lazyById paginate simplePaginate cursorPaginate createMany hydrate")
# Any other method of a query refines it. Packages add many, and so does `whereTitle` for each column.
_GIVE_NO_ROWS = words("""
    count exists doesntExist pluck value sum avg min max update delete forceDelete insert upsert increment decrement
    toSql toBase getQuery getResults getParent chunk chunkById each attach detach sync save saveMany associate
    dissociate truncate destroy getConnection getTable getKey getKeyName getMorphClass
""")
_GIVE_ITSELF = words("fresh refresh load loadMissing loadCount fill forceFill replicate newInstance setRelation")
_STARTS_QUERY = re.compile(r"query|new\w*Query\w*|where\w*|orderBy\w*|select|with(?:Trashed|Count)?")
_PICK_ONE = words("firstWhere firstOrFail sole random")
_PICK_SOME = words("where whereIn whereNotIn sort sortByDesc take skip slice reverse keyBy merge concat load items")
_HAND_QUERY_ON = words("where orWhere whereNot when unless tap")
_HAND_RELATION_ON = words("whereHas orWhereHas whereDoesntHave orWhereDoesntHave withWhereHas")
_SCOPE = re.compile(r"scope([A-Z]\w*)")
_ACCESSOR = re.compile(r"[gs]et([A-Z]\w*)Attribute")
_HUMP = re.compile(r"(?<=[a-z\d])(?=[A-Z])")


def member(ask: Questions, file: File, receiver: Value, name: str, want: Want) -> Value | None:
    if isinstance(receiver, Foreign):
        is_query = receiver.name in _QUERIES and receiver.arguments and want is Want.CALL
        return _scope(ask, receiver, name) if is_query else None
    own = receiver.of if isinstance(receiver, Super) else as_instance(receiver)
    if own is None or not _is_model(ask, own):
        return None
    if want is Want.VALUE:
        return _accessors(ask, own, name)
    query = _rows("Builder", own)
    is_forwarded = isinstance(receiver, Named) or _STARTS_QUERY.fullmatch(name) or name in _GIVE_ONE
    return _scope(ask, query, name) or (Foreign(name, subject=query, sure=False) if is_forwarded else None)


def _scope(ask: Questions, query: Foreign, name: str) -> Value | None:
    """`live()` runs the model's `scopeLive`, its `live` if that is marked `#[Scope]`, or its own builder's."""
    model = query.arguments[0]
    found = symbols_of(ask.our_member(model, f"scope{_capitalised(name)}", Want.CALL))
    found = found or [each for each in symbols_of(ask.our_member(model, name, Want.CALL)) if _is_scope(each)]
    if found:
        return Named(tuple(found), query, sure=model.sure)
    makers = symbols_of(ask.our_member(model, "newEloquentBuilder", Want.CALL))
    return next(filter(None, (ask.our_member(ask.returned(each), name, Want.CALL) for each in makers)), None)


def _accessors(ask: Questions, model: Instance, name: str) -> Value | None:
    """`full_name` runs `getFullNameAttribute` and its setter, or a `fullName` that gives an `Attribute`."""
    stem = "".join(map(_capitalised, name.split("_")))
    names = (f"get{stem}Attribute", f"set{stem}Attribute", _uncapitalised(stem))
    methods = (each for name in names for each in symbols_of(ask.our_member(model, name, Want.CALL)))
    found = tuple(filter(_is_accessor, methods))
    return Named(found, model) if found else None


def result(ask: Questions, file: File, call: Fact, callee: Value) -> Value | None:
    name = called_name(file, call)
    if isinstance(callee, Named):
        return _of_scope(callee) if _is_scope(callee.symbols[0]) else None
    rows = callee.subject if isinstance(callee, Foreign) else None
    if rows is None:
        return None
    if not rows.arguments:
        return _of_model(ask, file, call, name)
    if rows.name in _QUERIES:
        return _of_query(file, call, rows, name)
    if rows.name == "Factory":
        return _of_factory(file, call, rows, name)
    if rows.name not in _COLLECTIONS:
        return None
    if name in _PICK_ONE:
        return rows.arguments[-1] if name != "random" or not argument(file, call, 0) else rows
    return rows if name in _PICK_SOME else None


def _of_scope(scope: Named) -> Value | None:
    model = as_instance(scope.subject)
    return _rows("Builder", model) if model else scope.subject


def _of_model(ask: Questions, file: File, call: Fact, name: str) -> Value | None:
    """A method that every model inherits."""
    relation = _capitalised(name)
    if relation not in _RELATIONS and name not in _GIVE_ITSELF:
        return None
    own = ask.receiver(file, call)
    if not isinstance(own, Instance) or not _is_model(ask, own):
        return None
    if name in _GIVE_ITSELF:
        return own
    related = class_given(ask, file, argument(file, call, 0, "related"))
    return related and _rows(relation, related)


def _of_query(file: File, call: Fact, query: Foreign, name: str) -> Value:
    model, first = query.arguments[0], argument(file, call, 0)
    if name == "factory":
        return _of_factory(file, call, _rows("Factory", model), "count")
    if name in _GIVE_MANY or (name.startswith("find") and first and syntax_of(file).code.startswith(b"[", first[0])):
        return _rows("Collection", model)
    if name in _GIVE_ONE:
        return model
    return Foreign("", sure=False) if name in _GIVE_NO_ROWS else query


def _of_factory(file: File, call: Fact, factory: Foreign, name: str) -> Value:
    """A factory that was given a count holds a collection in place of the model."""
    made, first = factory.arguments[0], argument(file, call, 0)
    if name in ("count", "times") and first and not syntax_of(file).code.startswith(b"[", first[0]):
        return _rows("Factory", _rows("Collection", made))
    return made if name.startswith(("create", "make")) else factory


def held(ask: Questions, method: Symbol, subject: Value | None) -> Value | None:
    """Read as a property, a relation gives its rows, and an accessor its result."""
    if method.kind != "method" or not isinstance(subject, Instance) or not _is_model(ask, subject):
        return None
    made = ask.returned(method)
    if _ACCESSOR.fullmatch(method.name):
        return made
    if not (isinstance(made, Foreign) and made.name in _RELATIONS and made.arguments):
        return None
    return following(made, made.arguments[0] if made.name in _TO_ONE else _rows("Collection", made.arguments[0]))


def parameter(ask: Questions, file: File, fact: Fact) -> Value | None:
    """The query that a scope or a closure is given."""
    function = scopes_of(file).at(fact.span[0]).fact
    if function is None or function.form != "lambda":
        method = file.symbol_at(fact.span[0])
        is_query = method and method.parent and _is_scope(method) and parameters_of(method)[:1] == [fact]
        return _rows("Builder", Instance(method.parent)) if method and method.parent and is_query else None
    call = ask.call_taking(file, function.span)
    name = called_name(file, call) if call else ""
    if call is None or name not in _HAND_QUERY_ON | _HAND_RELATION_ON:
        return None
    callee = ask.callee(file, call)
    query = callee.subject if isinstance(callee, Foreign) else None
    if query is None or query.name not in _QUERIES or not query.arguments:
        return None
    if scopes_of(file).parameters(function.arguments)[:1] != [fact]:
        return None
    if name in _HAND_QUERY_ON:
        return query
    relation = ask.our_member(query.arguments[0], quoted(file, argument(file, call, 0)), Want.CALL)
    return relation and ask.invoke(relation, file, None)


def other_names(symbol: Symbol, name: str) -> Iterator[str]:
    """What a scope or an accessor would be used as, if it had this name."""
    if symbol.kind != "method":
        return
    if scope := _SCOPE.fullmatch(name):
        yield _uncapitalised(scope[1])
    elif _is_accessor(symbol):
        stem = found[1] if (found := _ACCESSOR.fullmatch(name)) else name
        yield _HUMP.sub("_", stem).lower()
        yield _uncapitalised(stem)


def _is_accessor(method: Symbol) -> bool:
    written = header_of(method).type
    is_declared = written is not None and syntax_of(method.file).text(written).rpartition("\\")[2] == "Attribute"
    return method.kind == "method" and (is_declared or bool(_ACCESSOR.fullmatch(method.name)))


def _is_scope(method: Symbol) -> bool:
    return method.kind == "method" and bool(_SCOPE.fullmatch(method.name) or "Scope]" in method.decorators)


def _is_model(ask: Questions, own: Instance) -> bool:
    """Other frameworks have a `Model` too. A trait has no base, so its imports tell."""
    if "trait" in own.symbol.definition.tags:
        return any("Eloquent" in each.module for each in syntax_of(own.symbol.file).imports)
    return any(each.name in _BASES and _OF_LARAVEL.search(each.module) for each in library_bases(ask, own))


def _rows(kind: str, model: Value) -> Foreign:
    return Foreign(kind, (model,), module=_MODULE)


def _capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


def _uncapitalised(name: str) -> str:
    return name[:1].lower() + name[1:]


ELOQUENT = Framework(
    member=member,
    result=result,
    held=held,
    parameter=parameter,
    respell=other_names,
    vague_results=_QUERIES | _COLLECTIONS,
)
