"""Index files: they answer as memory does, are shared, and never give a wrong answer when damaged."""

import random
import shutil

import pytest

from symhive.base.settings import Settings
from symhive.features.search.filters import Filters
from symhive.features.search.patterns import pattern_of
from symhive.features.search.text import find_lines
from symhive.indexes import packing, segment
from symhive.indexes.cover import Cover, cover_of
from symhive.indexes.folder import IndexFolder
from symhive.indexes.packing import Packer
from symhive.tools.core.search_symbols import rank
from tests.support.service import running_service, wait_until
from tests.support.views import content_of, view_of

WORDS = ["order", "invoice", "refund", "basket", "größe", "price", "total", "ledger"]


def module(chance, functions=3):
    names = ["_".join(chance.sample(WORDS, 2)) for _ in range(functions)]
    return "".join(f'def {name}():\n    """About the {chance.choice(WORDS)}."""\n    {names[0]}()\n' for name in names)


def stored(path, text):
    content = content_of(path, text)
    content.id = content.blob_id
    return content


def answers(view):
    ranked = [rank(view, query, Filters(), 500) for query in ("order_total", "refnd_price", "grö", "about the ledger")]
    found = [find_lines(view, pattern_of([each], False, True), Filters(), 0, 999)[0] for each in ("ER_TOT", "größe")]
    return (
        [([(hit.symbol.id, round(hit.score, 6)) for hit in each.hits], each.total) for each in ranked],
        [[(place.file.path, place.line) for place in places] for places in found],
        [(sorted(view.defining[name]), sorted(view.calling[name])) for name in ("order_total", "price_größe")],
    )


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "MIN_PACKED_BYTES", 1000)
    monkeypatch.setattr(packing, "UNUSED_SECONDS", 0)
    monkeypatch.setattr(segment, "SEGMENT_BYTES", 3000)
    return IndexFolder(Settings(home=str(tmp_path)))


def packed(packer, folder, repo_id, view):
    list(packer.pack(repo_id, view.files))
    view.index = Cover.of(view.files, folder.packs_for(repo_id), cover_of(view).uses)
    return view


def test_a_view_on_packs_and_later_saves_answers_as_a_fresh_one_does(folder):
    chance, packer = random.Random(3), Packer(folder)
    files = {f"m{number}.py": module(chance) for number in range(24)}
    view = packed(packer, folder, "a", view_of({}).overlaid({path: stored(path, files[path]) for path in files}))
    assert len(cover_of(view).packs) == len(cover_of(view).uses) > 1
    for step in range(20):
        path = f"m{chance.randrange(28)}.py"
        files[path] = module(chance) if step % 4 else None
        view = view.overlaid({path: files[path] and stored(path, files[path])})
        if step % 7 == 6:
            packed(packer, folder, "a", view)
        assert answers(view) == answers(view_of({path: text for path, text in files.items() if text}))


def test_a_branch_shares_packs_and_those_that_nobody_lists_are_deleted(folder):
    chance, packer = random.Random(4), Packer(folder)
    base = view_of({}).overlaid({f"m{at}.py": stored("a.py", module(chance)) for at in range(24)})
    branch = base.overlaid({"m0.py": stored("a.py", "def other(): ...\n")})
    packed(packer, folder, "a", base)
    packed(Packer(folder), folder, "b", branch)
    assert sorted(folder.names_for("a")) == sorted(folder.names_for("b"))
    packer.collect(["b"])
    assert (folder.names_for("a"), len(list(folder.packs.iterdir()))) == ([], len(folder.names_for("b")))
    packer.collect([])
    assert not list(folder.packs.iterdir())


def flip_a_byte(path):
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 3)
        file.write(b"\xff\x00\xff")


def test_damaged_or_missing_files_are_built_again_and_no_answer_is_wrong(tmp_path):
    chance = random.Random(5)
    files = {f"m{number}.py": module(chance, 60) + f"def only_{number}(): ...\n" for number in range(60)}

    def ask(service):
        project = service.using(repo="shop")
        return (
            project.call("search_text", query="nly_5")["total"],
            project.call("search_symbols", query="only_41")["symbols"][0]["path"],
            project.call("suggest_symbols", task="the refund of an invoice", max_results=1)["total"],
            project.call("get_callers", symbol_id="only_7")["total"],
        )

    def pack():
        return wait_until(lambda: next(tmp_path.glob("home/indexes/*/packs/*"), None), "a pack")

    with running_service(tmp_path) as service:
        service.index(files, "shop")
        pack()
        right = ask(service)
        assert right[:2] == (11, "m41.py")
        for path in pack().rglob("*"):
            if path.is_file() and path.stat().st_size:
                flip_a_byte(path)
        assert ask(service) == right
        shutil.rmtree(pack())
        assert ask(service) == right
    with running_service(tmp_path) as service:
        flip_a_byte(pack() / "text")
        damaged = (pack() / "text").read_bytes()
        assert ask(service) == right
        wait_until(lambda: any(each.read_bytes() != damaged for each in tmp_path.glob("home/indexes/*/packs/*/text")))
        assert ask(service) == right
