"""Keeps the private folder from growing."""

import os
from contextlib import suppress

from tomville.apps.browser.places import Places
from tomville.base import background
from tomville.base.files import trim_log
from tomville.base.leftovers import Leftovers
from tomville.base.paths import Ville

EVERY_SECONDS = 60
# What `write_atomically` leaves when it is killed. The browser's profile lies deeper.
_DRAFTS = [f"{'*/' * depth}.*.????????.tmp" for depth in range(3)]
_LEFTOVERS = Leftovers(after_seconds=600)


def tidy(ville: Ville) -> None:
    for log in (background.keeper_log(ville), Places(ville).log):
        trim_log(log, background.LOG_BYTES)
    with suppress(OSError):
        drafts = (str(draft) for pattern in _DRAFTS for draft in ville.private.glob(pattern))
        for draft in _LEFTOVERS.among(drafts):
            with suppress(OSError):
                os.unlink(draft)
