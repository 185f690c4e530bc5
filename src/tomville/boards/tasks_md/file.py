"""Reads and replaces the file, by its real path. No link is followed: an agent could have just planted it."""

import errno
import os
import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from tomville.base.errors import Problem

LARGEST_BYTES = 8 * 1024 * 1024

# With O_PATH, a folder on the way need not be readable.
_FOLDER = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY | os.O_NOFOLLOW


def read(path: Path) -> bytes | None:
    """None if there is no file."""
    with (
        suppress(FileNotFoundError),
        _folder_of(path) as folder,
        open(path.name, "rb", opener=partial(_open, folder)) as file,
    ):
        if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            raise Problem("board_unreadable", f"{path} is not a file.")
        return _within_limit(path, file.read(LARGEST_BYTES + 1))
    return None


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
    with _folder_of(path, make=True) as folder:
        try:
            with open(draft, "xb", opener=partial(_open, folder)) as file:
                with suppress(FileNotFoundError):
                    os.fchmod(file.fileno(), os.lstat(path.name, dir_fd=folder).st_mode & 0o777)
                file.write(_within_limit(path, new))
                file.flush()
                os.fsync(file.fileno())
            # As late as can be, since an editor takes no lock.
            if is_untouched := read(path) == old:
                os.replace(draft, path.name, src_dir_fd=folder, dst_dir_fd=folder)
            return is_untouched
        finally:
            with suppress(OSError):
                os.unlink(draft, dir_fd=folder)


def _open(folder: int, name: str, flags: int) -> int:
    # Without O_NONBLOCK, a pipe of that name would hang every command.
    return os.open(name, flags | os.O_NOFOLLOW | os.O_NONBLOCK, 0o666, dir_fd=folder)


@contextmanager
def _folder_of(path: Path, *, make: bool = False) -> Iterator[int]:
    folder = os.open(path.anchor, _FOLDER)
    try:
        for name in path.parts[1:-1]:
            if make and not os.access(name, os.F_OK, dir_fd=folder):
                os.mkdir(name, dir_fd=folder)
            parent, folder = folder, os.open(name, _FOLDER, dir_fd=folder)
            os.close(parent)
        yield folder
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        os.close(folder)


def _within_limit(path: Path, content: bytes) -> bytes:
    if len(content) > LARGEST_BYTES:
        raise Problem("too_large", f"{path} has outgrown the limit of 8 MiB. Delete its finished rows.")
    return content
