"""How often `get_context` gives a right path between two functions that are known to be connected.

python -m benchmarks.paths FOLDER=CALLS.json ...

CALLS.json has the calls that a compiler bound or a run made; `benchmarks.trace_calls` writes one:
`{"targets": [{"path", "name", "line", "callers": [[path, line], ...], "unknown": [[path, line], ...]}]}`.
Seeded chains of two to five such calls give the pairs. A path is right if it runs from the one to the other without a
break, and each hop's line lies in the function that it leaves. Where the file lists all callers of a hop's target, a
plain call must be among them. Another path than the chain may be right too, so the hops that the file confirms are
counted apart.
"""

import json
import random
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

from symhive.base.errors import SymhiveError
from symhive.features.lookup import find_symbol
from symhive.model.shard import CALLABLE_KINDS
from symhive.snapshot.origin import is_test
from tests.support.service import running_service
from tests.support.views import view_of_folder

PAIRS = 100
QUESTIONS = ("how does {} reach {}?", "from {} to {}", "{} -> {}", "{} {}")


class Known:
    """The file's calls, between the symbols at their lines."""

    def __init__(self, view, calls):
        self.view, self.callees, self.sites = view, defaultdict(dict), {}
        self.is_complete = not calls.get("partial")
        for target in calls["targets"]:
            if callee := self.function_at(target["path"], target["line"]):
                self.sites[callee.id] = {tuple(each) for each in target["callers"] + target.get("unknown", [])}
                for caller in filter(None, (self.function_at(*each) for each in target["callers"])):
                    self.callees[caller][callee] = None

    def function_at(self, path, line):
        try:
            symbol = find_symbol(self.view, f"{path}:{line}")
        except SymhiveError:
            return None
        return symbol if symbol.kind in CALLABLE_KINDS and not is_test(symbol) else None

    def pairs(self, count):
        """The ends of random chains, without those that one call connects."""
        chance, found, callers = random.Random(0), {}, list(self.callees)
        for _ in range(200 * count):
            chain = [chance.choice(callers)]
            for _ in range(chance.randint(2, 5)):
                if onward := [each for each in self.callees.get(chain[-1], ()) if each not in chain]:
                    chain.append(chance.choice(onward))
            if len(chain) > 2 and chain[-1] not in self.callees[chain[0]] and len(found) < count:
                found[chain[0], chain[-1]] = None
        return list(found)

    def verdict(self, start, end, hops):
        if not hops or (hops[0]["from_symbol"], hops[-1]["to_symbol"]) != (start.id, end.id):
            return "none"
        if any(hop["confidence"] == "low" for hop in hops):
            return "broken, and guessed right" if all(map(self.confirms, hops)) else "broken"
        is_joined = all(one["to_symbol"] == other["from_symbol"] for one, other in pairwise(hops))
        return "right" if is_joined and all(map(self.allows, hops)) else "wrong"

    def allows(self, hop):
        source = find_symbol(self.view, hop["from_symbol"])
        if source.path != hop["path"] or not source.definition.start_line <= hop["line"] <= source.definition.end_line:
            return False
        is_checked = self.is_complete and hop["how"] == "call" and hop["to_symbol"] in self.sites
        return not is_checked or self.confirms(hop)

    def confirms(self, hop):
        return (hop["path"], hop["line"]) in self.sites.get(hop["to_symbol"], ())


def shortest_name(view, symbol):
    """As somebody would write it: the path only where the name is not enough."""
    for name in (symbol.qualified_name, f"{symbol.path}::{symbol.qualified_name}"):
        try:
            if find_symbol(view, name) == symbol:
                return f"`{name}`"
        except SymhiveError:
            continue
    return symbol.id


def measure(service, folder, calls, count):
    project, known = service.index(folder), Known(view_of_folder(folder), calls)
    verdicts, hops_seen, times = Counter(), [], []
    for number, (start, end) in enumerate(known.pairs(count)):
        focus = QUESTIONS[number % len(QUESTIONS)].format(*(shortest_name(known.view, each) for each in (start, end)))
        started = time.perf_counter()
        hops = (project.call("get_context", focus=focus)["flow"] or {}).get("hops", [])
        times.append(1000 * (time.perf_counter() - started))
        verdicts[verdict := known.verdict(start, end, hops)] += 1
        hops_seen += hops if verdict == "right" else []
        if verdict != "right":
            print(f"  {verdict}: {focus}")
    confirmed = f"{sum(map(known.confirms, hops_seen))} of their {len(hops_seen)} hops are in the file"
    took = f"median {statistics.median(times):.0f} ms, worst {max(times):.0f}"
    print(f"{folder.name}: {dict(verdicts)}; {confirmed}; {took}")
    return verdicts


if __name__ == "__main__":
    given = [each.split("=") for each in sys.argv[1:]]
    total = Counter()
    with tempfile.TemporaryDirectory() as scratch, running_service(Path(scratch)) as service:
        for at, (folder, calls) in enumerate(given):
            count = len(range(at, PAIRS, len(given)))
            total += measure(service, Path(folder).resolve(), json.loads(Path(calls).read_text()), count)
    print(f"{total['right']} of {total.total()} pairs got a right path")
