from symhive.model.traces import TraceStyle

_PLACE = r"(?P<path>[^\s(?][^?\n]*?)(?:\?[^\s:]*)?:(?P<line>\d+):\d+"

JAVASCRIPT = TraceStyle(
    frames=(
        rf"^at (?:async )?(?P<name>(?:new )?[^\s(]+)(?: \[as \S+\])? \({_PLACE}\)",
        rf"^at (?:async )?{_PLACE}$",
        rf"^(?P<name>[\w$.<*/]*)@{_PLACE}$",  # Firefox and Safari
        rf"^\u276f (?:(?P<name>(?:new )?\S+) )?{_PLACE}$",  # Vitest
    ),
    constructor=r"^new ",
    cause=r"\[cause\]:|Caused by:",
)
