from symhive.model.traces import TraceStyle

# Every language on the JVM writes its frames this way. A class loader and a module may stand before the class.
JVM = TraceStyle(
    frames=(
        r"^(?:at )?(?:[\w.@-]*/){0,2}(?P<package>(?:[a-z_]\w*\.)*)(?P<name>[\w$]+\.[\w$<> -]+?) ?"
        r"\((?:(?P<path>[\w$-]+\.[a-z]+)(?::(?P<line>\d+))?|Unknown Source|SourceFile)(?::\d+)?\)",
    ),
    constructor=r"<init>",
    cause=r"Caused by:",
)
