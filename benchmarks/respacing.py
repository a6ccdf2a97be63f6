"""Changes the spaces, line breaks and comments of real repositories, and counts the answers that change.

    python -m benchmarks.respacing REPOSITORY ... [--language go] [--files 40] [--changes 60] [--seed 1] [--show 5]

It changes a sample of the files in memory, and compares every definition, call and reference in them. No answer
should differ. Each repository is measured in its most common language, unless one is named.
"""

import argparse
from collections import Counter
from pathlib import Path
from random import Random

from tests.support.respacing import compare, language_of


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--language")
    parser.add_argument("--files", type=int, default=40, help="how many files of each repository to change")
    parser.add_argument("--changes", type=int, default=60, help="the most to try in one file")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", type=int, default=5, help="how many differences to print for each repository")
    options = parser.parse_args()
    for root in options.repositories:
        paths = [path for path in sorted(root.rglob("*")) if path.is_file() and ".git" not in path.parts]
        files = {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
        languages = {path: found for path, source in files.items() if (found := language_of(path, source))}
        language = options.language or Counter(languages.values()).most_common(1)[0][0]
        random, written_in_it = Random(options.seed), [path for path in languages if languages[path] == language]
        sample = random.sample(written_in_it, min(options.files, len(written_in_it)))
        changes, answers, differences = compare(files, random, options.changes, sample)
        print(
            f"{language:11}{root.name:15}{changes:6} changes {answers:6} answers {len(differences):4} differ",
            flush=True,
        )
        for each in differences[: options.show]:
            print(f"    {each.path}: {each.line!r}\n        was {each.before}\n        is  {each.after}")


if __name__ == "__main__":
    main()
