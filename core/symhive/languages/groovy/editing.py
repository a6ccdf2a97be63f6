from dataclasses import replace

from symhive.languages.java import editing as java
from symhive.model.language import words

GROOVY = replace(
    java.JAVA,
    languages=("groovy",),
    keywords=java.JAVA.keywords | words("as def in trait"),
    takes_any_arguments=True,  # named arguments are gathered into one map
)
