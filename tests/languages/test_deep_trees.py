from collections import Counter

import pytest

from symhive.extract import grammar
from symhive.extract.shards import extract
from symhive.model.facts import ROLES, unpack_facts

SUM = " +\n".join(f'f(x, "{number}").g()' for number in range(330))


def facts_of(source, language):
    tables = unpack_facts(extract(source.encode(), language).syntax).tables
    facts = (fact for table in tables for fact in table.facts())
    return Counter((each.form, each.span, *(getattr(each, role) for role in ROLES)) for each in facts)


@pytest.mark.parametrize(("language", "around"), [("java", "class A { String s = %s; }"), ("ruby", "s = %s")])
def test_a_long_sum_is_matched_in_layers_and_loses_nothing(language, around, monkeypatch):
    assert grammar.is_deep(grammar.grammar_of(language).parse((around % SUM).encode()).root_node)
    in_layers = facts_of(around % SUM, language)
    monkeypatch.setattr(grammar, "is_deep", lambda root: False)
    assert in_layers == facts_of(around % SUM, language)
    assert sum(form == "call" for form, *_ in in_layers) >= 660
