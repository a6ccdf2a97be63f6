"""Django's managers, querysets and relations.

A manager and a queryset are both *rows*: a `QuerySet` whose first argument is the model, just as the annotation
`QuerySet[Post]` gives. Any further arguments are the project's own manager or queryset classes, whose methods it has.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from symhive.languages.declarations import (
    argument,
    as_instance,
    called_name,
    fields_made_by,
    initialiser_of,
    library_bases,
    one_class,
    quoted,
)
from symhive.languages.python.syntax import PYTHON
from symhive.model.facts import Fact, Span
from symhive.model.language import words
from symhive.model.written_type import FUNCTION, LIST, MAP, TUPLE
from symhive.resolve.files import header_of, syntax_of
from symhive.resolve.language import Framework, Variants
from symhive.resolve.questions import Questions
from symhive.resolve.remembering import remembered
from symhive.resolve.values import (
    UNKNOWN,
    Foreign,
    Instance,
    Named,
    Super,
    Value,
    Want,
    doubted,
    either,
    following,
    symbols_of,
)
from symhive.snapshot.symbol import File, Symbol

_MODULE = "django.db.models"
_STOCK_USER = Foreign("User", module="django.contrib.auth.models")
_ROWS = words("QuerySet Manager BaseManager RelatedManager ManyRelatedManager")
_MANAGERS = words("objects _default_manager _base_manager")
_TO_ONE = words("ForeignKey OneToOneField TreeForeignKey ParentalKey")
_TO_MANY = words("ManyToManyField GenericRelation TreeManyToManyField ParentalManyToManyField")
_RELATIONS = _TO_ONE | _TO_MANY
_OF_EVERY_MODEL = words("id pk save delete refresh_from_db full_clean DoesNotExist _meta _state")
_MAKES_MANAGER = re.compile(r"(?:[\w.]*Manager|[\w.]+\.as_manager|[\w.]+\.from_queryset)\s*\(")
_CLASS_NAME = re.compile(rb"\b[A-Z]\w*")
_EDGE, _AFTER_JOIN = re.compile(rb"\b"), re.compile(rb"(?<=[^\W_]__)")
_AFTER_FIELD, _AFTER_KEY = re.compile(rb"__[a-z]"), re.compile(rb"__[a-z]|_id(?:\b|__)")
_GIVE_ROWS = words("""
    all filter exclude order_by reverse distinct annotate alias select_related prefetch_related select_for_update only
    defer using none extra union intersection difference get_queryset db_manager raw
""")
_GIVE_ONE = words("""
    get create first last latest earliest aget acreate afirst alast alatest aearliest create_user create_superuser
""")
_GIVE_PAIR = words("get_or_create update_or_create aget_or_create aupdate_or_create")
_GIVE_LIST = words("iterator aiterator bulk_create abulk_create")
_SHORTCUTS = words("get_object_or_404 aget_object_or_404 get_list_or_404 aget_list_or_404")
_OF_VIEWS = words("get_object object get_queryset instance")


def member(ask: Questions, file: File, receiver: Value, name: str, want: Want) -> Value | None:
    if isinstance(receiver, Foreign):
        return _of_foreign(ask, receiver, name, want)
    if receiver is UNKNOWN:  # only Django would name an attribute `comment_set`
        found = _reverse(ask, None, name) if name.endswith("_set") else None
        return found and doubted(found)
    own = receiver.of if isinstance(receiver, Super) else as_instance(receiver)
    if own is None or not (bases := library_bases(ask, own)):
        return None
    if any(map(_is_rows_class, bases)):
        rows = _as_rows(ask, own)
        return _of_foreign(ask, rows, name, want) if name == "model" else Foreign(name, subject=rows, module=_MODULE)
    if _is_model(bases):
        return _rows(own) if name in _MANAGERS else _reverse(ask, own, name)
    return _of_view(ask, own, name) if name in _OF_VIEWS else None


def _of_foreign(ask: Questions, receiver: Foreign, name: str, want: Want) -> Value | None:
    if receiver.name in _ROWS and receiver.arguments:
        model, *custom = receiver.arguments
        if name == "model" and isinstance(model, Instance):
            return Named((model.symbol,), indirect=True)
        return next(filter(None, (ask.our_member(each, name, want) for each in custom)), None)
    if name == "user" and receiver.name.endswith("Request") and receiver.module.startswith(("django", "rest_fr")):
        return doubted(_user(ask))  # it may be anonymous
    if _is_stock_user(receiver):
        return _rows(_STOCK_USER) if name in _MANAGERS else _reverse(ask, _STOCK_USER, name)
    return None


def result(ask: Questions, file: File, call: Fact, callee: Value) -> Value | None:
    if not isinstance(callee, Foreign):
        return None
    name, rows = callee.name, callee.subject
    if name in _SHORTCUTS and (first := argument(file, call, 0, "klass")):
        model = _model_in(ask, ask.held(file, first))
        return Foreign(LIST, (model,)) if "list" in name else model
    if name == "get_user_model":
        user = _user(ask)
        return Named((user.symbol,), indirect=True, sure=user.sure) if isinstance(user, Instance) else user
    if rows is None or rows.name not in _ROWS or not rows.arguments:
        return None
    model = rows.arguments[0]
    if name in _GIVE_ROWS:
        return rows
    if name in _GIVE_ONE:
        return model
    if name in _GIVE_PAIR:
        return Foreign(TUPLE, (model, Foreign("bool")))
    if name in _GIVE_LIST:
        return Foreign(LIST, (model,))
    if name == "in_bulk":
        return Foreign(MAP, (UNKNOWN, model))
    return Foreign("QuerySet", module=_MODULE) if name in ("values", "values_list") else None


def held(ask: Questions, field: Symbol, subject: Value | None) -> Value | None:
    """A relation gives its rows, and a manager learns the model that it is read from."""
    if field.kind != "field" or not (own := as_instance(subject)):
        return None
    if (value := _manager_in(field)) and _is_model(library_bases(ask, own)):
        managers = _classes_in(ask, field.file, value)
        return _rows(own, *managers, *(each for manager in managers for each in _querysets_of(ask, manager)))
    call = initialiser_of(field) if isinstance(subject, Instance) else None
    if call is None or (kind := called_name(field.file, call)) not in _RELATIONS:
        return None
    target = _target(ask, field, call)
    if target is UNKNOWN:
        return None
    return target if kind in _TO_ONE else _related_rows(ask, target)


def _querysets_of(ask: Questions, manager: Instance) -> list[Instance]:
    """Our class that the manager's own `get_queryset` makes."""
    made = (ask.returned(each) for each in symbols_of(ask.our_member(manager, "get_queryset", Want.CALL)))
    inside = (one for each in made for one in (each.arguments[1:] if isinstance(each, Foreign) else [each]))
    return [each for each in inside if isinstance(each, Instance) and each != manager]


def _manager_in(field: Symbol) -> Span | None:
    """The value of a field such as `objects = PostManager()`."""
    value = header_of(field).value if field.kind == "field" and "assigned" not in field.definition.tags else None
    return value if value and _MAKES_MANAGER.match(syntax_of(field.file).text(value)) else None


def _classes_in(ask: Questions, file: File, value: Span) -> list[Instance]:
    """Our manager and queryset classes that a manager is made from."""
    names = _CLASS_NAME.finditer(syntax_of(file).code, *value)
    found = (as_instance(ask.denoted(file, each.span(), Want.VALUE)) for each in names)
    return [each for each in found if each and any(map(_is_rows_class, library_bases(ask, each)))]


def _rows(model: Value, *custom: Value) -> Foreign:
    return Foreign("QuerySet", (model, *custom), module=_MODULE)


def _related_rows(ask: Questions, model: Value) -> Value:
    """A relation has the methods of the model's own manager."""
    manager = ask.our_member(Named((model.symbol,)), "objects", Want.VALUE) if isinstance(model, Instance) else None
    rows = ask.settle(manager) if manager else None
    return following(model, rows) if isinstance(rows, Foreign) and rows.arguments else _rows(model)


def _as_rows(ask: Questions, manager: Instance) -> Foreign:
    """`self` in a manager or a queryset. Its base names the model, or else the models beside it that use it do."""
    declared = next((each.arguments[0] for each in library_bases(ask, manager) if each.arguments), UNKNOWN)
    if not isinstance(declared, Instance):
        file = manager.symbol.file
        declared = one_class(
            dict.fromkeys(
                each.parent
                for each in file.symbols()
                if each.parent and (value := _manager_in(each)) and manager in _classes_in(ask, file, value)
            )
        )
    return _rows(declared, manager)


def _model_in(ask: Questions, value: Value) -> Value:
    """The model of a class, of a manager or of a queryset."""
    if isinstance(value, Foreign):
        return following(value, value.arguments[0]) if value.arguments else value if _is_stock_user(value) else UNKNOWN
    return (as_instance(value) if isinstance(value, Named) else None) or UNKNOWN


def _of_view(ask: Questions, own: Instance, name: str) -> Value | None:
    """A generic view, an admin, a form or a serializer declares its model. An heir may declare another."""
    meta = ask.our_member(own, "Meta", Want.VALUE)
    holder, fields = (meta, ["model"]) if name == "instance" else (own, ["model", "queryset"])
    declared = next(filter(None, (ask.our_member(holder, each, Want.VALUE) for each in fields if holder)), None)
    model = _model_in(ask, ask.settle(declared)) if declared else UNKNOWN
    if not isinstance(model, Instance):
        return None
    if name in ("object", "instance"):
        return model
    return Foreign(FUNCTION, (model if name == "get_object" else _related_rows(ask, model),))


def _is_model(bases: Sequence[Foreign]) -> bool:
    """Packages have bases of their own, such as `TimeStampedModel`."""
    return any(each.name.endswith("Model") or each.module.startswith("django.contrib.auth") for each in bases)


def _is_rows_class(base: Foreign) -> bool:
    return base.name.endswith(("Manager", "QuerySet")) and base.module.startswith("django")


def _is_stock_user(value: Value) -> bool:
    return isinstance(value, Foreign) and value.name == "User" and value.module.startswith("django.contrib.auth")


# Relations


def _target(ask: Questions, field: Symbol, call: Fact) -> Value:
    """The model at the other end of a relation."""
    file, written = field.file, argument(field.file, call, 0, "to")
    if written is None:
        return UNKNOWN
    if (label := quoted(file, written)) == "self":
        return Instance(field.parent) if field.parent else UNKNOWN
    if label:
        return _by_label(ask, file, label)
    if syntax_of(file).text(written).endswith("AUTH_USER_MODEL"):
        return _user(ask)
    return _model_in(ask, ask.held(file, written))


def _by_label(ask: Questions, file: File, label: str) -> Value:
    """The model that `"blog.Post"` names, or `"Post"` within its own app."""
    app, _, name = label.rpartition(".")
    if (app, name) == ("auth", "User"):
        return _STOCK_USER
    models = [
        each for each in ask.view.named(name) if each.kind == "class" and _is_model(library_bases(ask, Instance(each)))
    ]
    if app:
        in_app = [each for each in models if app in each.path.split("/")]
        return one_class(in_app) if in_app else doubted(one_class(models))
    paths = ask.nearest_paths(file, models) if models else []
    return one_class(each for each in models if each.path in paths)


@remembered(UNKNOWN)
def _user(ask: Questions) -> Value:
    settings = [each for each in ask.view.named("AUTH_USER_MODEL") if each.parent is None]
    labels = ((each.file, quoted(each.file, header_of(each).value)) for each in settings)
    return either(_by_label(ask, file, label) for file, label in labels) if settings else _STOCK_USER


def _reverse(ask: Questions, model: Value | None, name: str) -> Value | None:
    """The way back over a relation, as in `post.comment_set`. Without a model, that of any."""
    if name in _OF_EVERY_MODEL:
        return None
    lineage = [Instance(model.symbol), *ask.ancestry(model)] if isinstance(model, Instance) else [model]
    found = []
    for field, holder, call in _relations(ask).get(name, ()):
        target = _target(ask, field, call)
        if model is None or target in lineage or (_is_stock_user(target) and _is_stock_user(model)):
            is_single = called_name(field.file, call) == "OneToOneField"
            found.append(Instance(holder) if is_single else _related_rows(ask, Instance(holder)))
    return either(found) if found else None


@remembered({})
def _relations(ask: Questions) -> Mapping[str, Sequence[tuple[Symbol, Symbol, Fact]]]:
    """Each relation with its model and its call, by the name that it has from the other end."""
    found = defaultdict(list)
    for field, call in fields_made_by(ask, _RELATIONS, PYTHON.kin):
        if holder := field.parent:
            default = holder.name.lower() + ("" if called_name(field.file, call) == "OneToOneField" else "_set")
            name = quoted(field.file, argument(field.file, call, label="related_name")) or default
            found[name].append((field, holder, call))
    return found


def in_lookups(field: Symbol) -> Variants | None:
    """Queries join names, as in `filter(author__name__in=names)`, and a foreign key is also read as `author_id`."""
    call = initialiser_of(field) if field.kind == "field" else None
    kind = called_name(field.file, call) if call else ""
    if not (kind.endswith("Field") or kind in _RELATIONS) or b"django" not in field.file.content.source:
        return None
    endings = ("__", "_id") if kind in _TO_ONE else ("__",)
    return Variants((f"__{field.name}", *(f" {field.name}{each}" for each in endings)), _joined, kind)


def _joined(source: bytes, name: bytes, kind: str) -> Iterator[int]:
    goes_on, start = _AFTER_KEY if kind in _TO_ONE else _AFTER_FIELD, -1
    while (start := source.find(name, start + 1)) >= 0:
        end, is_joined = start + len(name), _AFTER_JOIN.match(source, start)
        if goes_on.match(source, end):
            if is_joined or _EDGE.match(source, start):
                yield start
        elif is_joined and _EDGE.match(source, end):
            yield start


DJANGO = Framework(member=member, result=result, held=held, variants=in_lookups, vague_results=words("QuerySet"))
