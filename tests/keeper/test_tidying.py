import os
import time
from pathlib import Path

from tomville.apps.browser.places import Places
from tomville.base import background
from tomville.base.paths import Ville
from tomville.keeper import tidying


def test_a_long_log_is_emptied_under_its_writer_and_its_end_is_kept():
    ville = Ville(Path.cwd())
    for file in (background.keeper_log(ville), Places(ville).log):
        file.parent.mkdir(parents=True)
        with file.open("ab", buffering=0) as log:
            log.write(b"x" * 2 * background.LOG_BYTES + b"last")
            tidying.tidy(ville)
            log.write(b"next")
        old = file.with_suffix(".old").read_bytes()
        assert (file.read_bytes(), len(old), old[-4:]) == (b"next", background.LOG_BYTES, b"last")


def test_only_drafts_that_were_abandoned_are_removed_whatever_their_date(monkeypatch):
    ville = Ville(Path.cwd())
    seat = ville.seats / "ann"
    seat.mkdir(parents=True)
    for name in (".seat.json.0123abcd.tmp", "seat.json"):
        (seat / name).touch()
    tidying.tidy(ville)
    later = time.monotonic() + 601
    monkeypatch.setattr(time, "monotonic", lambda: later)
    (seat / ".hook.0123abcd.tmp").touch()
    os.utime(seat / ".hook.0123abcd.tmp", (0, 0))
    tidying.tidy(ville)
    assert sorted(os.listdir(seat)) == [".hook.0123abcd.tmp", "seat.json"]
