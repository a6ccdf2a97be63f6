"""Questions that come before a repository's packs."""

from symhive.features.links.boundaries import Links
from symhive.indexes.cover import cover_of
from symhive.indexes.text import Needs, TextTable
from tests.support.views import view_of

FILES = {"a.py": "import KafkaProducer\ndef run(): ...\n", "b.txt": b"caf\xe9 kafka Topic", "c.js": "subtopics(tonic)"}


def test_announced_words_are_found_in_any_case_and_names_as_they_are_written():
    cover = cover_of(view_of(FILES))
    cover.expect(frozenset({"kafka", "topic", "tonic::"}))
    for _ in range(10):
        assert [file.path for file in cover.holding(Needs(("KAFKA",)), ignore_case=True)] == ["a.py", "b.txt"]
        assert [file.path for file in cover.naming("Topic")] == ["b.txt"]
        assert [file.path for file in cover.naming("run")] == ["a.py"]
        assert not list(cover.holding(Needs(("tonic::",))))
    assert not cover.uses[0].segment.has(TextTable)


def test_the_first_question_about_callers_builds_no_text_index():
    view = view_of(FILES)
    assert view.derived(Links).into(view.named("run")[0]) == []
    assert not cover_of(view).uses[0].segment.has(TextTable)
