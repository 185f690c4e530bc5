"""Brings the log up to date with the files: saves made in an editor, and writes that were cut short."""

import json
import os
import time
import zlib
from contextlib import nullcontext, suppress
from typing import BinaryIO

from tomville.actions.context import Context
from tomville.apps.docs import disk, history
from tomville.apps.docs.history import Change
from tomville.apps.docs.places import NOTES, Place, Places
from tomville.base import clock, files, locks
from tomville.base.errors import Problem
from tomville.base.names import UNKNOWN
from tomville.store import journal

# Docs share this many lock files.
_LOCKS = 64
_READER_WAIT_SECONDS = 2
# A file this young may be half saved.
_SETTLE_SECONDS = 0.3
# Set once the notes have been looked through. From then on, one that is not known is new.
_BASELINE = "docs:baseline"


def lock(ctx: Context, doc: Place, wait: float) -> BinaryIO | None:
    number = zlib.crc32(doc.path.casefold().encode()) % _LOCKS
    # Opening the store makes its folder, with the rules that keep git out of it.
    return locks.acquire(ctx.store.path.with_name(f"doc-{number}.lock"), wait=wait)


def look(ctx: Context, doc: Place) -> str | None:
    """The doc's text, kept so that it can be an edit's base. None if there is no such file."""
    if ctx.dry_run:
        return disk.read(doc)
    with (held := lock(ctx, doc, _READER_WAIT_SECONDS)) or nullcontext():
        text = disk.read(doc)
        if held:
            notice(ctx, doc, text)
        elif text is not None:
            # The writer that is holding the lock sees to the log.
            history.keep(ctx, doc, text)
    return text


def notice(ctx: Context, doc: Place, text: str | None) -> None:
    """Call it under the doc's lock, with the text that was read there."""
    version = None if text is None else disk.version_of(text)
    known = history.known(ctx, doc)
    if known and known["pending"] is not None:
        _settle(ctx, doc, known["pending"], version)
        known = history.known(ctx, doc)
    before = known["version"] if known else ""
    if text is None or version == before:
        if known and bool(known["is_gone"]) != (text is None):
            history.mark(ctx, doc, is_gone=text is None, stamp="")
        return
    is_new = doc.is_note and journal.cursor(ctx.store, _BASELINE)
    op = "edit" if before else "new" if is_new else "seen"
    who = ctx.caller if op == "seen" else f"{UNKNOWN if doc.worktree else ctx.owner} (editor)"
    with ctx.store.transaction():
        after = history.keep(ctx, doc, text)
        history.record(ctx, doc, Change(who, op, "", before, after, known["own_markers"] if known else None))


def look_through_notes(ctx: Context) -> None:
    """Logs what was saved in notes/ outside Tomville. The first time, it only learns what is there."""
    places = Places(ctx)
    folder = places.resolved(NOTES)
    if ctx.dry_run or not ctx.settings["apps.docs"] or not folder or not folder.is_note:
        return
    query = "SELECT path, stamp FROM docs WHERE worktree = '' AND path GLOB ? AND NOT is_gone"
    stamps = {str(row["path"]): row["stamp"] for row in ctx.store.rows(query, f"{NOTES}/*")}
    found = {doc: _stamp_of(doc) for doc in places.docs_in(folder)}
    changed = {doc: stamp for doc, stamp in found.items() if stamps.pop(doc.path, None) != stamp}
    if any(map(_is_young, changed)):
        time.sleep(_SETTLE_SECONDS)
    for doc, stamp in changed.items():
        if _stamp_of(doc) == stamp:
            _look_at(ctx, doc, stamp)
    for path in stamps:
        if not os.path.lexists(folder.project / path):
            history.mark(ctx, folder._replace(path=path), is_gone=True, stamp="")
    if not journal.cursor(ctx.store, _BASELINE):
        journal.move_cursor(ctx.store, _BASELINE, 1)


def _stamp_of(doc: Place) -> str:
    with suppress(OSError):
        return files.version_of(doc.file)
    return ""


def _is_young(doc: Place) -> bool:
    with suppress(OSError):
        return clock.since(doc.file.stat().st_mtime) < _SETTLE_SECONDS
    return False


def _look_at(ctx: Context, doc: Place, stamp: str) -> None:
    if held := lock(ctx, doc, _READER_WAIT_SECONDS):
        with held:
            text = None
            # A file that is no doc, or cannot be read, is refused in words when somebody asks for it.
            with suppress(Problem, OSError):
                text = disk.read(doc)
            if text is not None:
                notice(ctx, doc, text)
            history.mark(ctx, doc, stamp=stamp)


def _settle(ctx: Context, doc: Place, pending: str, version: str | None) -> None:
    """If the killed writer had replaced the file, the change is its. Otherwise it never happened."""
    disk.discard_draft(doc)
    # An agent can write any row, and a bad one must not block the doc.
    with suppress(ValueError, TypeError, RecursionError, Problem):
        if (change := Change(*json.loads(pending))).after == version:
            history.record(ctx, doc, change)
    history.mark(ctx, doc, pending=None)
