from symhive.model.traces import TraceStyle

# The runtime translates `at`, `in` and `line` into the machine's language.
DOTNET = TraceStyle(
    frames=(
        r"^\w{1,4} (?P<name>\w+[.+][^\s(]+) ?\((?!Native Method|Unknown Source)[^():\n]*\)"
        r"(?:(?: \[0x\w+\])? \w{1,4} (?P<path>.+\.\w+):(?:\w+ )?(?P<line>\d+)\.?)?$",
    ),
    constructor=r"\.\.ctor",
)
