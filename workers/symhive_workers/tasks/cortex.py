"""Firekeep's Cortex. Each task imports late, because httpx is slow to load."""

from typing import Any

import msgspec

from symhive_workers.registry import Context, task


@task()
def learn_in_cortex(_: Context, body: dict[str, Any], seconds: float) -> None:
    from symhive_workers import cortex

    cortex.learn(body, seconds)


@task()
def recall_from_cortex(_: Context, body: dict[str, Any], seconds: float) -> Any:
    from symhive_workers import cortex

    return msgspec.to_builtins(cortex.recall(body, seconds))


@task()
def export_from_cortex(_: Context, namespace: str, seconds: float) -> Any:
    from symhive_workers import cortex

    return msgspec.to_builtins(cortex.export(namespace, seconds))
