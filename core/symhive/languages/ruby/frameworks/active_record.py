"""ActiveRecord's finders, queries, scopes and associations. A query is a `Relation` whose argument is the model."""

import re

from symhive.languages.declarations import as_instance, called_name, library_bases
from symhive.languages.ruby.ancestors import method_of
from symhive.languages.ruby.library import FINDERS, LIBRARY, QUERIES
from symhive.languages.ruby.selves import selves
from symhive.model.facts import Fact
from symhive.model.language import words
from symhive.resolve.files import scopes_of, syntax_of
from symhive.resolve.language import Framework
from symhive.resolve.project import Project
from symhive.resolve.questions import Questions
from symhive.resolve.remembering import remembered
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Named, Value, Want, doubted, following, symbols_of
from symhive.snapshot.symbol import File, Symbol

_RELATION = "Relation"
_TO_ONE, _TO_MANY = ("belongs_to", "has_one"), ("has_many", "has_and_belongs_to_many")
# Other objects have methods of these names too, so they count only on what is known to be a relation.
_KEEP_ROWS = words("merge group lock from page per paginate load reload")
_CLASS_NAME = re.compile(rb"""class_name(?::|\s*=>)\s*["':]*([\w:]+)""")
_THROUGH = re.compile(rb"through(?::|\s*=>)\s*:(\w+)")
_SOURCE = re.compile(rb"source(?::|\s*=>)\s*:(\w+)")
_MAKER = re.compile(r"(?:build|create|reload)_(\w+)!?")
_PLURAL = re.compile(r"(?:(?<=s[sh])|(?<=ch)|(?<=x)|(?<=us))es$|s$")
_COLUMN = re.compile(r"""(?:\bt *\. *\w+|\badd_column[ (]\S+,)[ (]*[:"'](\w+)""")


def member(ask: Questions, file: File, receiver: Value, name: str, want: Want) -> Value | None:
    """A relation passes calls on to its model, and a model has the methods of its relations."""
    if isinstance(receiver, Named):
        return Foreign(name, subject=_rows(Instance(receiver.symbols[0])), sure=False) if name == "find_each" else None
    if not isinstance(receiver, Foreign) or receiver.name != _RELATION:
        return None
    model = receiver.arguments[0]
    found = method_of(ask, Named((model.symbol,), sure=model.sure), name) if isinstance(model, Instance) else None
    return found or Foreign(name, subject=receiver, sure=name in LIBRARY.methods)


def result(ask: Questions, file: File, call: Fact, callee: Value) -> Value | None:
    name = called_name(file, call)
    if isinstance(callee, Named) and "made" in callee.symbols[0].definition.tags:
        return _of_macro(ask, callee.symbols[0], callee.subject)
    if isinstance(callee, Foreign) and callee.subject and callee.subject.name == _RELATION and name in _KEEP_ROWS:
        return callee.subject
    is_finder = name in FINDERS or name.startswith("find_by_")
    maker = _MAKER.fullmatch(name)
    if not (is_finder or maker or name in QUERIES):
        return None
    receiver = ask.receiver(file, call) or next(iter(selves(ask, file, call)), UNKNOWN)
    if isinstance(callee, Named):  # our own finder may only wrap the library's
        made = ask.invoke(callee, file, call).options if is_finder and isinstance(receiver, Named) else None
        is_wrapper = made is not None and not any(isinstance(each, Instance) for each in made)
        return _model_of(receiver) if is_wrapper and name in FINDERS else None
    if isinstance(receiver, Instance) and maker:
        association = method_of(ask, receiver, maker[1])
        return association and _of_macro(ask, association.symbols[0], receiver)
    model = None if maker and not (is_finder or name in QUERIES) else _model_of(receiver)
    if model is None:
        return None
    return model if is_finder and not _asks_for_several(ask, file, call, name) else _rows(model)


def _asks_for_several(ask: Questions, file: File, call: Fact, name: str) -> bool:
    """As `first(5)` does."""
    return name in ("first", "last") and bool(ask.arguments(file, call))


def _model_of(receiver: Value) -> Value | None:
    if isinstance(receiver, Named):
        return Instance(receiver.symbols[0], sure=receiver.sure)
    is_relation = isinstance(receiver, Foreign) and receiver.name == _RELATION
    return following(receiver, receiver.arguments[0]) if isinstance(receiver, Foreign) and is_relation else None


def _of_macro(ask: Questions, method: Symbol, subject: Value | None) -> Value | None:
    macro = next(iter(method.modifiers), "")
    if macro == "scope" and method.parent:
        return _rows((subject and _model_of(subject)) or Instance(method.parent))
    if macro in _TO_ONE:
        return _target(ask, method, method.name)
    return _rows(_target(ask, method, _singular(method.name))) if macro in _TO_MANY else None


@remembered(UNKNOWN)
def _target(ask: Questions, association: Symbol, name: str) -> Value:
    """The model at the other end of an association."""
    source = association.source
    written, through = _CLASS_NAME.search(source), _THROUGH.search(source)
    if b"polymorphic" in source:
        return UNKNOWN
    if through and not written and association.parent:
        renamed = _SOURCE.search(source)
        between = _along(ask, Instance(association.parent), through[1].decode())
        for each in [renamed[1].decode()] if renamed else [name, association.name]:
            if (found := _along(ask, between, each)) is not UNKNOWN:
                return found
    path = written[1].decode().strip(":").split("::") if written else [class_name(name)]
    classes = symbols_of(ask.lookup_path(association.file, path, association.definition.start, Want.TYPE))
    return Instance(classes[0]) if classes else UNKNOWN


def _along(ask: Questions, model: Value, name: str) -> Value:
    association = method_of(ask, model, name)
    rows = (association and _of_macro(ask, association.symbols[0], model)) or UNKNOWN
    return rows.arguments[0] if isinstance(rows, Foreign) else rows


def parameter(ask: Questions, file: File, fact: Fact) -> Value | None:
    """By custom, a method's parameter that is named after a model holds one. That is only a guess."""
    name = class_name(syntax_of(file).text(fact.span))
    if scopes_of(file).at(fact.span[0]).fact is not None or not ask.view.defining[name]:  # a block is told what it gets
        return None
    model = as_instance(ask.lookup(file, name, fact.span[0], Want.TYPE))
    is_model = any(each.name in ("Base", "ApplicationRecord") for each in library_bases(ask, model))
    return doubted(model) if model and is_model else None


def class_name(name: str) -> str:
    return name.title().replace("_", "")


def _singular(name: str) -> str:
    return "person" if name == "people" else _PLURAL.sub("", re.sub("ies$", "y", name))


def _rows(model: Value) -> Foreign:
    return Foreign(_RELATION, (model,))


def columns(project: Project) -> frozenset[str]:
    """The methods that Rails makes from the database."""
    paths = project.ending("db/schema.rb") or project.files_in("db/migrate")
    names = {name for path in paths for name in _COLUMN.findall(project.text(path))}
    return frozenset(name + ending for name in names for ending in ("", "?", "=", "_id"))


ACTIVE_RECORD = Framework(member=member, result=result, parameter=parameter)
