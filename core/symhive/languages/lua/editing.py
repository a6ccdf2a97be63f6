from symhive.languages.lua.tables import LIBRARIES
from symhive.model.language import words
from symhive.resolve.edit_rules import EditRules, comment_opening

LUA = EditRules(
    ("lua",),
    directive=comment_opening(r"@diagnostic\ disable-next-line | stylua:\ ignore(?!\ (?:start|end)) | selene:"),
    free_directive=comment_opening(
        r"@diagnostic\ (?:disable|enable)(?!-) | @meta | luacheck: | luacov: | stylua:\ ignore\ (?:start|end)"
    ),
    keywords=words("""
        and break do else elseif end false for function goto if in local nil not or repeat return then true until
        while
    """),
    is_special=lambda symbol: symbol.definition.owner in LIBRARIES,  # as in `io.write = spy`
    takes_any_arguments=True,
)
