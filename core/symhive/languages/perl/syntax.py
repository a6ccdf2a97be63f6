from symhive.model.language import Keywords, Language, Notation, Parsing, Recognition, words

PERL = Language(
    name="perl",
    global_names=True,
    recognition=Recognition(extensions=(".pl", ".pm", ".t", ".psgi"), interpreters=("perl",)),
    parsing=Parsing(queries=("perl/query.scm",)),
    notation=Notation(separators=(b"->", b"::"), name_marks=b"@%"),
    keywords=Keywords(
        null_names=words("undef"), self_names=words("$self $this $class $proto __PACKAGE__"), super_names=words("SUPER")
    ),
)
