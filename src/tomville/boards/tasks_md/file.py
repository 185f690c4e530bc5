"""Reads and replaces the file, by its real path."""

import errno
import os
import zlib
from pathlib import Path

from tomville.base import linkless
from tomville.base.errors import Problem

LARGEST_BYTES = 8 * 1024 * 1024


def read(path: Path) -> bytes | None:
    """None if there is no file."""
    try:
        content = linkless.read(path, LARGEST_BYTES + 1)
    except linkless.NotAFile:
        raise Problem("board_unreadable", f"{path} is not a file.") from None
    return content and _within_limit(path, content)


def decoded(path: Path, content: bytes) -> str:
    try:
        if b"\0" not in content:
            return content.decode()
    except UnicodeDecodeError:
        pass
    raise Problem("board_unreadable", f"{path} is not UTF-8 text. Save it as UTF-8.")


def version_of(content: bytes | None) -> str:
    """By content, since two saves can share a time and a size."""
    return "missing" if content is None else f"{len(content)} {zlib.crc32(content)}"


def replace(path: Path, old: bytes | None, new: bytes) -> bool:
    """False if somebody else has saved it since `old` was read."""
    if old is not None and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    draft = f".{path.name}.{os.urandom(4).hex()}.tmp"
    return linkless.replace(path, _within_limit(path, new), draft, lambda: read(path) == old)


def _within_limit(path: Path, content: bytes) -> bytes:
    if len(content) > LARGEST_BYTES:
        raise Problem("too_large", f"{path} has outgrown the limit of 8 MiB. Delete its finished rows.")
    return content
