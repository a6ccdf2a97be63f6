from symhive.languages.editing import EditRules, comment_opening

PERL = EditRules(("perl",), free_directive=comment_opening(r"(?:no|use)\ critic | line\ \d | <<< | >>>"))
