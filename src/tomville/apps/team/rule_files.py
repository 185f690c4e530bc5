"""Keeps the team rules between two markers in the files that agents read, and leaves the rest alone."""

import codecs
import re
from contextlib import suppress
from pathlib import Path

from tomville.base.errors import Problem
from tomville.base.files import write_atomically
from tomville.base.paths import Ville

FILES = ("AGENTS.md", "CLAUDE.md")

_START = b"<!-- tomville:start -->"
_END = b"<!-- tomville:end -->"
# On a line of its own, so that a sentence may mention one.
_MARKER = re.compile(rb"(?<![^\r\n])(?:%b)?[ \t]*(%b|%b)[ \t]*(?![^\r\n])" % (codecs.BOM_UTF8, _START, _END))
# Claude Code reads AGENTS.md only where there is no CLAUDE.md, so one that we make has to import it.
_IMPORT = "@AGENTS.md"


def with_rules(ville: Ville, rules: str) -> dict[Path, bytes]:
    """The new content of each file that lacks these rules. Bytes, so that the rest keeps its encoding."""
    changed = {}
    for path, content in _contents(ville).items():
        newline = b"\r\n" if b"\r\n" in content else b"\n"
        before, block, after = _split(path, content)
        imports = _IMPORT.encode() in block.split() or (path.name == "CLAUDE.md" and not content)
        text = f"\n{_IMPORT}\n\n{rules}" if imports else f"\n{rules}"
        if not block:
            gap = 2 - content.endswith(newline) - content.endswith(newline * 2) if content else 0
            before, after = content + newline * gap, newline
        wanted = before + _START + text.encode().replace(b"\n", newline) + _END + after
        if wanted != content:
            changed[path] = wanted
    return changed


def without_rules(ville: Ville) -> dict[Path, bytes]:
    """The new content of each file that has rules; empty if it has nothing else."""
    changed = {}
    for path, content in _contents(ville).items():
        before, block, after = _split(path, content)
        if block:
            gapless = re.sub(rb"(?<=\n)\r?\n\Z", b"", before)
            changed[path] = gapless + re.sub(rb"\A[ \t]*\r?\n", b"", after)
    return changed


def renew(ville: Ville, rules: str) -> None:
    """Only in the files that have rules already. One that is refused is left for `doctor` to report."""
    with suppress(Problem):
        marked = without_rules(ville)
        write(ville, {path: content for path, content in with_rules(ville, rules).items() if path in marked})


def write(ville: Ville, contents: dict[Path, bytes]) -> None:
    linked = {path.resolve() for name in FILES if (path := ville.root / name).is_symlink()}
    for path, content in contents.items():
        if content or path in linked:
            write_atomically(path, content)
        else:
            path.unlink()


def _contents(ville: Ville) -> dict[Path, bytes]:
    """One file that is a link to the other counts once."""
    contents = {}
    for path in (ville.root / name for name in FILES):
        if not ville.holds(path):
            raise _refusal(path, "is a link to a file outside the project", "Put a copy in its place")
        content = path.read_bytes() if path.exists() else b""
        if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in content:
            raise _refusal(path, "is UTF-16 or binary, which agents cannot read", "Save it as UTF-8")
        contents[path.resolve()] = content
    return contents


def _split(path: Path, content: bytes) -> tuple[bytes, bytes, bytes]:
    """What comes before our block, the block with its markers, and what comes after."""
    markers = list(_MARKER.finditer(content))
    if not markers:
        return content, b"", b""
    if [marker[1] for marker in markers] != [_START, _END]:
        wanted = f"must have one line {_START.decode()} and, after it, one line {_END.decode()}"
        raise _refusal(path, wanted, "Mend or remove them")
    start, end = markers[0].start(1), markers[1].end(1)
    return content[:start], content[start:end], content[end:]


def _refusal(path: Path, cause: str, fix: str) -> Problem:
    return Problem("rules_file", f"{path} {cause}. {fix}; Tomville has left the file as it is.")
