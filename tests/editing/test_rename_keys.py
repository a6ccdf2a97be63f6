"""Keys and labels, which look like variables of the same name."""

from tests.editing.test_rename import check


def test_a_key_after_a_comment_is_still_a_key():
    check("old", "#- a.ts\nconst «old» = 1\nf({\n  a: «old»,\n  // Why.\n  ¿old: 2,\n})\n")
    check("T.old", "#- a.ts\ninterface T { «old»: 1 }\nconst t: T = {\n  // Why.\n  ¿old: 1,\n}\n")
    check("T.old", "#- a.go\npackage a\ntype T struct{ «old» int }\nvar t = T{\n\t// Why.\n\t«old»: 1,\n}\n")
    check("T.old", "#- a.py\n@dataclass\nclass T:\n  «old»: int\nT(  # Why.\n  «old»=1,\n)\n")


def test_a_computed_key_in_a_pattern_declares_nothing():
    check("old", "#- a.ts\nconst «old» = Symbol()\nconst f = ({ [«old»]: value }) => value[«old»]\n")
