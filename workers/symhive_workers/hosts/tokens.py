"""Finds the token for a host. It is looked up at each use, so one that changes in the vault needs no restart."""

from typing import TYPE_CHECKING, Literal

from redis import Redis

from symhive.base.errors import InvalidError
from symhive.base.hosts.configured import host_of
from symhive.base.hosts.host import Host, Token
from symhive.base.settings import FromEnvironment, Settings
from symhive.store import vault

if TYPE_CHECKING:
    from symhive_workers.hosts.api import HostApi


class TokenSettings(FromEnvironment, frozen=True):
    git_tokens: str = ""  # comma-separated: `gitlab.com=TOKEN,git.internal:3000=TOKEN`
    github_app_id: str = ""
    github_app_key: str = ""  # in PEM

    def __post_init__(self) -> None:
        if not all(each.partition("=")[2].strip("= ") for each in self.git_tokens.split(",") if each.strip()):
            raise InvalidError("SYMHIVE_GIT_TOKENS needs each token's host, as in gitlab.com=TOKEN,git.internal=TOKEN.")


class Tokens:
    def __init__(self, redis: Redis, settings: Settings) -> None:
        self._redis, self._settings, self._given = redis, settings, TokenSettings.load()

    def for_url(self, clone_url: str) -> Token:
        host = host_of(clone_url, self._settings)
        return self.for_owner(host, host.name_in(clone_url))

    def for_owner(self, host: Host, name: str) -> Token:
        """`name` is an owner or one of its repositories. An App has a token for each owner that has installed it."""
        if app_key := self.app_key(host):
            from symhive_workers.hosts.github_app import installation_token  # it loads httpx, which is slow

            if token := installation_token(host, self._given.github_app_id, app_key, name.partition("/")[0]):
                return token
        return self.for_host(host)

    def for_host(self, host: Host) -> Token:
        found = [
            Token(vault.host_token(self._redis, host.address), f"the vault's host/{host.address}"),
            Token(self._from_environment(host), "its token in SYMHIVE_GIT_TOKENS"),
            Token(self._settings.github_token.strip() * host.is_default, "GITHUB_TOKEN"),
        ]
        token = next((each for each in found if each.secret), Token())
        if not (token.secret.isascii() and token.secret.isprintable()):
            raise InvalidError(f"For {host.address}, {token.name} is not one line of ASCII. Give the token alone.")
        return token

    def api(self, host: Host, name: str) -> "HostApi":
        from symhive_workers.hosts.api import HostApi

        return HostApi(host, self.for_owner(host, name))

    def app_key(self, host: Host) -> str:
        if not (host.is_default and self._given.github_app_id):
            return ""
        entry = f"{host.address}/app-key"
        if key := vault.host_token(self._redis, entry) or self._given.github_app_key:
            return key
        raise InvalidError(
            "SYMHIVE_GITHUB_APP_ID is set, and the App's private key is not. "
            f"Run `symhive vault store host/{entry} < KEY.pem`, or set SYMHIVE_GITHUB_APP_KEY."
        )

    def origin(self, host: Host) -> Literal["app", "vault", "environment", "none"]:
        """Where the host's login comes from. It decrypts nothing."""
        if host.is_default and self._given.github_app_id:
            return "app"
        if vault.get(self._redis, vault.HOST_PREFIX + host.address):
            return "vault"
        is_given = self._from_environment(host) or (host.is_default and self._settings.github_token)
        return "environment" if is_given else "none"

    def _from_environment(self, host: Host) -> str:
        pairs = (each.partition("=") for each in self._given.git_tokens.split(","))
        names = (host.address, host.url.lower())
        return next((token.strip() for name, _, token in pairs if name.strip().rstrip("/").lower() in names), "")
