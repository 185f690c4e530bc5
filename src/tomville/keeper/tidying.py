"""Keeps the private folder from growing."""

from contextlib import suppress

from tomville.apps.browser.places import Places
from tomville.base import background, clock
from tomville.base.files import trim_log
from tomville.base.paths import Ville

EVERY_SECONDS = 60
# What `write_atomically` leaves when it is killed. The browser's profile lies deeper.
_DRAFTS = [f"{'*/' * depth}.*.????????.tmp" for depth in range(3)]
_ABANDONED_SECONDS = 3600


def tidy(ville: Ville) -> None:
    for log in (background.keeper_log(ville), Places(ville).log):
        trim_log(log, background.LOG_BYTES)
    for pattern in _DRAFTS:
        with suppress(OSError):
            for draft in ville.private.glob(pattern):
                if clock.since(draft.lstat().st_mtime) > _ABANDONED_SECONDS:
                    draft.unlink()
