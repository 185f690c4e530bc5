"""Holds the ville's lock, runs each job in a thread of its own, and leaves when nobody needs it."""

import os
import threading
import time
from contextlib import closing, suppress
from typing import BinaryIO

from tomville.actions import registry
from tomville.actions.context import Context
from tomville.actions.providers import Job, reporting_trouble
from tomville.base import background
from tomville.base.errors import Problem
from tomville.base.files import write_record
from tomville.base.processes import identify
from tomville.keeper import tidying
from tomville.keeper.renewal import Renewal
from tomville.store import journal, troubles

# Waking up is most of what a sleeping ville costs, so the keeper slows down once the journal is quiet.
_POLL_SECONDS, _QUIET_POLL_SECONDS = 0.2, 1
_REVIEW_SECONDS, _QUIET_REVIEW_SECONDS = 2, 10
_QUIET_AFTER_SECONDS = 20
# Long enough to span a restart of the team or of the office.
_LINGER_SECONDS = 10
_RETRY_SECONDS = 2
_NEWS = "SELECT type, max(seq) FROM journal WHERE seq > ? GROUP BY type"


class Keeper:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        ctx.options_file = background.keeper_options(ctx.ville)
        self._jobs: list[Job] = [job for jobs in registry.provided("jobs", "JOBS") for job in jobs]
        self._renewal = Renewal(ctx.ville)
        self._is_told_to_stop = False

    def stop(self) -> None:
        self._is_told_to_stop = True

    def run(self, lock: BinaryIO | None = None) -> None:
        ville = self._ctx.ville
        self._ctx.refresh_settings()
        self._ctx.require_store()
        lock = lock or background.take_keeper_lock(ville)
        while lock:
            with lock:
                write_record(background.keeper_record(ville), identify(os.getpid())._asdict())
                self._renewal.take_office()
                is_ours = self._serve(lock.fileno())
                if self._renewal.is_due and not self._is_told_to_stop:
                    self._ctx.close()
                    self._renewal.start_over(lock)
            # Whoever left work while the lock was still held saw a keeper, and started none.
            if self._is_told_to_stop or not is_ours or not self._is_needed_afresh():
                return
            lock = background.take_keeper_lock(ville)

    def _serve(self, lock: int) -> bool:
        """Returns False if the ville, or Tomville itself, was removed or replaced meanwhile."""
        seq = journal.last_seq(self._ctx.store)
        workers = [_Worker(self._ctx.reopened(), job) for job in self._jobs]
        reviewed = needed = stirred = next_tidying = time.monotonic()
        try:
            while not self._is_told_to_stop:
                is_quiet = time.monotonic() - stirred >= _QUIET_AFTER_SECONDS
                time.sleep(_QUIET_POLL_SECONDS if is_quiet else _POLL_SECONDS)
                if self._renewal.must_leave():
                    return False
                now, has_changed = time.monotonic(), self._ctx.store.changed()
                is_review_due = now - reviewed >= (_QUIET_REVIEW_SECONDS if is_quiet else _REVIEW_SECONDS)
                if has_changed or is_review_due:
                    self._pass_on_settings(workers)
                if has_changed and (latest := self._wake_for_news(workers, seq)) != seq:
                    seq, stirred = latest, now
                if is_review_due:
                    if not self._is_at_home(lock):
                        return False
                    if now >= next_tidying:
                        tidying.tidy(self._ctx.ville)
                        next_tidying = now + tidying.EVERY_SECONDS
                    reviewed, needed = now, now if self._is_needed() else needed
                    if now - needed >= _LINGER_SECONDS:
                        break
        finally:
            for worker in workers:
                worker.dismiss()
            for worker in workers:
                worker.join(_LINGER_SECONDS)
        troubles.forget_all(self._ctx.store)
        if not background.has_viewer(self._ctx.ville):
            background.keeper_options(self._ctx.ville).unlink(missing_ok=True)
        return True

    def _is_at_home(self, lock: int) -> bool:
        """A store that was moved aside takes its lock along, and the new one gets a keeper of its own."""
        ville = self._ctx.ville
        with suppress(OSError):
            return ville.exists() and os.path.samestat(os.fstat(lock), background.keeper_lock(ville).lstat())
        return False

    def _pass_on_settings(self, workers: list["_Worker"]) -> None:
        """While a file is broken, the jobs go on with the last good settings."""
        before = self._ctx.settings
        with reporting_trouble(self._ctx, "settings"):
            self._ctx.refresh_settings()
        if self._ctx.settings is not before:
            for worker in workers:
                worker.wake(for_settings=True)

    def _wake_for_news(self, workers: list["_Worker"], seq: int) -> int:
        # Only the types are read, so that an event that is damaged cannot end the keeper.
        latest = {row[0]: row[1] for row in self._ctx.store.rows(_NEWS, seq)}
        for worker in workers:
            if latest.keys() & worker.job.wakes_on:
                worker.wake()
        return int(max(latest.values(), default=seq))

    def _is_needed_afresh(self) -> bool:
        with suppress(Problem, OSError):
            self._ctx.refresh_settings()
        return self._is_needed()

    def _is_needed(self) -> bool:
        for job in self._jobs:
            with reporting_trouble(self._ctx, f"{job.name}, when asked whether it is needed"):
                if job.is_needed(self._ctx):
                    return True
        return background.has_viewer(self._ctx.ville)


class _Worker(threading.Thread):
    """Runs one job. A round that is slow is simply followed by the next: missed ones are not made up."""

    def __init__(self, ctx: Context, job: Job) -> None:
        super().__init__(name=job.name, daemon=True)
        self.job = job
        self._ctx = ctx
        self._bell = threading.Event()
        self._is_dismissed = self._has_old_settings = self._was_well = False
        self.start()

    def wake(self, *, for_settings: bool = False) -> None:
        self._has_old_settings |= for_settings
        self._bell.set()

    def dismiss(self) -> None:
        self._is_dismissed = True
        self._bell.set()

    def run(self) -> None:
        with closing(self._ctx) as ctx:
            while not self._is_dismissed:
                if self._has_old_settings:
                    self._has_old_settings = False
                    with suppress(Problem, OSError):
                        ctx.refresh_settings()
                if self._bell.wait(self._round(ctx)):
                    self._bell.clear()
        self.job.finish()

    def _round(self, ctx: Context) -> float:
        """Returns the pause. A good round after a good round has nothing to report, and spares the store."""
        try:
            pause = self.job.step(ctx)
        except Exception:
            self._was_well = False
            with reporting_trouble(ctx, self.job.name):
                raise
            return _RETRY_SECONDS
        if not self._was_well:
            with reporting_trouble(ctx, self.job.name):
                self._was_well = True
        return pause
