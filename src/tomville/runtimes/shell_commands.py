"""Splits a shell script into its simple commands. Quotes are removed; nothing is expanded or run."""

import io
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress

# shlex reads a character at a time, and an agent waits for this.
_LONGEST = 64 * 1024

_OPERATORS = "();<>|&\n"
_REDIRECTION = re.compile(r"&?[<>]+[&|]?")
# An unclosed document runs to the end of the script, as in a shell.
_DOCUMENT = (
    r"""<<(?<!<<<)-?[ \t]*['"\\]?(?P<mark>[A-Za-z_][\w-]*+)['"]?(?P<rest>[^\n]{0,1000}+)"""
    r"(?P<body>\n.*?)??(?:\n\t*(?P=mark)$|\Z)"
)
# "$(cat <<EOF ...)" is how agents pass a long text as one argument.
_DOCUMENT_OR_TEXT = re.compile(rf'(?P<cat>"\$\(cat +)?{_DOCUMENT}(?(cat)(?:\s*\)")?)', re.DOTALL | re.M)
_QUOTED_CAPTURE = re.compile(r'="(\$\(.{0,1000}\))"')


class _Script(io.StringIO):
    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        """shlex skips a comment with this, and must be left the line break that ends the command."""
        line = super().readline(size)
        self.seek(self.tell() - line.endswith("\n"))
        return line


def simple_commands(script: str) -> Iterator[list[str]]:
    """The words of each command, without redirections. A quote that is never closed ends the script."""
    words: list[str] = []
    tokens = _tokens(script)
    with suppress(ValueError):
        for token in tokens:
            if _REDIRECTION.fullmatch(token):
                # In `2>&1`, neither number is an argument.
                words = words[:-1] if words[-1:] in (["1"], ["2"]) else words
                next(tokens, None)
            elif not token or token.strip(_OPERATORS):
                words.append(token)
            elif words:
                yield words
                words = []


def _tokens(script: str) -> shlex.shlex:
    """First rewrites what shlex does not know: here-documents, NAME="$(...)" and continued lines."""
    script = _DOCUMENT_OR_TEXT.sub(
        lambda found: shlex.quote((found["body"] or "").strip()) if found["cat"] else found["rest"], script
    )
    script = _QUOTED_CAPTURE.sub(r"=\1", script[:_LONGEST]).replace("\\\n", "")
    lexer = shlex.shlex(_Script(f"{script}\n"), posix=True, punctuation_chars=_OPERATORS)
    lexer.whitespace, lexer.whitespace_split = " \t\r", True
    return lexer
