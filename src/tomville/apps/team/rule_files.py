"""Keeps the team rules between two markers in the files that agents read, and leaves the rest alone."""

import codecs
from pathlib import Path

from tomville.base.errors import Problem
from tomville.base.paths import Ville

FILES = ("AGENTS.md", "CLAUDE.md")

_BEGIN = b"<!-- tomville:begin -->"
_END = b"<!-- tomville:end -->"


def planned(ville: Ville, rules: str) -> dict[Path, bytes]:
    """Each file's new content. One file that is a link to the other counts once."""
    contents = {}
    for path in (ville.root / name for name in FILES):
        if not ville.holds(path):
            raise Problem(
                "outside_project", f"{path} is a link to a file outside the project. Use --no-rules."
            )
        contents[path.resolve()] = _with_rules(path, path.read_bytes() if path.exists() else b"", rules)
    return contents


def _with_rules(path: Path, content: bytes, rules: str) -> bytes:
    """Works on bytes, so that whatever encoding and line ends the rest has, it stays as it is."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise Problem("rules_file", f"{path} is UTF-16, which agents cannot read. Save it as UTF-8.")
    newline = b"\r\n" if b"\r\n" in content else b"\n"
    block = _BEGIN + f"\n{rules}".encode().replace(b"\n", newline) + _END
    if _BEGIN not in content and _END not in content:
        gap = newline * (2 - content.endswith(newline) - content.endswith(newline * 2)) if content else b""
        return content + gap + block + newline
    before, _, rest = content.partition(_BEGIN)
    if content.count(_BEGIN) != 1 or content.count(_END) != 1 or _END not in rest:
        raise Problem(
            "rules_file",
            f"{path} must have one {_BEGIN.decode()} and, after it, one {_END.decode()}. "
            "Mend or remove them.",
        )
    return before + block + rest.partition(_END)[2]
