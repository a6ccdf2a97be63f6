; Definitions
((call target: (identifier) @_def (arguments . (alias) @name) (do_block) @body) @definition.module (#eq? @_def "defmodule"))
((call target: (identifier) @_def (arguments . (alias) @name) (do_block) @body) @definition.interface (#eq? @_def "defprotocol"))
((call target: (identifier) @_def (arguments . (alias) @owner (keywords . (pair value: (_) @name))) (do_block) @body) @definition.class
  (#eq? @_def "defimpl") (#set! tags "hidden"))
((call target: (identifier) @_def (arguments . (alias) @name .) (do_block) @body) @definition.class
  (#eq? @_def "defimpl") (#set! name "impl") (#set! tags "hidden"))
((call
  target: (identifier) @_def
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name (arguments) @arguments)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name (arguments) @arguments)] operator: "when")
  ] (keywords)? @body)
  (do_block)? @body) @definition.function
  (#any-of? @_def "def" "defp" "defdelegate" "defn" "defnp") (#set! tags "clause escapes"))
((call
  target: (identifier) @_def
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name (arguments) @arguments)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name (arguments) @arguments)] operator: "when")
  ] (keywords)? @body)
  (do_block)? @body) @definition.macro
  (#any-of? @_def "defmacro" "defmacrop" "defguard" "defguardp") (#set! tags "clause"))
((call target: (identifier) @_def (arguments [
    (list (atom) @name @definition.field)
    (list (keywords (pair key: (_) @name) @definition.field))
    (keywords (pair key: (_) @name) @definition.field)
  ]))
  (#any-of? @_def "defstruct" "defexception") (#set! only "[^:\\s]+") (#set! tags "hidden"))

; Attributes
((unary_operator operator: "@" operand: (call target: (identifier) @_type
  (arguments (binary_operator left: [(identifier) @name (call target: (identifier) @name)] right: (_) @body)))) @definition.type
  (#any-of? @_type "type" "typep" "opaque"))
((unary_operator operator: "@" operand: (call target: (identifier) @_callback
  (arguments [
    (binary_operator left: (call target: (identifier) @name (arguments) @arguments))
    (binary_operator left: (binary_operator left: (call target: (identifier) @name (arguments) @arguments)))
  ]))) @definition.method
  (#any-of? @_callback "callback" "macrocallback") (#set! tags "callback"))
((unary_operator operator: "@" operand: (call target: (identifier) @_name)) @name @definition.constant
  (#not-match? @_name "^(.*doc|spec|typep?|opaque|(macro)?callback|impl|behaviour|derive|deprecated|dialyzer)$")
  (#not-match? @_name "^((before_|after_)?compile|enforce_keys|optional_callbacks|(module|describe)?tag)$")
  (#set! only "^@\\w+"))
((unary_operator operator: "@" operand: (call target: (identifier) @_name (arguments [(string) (sigil)]))) @comment
  (#any-of? @_name "doc" "typedoc"))
((unary_operator operator: "@" operand: (call target: (identifier) @_name (arguments [(binary_operator) (boolean) (keywords) (alias)]))) @decorator
  (#any-of? @_name "spec" "impl" "doc"))
((do_block (unary_operator operand: (call target: (identifier) @_name (arguments [(string) (sigil)] @docstring)))) @body
  (#eq? @_name "moduledoc"))
((call target: (identifier) @_name (arguments . (alias) @base)) (#any-of? @_name "behaviour" "defimpl" "use"))

; Imports
((call target: (identifier) @_directive (arguments . (_) @module (keywords (pair key: (_) @_as value: (alias) @alias)))) @import
  (#any-of? @_directive "alias" "require") (#match? @_as "^as:") (#set! tags "in_scope"))
((call target: (identifier) @_directive (arguments . (dot left: (_) @module right: (tuple (alias) @name)))) @import
  (#eq? @_directive "alias") (#set! tags "in_scope alias"))
((call target: (identifier) @_directive (arguments . [(alias) (identifier) (dot right: (alias))] @module)) @import
  (#eq? @_directive "alias") (#set! tags "in_scope alias"))
((call target: (identifier) @_directive (arguments . [(alias) (identifier) (dot right: (alias))] @module)) @import
  (#any-of? @_directive "import" "use" "require") (#set! tags "in_scope"))

; Calls. Heads, attributes and types are written like calls too.
((call target: (identifier) @_def (arguments . [(call target: (_) @uncalled) (binary_operator left: (call target: (_) @uncalled) operator: "when")]))
  (#any-of? @_def "def" "defp" "defn" "defnp" "defmacro" "defmacrop" "defguard" "defguardp"))
((unary_operator operator: "@" operand: (call target: (identifier) @_name (arguments) @uncalled))
  (#any-of? @_name "spec" "type" "typep" "opaque" "callback" "macrocallback"))
(unary_operator operator: "@" operand: (call target: (_) @uncalled))
((call target: (identifier) @_def (arguments (call target: (_) @uncalled) (keywords (pair key: (_) @_as))))
  (#eq? @_def "defdelegate") (#match? @_as "^as:"))
((call target: (identifier) @_def (arguments (call (arguments) @arguments) (keywords (pair value: (atom) @call))))
  (#eq? @_def "defdelegate") (#set! only "[^:]+") (#set! delegates "1"))
((call target: (identifier) @_def (arguments (call target: (identifier) @call (arguments) @arguments)))
  (#eq? @_def "defdelegate") (#set! delegates "1"))
((binary_operator operator: "|>" right: [
    (identifier) @call
    (call target: [(identifier) @call (dot right: (identifier) @call)] (arguments)? @arguments (do_block)? @body)
  ])
  (#set! piped "1"))
((unary_operator operator: "&" operand: (binary_operator
    left: [(identifier) @call (call target: (dot right: (identifier) @call))] operator: "/" right: (integer) @arguments))
  (#set! captured "1"))
((call target: (identifier) @_plug (arguments . (atom) @call)) (#eq? @_plug "plug") (#set! only "[^:]+") (#set! arity "2"))
((sigil (sigil_name) @_sigil (quoted_content) @call) (#eq? @_sigil "H") (#set! only "(?<=<[.])\\w+") (#set! arity "1"))
((sigil (sigil_name) @_sigil (quoted_content) @call)
  (#eq? @_sigil "H") (#set! only "(?<![\\w@:$'\"-])[a-z_]\\w*[?!]?(?=[(])") (#set! template "1"))
(call target: [(identifier) @call (dot right: (identifier) @call)] (arguments) @arguments (do_block)? @body)
(call target: [(identifier) @call (dot left: (alias) right: (identifier) @call)] (do_block)? @body)

; Locals
((call target: (_) @_name (do_block) @scope) (#not-match? @_name "^def(impl|protocol)$"))
[(anonymous_function) (bitstring)] @scope
((stab_clause left: (_) @local) (#set! pattern "1"))
((binary_operator left: (_) @local operator: ["=" "<-"]) (#set! pattern "1"))
((call target: (identifier) @_def (arguments . [(call (arguments) @local) (binary_operator left: (call (arguments) @local))]))
  (#any-of? @_def "def" "defp" "defmacro" "defmacrop") (#set! pattern "1"))

(comment) @comment
(string (quoted_content) @string)
((sigil (sigil_name) @_sigil (quoted_content) @string) (#not-eq? @_sigil "H"))
[(charlist) (quoted_atom) (quoted_keyword) (atom) (keyword) (char)] @string
