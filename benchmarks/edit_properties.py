"""Tries the properties of edits on sampled symbols of real repositories.

    python -m benchmarks.edit_properties LANGUAGE=FOLDER ... [--renames 30] [--edits 200] [--seed 1] [--refusals]

After a rename, each line that still has the old name was reported or belongs to another symbol. Replacing a symbol
with its own source changes no byte. Deleting one leaves the source of all others. Each edit is made on a copy in
memory, so no folder is changed.
"""

import argparse
import random
from contextlib import suppress
from pathlib import Path

from symhive.base.errors import SymhiveError
from symhive.base.privacy import SkippedError, storable
from tests.support.edit_properties import PROPERTIES, renaming
from tests.support.views import view_of


def read(root):
    for path in sorted(root.rglob("*")):
        with suppress(SkippedError):
            if path.is_file():
                yield (name := path.relative_to(root).as_posix()), storable(name, path.read_bytes())


def tally(check, view, symbols, show_refusals):
    refused = violated = 0
    for symbol in symbols:
        try:
            faults = check(view, symbol)
        except SymhiveError as refusal:
            refused += 1
            if show_refusals:
                print(f"  refused {check.__name__} {symbol.id}: {refusal}")
        else:
            violated += bool(faults)
            for fault in faults[:3]:
                print(f"  VIOLATED {check.__name__} {symbol.id}: {fault}")
    return f"{len(symbols)} / {refused} / {violated}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repositories", nargs="+", metavar="LANGUAGE=FOLDER")
    parser.add_argument("--renames", type=int, default=30)
    parser.add_argument("--edits", type=int, default=200, help="of each other kind")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--refusals", action="store_true", help="print why each edit was refused")
    options = parser.parse_args()
    print(f"tried / refused / violated: {', '.join(each.__name__ for each in PROPERTIES)}")
    for language, _, folder in (each.partition("=") for each in options.repositories):
        view = view_of(dict(read(Path(folder))))
        symbols = [each for each in view.symbols() if each.file.content.language == language and each.kind != "route"]
        symbols.sort(key=lambda each: each.id)
        random.Random(options.seed).shuffle(symbols)
        counts = [
            tally(check, view, symbols[: options.renames if check is renaming else options.edits], options.refusals)
            for check in PROPERTIES
        ]
        print(f"| {language} | {Path(folder).name} | {' | '.join(counts)} |", flush=True)


if __name__ == "__main__":
    main()
