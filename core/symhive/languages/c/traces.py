from symhive.model.traces import TraceStyle

_NAME = r"(?P<name>(?:\(anonymous namespace\)::)?[^\s(][^(\n]*?)"
_PLACE = r"(?P<path>\S+\.\w+):(?P<line>\d+)"

NATIVE = TraceStyle(
    frames=(
        rf"^#\d+ +(?:0x\w+ in )?{_NAME}(?: ?\(.*\)(?: const)?)? (?:at )?{_PLACE}",  # gdb and the sanitizers
        rf"^#\d+ +0x\w+ in {_NAME} ?\(",  # the same without debug information
        rf"^==\d+== +(?:at|by) 0x\w+: {_NAME}(?:\(.*\)(?: const)?)? \({_PLACE}\)",  # Valgrind
        rf"frame #\d+: 0x\w+ [^`\n]+`{_NAME}(?:\(.*\)(?: const)?)? at {_PLACE}",  # lldb
    )
)
