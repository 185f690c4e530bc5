"""Makes a write that is sent again under the same key count once, across a restart too.

The records are in the owner's private folder, where no sandboxed agent can erase or forge one.
"""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from tomville.base import clock, locks
from tomville.base.errors import Conflict, Problem
from tomville.base.files import read_record, write_record
from tomville.base.paths import Ville
from tomville.base.text import as_json

KEPT_DAYS = 7

_PATIENCE_SECONDS = 60
_SWEEP_SECONDS = 3600


class Repeats:
    def __init__(self, ville: Ville) -> None:
        self._folder = ville.private / "writes"
        self._swept = 0.0

    def once(self, key: str, call: object, write: Callable[[], Any]) -> Any:
        """What `write` gives, or gave the first time. One that is refused leaves its key unused."""
        self._sweep()
        file, digest = self._folder / f"{_digest(key)}.json", _digest(call)
        if not (turn := locks.acquire(file.with_suffix(".lock"), wait=_PATIENCE_SECONDS)):
            raise Conflict("under_way", "The first call with this Idempotency-Key has not ended. Try again.")
        with turn:
            if record := read_record(file):
                return _result_in(record, digest)
            write_record(file, {"call": digest})
            try:
                result = write()
            except Problem:
                file.unlink()
                raise
            # It is done, so a full disk must not make it look undone.
            with suppress(OSError):
                write_record(file, {"call": digest, "result": json.loads(as_json(result))})
            return result

    def _sweep(self) -> None:
        now = clock.now()
        if now - self._swept > _SWEEP_SECONDS:
            self._swept = now
            for file in self._folder.glob("*"):
                with suppress(FileNotFoundError):
                    if now - file.stat().st_mtime > KEPT_DAYS * 86400:
                        file.unlink()


def _result_in(record: dict[str, Any], digest: str) -> Any:
    if record["call"] != digest:
        raise Problem(
            "key_reused", "This Idempotency-Key was used for another call. Give each write its own."
        )
    if "result" not in record:
        raise Conflict(
            "outcome_unknown",
            "The first try was cut off, and may have been carried out. Look before you do it anew.",
        )
    return record["result"]


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
