"""Waits until somebody else changes the board, or a pull request changes."""

import time
from contextlib import nullcontext, suppress
from typing import Annotated

from tomville.actions import gating, registry
from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.board import checking, links, pulls
from tomville.apps.board.news import Change, change_in
from tomville.apps.tasks import file_mirror, mirroring, source
from tomville.base import clock, locks
from tomville.base.background import keeper_runs
from tomville.base.errors import Problem
from tomville.store import journal

_POLL_SECONDS = 0.5
_MIRRORS = (links.ACTOR, file_mirror.ACTOR)


@action(
    "watch",
    writes="outside",
    text=lambda changes: "\n".join(change["text"] for change in changes),
    examples=("tmv watch", "tmv watch --json --timeout 600"),
)
def watch(
    ctx: Context,
    *,
    limit: Annotated[int, "The most pull requests to read; 0 for all"] = 1000,
    timeout: Annotated[float | None, "Give up after so many seconds, with no changes"] = None,
) -> list[Change]:
    """Wait for a change to the board or a pull request, print it, and exit.

    The first run starts from now, and each later one from where the last left off. Your own changes are
    skipped. It only reads GitHub.
    """
    watcher = _Watcher(ctx, limit)
    if ctx.dry_run:
        return watcher.read()
    deadline = None if timeout is None else time.monotonic() + timeout
    with locks.acquire(checking.watchers_lock(ctx.ville), shared=True, wait=1) or nullcontext():
        watcher.begin()
        while True:
            is_up_to_date = watcher.look()
            changes = watcher.read()
            if is_up_to_date:
                watcher.end_baseline()
            if changes or (deadline is not None and time.monotonic() >= deadline):
                # A first run that gives up before the mirror could be read leaves the baseline to the next.
                if changes or not watcher.is_settling:
                    watcher.remember()
                return changes
            time.sleep(_POLL_SECONDS)


class _Watcher:
    def __init__(self, ctx: Context, limit: int) -> None:
        self._ctx, self._limit = ctx, limit
        self._name = f"watch:{ctx.caller}"
        place = ctx.store.value("SELECT position FROM cursors WHERE name = ?", self._name)
        # Other apps have changes to report too.
        self._others = registry.provided("watching", "WATCHED")
        own = [change_in] if "tasks" in gating.apps_of(ctx, ctx.caller) else []
        self._describers = own + [other.change_in for other in self._others]
        if place is None and not ctx.dry_run:
            for other in self._others:
                other.look(ctx)
        self._seq = journal.last_seq(ctx.store) if place is None else int(place)
        # Until the mirror has been read once, what comes from it is the baseline.
        self.is_settling = place is None
        self._asked = 0.0
        self._told: object = None

    def begin(self) -> None:
        if source.kind(self._ctx) == source.GITHUB:
            journal.move_cursor(self._ctx.store, checking.WATCH_LIMIT, self._limit)
            self._asked = mirroring.ask_for_check(self._ctx)

    def look(self) -> bool:
        """Reads the mirror, unless the keeper does. False until it has been read since the watch began."""
        ctx = self._ctx
        with suppress(Problem):
            ctx.refresh_settings()
        for other in self._others:
            other.look(ctx)
        mirroring.catch_up(ctx)
        on_github = source.kind(ctx) == source.GITHUB
        if self._asked > clock.now():
            self.begin()
        if on_github and checking.is_due(ctx) and not keeper_runs(ctx.ville):
            checking.check(ctx, sends=False)
        mirror = mirroring.current(ctx)
        if on_github and not (mirror and mirror["checked"] >= self._asked):
            return False
        self._tell_of_trouble(mirror["checked"] if mirror else 0)
        if mirror and mirror["offline_since"]:
            return False
        if mirror and 0 < self._limit <= pulls.remembered(ctx.store, mirror["name"]).get("over", 0):
            raise Problem(
                "too_large",
                f"There are more than {self._limit:,} pull requests to read, so none was remembered. "
                "Run it again with a larger --limit, or with 0 for all.",
            )
        return True

    def read(self) -> list[Change]:
        changes = []
        while events := journal.since(self._ctx.store, self._seq):
            self._seq = events[-1]["seq"]
            skipped = (self._ctx.caller, *(_MIRRORS if self.is_settling else ()))
            theirs = [event for event in events if event.get("by") not in skipped]
            changes += [
                {key: event[key] for key in ("seq", "time", "type")} | change
                for event in theirs
                for describe in self._describers
                if (change := describe(self._ctx, event))
            ]
        return changes

    def end_baseline(self) -> None:
        if self.is_settling:
            self.is_settling = False
            self.remember()

    def remember(self) -> None:
        journal.move_cursor(self._ctx.store, self._name, self._seq)

    def _tell_of_trouble(self, checked: float) -> None:
        """Once for each check that fails."""
        remarks = mirroring.remarks(self._ctx)
        is_offline = mirroring.health(self._ctx).offline_since
        if (trouble := (remarks, is_offline and checked)) != self._told:
            self._told = trouble
            for remark in remarks:
                self._ctx.dialogue.tell(remark)
