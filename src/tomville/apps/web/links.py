"""The links that `tmv web` has printed.

An agent in a sandbox can read the whole disk, so only hashes are kept. It can write the store, so they are
kept in the owner's private folder.
"""

import hashlib
import hmac
import secrets
from pathlib import Path
from typing import Literal, NamedTuple

from tomville.base import clock, locks
from tomville.base.errors import Problem
from tomville.base.files import read_record, version_of, write_record
from tomville.base.paths import Ville

LIFETIME_DAYS = 30

# A browser sends a cookie to every port of a host, so the cookie must give away neither of the others.
Secret = Literal["token", "cookie", "key"]


class Link(NamedTuple):
    # No secret: it names the link in the journal.
    id: str
    read_only: bool
    expires: float
    hashes: dict[Secret, str]

    def has(self, kind: Secret, secret: str) -> bool:
        return hmac.compare_digest(self.hashes[kind], _hashed(secret))


class Links:
    """Follows their file, so that another process can add and revoke them."""

    def __init__(self, ville: Ville) -> None:
        self._file: Path = ville.private / "links.json"
        self._version = ""
        self._known: list[Link] = []

    def valid(self) -> list[Link]:
        if (version := version_of(self._file)) != self._version:
            self._known = [Link(**each) for each in read_record(self._file).get("links", [])]
            self._version = version
        return [link for link in self._known if link.expires > clock.now()]

    def find(self, kind: Secret, secret: str) -> Link | None:
        return next((link for link in self.valid() if link.has(kind, secret)), None)

    def issue(self, *, read_only: bool) -> tuple[str, Link]:
        """A new link, and its token, which cannot be had again."""
        token = secrets.token_urlsafe(24)
        hashes: dict[Secret, str] = {
            "token": _hashed(token),
            "cookie": _hashed(derived(token, "cookie")),
            "key": _hashed(derived(token, "key")),
        }
        link = Link(secrets.token_hex(4), read_only, clock.now() + LIFETIME_DAYS * 86400, hashes)
        self._save(keep=True, new=[link])
        return token, link

    def revoke_all(self) -> None:
        self._save(keep=False, new=[])

    def _save(self, *, keep: bool, new: list[Link]) -> None:
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (lock := locks.acquire(self._file.with_suffix(".lock"), wait=10)):
            raise Problem("busy", f"Another `tmv web` is writing {self._file}. Try again.")
        with lock:
            kept = self.valid() if keep else []
            write_record(self._file, {"links": [link._asdict() for link in kept + new]})


def derived(token: str, kind: Secret) -> str:
    return hmac.new(token.encode(), kind.encode(), "sha256").hexdigest()


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode("utf-8", "replace")).hexdigest()
