"""Reads and replaces a doc's file."""

import hashlib
from contextlib import suppress

from tomville.apps.docs.places import Place
from tomville.base import linkless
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
    try:
        content = linkless.read(doc.file, DOC_BYTES + 1)
    except linkless.NotAFile:
        raise Problem("not_a_doc", f"{doc.path} is not an ordinary file.") from None
    return None if content is None else decoded(content, doc.path)


def replace(doc: Place, old: str | None, new: str) -> bool:
    """Call it under the doc's lock. False if the file is no longer `old`."""
    discard_draft(doc)
    return linkless.replace(doc.file, new.encode(), _draft_of(doc), lambda: read(doc) == old)


def discard_draft(doc: Place) -> None:
    """One that a killed writer left."""
    linkless.discard(doc.file.with_name(_draft_of(doc)))


def _draft_of(doc: Place) -> str:
    return f".tmv-{version_of(doc.path)}.tmp"
