"""How many random edits of a body keep the file's interface, and whether a live view then equals a fresh one.

python -m benchmarks.interfaces EDITS FOLDER [FOLDER ...]
"""

import difflib
import random
import statistics
import sys
import time

from symhive.resolve.interface import keeps_interfaces
from symhive.snapshot.symbol import File
from symhive.snapshot.view import Change
from tests.support.body_edits import compare_after, edited_body
from tests.support.views import view_of_folder

SYMBOLS = 8  # of the edited file, asked about after each edit
MAX_FILES_NAMING = 40  # a name that more files hold would take all the time


def run(view, edits):
    chance, kept, differing, seconds = random.Random(0), 0, 0, []
    paths = [path for path, file in sorted(view.files.items()) if file.content.shard.syntax]
    while len(seconds) < edits:
        file = view.files[chance.choice(paths)]
        if (content := edited_body(file, chance)) is None:
            continue
        started = time.process_time()
        keeps_interfaces([Change(file, File(file.path, content))])
        seconds.append(time.process_time() - started)
        names = sorted({each.name for each in file.symbols()})
        names = chance.sample(names, min(len(names), SYMBOLS))
        names = [name for name in names if len(view.naming(name)) <= MAX_FILES_NAMING]
        users = {each.path for name in names for each in view.naming(name)}

        def choose(view, path=file.path, names=names):
            return [each for name in names for each in view.files[path].named(name)[:1]]

        view, is_kept, differences = compare_after(view, file.path, content, choose, [file.path, *users])
        kept += is_kept
        if differences:
            differing += 1
            versions = (each.source.decode(errors="replace").splitlines() for each in (file.content, content))
            print(file.path, differences, *difflib.unified_diff(*versions, lineterm=""), sep="\n")
    median, worst = statistics.median(seconds) * 1000, max(seconds) * 1000
    return f"{kept} of {edits} kept it, {differing} differed; comparing took {median:.1f} ms, at worst {worst:.0f}"


if __name__ == "__main__":
    for folder in sys.argv[2:]:
        print(f"{folder}: {run(view_of_folder(folder), int(sys.argv[1]))}", flush=True)
