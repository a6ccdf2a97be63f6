from symhive.model.traces import TraceStyle

PYTHON = TraceStyle(
    frames=(
        r'File "(?P<path>[^"\n]+)", line (?P<line>\d+)(?:, in (?P<name>\S+))?',
        r"^(?:File )?(?P<path>\S+\.py):(?P<line>\d+)[:,] in (?P<name>[\w.<>]+)",  # pytest, and IPython since version 8
        r"^(?P<path>\S+\.py):(?P<line>\d+):(?: \w+)?$",  # pytest's long form
        r"^(?P<path>\S+\.py) in (?P<name>[\w<>]+)(?=\(|$)",  # earlier IPython
    ),
    innermost_first=False,
)
