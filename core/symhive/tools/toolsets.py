"""The groups in which tools are offered. They are kept out of the registry, so that a client loads them quickly."""

from typing import Literal, get_args

from symhive.base.errors import InvalidError

Toolset = Literal["core", "explore", "architecture", "history", "edit", "memory", "team", "vault", "admin"]
TOOLSETS: tuple[str, ...] = get_args(Toolset)


def toolsets_named(typed: str) -> set[str]:
    names = set(typed.lower().replace(",", " ").split())
    if unknown := sorted(names - {"all", *TOOLSETS}):
        raise InvalidError(f"There is no toolset {unknown[0]!r}. Use all, or some of: {', '.join(TOOLSETS)}.")
    return set(TOOLSETS) if "all" in names else names
