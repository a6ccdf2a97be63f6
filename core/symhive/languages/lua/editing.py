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
    takes_any_arguments=True,
)
