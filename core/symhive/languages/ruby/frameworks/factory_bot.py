"""FactoryBot's `create(:user)` gives the class that the factory of that name makes."""

import re
from collections.abc import Mapping

from symhive.base.text import decode
from symhive.languages.declarations import argument, called_name
from symhive.languages.ruby.frameworks.active_record import class_name
from symhive.model.facts import Fact
from symhive.model.language import words
from symhive.model.parsed.reading import receiver_word
from symhive.model.written_type import LIST
from symhive.resolve.files import syntax_of
from symhive.resolve.language import Framework
from symhive.resolve.questions import Questions
from symhive.resolve.remembering import remembered
from symhive.resolve.values import Foreign, Instance, Named, Value, Want, symbols_of
from symhive.snapshot.symbol import File, fetched

_STRATEGIES = words("create build build_stubbed create_list build_list create_pair")
_FACTORY = re.compile(r"^([ \t]*)factory[ (]+:(\w+)(.*)", re.MULTILINE)
_OPTION = re.compile(r"""\b(class|parent)(?::|\s*=>)\s*["':]*([\w:]+)""")


def result(ask: Questions, file: File, call: Fact, callee: Value) -> Value | None:
    syntax, name = syntax_of(file), called_name(file, call)
    if name not in _STRATEGIES or isinstance(callee, Named) or not (first := argument(file, call, 0)):
        return None
    if receiver_word(syntax, call.span[0]) not in ("", "FactoryBot") or not syntax.text(first).startswith(":"):
        return None
    made = _factories(ask).get(syntax.text(first)[1:])
    classes = symbols_of(ask.lookup_path(file, made.split("::"), 0, Want.TYPE)) if made else []
    if not classes:
        return None
    return Foreign(LIST, (Instance(classes[0]),)) if name.endswith(("_list", "_pair")) else Instance(classes[0])


@remembered({})
def _factories(ask: Questions) -> Mapping[str, str]:
    """The class of each factory: the one that it names, that of its parent or of the one around it, or its namesake."""
    found: dict[str, str] = {}
    for file in fetched(ask.view.files[path] for path in sorted(ask.view.calling["factory"])):
        around: list[tuple[int, str]] = []
        for indent, name, rest in _FACTORY.findall(decode(syntax_of(file).code)):
            around = [each for each in around if each[0] < len(indent)]
            options = dict(_OPTION.findall(rest))
            parent = options.get("parent") or (around[-1][1] if around else name)
            written = options.get("class") or found.get(parent, parent)
            found[name] = written if written[:1].isupper() else class_name(written)
            around.append((len(indent), name))
    return found


FACTORY_BOT = Framework(result=result)
