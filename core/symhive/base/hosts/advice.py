"""What to tell the user when a host refuses, be it git or the API that was refused."""

from symhive.base.errors import UnavailableError
from symhive.base.hosts.host import Host, Token

UNSTATED_LIMIT_SECONDS = 60  # the first wait where a host does not say how long


class RateLimitedError(UnavailableError):
    def __init__(self, host: Host, token: Token, seconds: float) -> None:
        advice = "Try again later." if token.secret else f"Try again later, or {how_to_give_token(host)}."
        super().__init__(f"The rate limit of {host.address} is used up. {advice}")
        self.seconds = seconds  # 0 if the host did not say


def how_to_give_token(host: Host) -> str:
    in_vault = f"store a token with `symhive vault store host/{host.address}`"
    return f"set GITHUB_TOKEN or {in_vault}" if host.is_default else in_vault


def token_refused(host: Host, token: Token) -> str:
    return f"{host.address} refuses {token.name}: it has expired, was revoked or is mistyped. Replace it."
