from symhive.model.traces import TraceStyle

GO = TraceStyle(
    frames=(
        r"^(?:created by )?(?:\S*/)?[\w%-]+\.(?P<name>(?:\(\*\S+?\))?[^\s(]+)(?:\(.*\)| in goroutine \d+)?\n"
        r"(?P<path>.+\.go):(?P<line>\d+)(?: \+0x\w+.*)?$",
    )
)
