"""Finds the questions in an agent's final message."""

import re
from itertools import islice

from tomville.base.text import one_line

# A question mark in any of these asks the reader nothing. Each alternative is bounded, so none can run away.
_NOT_PROSE = re.compile(
    r"""
    ^[ \t]*(?P<fence>```+|~~~+).*(?:\n.*)*?(?:\n[ \t]*(?P=fence).*|\Z)   # a fenced block
    | ^[ \t]*>.*                                                        # a quoted line
    | (?<=\n\n)(?:(?:[ ]{4}|\t)(?![ \t]*(?:[-*+]|\d+[.)])[ ]).*\n?)+    # an indented block
    | (?P<ticks>`{1,3})[^`\n].{0,500}?(?P=ticks)                        # code in a line
    | \b(?:[a-z][a-z0-9+.-]{0,20}://|www\.)\S*[^\s?*_)]                 # an address
    | "[^"\n]{0,500}" | “[^”]{0,500}” | «[^»]{0,500}» | 「[^」]{0,500}」
    | (?<!\w)['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w)){0,500}['’](?!\w)
    """,
    re.MULTILINE | re.VERBOSE,
)
# A sentence that ends in a question mark, as against the one in `a?.b` or `x ? y : z`.
_QUESTION_END = re.compile(
    r"(?<=\S)\?!?(?=[*_)\]]*[.,]?(?:\s|$))|(?<=\w)[  ]\?(?=[*_)]*$)|[？؟]", re.MULTILINE
)
_SENTENCE_END = re.compile(r"[.!?:][*_)]*\s+|[。！？\n]")
_LONGEST_SENTENCE = 600
_MOST_QUESTIONS = 50


def questions_in(text: str) -> list[str]:
    """The sentences that ask something, as they are written."""
    prose = _NOT_PROSE.sub(lambda found: re.sub(r"[^\n]", "x", found[0]), text)
    questions = []
    for mark in islice(_QUESTION_END.finditer(prose), _MOST_QUESTIONS):
        window = max(0, mark.start() - _LONGEST_SENTENCE)
        start = max(
            (end.end() for end in _SENTENCE_END.finditer(prose, window, mark.start())), default=window
        )
        questions.append(text[start : mark.end()].lstrip("-*_#> \t"))
    return questions


def summary_of(message: str) -> str:
    return one_line(" ".join(questions_in(message)) or message, 120)
