"""Gitea and its fork Forgejo. Their API and their webhooks follow GitHub's, with these differences."""

from collections.abc import Iterator

from symhive.base.hosts.github import GitHub
from symhive.base.hosts.host import Api, Headers, hex_signature, is_same_secret


class Gitea(GitHub):
    kind = "gitea"
    ref_page = r"([^/]+/[^/]+)/(?:src/(?:branch|tag|commit)|tree|commit|releases/tag)/(.+)"
    probe = "repos/search?limit=1"
    event_header = "x-gitea-event"
    signature_header = "x-gitea-signature"

    @classmethod
    def api_of(cls, url: str) -> str:
        return f"{url}/api/v1"

    def api_authorization(self, secret: str) -> str:
        return f"token {secret}"

    def _listings(self, api: Api, owner: str) -> Iterator[str]:
        yield f"orgs/{owner}/repos?limit=50"
        yield f"users/{owner}/repos?limit=50"

    @classmethod
    def is_signed(cls, headers: Headers, payload: bytes, secret: str) -> bool:
        # Of a form, only the JSON inside it is signed.
        return is_same_secret(hex_signature(cls._json_in(payload), secret), headers.get(cls.signature_header, ""))


class Forgejo(Gitea):
    kind = "forgejo"
    event_header = "x-forgejo-event"
    signature_header = "x-forgejo-signature"
