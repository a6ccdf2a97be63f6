"""SQLAlchemy's queries, results and relationships, with what Flask-SQLAlchemy and SQLModel add.

A session is seldom annotated, so a call is told by its name and by the mapped class or the statement that it is given.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from symhive.languages.declarations import (
    argument,
    as_instance,
    call_at,
    called_name,
    class_given,
    fields_made_by,
    initialiser_of,
    library_bases,
    one_class,
    quoted,
)
from symhive.languages.python.syntax import PYTHON
from symhive.model.facts import Fact
from symhive.model.language import words
from symhive.model.parsed.syntax import call_end
from symhive.model.written_type import LIST, TUPLE
from symhive.resolve.files import header_of, syntax_of
from symhive.resolve.language import Framework
from symhive.resolve.questions import Questions
from symhive.resolve.remembering import remembered
from symhive.resolve.values import Foreign, Instance, Named, Value, Want, doubted, following, symbols_of
from symhive.snapshot.symbol import File, Symbol

_MODULE = "sqlalchemy"
_PACKAGES = ("sqlalchemy", "sqlmodel", "flask_sqlalchemy")
_ROWS = words("Query Select SelectOfScalar ScalarResult AppenderQuery DynamicMapped WriteOnlyMapped")
_GIVE_ROWS = words("""
    filter filter_by where order_by group_by having limit offset slice distinct join outerjoin join_from options unique
    select_from with_for_update execution_options populate_existing union union_all yield_per params select
""")
_GIVE_ONE = words("get first one one_or_none scalar get_or_404 first_or_404 one_or_404")
_GIVE_LIST = words("all fetchall fetchmany")
_TAKE_CLASS = words("query select get get_one get_or_404")
_TAKE_STATEMENT = words("execute exec scalars stream_scalars scalar first_or_404 one_or_404")
_NO_LIST = re.compile(rb"uselist\s*=\s*False")
_FOREIGN_KEY = r"""ForeignKey\(\s*["']?(?:{})\."""


def member(ask: Questions, file: File, receiver: Value, name: str, want: Want) -> Value | None:
    model = as_instance(receiver)
    if model and name == "query":
        return _rows(model) if _is_mapped(ask, model) else None
    for field, call in _backrefs(ask).get(name, ()) if model else ():
        forward = held(ask, field, receiver)
        target = forward.arguments[0] if isinstance(forward, Foreign) else forward
        if model and field.parent and target in (model, *ask.ancestry(model)):
            is_parent = isinstance(forward, Foreign) and not argument(field.file, call, label="secondary")
            is_single = is_parent or _NO_LIST.search(syntax_of(field.file).code, call.span[0], call_end(call))
            return Instance(field.parent) if is_single else _rows(Instance(field.parent))
    return None


@remembered({})
def _backrefs(ask: Questions) -> Mapping[str, Sequence[tuple[Symbol, Fact]]]:
    """The relationships that give their target a way back, by its name."""
    found = defaultdict(list)
    for field, call in fields_made_by(ask, words("relationship"), PYTHON.kin):
        written = argument(field.file, call, label="backref")
        options = call_at(field.file, written)
        found[quoted(field.file, argument(field.file, options, 0) if options else written)].append((field, call))
    return found


def result(ask: Questions, file: File, call: Fact, callee: Value) -> Value | None:
    if isinstance(callee, Named):
        return None
    name, subject = called_name(file, call), callee.subject if isinstance(callee, Foreign) else None
    if subject and subject.arguments:
        return _of_rows(subject, name) if subject.module.startswith(_PACKAGES) else None
    if name in _TAKE_CLASS:
        model = class_given(ask, file, argument(file, call, 0))
        count = len(ask.arguments(file, call))
        if model is None or not _is_mapped(ask, model):
            return None
        if name.startswith("get"):
            return model if count > 1 else None
        return _rows(model) if count == 1 else None
    if name not in _TAKE_STATEMENT or not (written := argument(file, call, 0, "statement")):
        return None
    rows = ask.held(file, written)
    if not (isinstance(rows, Foreign) and rows.name in _ROWS and rows.arguments):
        return None
    if name == "execute":  # each of its rows is a tuple
        return following(rows, Foreign("Result", (Foreign(TUPLE, rows.arguments),), module=_MODULE))
    return following(rows, rows.arguments[0]) if name in _GIVE_ONE else rows


def _of_rows(rows: Foreign, name: str) -> Value | None:
    row = rows.arguments[0]
    if name.startswith("scalar") and isinstance(row, Foreign) and row.name == TUPLE:
        return _rows(row.arguments[0]) if name == "scalars" else row.arguments[0]
    if name in _GIVE_ROWS:
        return rows
    if name in _GIVE_LIST:
        return Foreign(LIST, (row,))
    return row if name in _GIVE_ONE else None


def held(ask: Questions, field: Symbol, subject: Value | None) -> Value | None:
    """A `relationship` without an annotation. It holds one row if this class has the foreign key."""
    is_plain = field.kind == "field" and isinstance(subject, Instance) and header_of(field).type is None
    call, file = initialiser_of(field) if is_plain else None, field.file
    if call is None or called_name(file, call) != "relationship" or not (written := argument(file, call, 0)):
        return None
    classes = (each for each in ask.view.named(quoted(file, written).rpartition(".")[2]) if each.kind == "class")
    target = class_given(ask, file, written) or one_class(each for each in classes if _is_mapped(ask, Instance(each)))
    if not isinstance(target, Instance) or field.parent is None:
        return None
    if uses_list := argument(file, call, label="uselist"):
        return target if syntax_of(file).text(uses_list) == "False" else _rows(target)
    if target.symbol == field.parent:
        return target if argument(file, call, label="remote_side") else _rows(target)
    is_single = not argument(file, call, label="secondary") and _has_key_to(ask, field.parent, target)
    if is_single and _has_key_to(ask, target.symbol, Instance(field.parent)):  # each has a key to the other
        return _rows(doubted(target)) if field.name.endswith("s") else doubted(target)
    return target if is_single else _rows(target)


def _has_key_to(ask: Questions, model: Symbol, target: Instance) -> bool:
    tables = symbols_of(ask.our_member(target, "__tablename__", Want.VALUE))
    names = [target.symbol.name, *(quoted(each.file, header_of(each).value) for each in tables)]
    key = re.compile(_FOREIGN_KEY.format("|".join(re.escape(each.replace("_", "")) for each in names)), re.IGNORECASE)
    columns = (header_of(each).value for each in model.children if "assigned" not in each.definition.tags)
    return any(key.search(syntax_of(model.file).text(each).replace("_", "")) for each in columns if each)


def _is_mapped(ask: Questions, model: Instance) -> bool:
    """`db.Model` and `declarative_base()` are bases that no import leads to."""
    if any(each.module.startswith(_PACKAGES) for each in library_bases(ask, model)):
        return True
    columns = (initialiser_of(each) for each in model.symbol.children if each.kind == "field")
    if any(called_name(model.symbol.file, each) in ("Column", "mapped_column") for each in columns if each):
        return True
    return any(ask.our_member(model, name, Want.VALUE) for name in ("__tablename__", "__table__"))


def _rows(model: Value) -> Foreign:
    return Foreign("Query", (model,), module=_MODULE)


SQLALCHEMY = Framework(member=member, result=result, held=held, vague_results=words("Query Select"))
