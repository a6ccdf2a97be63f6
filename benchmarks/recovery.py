"""What one syntax error costs. It breaks a line in a function of each sampled file, and counts the other
functions and types that leave the outline or move in it.

    python -m benchmarks.recovery FOLDER ... [--show]
"""

import random
import sys
from collections import Counter
from pathlib import Path

from symhive.model.registry import detect_language, language_of
from symhive.model.shard import CALLABLE_KINDS, TYPE_KINDS
from tests.support.views import content_of

FILES = 40
MAX_BYTES = 60_000
FAULTS = {
    "bracket": lambda line: line + b" (",
    "brace": lambda line: line + b" {",
    "stray brace": lambda line: line + b" }",
    "quote": lambda line: line + b' "',
    "unknown syntax": lambda line: line + b" <| ?? ]= :",
}


def declared(content):
    named = zip(content.qualified_names, content.definitions, strict=True)
    return {(name, each.line): each for name, each in named if each.kind in CALLABLE_KINDS | TYPE_KINDS}


def trials(path, source, chance):
    """For each fault, the line that was broken and the other declarations that were lost."""
    content = content_of(path, source)
    before = declared(content)
    bodies = [each for each in before.values() if each.kind in CALLABLE_KINDS and each.end_line - each.line > 2]
    for fault, apply in FAULTS.items() if bodies and not content.shard.problem else ():
        victim, lines = chance.choice(bodies), source.split(b"\n")
        row = chance.randrange(victim.line, victim.end_line - 1)
        lines[row] = apply(lines[row].rstrip())
        after = declared(content_of(path, b"\n".join(lines)))
        others = [key for key, each in before.items() if not victim.start <= each.start < victim.end]
        yield fault, row + 1, [key for key in others if key not in after]


def main(folders, show):
    for folder in map(Path, folders):
        chance, counts = random.Random(0), Counter()
        paths = [each for each in sorted(folder.rglob("*")) if language_of(detect_language(each.name, b"")).is_code]
        paths = [each for each in paths if each.is_file() and each.stat().st_size < MAX_BYTES]
        for path in chance.sample(paths, min(FILES, len(paths))):
            for fault, line, lost in trials(path.name, path.read_bytes(), chance):
                counts.update(errors=1, spilled=bool(lost), lost=len(lost))
                if lost and show:
                    print(f"  {path}:{line} {fault}: {len(lost)}, such as {lost[0]}")
        print(f"{folder.name}: {counts['spilled']} of {counts['errors']} errors cost others, {counts['lost']} in all")


if __name__ == "__main__":
    main([each for each in sys.argv[1:] if each != "--show"], "--show" in sys.argv)
