"""What `symhive doctor` has workers try. Each returns what it found, in words."""

from symhive.base.errors import SymhiveError
from symhive.base.git import git
from symhive.base.text import compress, decode
from symhive.model.registry import LANGUAGES, extractor_version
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
def probe_github(context: Context) -> str:
    from symhive_workers.github import GitHub  # httpx is slow to load

    if not context.settings.github_token:
        return "no GITHUB_TOKEN, so public repositories only"
    with GitHub(context.settings) as api:
        response = api.ask("rate_limit")
    left = response.headers.get("x-ratelimit-remaining")
    return f"the token works; {left} requests left" if left else "the token works"
