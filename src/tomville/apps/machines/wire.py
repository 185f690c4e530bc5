"""What two linked villes say to each other, beyond journal events and the results of actions."""

import json
import os
import zlib
from contextlib import nullcontext
from typing import Any

from tomville.actions.context import Context
from tomville.apps.machines import forms
from tomville.apps.messages.crossing import MOST_AT_ONCE
from tomville.base import limits, locks
from tomville.base.errors import WrongUsage
from tomville.base.files import read_record, write_record
from tomville.store import journal
from tomville.store.database import Store

# Raised only by a change that an older Tomville could not work with.
FORMAT = 1
# The type of the line that ends each batch of events in `tmv log --link`.
CHECKPOINT = "link.checkpoint"
MOST_EVENTS = 200

_KEY = forms.matching(r"[!-~]{1,64}")

RECEIPT = forms.record(
    {
        "key": _KEY,
        "state": forms.one_of("queued", "unconfirmed", "delivered", "returned"),
        "reason": forms.line(400),
    }
)
RECEIPTS = forms.listed(RECEIPT, MOST_AT_ONCE * 2)
LETTERS = forms.listed(
    forms.record(
        {
            "key": _KEY,
            "from": forms.sender,
            "to": forms.line(64),
            "text": forms.text(limits.TEXT_BYTES + 1),
        }
    ),
    MOST_AT_ONCE,
)


def ville_id(ctx: Context) -> str:
    """Tells this ville from every other. It outlives the store, and a clone does not have it."""
    file = ctx.ville.private / "id.json"
    if ctx.dry_run or file.exists():
        return str(read_record(file).get("id", ""))
    with locks.acquire(file.with_suffix(".lock"), wait=10) or nullcontext():
        if not file.exists():
            write_record(file, {"id": os.urandom(8).hex()})
    return ville_id(ctx)


def introduction(ctx: Context, machine: str) -> dict[str, Any]:
    """Who is calling, for the ville that is followed under this name."""
    host = os.uname().nodename.lower().partition(".")[0]
    return {"format": FORMAT, "key": f"{ville_id(ctx)}-{machine}", "owner": ctx.owner, "host": host}


def request_in(text: str) -> dict[str, Any]:
    try:
        request = json.loads(text)
    except (ValueError, RecursionError):
        request = None
    if not isinstance(request, dict) or request.get("format") != FORMAT or not _KEY(request.get("key")):
        raise WrongUsage("That is not what this Tomville expects of a linked ville. Use one version on both.")
    return request


def is_same_journal(store: Store, seq: int, mark: object) -> bool:
    """An event that was pruned cannot vouch for it. Starting afresh then would skip what was kept."""
    found = mark_of(store, seq)
    return found == mark or (not found and 0 < seq <= journal.whole_after(store))


def mark_of(store: Store, seq: int) -> int:
    """Differs if the journal is no longer the one that had this event."""
    row = store.row("SELECT time, type, data FROM journal WHERE seq = ?", seq)
    return zlib.crc32(json.dumps([str(column) for column in row]).encode()) if row else 0
