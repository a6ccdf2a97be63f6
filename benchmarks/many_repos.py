"""Makes the repositories of a large company out of a few real ones."""

import random
import re
from collections import Counter
from pathlib import Path

from symhive.model.registry import detect_language

FILES = 300  # in each repository
MIN_BYTES = 400
OWN_SHARE = 0.7  # of a repository's compound names; it has the others in common with other repositories
MARKS = 500  # words that make a name a repository's own
COMPOUND = re.compile(rb"\b[A-Za-z][A-Za-z0-9]*?(?:[a-z][A-Z]|[A-Za-z]_[A-Za-z])\w*")


class Company:
    """Each repository is a run of neighbouring files, in which most compound names have gained a word.

    So `parseHeader` becomes `parseHeaderLedger` in one and `parseHeaderRoute` in another, while plain names such as
    `parse` stay common. A last line of blanks makes every file distinct, so that nothing is parsed only once.
    """

    def __init__(self, corpora: Path, max_bytes: int):
        self._corpora = corpora
        self._paths = [
            path
            for path in sorted(corpora.rglob("*"))
            if not {".git", "testdata", "node_modules"}.intersection(path.parts)
            and path.is_file()
            and detect_language(path.name, b"")
            and MIN_BYTES <= path.stat().st_size <= max_bytes
        ]
        texts = (path.read_bytes() for path in self._paths[::10])
        words = Counter(word for text in texts for word in set(re.findall(rb"\b[a-z]{4,8}\b", text)))
        self._marks = sorted(words, key=lambda word: (-words[word], word))[:MARKS]

    def files_of(self, number):
        chance, renamed = random.Random(number), {}

        def own(found):
            name = found[0]
            if name not in renamed:
                mark = chance.choice(self._marks)
                mark = b"_" + mark.upper() if name.isupper() else b"_" + mark if b"_" in name else mark.title()
                renamed[name] = name + mark if chance.random() < OWN_SHARE else name
            return renamed[name]

        start = chance.randrange(max(len(self._paths) - FILES, 1))
        blanks = f"{number:b}".replace("0", " ").replace("1", "\t").encode()
        return {
            path.relative_to(self._corpora).as_posix(): b"%s\n%s\n" % (COMPOUND.sub(own, path.read_bytes()), blanks)
            for path in self._paths[start : start + FILES]
        }
