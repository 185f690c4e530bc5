"""Changes a doc: under its lock, against what the file holds now, and so that a kill loses nothing."""

import json
import os
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import Any, NamedTuple

from tomville.actions.context import Context
from tomville.apps.docs import disk, history, lines, noticing
from tomville.apps.docs.differences import unified
from tomville.apps.docs.history import Change
from tomville.apps.docs.merging import Merge, marker_lines
from tomville.apps.docs.places import Place
from tomville.base.errors import Conflict, Problem

_LOCK_SECONDS = 60
_ATTEMPTS = 5
_LONGEST_CLASH = 4000


class Draft(NamedTuple):
    text: str
    # Whether somebody else had changed the doc since the edit's base.
    merged: bool = False
    # As in the table `docs`.
    own_markers: int | None = None


def write(
    ctx: Context, doc: Place, op: str, section: str, draft_from: Callable[[str | None], Draft]
) -> dict[str, Any]:
    """`draft_from` gets the file's text, or None if there is no file."""
    with _turn(ctx, doc):
        for _ in range(_ATTEMPTS):
            now = disk.read(doc)
            noticing.notice(ctx, doc, now)
            was_conflicted = now is not None and own_markers(ctx, doc) is not None
            if was_conflicted and op in ("edit", "revert"):
                raise Conflict(
                    "conflicted",
                    f"{doc.path} is conflicted. Fix what stands between the markers in {doc.file} with an "
                    f"editor, then run `tmv doc resolve {doc.path}`.",
                )
            draft = draft_from(now)
            before, after = "" if now is None else disk.version_of(now), disk.version_of(draft.text)
            change = Change(ctx.caller, op, section, before, after, draft.own_markers)
            is_change = before != after or was_conflicted
            if not is_change or _commit(ctx, doc, now, draft.text, change):
                break
        else:
            raise Conflict("conflict", f"Another program keeps saving {doc.path}. Try again.")
    history.write_copy(ctx)
    return {
        "path": doc.path,
        "version": after,
        "before": before,
        "op": op,
        "section": section,
        "changed": is_change,
        "merged": draft.merged,
        "conflicted": draft.own_markers is not None,
    }


def own_markers(ctx: Context, doc: Place) -> int | None:
    """None unless the doc is conflicted."""
    known = history.known(ctx, doc)
    return known["own_markers"] if known and isinstance(known["own_markers"], int) else None


def merged_draft(doc: Place, base: str, now: str, merge: Merge, *, with_markers: bool) -> Draft:
    if merge.clashes and not with_markers:
        versions = [f"{doc.path} {disk.version_of(text)}" for text in (base, now)]
        theirs = unified(lines.split(base), merge.clashes, *versions).rstrip("\n")
        cut = "\n…" * (len(theirs) > _LONGEST_CLASH)
        raise Conflict(
            "conflict",
            f"Somebody else changed the same lines of {doc.path}, so nothing was written. Read it again and "
            f"redo your edit. Their change:\n{theirs[:_LONGEST_CLASH]}{cut}",
        )
    return Draft(
        lines.rewritten(now, merge.lines),
        merged=base != now,
        own_markers=len(marker_lines(merge.lines)) - 2 * merge.conflicts if merge.conflicts else None,
    )


def _turn(ctx: Context, doc: Place) -> AbstractContextManager[object]:
    if ctx.dry_run:
        return ctx.store.transaction(keep=False)
    if held := noticing.lock(ctx, doc, _LOCK_SECONDS):
        return held
    raise Problem("doc_busy", f"Another command has been writing {doc.path} for a minute. Try again.")


def _commit(ctx: Context, doc: Place, old: str | None, new: str, change: Change) -> bool:
    if new != old:
        disk.decoded(new.encode(), f"{doc.path} with this change")
        if old is not None and not os.access(doc.file, os.W_OK):
            raise Problem("read_only", f"{doc.file} is read-only here.")
        # The file and the store cannot commit together, so the store hears of the change first.
        with ctx.store.transaction():
            history.keep(ctx, doc, new)
            history.mark(ctx, doc, pending=json.dumps(change))
        if not ctx.dry_run and not disk.replace(doc, old, new):
            return False
        # It is done, so a full disk must not make it look undone. The next command logs what is pending.
        with suppress(Problem):
            history.record(ctx, doc, change)
    else:
        history.record(ctx, doc, change)
    return True
