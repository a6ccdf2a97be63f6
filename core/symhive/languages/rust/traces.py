from symhive.model.traces import TraceStyle

RUST = TraceStyle(
    frames=(
        r"panicked at (?:'.*', )?(?P<path>\S+\.rs):(?P<line>\d+)",
        r"^\d+: +(?:0x\w+ - )?(?P<name>.+)\nat (?P<path>.+\.rs):(?P<line>\d+)",
        r"^\d+: +(?:0x\w+ - )?(?P<name><?\w+::.+)$",  # built without debug information
    )
)
