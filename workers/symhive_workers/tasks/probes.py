"""What `symhive doctor` has workers try. Each returns what it found, in words."""

from symhive.base.errors import SymhiveError
from symhive.base.git import git
from symhive.base.hosts.advice import how_to_give_token
from symhive.base.hosts.configured import all_hosts, host_of
from symhive.base.text import compress, decode
from symhive.model.registry import LANGUAGES, extractor_version
from symhive_workers.hosts.tokens import Tokens, TokenSettings
from symhive_workers.registry import Context, task
from symhive_workers.run import parse_blobs


@task()
def probe_parser(context: Context, extractor: str) -> str:
    if extractor != extractor_version():
        raise SymhiveError("The worker runs another version of symhive. Run one version everywhere.")
    language = next(each for each in LANGUAGES.values() if each.parsing.sample)
    (shard,) = parse_blobs(context, [(compress(language.parsing.sample), language.name)])
    if shard.symbols != 1:
        raise SymhiveError(f"The parser found no symbol ({shard.problem}). Install symhive again.")
    return "a worker parsed a sample"


@task()
def probe_git(context: Context) -> str:
    return decode(git("/", "version")).strip()


@task()
def probe_host(context: Context, url: str) -> str:
    from symhive_workers.hosts.api import HostApi  # httpx is slow to load
    from symhive_workers.hosts.github_app import as_app

    host, tokens = host_of(f"{url}/", context.settings), Tokens(context.redis, context.settings)
    if app_key := tokens.app_key(host):
        with as_app(host, TokenSettings.load().github_app_id, app_key) as api:
            api.ask(object, "app")
        return "the App's key works"
    if not (token := tokens.for_host(host)).secret:
        return f"no token, so public repositories only; for others, {how_to_give_token(host)}"
    if not host.probe:
        return f"{token.name} is used; only indexing a repository tests it"
    with HostApi(host, token) as api:
        left = api.ask(object, host.probe).headers.get("x-ratelimit-remaining")
    return f"the token works; {left} requests left" if left else "the token works"


@task()
def token_origins(context: Context) -> dict[str, str]:
    """By each host's URL. A server cannot tell, since its environment may lack the tokens."""
    tokens = Tokens(context.redis, context.settings)
    return {host.url: tokens.origin(host) for host in all_hosts(context.settings)}
