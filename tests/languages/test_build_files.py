import pytest

from symhive.model.registry import detect_language
from tests.support.views import view_of

DOCKERFILE = """\
ARG BASE=3.11
FROM --platform=$HOST python:${BASE} as build
ENV A="x B=y" \\
    # C=1
    D=2
RUN <<EOF
from os import path
EOF

# The image that is shipped.
FROM scratch
ENV OLD style value
"""
MAKEFILE = """\
CC ?= gcc
CC += -g
.PHONY: all
all lint: $(OBJECTS) \\
    more
\tX=1 run a:b

ifdef DEBUG
\tcheck
endif
# Objects: all of them
$(OUT)/%.o: %.c
lint: LEVEL = 2
ifeq ($(A),b:c)
define greet
inner: x
endef
endif
"""


def outline(path, text):
    symbols = view_of({path: text}).files[path].symbols()
    return [(each.name, each.definition.line, each.definition.end_line) for each in symbols]


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_outlines(saved):
    assert outline("Dockerfile", saved(DOCKERFILE)) == [
        ("BASE", 1, 1), ("build", 2, 8), ("A", 3, 3), ("D", 5, 5), ("scratch", 11, 12), ("OLD", 12, 12),
    ]  # fmt: skip
    assert outline("Makefile", saved(MAKEFILE)) == [
        ("CC", 1, 1), ("all", 4, 4), ("lint", 4, 9), ("$(OUT)/%.o", 12, 12), ("greet", 15, 17),
    ]  # fmt: skip


def test_names():
    paths = ("a/Dockerfile.prod", "api.Dockerfile", "Dockerfile.md", "Dockerfile.dockerignore", "rules.mk")
    assert [detect_language(each, b"") for each in paths] == ["dockerfile", "dockerfile", "markdown", "", "makefile"]
