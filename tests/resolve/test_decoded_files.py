"""Questions decode only the files that they need, and long ones leave the cache of decoded files useful."""

from symhive.resolve.graph import Graph
from symhive.snapshot import content, symbol
from symhive.snapshot.symbol import fetched
from tests.support.views import view_of


def test_finding_a_member_opens_the_files_that_add_to_its_type_and_not_its_heirs():
    view = view_of("""
        #- base.js
        export class Base {}
        #- added.js
        import { Base } from "./base.js"
        Base.prototype.run = function () {}
        #- heir.js
        import { Base } from "./base.js"
        class Heir extends Base { run() {} }
        #- main.js
        import { Base } from "./base.js"
        new Base().run()
    """)
    calls = view.derived(Graph).calls_in(view.files["main.js"])
    assert [target.path for call in calls for target in call.targets if target.name == "run"] == ["added.js"]
    assert not view.files["heir.js"].content.decoded_bytes


def test_a_loop_over_more_than_the_cache_holds_keeps_what_was_there(monkeypatch):
    small = content.Allowance(100_000)
    for module in (content, symbol):
        monkeypatch.setattr(module, "allowance", small)
    hot, *others = view_of({f"{number}.txt": f"{number:5000}" for number in range(100)}).files.values()
    assert int(hot.content.source) == 0
    assert [int(file.content.source) for file in fetched(others)] == list(range(1, 100))
    assert hot.content.decoded_bytes
    assert small.used == sum(file.content.decoded_bytes for file in (hot, *others)) <= small.limit


def test_a_file_that_is_larger_than_the_cache_is_still_decoded_once(monkeypatch):
    monkeypatch.setattr(content.allowance, "limit", 20_000)
    [file] = view_of({"registers.h": "".join(f"#define R{number} 1\n" for number in range(500))}).files.values()
    definitions = file.content.definitions
    assert [each.qualified_name for each in file.symbols()][-1] == "R499"
    assert file.content.definitions is definitions
