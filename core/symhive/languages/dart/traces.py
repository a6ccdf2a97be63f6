from symhive.model.traces import TraceStyle

DART = TraceStyle(
    frames=(r"^#\d+ +(?P<name>[^(\n]+) \((?:package:\w+/)?(?P<path>\S+\.dart):(?P<line>\d+)(?::\d+)?\)",),
    constructor=r"^new ",
)
