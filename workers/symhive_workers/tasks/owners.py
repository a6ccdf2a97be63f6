"""Following an owner after its first index."""

from symhive.store import owners
from symhive_workers.hosts.following import follow
from symhive_workers.registry import Context, task


@task()
def follow_owner(context: Context, owner_id: str) -> None:
    from filelock import FileLock  # slow to load

    # One listing at a time, or an older one could undo what a newer one has done.
    with FileLock(context.settings.data_folder / "clones" / f"owner-{owner_id}.lock"):
        owners.begin_listing(context.redis, owner_id)
        follow(context.redis, context.settings, owner_id)
