"""Reads and replaces a file by its real path. No link is followed: an agent could have just planted it."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

# With O_PATH, a folder on the way need not be readable.
_FOLDER = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY | os.O_NOFOLLOW


class NotAFile(Exception):
    """A folder, a pipe or the like has the file's name."""


def read(path: Path, most_bytes: int) -> bytes | None:
    """The file's start; None if there is no file."""
    with suppress(FileNotFoundError), _folder_of(path) as folder:
        descriptor = _open(folder, path.name, os.O_RDONLY)
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            os.close(descriptor)
            raise NotAFile
        with open(descriptor, "rb") as file:
            return file.read(most_bytes)
    return None


def replace(path: Path, content: bytes, draft: str, is_untouched: Callable[[], bool]) -> bool:
    """Writes a file named `draft` beside it, and moves that into its place unless it has been touched."""
    with _folder_of(path, make=True) as folder:
        try:
            with open(draft, "xb", opener=partial(_open, folder)) as file:
                with suppress(FileNotFoundError):
                    os.fchmod(file.fileno(), os.lstat(path.name, dir_fd=folder).st_mode & 0o777)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            # As late as can be, since an editor takes no lock.
            if not is_untouched():
                return False
            os.replace(draft, path.name, src_dir_fd=folder, dst_dir_fd=folder)
            return True
        finally:
            discard(path.with_name(draft))


def discard(path: Path) -> None:
    with suppress(OSError), _folder_of(path) as folder:
        os.unlink(path.name, dir_fd=folder)


def _open(folder: int, name: str, flags: int) -> int:
    # Without O_NONBLOCK, a pipe of that name would hang every command.
    return os.open(name, flags | os.O_NOFOLLOW | os.O_NONBLOCK, 0o666, dir_fd=folder)


@contextmanager
def _folder_of(path: Path, *, make: bool = False) -> Iterator[int]:
    folder = os.open(path.anchor, _FOLDER)
    try:
        for name in path.parts[1:-1]:
            # Where a sandbox forbids writing, `mkdir` may say so even of a folder that exists.
            if make and not os.access(name, os.F_OK, dir_fd=folder):
                with suppress(FileExistsError):
                    os.mkdir(name, dir_fd=folder)
            parent, folder = folder, os.open(name, _FOLDER, dir_fd=folder)
            os.close(parent)
        yield folder
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        os.close(folder)
