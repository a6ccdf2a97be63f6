"""The test files of an answer, as text."""

from collections.abc import Iterator, Sequence

from symhive.features.analysis.suite.selection import IN_COMMAND, Selected
from symhive.runtime.answer import Detail

RESULTS_PER_FILE = 10  # the text names one test file for so many of `max_results`


def selection_lines(files: Sequence[Selected], command: str, most: int, detail: Detail) -> Iterator[str]:
    """The command names the first few, so they are not listed again."""
    in_command = min(IN_COMMAND, len(files)) if command else 0
    shown = max(most if detail > Detail.NAME else 0, IN_COMMAND)
    rest = [each.path for each in files[in_command:shown]]
    if len(files) > shown:
        rest.append(f"{len(files) - shown} more (raise max_results)")
    if files:
        yield f"{len(files)} test files may run it, likeliest first" + f": {command}" * bool(command)
    if rest:
        yield f" {'then ' * bool(command)}{', '.join(rest)}"
