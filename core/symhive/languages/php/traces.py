from symhive.model.traces import TraceStyle

# A line of a trace has a place, and the function that is called there. So it stands for two frames, the callee inside.
PHP = TraceStyle(
    frames=(
        r"\b(?:in|at) (?P<path>\S+\.php)(?::| on line )(?P<line>\d+)",
        r"^#\d+ (?=.+?[)\]]: (?P<name>[\w\\]+(?:(?:->|::)\w+)?)\()",
        r"^#\d+ (?P<path>.+?\.php)\((?P<line>\d+)\):.*",
    )
)
