from symhive.model.language import Keywords, Language, Notation, Parsing, Recognition, words

LUA = Language(
    name="lua",
    recognition=Recognition(extensions=(".lua",), interpreters=("lua", "luajit", "resty")),
    parsing=Parsing(queries=("lua/query.scm",)),
    notation=Notation(separators=(b".", b":")),
    keywords=Keywords(null_names=words("nil"), self_names=words("self"), super_names=frozenset()),
)
