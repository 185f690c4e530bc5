"""Reads and replaces a doc's file. No link is followed: an agent could plant one after the path's check."""

import hashlib
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tomville.apps.docs.places import Place
from tomville.base.errors import Problem

DOC_BYTES = 8 * 1024 * 1024


def version_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def decoded(content: bytes, name: str) -> str:
    """The exact text, with its byte order mark and line ends."""
    if len(content) > DOC_BYTES:
        raise Problem("too_large", f"{name} is over the limit of {DOC_BYTES // 2**20} MiB for a doc.")
    with suppress(UnicodeDecodeError):
        if b"\0" not in content:
            return content.decode()
    raise Problem("not_text", f"{name} is not UTF-8 text. Save it as UTF-8.")


def read(doc: Place) -> str | None:
    """None if there is no such file."""
    with suppress(FileNotFoundError), _folder_of(doc) as folder:
        return _read(doc, folder)
    return None


def replace(doc: Place, old: str | None, new: str) -> bool:
    """Call it under the doc's lock. False if the file is no longer `old`: an editor takes no lock."""
    name, draft = doc.file.name, _draft_of(doc)
    with _folder_of(doc, make=True) as folder:
        try:
            discard_draft(doc)
            with open(
                os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666, dir_fd=folder), "wb"
            ) as file:
                with suppress(FileNotFoundError):
                    os.fchmod(file.fileno(), os.lstat(name, dir_fd=folder).st_mode & 0o777)
                file.write(new.encode())
                file.flush()
                os.fsync(file.fileno())
            if _read(doc, folder) != old:
                return False
            os.replace(draft, name, src_dir_fd=folder, dst_dir_fd=folder)
            return True
        finally:
            discard_draft(doc)


def discard_draft(doc: Place) -> None:
    with suppress(OSError), _folder_of(doc) as folder:
        os.unlink(_draft_of(doc), dir_fd=folder)


def _draft_of(doc: Place) -> str:
    return f".tmv-{version_of(doc.path)}.tmp"


def _read(doc: Place, folder: int) -> str | None:
    try:
        descriptor = os.open(doc.file.name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise Problem("not_a_doc", f"{doc.path} is not an ordinary file.")
    with open(descriptor, "rb") as file:
        return decoded(file.read(DOC_BYTES + 1), doc.path)


@contextmanager
def _folder_of(doc: Place, *, make: bool = False) -> Iterator[int]:
    flags = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
    folder = os.open(doc.project, flags)
    try:
        for name in doc.path.split("/")[:-1]:
            if make:
                with suppress(FileExistsError):
                    os.mkdir(name, dir_fd=folder)
            parent, folder = folder, os.open(name, flags, dir_fd=folder)
            os.close(parent)
        yield folder
    except OSError as error:
        error.filename = str(doc.file)
        raise
    finally:
        os.close(folder)
