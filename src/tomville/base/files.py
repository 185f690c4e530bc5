"""Reading and writing files so that a crash leaves the old content or the new."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any


def write_atomically(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Replaces the file. A link is followed, and a file that exists keeps its permissions."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            if target.exists():
                os.fchmod(file.fileno(), target.stat().st_mode & 0o7777)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def trim_log(path: Path, most_bytes: int) -> None:
    """Empties a log that has passed this size, in place, and keeps its end as NAME.old."""
    with suppress(OSError):
        if path.stat().st_size > most_bytes:
            with path.open("r+b") as log:
                log.seek(-most_bytes, os.SEEK_END)
                end = log.read(most_bytes)
                # First, so that it makes room on a full disk.
                log.truncate(0)
            write_atomically(path.with_suffix(".old"), end, 0o600)


def last_written(path: Path) -> float | None:
    """None if it is missing."""
    try:
        return os.stat(path).st_mtime
    except FileNotFoundError:
        return None


def version_of(path: Path) -> str:
    """Differs once the file has been changed or replaced; empty if it is missing."""
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return ""
    return f"{status.st_ino} {status.st_mtime_ns} {status.st_size}"


def read_record(path: Path) -> dict[str, Any]:
    """A JSON object that Tomville wrote for itself; empty if it is missing or damaged."""
    try:
        record = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    return record if isinstance(record, dict) else {}


def write_record(path: Path, record: dict[str, Any]) -> None:
    write_atomically(path, json.dumps(record, indent=1).encode() + b"\n", 0o600)
