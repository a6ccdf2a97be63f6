from symhive.model.language import words
from symhive.resolve.edit_rules import EditRules, comment_opening
from symhive.snapshot.symbol import Symbol


def plain_word(symbol: Symbol, name: str) -> str:
    return name[:1] + name[1:].replace("-", "_").replace(":", "_") if symbol.kind == "function" else name


BASH = EditRules(
    ("bash",),
    free_directive=comment_opening(r"shellcheck\ \w+ | SBATCH | PBS | compdef"),
    keywords=words("case do done elif else esac fi for function if in select then time until while"),
    plain_word=plain_word,
)
