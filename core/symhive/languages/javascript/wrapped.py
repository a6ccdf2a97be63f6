"""Finds the function in `const save = debounce(() => {})`, so that `save` is a function and not a mere variable.

Most calls that take a function give something else, as `useMemo` and `setTimeout` do. So the callee's name decides.
"""

import re
from collections.abc import Iterator
from typing import Any

from symhive.model.language import Captures, words

# These give a function that runs the one which they are given.
WRAPPERS = words("""
    memo forwardRef observer useCallback useEvent useEffectEvent useEventCallback useMemoizedFn debounce throttle once
    memoize memoizeOne cache useDebounceFn useThrottleFn useDebouncedCallback useThrottledCallback catchAsync
    asyncHandler expressAsyncHandler defineEventHandler eventHandler
""")
# By custom these do too. Some run the function at once instead, as `withRetry` may.
LIKELY_WRAPPER = re.compile(r"(?:with|catch)[A-Z]\w*|wrap\w*|\w+(?:Wrapper|Handler|Middleware)")
_PROCEDURES = words("query mutation subscription")  # of a tRPC router
_FUNCTIONS = ("arrow_function", "function_expression")


def wrapped_function(captures: Captures, source: bytes) -> Iterator[Captures]:
    """Narrows the call in `@value` to the function inside it, or drops the match."""
    [call] = captures["value"]
    holder: Any = call.parent
    node: Any = call
    while node.type == "call_expression":
        callee = node.child_by_field_name("function")
        name = source[slice(*(callee.child_by_field_name("property") or callee).byte_range)].decode(errors="replace")
        given = [each for each in node.child_by_field_name("arguments").named_children if not each.is_extra]
        if not given:
            return
        if holder.type == "pair" and name in _PROCEDURES:
            is_wrapper = len(given) == 1
        else:
            is_likely = LIKELY_WRAPPER.fullmatch(name) or (callee.type == "identifier" and _is_handler(given[0]))
            is_wrapper = name in WRAPPERS or (bool(is_likely) and _is_exported(holder))
        if not is_wrapper:
            return
        node = given[0]
    if node.type in _FUNCTIONS and node.child_by_field_name("name") is None:  # one with a name is a symbol already
        yield captures | {"value": [node], "body": [node.child_by_field_name("body")]}


def _is_exported(holder: Any) -> bool:
    if holder.type == "pair":  # of an object that is exported whole
        holder = (holder.parent and holder.parent.parent) or holder
    statement = holder.parent and holder.parent.parent if holder.type == "variable_declarator" else holder
    return statement is not None and statement.type in ("assignment_expression", "export_statement")


def _is_handler(node: Any) -> bool:
    """An `async` function with parameters is there to be called later."""
    if node.type not in _FUNCTIONS or node.child(0).type != "async":
        return False
    listed = node.child_by_field_name("parameters")
    return listed is None or listed.named_child_count > 0
