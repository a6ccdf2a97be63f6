"""Spaces, line breaks and comments between tokens change no route."""

from random import Random

import pytest

from symhive.features.links.index import Routes
from tests.links.test_frameworks import APPLICATIONS
from tests.links.test_route_names import NAMED
from tests.support.respacing import applied, changes_for, language_of
from tests.support.views import split_files, view_of

FIXTURES = {**APPLICATIONS, **{f"names in {name}": each for name, each in NAMED.items()}}


def described(files):
    routes = view_of(files).derived(Routes).all
    return [(each.name, each.names, each.symbol.id, each.handler and each.handler.id) for each in routes]


@pytest.mark.parametrize("name", FIXTURES)
def test_routes_do_not_depend_on_spacing(name):
    files = {path: text.encode() for path, text in split_files(FIXTURES[name][0]).items()}
    expected = described(files)
    for seed in range(4):
        random = Random(seed)
        respaced = {
            path: applied(source, changes_for(path, source, random, 60)) if language_of(path, source) else source
            for path, source in files.items()
        }
        assert described(respaced) == expected, b"\n".join(respaced.values()).decode()


def test_a_comment_does_not_make_a_file_use_a_framework():
    assert not described({"paths.py": "# from django.urls import path\nknown = [path('a/', show)]\n"})
