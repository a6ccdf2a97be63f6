"""The value of `parser | option | option`, where a class of ours defines the operator."""

import re

from symhive.languages.c.syntax import FAMILY
from symhive.model.facts import Span
from symhive.model.parsed.reading import MAX_CHAIN, chain_start, code_before
from symhive.resolve.files import syntax_of
from symhive.resolve.questions import Questions
from symhive.resolve.values import Instance, Namespace, Value, Want, following
from symhive.snapshot.symbol import File

_OPERATOR = re.compile(rb"(?<![-+*/%|&^<>=])(?:<<|>>|[-+*/%|&^])\Z")


def of_operation(ask: Questions, file: File, span: Span) -> Value | None:
    """Only a row of one operator is read, so precedence does not matter."""
    syntax, end, operators = syntax_of(file), span[1], list[bytes]()
    while (start := chain_start(syntax, end)) > span[0] and len(operators) < MAX_CHAIN:
        before = code_before(syntax, start)
        if not (operator := _OPERATOR.search(syntax.code, max(before - 2, span[0]), before)):
            return None
        operators.append(operator[0])
        end = code_before(syntax, operator.start())
    if start != span[0] or len(set(operators)) != 1:
        return None
    name = f"operator{operators[0].decode()}"
    if not ask.view.defining[name]:
        return None
    value = ask.held(file, (start, end))
    for _ in operators:
        if not isinstance(value, Instance) or not (function := _operator_of(ask, value, name)):
            return None
        value = following(value, ask.invoke(function, file, None))
    return value


def _operator_of(ask: Questions, left: Instance, name: str) -> Value | None:
    namespace = Namespace(FAMILY, syntax_of(left.symbol.file).paths.get(left.symbol.definition.parent, ()))
    return ask.our_member(left, name, Want.CALL) or ask.in_namespace(namespace, name, Want.CALL)
