"""The steps of a pull request's review that talk to its host. A server does the rest."""

from contextlib import suppress
from typing import Any

from symhive.base.errors import ForbiddenError, NotFoundError, SymhiveError, UnavailableError
from symhive.base.hosts.configured import host_of
from symhive.base.hosts.host import Host
from symhive.runtime.sources import url_source
from symhive.store import pulls, repos
from symhive.store.pulls import Asked, Posted
from symhive_workers import clones
from symhive_workers.hosts.tokens import Tokens
from symhive_workers.registry import Context, task
from symhive_workers.remote import NoSuchRefError


@task()
def review_pull(context: Context, repo_id: str, number: int) -> None:
    """A review's job has this type, so this is what retrying one runs."""
    pulls.ask_review(context.redis, Asked(repo_id, number))


@task()
def fetch_pull(context: Context, repo_id: str, number: int) -> dict[str, Any] | None:
    """Brings both ends into the clone, and returns their commits. Returns `None` for one that is closed."""
    source, settings = context.repo(repo_id).source, context.settings
    host, name, tokens = _place(context, repo_id)
    with tokens.api(host, name) as api:
        hosted = host.repository(api, name)
        pull = host.pull(api, hosted.name, number)
    if not pull.is_open:
        return None
    holder = url_source(host.clone_url(pull.fetch_from), None, settings)
    clones.fetch_history(source, settings, api.token, lambda: context.repo(repo_id))
    with suppress(NoSuchRefError):
        base, head = clones.fetch_pull(
            source, holder, pull, settings, tokens.for_url(holder.url), lambda: context.repo(repo_id)
        )
        if pull.head and head.startswith(pull.head):
            return {"base": base, "head": head, "is_public": hosted.is_public}
    # Hosts move a pull request's ref a little after they announce the push.
    raise UnavailableError(f"{host.address} does not have the last commit of {name} #{number} at {pull.ref} yet.")


@task()
def public_among(context: Context, repo_id: str, others: list[str]) -> list[str]:
    """Those of the others that are public now, on the same host. A public one on an intranet is not so elsewhere."""
    own, found = _place(context, repo_id)[0], []
    for other in repos.get_many(context.redis, others):
        if other.source.url and host_of(other.source.url, context.settings) == own:
            with suppress(SymhiveError):
                host, name, tokens = _place(context, other.id)
                with tokens.api(host, name) as api:
                    found += [other.id] * host.repository(api, name).is_public
    return found


@task()
def comment_on_pull(context: Context, repo_id: str, number: int, text: str) -> None:
    """The comment is known by its id and not by a mark in its text, which anybody could copy into their own."""
    host, name, tokens = _place(context, repo_id)
    with tokens.api(host, name) as api:
        hosted = host.repository(api, name)
        pull = f"{host.address}:{hosted.id}:{number}"
        last = pulls.posted(context.redis, pull)
        comment_id = last.id
        if last.text:
            comments = host.comments(api, hosted.name, number)
            comment_id = next((each.id for each in comments if each.text.strip() == last.text.strip()), last.id)
        if comment_id:
            pulls.note_posted(context.redis, pull, Posted(comment_id))
            with suppress(NotFoundError, ForbiddenError):  # it was deleted, or the token is another user's by now
                host.comment(api, hosted.name, number, text, comment_id)
                return
        pulls.note_posted(context.redis, pull, Posted(comment_id, text))
        pulls.note_posted(context.redis, pull, Posted(host.comment(api, hosted.name, number, text)))


def _place(context: Context, repo_id: str) -> tuple[Host, str, Tokens]:
    url = context.repo(repo_id).source.url
    host = host_of(url, context.settings)
    return host, host.name_in(url), Tokens(context.redis, context.settings)
