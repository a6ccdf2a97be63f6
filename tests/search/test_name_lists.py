from symhive.indexes.cover import cover_of
from symhive.indexes.names import ROLES, NameTables
from tests.support.views import view_of

FILES = """
    #- a.py
    from b import run as go
    class Runner(Base):
        def run(self): go()
        def run(self): run()
    #- b.py
    def run(): rerun()
    def größe(): ...
    #- c.txt
    run
    #- d.json
    {"run run": 1, "run": {"run": 2}}
"""
NAMES = ("run", "go", "Runner", "Base", "rerun", "größe", "run run", "ru", "un", "class", "key")


def test_names_are_found_alike_before_and_after_their_tables_are_built():
    cover = cover_of(view_of(FILES))
    [(segment, _)] = cover.uses

    def answers():
        return {(role, name): cover.paths(role, name) for role in ROLES for name in NAMES}

    scanned = answers()
    assert not segment.has(NameTables)
    assert scanned["defined", "run"] == ["a.py", "b.py", "d.json"]
    for _ in range(10):
        assert answers() == scanned
    assert segment.has(NameTables)
