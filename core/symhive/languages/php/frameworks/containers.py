"""A container that is asked for `Mailer::class` gives a `Mailer`, and so do the makers of mocks."""

from symhive.languages.declarations import argument, called_name
from symhive.model.facts import Fact
from symhive.model.identifiers import unspaced
from symhive.model.language import words
from symhive.resolve.files import syntax_of
from symhive.resolve.language import Framework
from symhive.resolve.questions import Questions
from symhive.resolve.values import Value
from symhive.snapshot.symbol import File

_MAKERS = words("app resolve make makeWith get createMock createStub mock getMockForAbstractClass")


def result(ask: Questions, file: File, call: Fact, callee: Value) -> Value | None:
    first = argument(file, call, 0) if called_name(file, call) in _MAKERS else None
    is_class = first is not None and unspaced(syntax_of(file).text(first)).endswith("::class")
    return ask.instance_of(file, first) if first and is_class else None


CONTAINERS = Framework(result=result)
