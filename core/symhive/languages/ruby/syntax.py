import re

from symhive.model.language import Keywords, Language, Notation, Parsing, Recognition, words

# The grammar does not know a block that is passed on without a name, where it ends a line.
_NAMELESS_BLOCK = re.compile(rb"&(?=\r?\n\s*\))")


RUBY = Language(
    name="ruby",
    assignments_declare=True,
    global_names=True,
    recognition=Recognition(
        extensions=(".rb", ".rake", ".gemspec", ".ru", ".jbuilder", ".thor"),
        filenames=("Gemfile", "Rakefile", "Guardfile", "Vagrantfile", "Podfile", "Fastfile", "Brewfile"),
        interpreters=("ruby", "jruby"),
    ),
    parsing=Parsing(queries=("ruby/query.scm",), prepare=lambda source: _NAMELESS_BLOCK.sub(b"_", source)),
    notation=Notation(separators=(b"&.", b".", b"::"), name_marks=b"@"),
    keywords=Keywords(self_names=words("self"), class_names=words("new"), constructor_names=words("initialize")),
)
