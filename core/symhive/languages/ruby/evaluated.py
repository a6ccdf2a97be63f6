"""Strings that are run as code, as by `class_eval`."""

import re

from symhive.model.parsed.syntax import holds
from symhive.resolve.files import syntax_of
from symhive.snapshot.symbol import File

_EVALUATORS = ("class_eval", "module_eval", "instance_eval", "eval")
_HEREDOC = re.compile(rb"""<<[-~]?["']?(\w+)""")


def is_evaluated(file: File, at: int) -> bool:
    syntax = syntax_of(file)
    for given in (call.arguments for name in _EVALUATORS for call in syntax.calls_named(name)):
        if given is None or at < given[0]:
            continue
        heredoc = _HEREDOC.search(syntax.source, *given)
        if holds(given, at) or (heredoc and not re.search(rb"(?m)^\s*%b$" % heredoc[1], syntax.source[given[1] : at])):
            return True
    return False
