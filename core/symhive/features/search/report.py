"""A question's text in its parts. A bug report says what is wrong in its title, and the rest says less and less."""

import re

from symhive.features.search.traces import read_traces

MAX_QUESTION_WORDS, MAX_NOTE_WORDS = 40, 15  # a text with more, in one line and in several, is read as a report
MAX_TITLE_LENGTH, LEAD_LENGTH = 200, 500
SENTENCE_WORDS = 12
INNERMOST = 3  # so many frames speak for a trace that comes without a sentence
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)  # what an issue template tells the reporter
_ADDRESS = re.compile(r"https?://\S+|\b[0-9a-f]{12,}\b|\b0x\w+")
_VERSION = re.compile(r".{0,40}?\d+\.\d+\.\d+\S*|[\w-]+ *: *None")  # a line in a list of what is installed
_CODE_MARGINS = ("  ", "\t\t", ">>>", "$ ", "#")
_SPOKEN_WORD = re.compile(r"(?<![\w.])[^\W\d_]++(?= )")
_SENTENCE_END = re.compile(r"(?<=\w\w[.?!]) ")
_OPENS_TRACE = re.compile(r"(?i)(?:stack ?)?(?:back ?)?trace(?:back)?(?: \(.*\))?:?")


class Report:
    """A short question is its own title, and has no other part."""

    def __init__(self, text: str) -> None:
        text = _COMMENT.sub("", text).strip() or text
        self.frames, lines = read_traces(text)
        self.outside_traces = "\n".join(lines)
        most_words = MAX_NOTE_WORDS if len(lines) > 1 else MAX_QUESTION_WORDS
        self.is_long = bool(self.frames) or len(text.split()) > most_words
        self.title = self.prose = self.whole = text
        self._words_beside_title = 0
        if self.is_long:
            self._divide([_ADDRESS.sub("", line).rstrip() for line in lines])

    def _divide(self, lines: list[str]) -> None:
        self.title = _title(lines)
        sentences = [each for each in dict.fromkeys(_prose(lines)) if each != self.title]
        self._words_beside_title = sum(len(each.split()) for each in sentences)
        # A frame's folders are another machine's, but its function may be a word of ours, even where no file fits.
        called = [name for frame in self.frames for name in frame.names[-1:]]
        self.prose = "\n".join([self.title, *(sentences or called[:INNERMOST])])
        self.whole = "\n".join([*(each for each in lines if each == self.title or not _is_version(each)), *called])

    @property
    def kind(self) -> str:
        return "report" if self.is_long else "question"

    @property
    def lead(self) -> str:
        return self.prose[:LEAD_LENGTH]

    @property
    def bareness(self) -> float:
        """1 if it has no sentence beside its title, as a pasted stack trace has none. It falls fast with each."""
        return 1 / (1 + (self._words_beside_title / SENTENCE_WORDS) ** 2)


def _is_version(line: str) -> bool:
    return len(line) < MAX_TITLE_LENGTH and _VERSION.fullmatch(line) is not None


def _title(lines: list[str]) -> str:
    """The first line that says something. In a bare stack trace, that is the error."""
    said = (each for each in lines if not each.startswith((" ", "\t", "```")) and not _OPENS_TRACE.fullmatch(each))
    first = next((each for each in said if each and not _is_heading(each)), "")
    return first if len(first) <= MAX_TITLE_LENGTH else _SENTENCE_END.split(first, maxsplit=1)[0][:MAX_TITLE_LENGTH]


def _is_heading(line: str) -> bool:
    """Such as `### Describe the bug`, where the text comes without its title."""
    return line.startswith(("##", "**")) and len(line.split()) < 6


def _prose(lines: list[str]) -> list[str]:
    found, is_fenced = [], False
    for line in lines:
        is_fenced ^= line.count("```") == 1
        if not is_fenced and not line.startswith(_CODE_MARGINS) and len(_SPOKEN_WORD.findall(line)) >= 4:
            found.append(line)
    return found
