"""Splits a shell script into its simple commands. Quotes are removed; nothing is expanded or run.

Not shlex, which cannot tell a quoted `;` from a real one, and knows neither here-documents nor `\\$`.
"""

import re
from collections.abc import Iterator

# An agent waits for this. Here-documents that feed a command are skipped, and do not count.
_LONGEST = 64 * 1024

_MARK = r"""<<-?[ \t]*['"\\]?(?P<mark>[A-Za-z_][\w-]*+)['"]?"""
_BETWEEN_WORDS = re.compile(
    rf"""(?:[ \t\r]|\\\n)++ | \#.*+
    | {_MARK}
    | (?P<redirection>(?:[0-9]|&)?[<>]++[&|]?)
    | (?P<capture>[A-Za-z_]\w*+="\$\()
    | (?P<operator>[();|&\n])""",
    re.VERBOSE,
)
_PIECE_OF_A_WORD = re.compile(
    # The first is how agents pass a long text as one argument.
    rf""" "\$\(cat\ +{_MARK}\ *\n(?P<document>.*?)(?:^\t*+(?P=mark)\n\s*+\)"|\Z)
    | '(?P<single>[^']*+)'
    | \$'(?P<dollar>(?:[^'\\]|\\.)*+)'
    | "(?P<double>(?:[^"\\]|\\.)*+)"
    | \\\n | \\(?P<escaped>.)
    | (?P<bare>[^ \t\r\n();|&<>'"\\$]++|\$)""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_ESCAPES = {"n": "\n", "t": "\t", "\\": "\\", "'": "'", '"': '"'}


def simple_commands(script: str) -> Iterator[list[str]]:
    """The words of each command, without redirections. A quote that is never closed ends the script."""
    words: list[str] = []
    marks: list[str] = []
    at, end, captures, is_redirected = 0, _LONGEST, 0, False
    while at < min(end, len(script)):
        if not (found := _BETWEEN_WORDS.match(script, at, end)):
            word, at = _word_at(script, at, end)
            if word is None:
                return
            words += [] if is_redirected else [word]
            is_redirected = False
            continue
        at = found.end()
        if found["mark"]:
            marks.append(found["mark"])
        elif found["redirection"]:
            is_redirected = True
        elif found["capture"] or found["operator"]:
            if words:
                yield words
            words, captures = [], captures + bool(found["capture"])
            if captures and script.startswith(')"', found.start()):
                at, captures = at + 1, captures - 1
            elif found[0] == "\n" and marks:
                after = _after_documents(script, at, marks)
                at, end, marks = after, end + after - at, []
    if words and at >= len(script):
        yield words


def _word_at(script: str, at: int, end: int) -> tuple[str | None, int]:
    """The word, and where it ends. None if a quote in it stays open."""
    pieces = []
    while piece := _PIECE_OF_A_WORD.match(script, at, end):
        if piece["document"] is not None and not piece[0].endswith(')"'):
            return None, at
        pieces.append(_unquoted(piece))
        at = piece.end()
    return None if script.startswith(("'", '"', "\\"), at) else "".join(pieces), at


def _unquoted(piece: re.Match[str]) -> str:
    match piece.lastgroup:
        case None:
            return ""
        case "document":
            return piece["document"].rstrip("\n")
        case "dollar":
            return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), piece["dollar"])
        case "double":
            return re.sub(r'\\(?:([$`"\\])|\n)', r"\1", piece["double"])
        case kind:
            return piece[kind]


def _after_documents(script: str, at: int, marks: list[str]) -> int:
    """One that is never closed runs to the end of the script, as in a shell."""
    for mark in marks:
        if not (closing := re.compile(rf"\n\t*+{re.escape(mark)}\r?$", re.MULTILINE).search(script, at - 1)):
            return len(script)
        at = closing.end() + 1
    return at
