from dataclasses import replace

from symhive.languages.c import editing as c
from symhive.model.language import words

OBJC = replace(
    c.C,
    languages=("objc",),
    keywords=c.C.keywords | words("id instancetype nil NO self super YES"),
    is_special=lambda symbol: symbol.kind == "method" and symbol.name in words("init dealloc load initialize"),
    takes_any_arguments=True,  # a message's arguments are not read: its selector says how many there are
)
