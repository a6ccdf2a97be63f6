"""What the analyses share: reading every file once, and keeping what was found.

Reading every file takes seconds in a large repository, and agents save all the time. So an analysis has two steps.
The first reads one file alone, and `PerFile` keeps its findings for as long as any view holds that file's content.
The second combines the findings, and `kept_with_view` keeps its result until the next save.

The invariant is that only whole results are kept. When a question's time is up, the analysis goes on with the files
that it has, and its result is forgotten. The files' findings stay, so the next question carries on from there.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import wraps
from typing import Any, Generic, TypeVar, TypeVarTuple

from msgspec.msgpack import Decoder

from symhive.base.deadline import checked, in_time, was_cut_short
from symhive.base.text import decompress
from symhive.features.search.filters import Filters
from symhive.model.shard import pack
from symhive.resolve.files import language_in
from symhive.snapshot.symbol import File, fetched
from symhive.snapshot.view import View

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

MAX_KEPT_RESULTS = 12  # for each view


class PerFile(Generic[T]):
    """What `read` finds in a file. It may look at that file's path and content, and at nothing else.

    Findings are kept compressed, so they must be plain data of the type `shape`.
    """

    def __init__(self, read: Callable[[File], T], shape: type[T]) -> None:
        self._read = read
        self._decoder = Decoder(shape)

    def of(self, files: Sequence[File]) -> Iterator[tuple[File, T]]:
        """In the order given. Files that there was no time to read are left out."""
        for file in in_time(fetched(file for file in files if self._kept(file) is None)):
            if self._kept(file) is None:  # another question may have got there first
                file.content.notes[self, file.path] = pack(self._read(file))
        for file in checked(files):
            if (packed := self._kept(file)) is not None:
                yield file, self._decoder.decode(decompress(packed))

    def _kept(self, file: File) -> bytes | None:
        return file.content.notes.get((self, file.path))


class _Results:
    def __init__(self, view: View) -> None:
        self.kept: dict[Hashable, Any] = {}


def kept_with_view(analysis: Callable[[View, *Arguments], T]) -> Callable[[View, *Arguments], T]:
    @wraps(analysis)
    def recall(view: View, *arguments: *Arguments) -> T:
        kept, key = view.derived(_Results).kept, (analysis, arguments)
        result: T | None = kept.get(key)
        if result is None:
            result = analysis(view, *arguments)
            if not was_cut_short():
                for oldest in list(kept)[: 1 - MAX_KEPT_RESULTS]:
                    kept.pop(oldest, None)
                kept[key] = result
        return result

    return recall


def code_files(view: View, language: str = "", file_pattern: str = "") -> list[File]:
    scope = Filters.of(view, language=language, file_pattern=file_pattern)
    return [file for _, file in sorted(view.files.items()) if language_in(file).is_code and scope.has_file(file)]
