"""The metrics. They come from the store, so every API server gives the same. None names a repository."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.utils import floatToGoString
from starlette.responses import Response

from symhive import __version__
from symhive.base.access import Key
from symhive.runtime.meter import BUCKETS
from symhive.runtime.service import Service
from symhive.store import connection, tasks
from symhive.store.repos import Repo
from symhive.store.usage import Series


@dataclass
class _Scrape:
    metrics: list[Metric]

    def collect(self) -> list[Metric]:
        return self.metrics


async def scrape(service: Service, key: Key) -> Response:
    used, limit = await service.store.call(connection.memory)
    metrics = [
        _family("info", "The version", {(__version__,): 1}, "version"),
        _family("redis_memory_bytes", "Memory that Redis uses", {(): used}),
        _family("redis_memory_limit_bytes", "Its limit, or 0", {(): limit}),
        *_of_queues(await service.store.call(tasks.queues)),
        *_of_repos(await service.repos.visible(key)),
        *_of_calls(await service.meter.totals()),
    ]
    return Response(generate_latest(_Scrape(metrics)), media_type=CONTENT_TYPE_PLAIN_0_0_4)


def _family(name: str, meaning: str, values: Mapping[Any, float], *labels: str) -> Metric:
    kind = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
    family = kind(f"symhive_{name}", meaning, labels=labels)
    for labelled, value in values.items():
        family.add_metric(labelled, value)
    return family


def _of_queues(queues: Iterable[tasks.QueueInfo]) -> Iterator[Metric]:
    for name, meaning, field in (
        ("queue_depth", "Tasks that wait", "queued"),
        ("tasks_running", "Tasks that workers hold", "running"),
        ("tasks_finished_total", "Tasks that have ended", "finished"),
        ("workers", "Live workers", "workers"),
    ):
        yield _family(name, meaning, {(each.name,): getattr(each, field) for each in queues}, "queue")


def _of_repos(repos: list[Repo]) -> Iterator[Metric]:
    states = Counter(repo.state for repo in repos)
    counts = {(state,): states[state] for state in ("ready", "indexing", "failed")}
    yield _family("repositories", "Repositories that the key covers", counts, "state")
    yield _family("files", "Files in them", {(): sum(repo.files for repo in repos)})
    yield _family("symbols", "Symbols in them", {(): sum(repo.symbols for repo in repos)})


def _of_calls(totals: Mapping[Series, float]) -> Iterator[Metric]:
    outcomes = {(each.tool, each.label): totals[each] for each in totals if each.measure == "outcome"}
    yield _family("tool_calls_total", "Calls, as ok or by error code", outcomes, "tool", "outcome")
    latency = HistogramMetricFamily("symhive_tool_seconds", "Time to answer", labels=["tool"])
    for tool in sorted({each.tool for each in totals}):
        counts = accumulate(totals.get(Series(tool, "bucket", str(bound)), 0) for bound in BUCKETS)
        buckets = list(zip(map(floatToGoString, BUCKETS), counts, strict=True))
        latency.add_metric([tool], buckets, totals[Series(tool, "seconds")])
    yield latency
