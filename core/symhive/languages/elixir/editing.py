import re
from collections.abc import Sequence

from symhive.model.language import words
from symhive.resolve.edit_rules import EditRules, comment_opening
from symhive.resolve.questions import Questions
from symhive.snapshot.symbol import File, Symbol

_IMPORT_SO_FAR = re.compile(rb"import +([\w.]+),\s*(?:only|except):\s*\[[^\]#]*")


def imports_it(ask: Questions, family: Sequence[Symbol], file: File, start: int) -> bool:
    """As in `import Shop.Cart, only: [total: 1]`, unless another function has the name with another arity."""
    source, name = file.content.source, family[0].name
    found = _IMPORT_SO_FAR.fullmatch(source, max(source.rfind(b"import ", 0, start), 0), start)
    if not found or f"{found[1].decode()}.{name}" != family[0].qualified_name:
        return False
    return set(family).issuperset(each for each in family[0].file.named(name) if each.parent == family[0].parent)


ELIXIR = EditRules(
    ("elixir",),
    directive=comment_opening(r"credo:disable-for-(?:next|lines) | sobelow_skip"),
    free_directive=comment_opening(r"credo:disable-for-this-file | coveralls-ignore-st"),
    keywords=words("after and catch do else end false fn in nil not or rescue true when"),
    declares=imports_it,
    plain_word=lambda symbol, name: re.sub(r"[?!]$", "", name),
)
