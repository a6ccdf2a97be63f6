from symhive.model.traces import TraceStyle

RUBY = TraceStyle(
    frames=(r"^(?:from |# )?(?P<path>[^\s:]*:?[^:\n]+):(?P<line>\d+):in [`'](?:.* in )?(?P<name>[^'\n]+)'",)
)
