"""One folder for each language, which the registries in `model/` and `resolve/` find by themselves.

`query.scm` and `syntax.py` say how a file is read, and are all that extraction loads. `rules.py` says what names mean
across files, and `editing.py` what an edit must respect. The modules beside the folders are helpers that several
languages share. docs/adding-a-language.md says how to add one.
"""
