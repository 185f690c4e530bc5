"""What must not be forged about a request: what was really asked, and the owner's receipt for an allow.

Both are files in the owner's own folder, which an agent in a sandbox cannot write.
"""

import json
import os
import re
from pathlib import Path
from typing import Any, BinaryIO, Literal

from tomville.base import locks
from tomville.base.files import read_record, write_atomically, write_record
from tomville.base.paths import Ville

_PARTS = ("facts", "input", "receipt", "seen", "orphaned")


def digest(value: object) -> str:
    from hashlib import sha256

    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def deposit(ville: Ville, facts: dict[str, Any], tool_input: dict[str, Any]) -> None:
    ville.private.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Not indented as other records are, which could make 32 MiB into gigabytes.
    write_atomically(_file(ville, facts["id"], "input"), json.dumps(tool_input).encode(), 0o600)
    write_record(_file(ville, facts["id"], "facts"), facts)


def facts_of(ville: Ville, request_id: str) -> dict[str, Any]:
    """Empty for a request that no hook of ours made."""
    return read_record(_file(ville, request_id, "facts"))


def input_of(ville: Ville, request_id: str) -> dict[str, Any]:
    return read_record(_file(ville, request_id, "input"))


def hold(ville: Ville, request_id: str) -> BinaryIO | None:
    """Shows that a hook is waiting for the answer, until the result is closed or the hook dies."""
    return locks.acquire(_file(ville, request_id, "facts"), wait=1)


def is_awaited(ville: Ville, request_id: str) -> bool:
    return locks.is_held(_file(ville, request_id, "facts"))


def sign(ville: Ville, request_id: str, state: str, answers: list[str]) -> None:
    """Records the owner's yes to the very input that they were shown."""
    receipt = {"state": state, "input": digest(input_of(ville, request_id)), "answers": answers}
    write_record(_file(ville, request_id, "receipt"), receipt)


def revoke(ville: Ville, request_id: str) -> None:
    _file(ville, request_id, "receipt").unlink(missing_ok=True)


def signed_answers(ville: Ville, request_id: str, state: str, tool_input: dict[str, Any]) -> list[str] | None:
    """The answers on the owner's receipt for this outcome and input; None if there is no such receipt."""
    receipt = read_record(_file(ville, request_id, "receipt"))
    is_genuine = (receipt.get("state"), receipt.get("input")) == (state, digest(tool_input))
    return list(receipt["answers"]) if is_genuine else None


def was_seen(ville: Ville, request_id: str) -> bool:
    """Whether its dialog has been seen on the agent's screen."""
    return _file(ville, request_id, "seen").exists()


def first_noticed(ville: Ville, request_id: str, what: Literal["seen", "orphaned"]) -> float:
    """When any process first noticed this of the request, which may be now."""
    mark = _file(ville, request_id, what)
    # Its hook may remove it at any moment.
    with mark.open("ab") as file:
        return os.fstat(file.fileno()).st_mtime


def discard(ville: Ville, request_id: str) -> None:
    for part in _PARTS:
        _file(ville, request_id, part).unlink(missing_ok=True)


def unawaited(ville: Ville) -> set[str]:
    """The ids of the requests that have files here, and no hook that waits."""
    ids = {file.name.partition(".")[0] for file in (ville.private / "requests").glob("*.json")}
    return {request_id for request_id in ids if not is_awaited(ville, request_id)}


def _file(ville: Ville, request_id: str, part: str) -> Path:
    # An id from the store could be a path.
    name = request_id if re.fullmatch(r"[0-9a-z]{1,32}", str(request_id)) else "none"
    return ville.private / "requests" / f"{name}.{part}.json"
