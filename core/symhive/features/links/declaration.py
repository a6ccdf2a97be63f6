"""A route as a file declares it."""

from collections.abc import Callable
from typing import NamedTuple

from symhive.features.links.sites import FrameworkCall
from symhive.snapshot.symbol import Symbol


class Declaration(NamedTuple):
    site: FrameworkCall
    method: str
    paths: list[str]  # one for each place where its router is mounted
    find_handler: Callable[[], Symbol | None]  # put off, because few questions need it
