"""How a language's runtimes write the frames of a stack trace. Each `traces.py` in `languages/` exports one."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TraceStyle:
    """Each pattern matches one frame, and may have these groups.

    `path` and `line` are its place. `name` is the function with whatever stands around it; only the identifiers in it
    count, so `App.<Run>d__3.MoveNext` needs no cleaning. `package` is a dotted path that stands for the folders.

    The patterns run on users' text, line by line, so each must start at `^` or at a fixed word.
    """

    frames: tuple[str, ...]
    innermost_first: bool = True
    constructor: str = ""  # a pattern for a `name` that means a constructor of the type that it names
    cause: str = ""  # a pattern for the line that opens the trace of an earlier error, which led to the one above it
