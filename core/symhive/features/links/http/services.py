"""Tells the services of one repository apart, and which of them a URL's host or base names."""

import re
from collections.abc import Collection
from functools import lru_cache

from symhive.features.links.http.request import HOLE, Address
from symhive.model.language import words
from symhive.resolve.project import Project, folders_above

# A folder with one of these is built or deployed on its own.
_MANIFESTS = words(
    "package.json go.mod pyproject.toml setup.py requirements.txt Pipfile manage.py pom.xml build.gradle "
    "build.gradle.kts Gemfile composer.json Cargo.toml mix.exs pubspec.yaml Dockerfile"
)
# The words that say nothing about which service is meant.
_PLAIN = words(
    "api apis url uri base host hostname server service svc backend site root endpoint addr address origin domain path "
    "prefix port app application src main process env environ environment import meta setting config configuration cfg "
    "conf get getenv os public next vite react vue nuxt self this window location document http https www com client "
    "default local localhost internal cluster test testserver live rest gateway v str string option opt context ctx "
    "the global constant props page data"
)
_LOCAL_HOST = re.compile(r"[\w-]*|[\d.]+|\[.*\]|(?:.*\.)?(?:localhost|local|internal|svc|test|example\.(?:com|org))")


def service_of(project: Project, path: str) -> str:
    """The folder of the service that a file belongs to. The repository's top is the empty one."""
    return next((each for each in folders_above(path) if project.remember(_is_service, each)), "")


def _is_service(project: Project, folder: str) -> bool:
    names = (path.rpartition("/")[2] for path in project.files_in(folder))
    return any(name in _MANIFESTS or name.endswith(".csproj") for name in names)


@lru_cache(maxsize=10_000)
def telling_words(text: str) -> frozenset[str]:
    """`ORDERS_SERVICE_URL`, `order-service` and `orderservice` all give `order`."""
    found = (each.lower() for each in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", text))
    stems = (re.sub(r"(?<=\w{3})(?:service|svc|server|api)$", "", each) for each in found if each not in _PLAIN)
    return frozenset(each.removesuffix("s") for each in stems if len(each) > 1) - _PLAIN


def hint_of(address: Address) -> frozenset[str]:
    """The words by which an address may name its service."""
    return telling_words(f"{address.host.partition(':')[0]} {address.base}")


def named_by(address: Address, names: Collection[str]) -> list[str]:
    """Those of the services' or repositories' names that the address points to."""
    hint = hint_of(address)
    shared = {name: telling_words(name.rpartition("/")[2]) for name in names}
    scores = {name: (len(own & hint), -len(own - hint)) for name, own in shared.items() if own & hint}
    return [name for name, score in scores.items() if score == max(scores.values())]


def is_elsewhere(address: Address) -> bool:
    """Whether its host is one on the internet, rather than a service beside the sender."""
    host = re.sub(r":[^\]]*$", "", HOLE.sub("x", address.host))
    return _LOCAL_HOST.fullmatch(host) is None
