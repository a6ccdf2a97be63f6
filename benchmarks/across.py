"""Questions to many repositories at once: how long they take, how far they reach, and the servers' memory.

    python -m benchmarks.across CORPORA [--repos 1000] [--max-kb 64] [--keep FOLDER] [--questions 30]

The repositories have 300 files each, drawn from those under CORPORA that are no larger than --max-kb. Indexing them
takes far longer than the questions, so --keep names a folder in which a later run finds them again.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.many_repos import Company
from benchmarks.responsive import timed
from benchmarks.usage import await_quiet, cpu_seconds, megabytes, own_processes
from tests.support.service import running_service, write_files

AT_ONCE = 10  # repositories that are indexed together
IDLE_SECONDS = 30  # one round of the watcher
QUIET_SECONDS = 6


def listed(service):
    return {each["repo"]: each for each in service.call("list_repos", max_results=10_000, max_tokens=200_000)["repos"]}


def build(service, arguments):
    known, started = listed(service), time.perf_counter()
    missing = [number for number in range(arguments.repos) if f"app-{number}" not in known]
    company = missing and Company(arguments.corpora, arguments.max_kb * 1024)
    for at in range(0, len(missing), AT_ONCE):
        folders = [
            write_files(service.folder / "projects" / f"app-{number}", company.files_of(number))
            for number in missing[at : at + AT_ONCE]
        ]
        for job in [service.call("index_folder", path=str(each), wait=False) for each in folders]:
            list(service.events("GET", f"/v1/jobs/{job['job_id']}/events"))
    await_quiet(service, QUIET_SECONDS)
    repos = listed(service).values()
    size = sum(path.stat().st_size for path in (service.folder / "projects").rglob("*") if path.is_file())
    print(
        f"{len(repos)} repositories, {sum(each['files'] for each in repos):,} files, {size / 1e6:.0f} MB, "
        f"{sum(each['symbols'] for each in repos):,} symbols; {len(missing)} indexed in "
        f"{time.perf_counter() - started:.0f} s"
    )


def some_symbol(service, repos, chance):
    """A function or a type from a file drawn at random, and a few words of its file's text."""
    while True:
        repo = chance.choice(repos)
        root = service.folder / "projects" / repo
        path = chance.choice(sorted(each for each in root.rglob("*") if each.is_file()))
        outline = service.call("get_file_outline", repo=repo, file_path=str(path))["symbols"]
        symbols = [each for each in outline if each["kind"] in ("function", "method", "class", "interface", "type")]
        lines = [words for line in path.read_text(errors="replace").splitlines() if len(words := line.split()) > 3]
        if symbols and lines:
            return chance.choice(symbols), " ".join(chance.choice(lines)[:4])


def questions(service, count):
    """By label. A name is as common as it is in the code, so both `Close` and a name of one repository occur."""
    chance, repos, asked = random.Random(0), sorted(listed(service)), defaultdict(list)
    for _ in range(count):
        symbol, phrase = some_symbol(service, repos, chance)
        name = symbol["name"]
        middle = len(name) // 2
        for label, tool, arguments in (
            ("name", "search_symbols", {"query": name}),
            ("name cut short", "search_symbols", {"query": name[: max(len(name) * 2 // 3, 3)]}),
            ("name misspelt", "search_symbols", {"query": f"{name[:middle]}q{name[middle + 1 :]}"}),
            ("text: a name", "search_text", {"query": name}),
            ("text: a phrase", "search_text", {"query": phrase}),
            ("text: any case", "search_text", {"query": name.lower(), "ignore_case": True}),
            ("callers", "get_callers", {"symbol_id": symbol["id"]}),
            ("plain words", "suggest_symbols", {"task": f"{name} {phrase}"}),
        ):
            asked[label].append((tool, arguments))
    for word in ("get", "String", "Error", "name", "main", "parse", "Config", "init", "close", "test"):
        asked["name, common"].append(("search_symbols", {"query": word}))
        asked["text, common"].append(("search_text", {"query": word}))
    return dict(sorted(asked.items(), key=lambda item: item[0] in ("callers", "plain words")))


def ask(service, tool, arguments):
    started = time.perf_counter()
    reply = service.http.post(f"/v1/tools/{tool}", json={"repo": "*", **arguments})
    assert reply.status_code in (200, 404, 409), reply.text
    return 1000 * (time.perf_counter() - started), reply.json()


def time_questions(service, label, asked):
    """Each is asked once, so no time is that of a repeated question."""
    before = cpu_seconds(service, "server")
    times, answers = zip(*(ask(service, *each) for each in asked), strict=True)
    cpu = 1000 * (cpu_seconds(service, "server") - before) / len(asked)
    median, p95 = statistics.quantiles(times, n=20, method="inclusive")[9::9]
    gaps = ", ".join(
        f"{sum(bool(each.get(field)) for each in answers)} {field}" for field in ("unsearched", "uncounted", "stale")
    )
    print(
        f"{label:15} median {median:5.0f} ms  p95 {p95:5.0f} ms  mean CPU {cpu:5.0f} ms  "
        f"servers {megabytes(service, 'server'):4.0f} MB  of {len(asked)} answers {gaps}",
        flush=True,
    )


def measure(service, asked):
    seconds = timed(await_quiet, service, QUIET_SECONDS)
    print(f"After a restart, the watcher and the indexer are quiet within {seconds:.0f} s")
    for label in ("name", "text: a name"):
        print(f"First after a restart, {label}: {ask(service, *asked[label][0])[0]:.0f} ms")
    for label, each in asked.items():
        time_questions(service, label, each)
    servers = own_processes(service, "server")
    descriptors, threads = sum(each.num_fds() for each in servers), sum(each.num_threads() for each in servers)
    print(f"Servers: {descriptors} descriptors, {threads} threads. The whole service: {megabytes(service):.0f} MB")
    for tool in ("list_repos", "health"):
        print(f"{tool}: {1000 * min(timed(service.call, tool) for _ in range(3)):.0f} ms")
    before = {role: cpu_seconds(service, role) for role in ("server", "watcher", "indexer")}
    time.sleep(IDLE_SECONDS)
    shares = (f"{role} {(cpu_seconds(service, role) - used) / IDLE_SECONDS:.1%}" for role, used in before.items())
    print("Of a core, while idle:", ", ".join(shares))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--repos", type=int, default=100)
    parser.add_argument("--max-kb", type=int, default=64)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--questions", type=int, default=30, help="of each kind; 0 only indexes")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)).resolve()
        with running_service(folder) as service:
            build(service, arguments)
            asked = arguments.questions and questions(service, arguments.questions)
        if asked:
            with running_service(folder) as service:
                measure(service, asked)


if __name__ == "__main__":
    main()
