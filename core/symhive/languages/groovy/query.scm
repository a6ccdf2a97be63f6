; The grammar sees only the brackets. Each pattern takes the whole file, and `statements.py` gives its matches.

; Definitions
((program) @package (#set! read "package"))
((program) @definition.class (#set! read "class"))
((program) @definition.interface (#set! read "interface"))
((program) @definition.enum (#set! read "enum"))
((program) @definition.constant (#set! read "constant"))
((program) @definition.method (#set! read "constructor") (#set! tags "constructor"))
((program) @definition.method (#set! read "method"))
((program) @definition.function (#set! read "function") (#set! tags "file_private"))
((program) @definition.variable (#set! read "field"))
((program) @decorator (#set! read "decorator"))
((program) @tag.static (#set! read "static"))
((program) @base (#set! read "base"))
((program) @generic (#set! read "generic"))
((program) @extension (#set! read "anonymous") (#set! anonymous "1"))

; Imports
((program) @import (#set! read "wildcard") (#set! alias "*"))
((program) @import (#set! read "import"))

; Calls
((program) @call (#set! read "construction") (#set! construct "1"))
((program) @call (#set! read "call"))
((program) @call (#set! read "command") (#set! bare "1") (#set! prefix "1"))
((program) @call (#set! read "reference") (#set! reference "1"))

; Locals
((program) @lambda (#set! read "closure"))
((program) @scope (#set! read "scope"))
((program) @parameter (#set! read "parameter"))
((program) @parameter (#set! read "variadic") (#set! variadic "list"))
((program) @local (#set! read "local"))
((program) @local (#set! read "element") (#set! gives "E"))
((program) @assignment (#set! read "assignment"))
((program) @branch (#set! read "branch"))
((program) @loop (#set! read "loop"))

; Values
((program) @applied (#set! read "applied"))
((program) @typed (#set! read "cast") (#set! prefix "1"))
((program) @return (#set! read "return"))
((program) @comment (#set! read "comment"))
((program) @string (#set! read "string"))
