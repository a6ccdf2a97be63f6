from symhive.model.traces import TraceStyle

ELIXIR = TraceStyle(
    frames=(r"^(?:\([^()\n]+\) )?(?P<path>\S+\.exs?):(?P<line>\d+): (?:anonymous fn/\d+ in )?(?P<name>[\w.?!]+)/\d+",)
)
