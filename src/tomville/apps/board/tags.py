"""The tag by which other villes know this one on GitHub. It gives away nothing about the machine."""

import hashlib
import os
from contextlib import nullcontext

from tomville.actions.context import Context
from tomville.apps.tasks import villes
from tomville.base import locks
from tomville.base.files import read_record, write_record

_LOCK_SECONDS = 5


def own_tag(ctx: Context) -> str:
    """The same after the project is moved or cloned afresh, and another in a copy on another machine."""
    return hashlib.sha256(f"{_salt(ctx)} {first_key(ctx)}".encode()).hexdigest()[: villes.TAG_DIGITS]


def first_key(ctx: Context) -> str:
    return str(ctx.store.value("SELECT first_key FROM mirrors WHERE first_key IS NOT NULL") or ctx.ville.key)


def _salt(ctx: Context) -> str:
    """One for all of the owner's villes on this machine."""
    record = ctx.ville.private.with_name("salt.json")
    if not read_record(record):
        record.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with locks.acquire(record.with_suffix(".lock"), wait=_LOCK_SECONDS) or nullcontext():
            write_record(record, read_record(record) or {"salt": os.urandom(16).hex()})
    return str(read_record(record)["salt"])
