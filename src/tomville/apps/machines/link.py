"""One machine's link in the keeper: a thread that follows it, and one that runs errands there."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from typing import Any, NamedTuple

from tomville.actions.context import Context
from tomville.actions.providers import reporting_trouble
from tomville.apps.agents import elsewhere
from tomville.apps.machines import calls, failures, forms, records, ssh, wire
from tomville.apps.machines.intake import Intake
from tomville.apps.machines.post import Post
from tomville.apps.messages import crossing
from tomville.base import locks
from tomville.base.errors import Problem
from tomville.base.text import as_json
from tomville.config.machine import Machine
from tomville.store import troubles

# Runs while the link is up: after it has come up, after news from there, and when the job is woken.
Errand = Callable[[Context, Machine], None]

_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 1, 60
# A link that has held for this long starts its back-off afresh.
_STEADY_SECONDS = 10
# Each second of work for one machine is followed by this many of rest, however much it sends.
_REST_FACTOR = 3


class _Retry(NamedTuple):
    pause: float
    due: float


class Link:
    def __init__(self, ctx: Context, machine: Machine, errands: Sequence[Errand]) -> None:
        self.machine = machine
        self._intake, self._post = Intake(machine.name), Post()
        self._errands = [self._post.exchange, *errands]
        self._is_up = False
        self._can_share = True
        self._closed, self._bell = threading.Event(), threading.Event()
        self._threads = [
            threading.Thread(target=self._run, args=(work, ctx.reopened()), daemon=True)
            for work in (self._follow, self._run_errands)
        ]
        for thread in self._threads:
            thread.start()

    def wake(self) -> None:
        self._bell.set()

    def is_alive(self) -> bool:
        return all(thread.is_alive() for thread in self._threads)

    def close(self) -> None:
        self._closed.set()
        self._bell.set()
        for thread in self._threads:
            # Again and again, since a thread may be just starting an ssh.
            while thread.is_alive():
                ssh.hang_up(self.machine.name)
                thread.join(0.05)

    def _run(self, work: Callable[[Context], None], ctx: Context) -> None:
        with closing(ctx), reporting_trouble(ctx, f"link to {self.machine.name}"):
            work(ctx)

    def _follow(self, ctx: Context) -> None:
        name, pause = self.machine.name, _FIRST_PAUSE_SECONDS
        if records.load(ctx, name).get("state") != "lost":
            records.set_state(ctx, name, "connecting")
        if not (tending := locks.acquire(elsewhere.lock_file(ctx.ville, name), wait=1)):
            return
        with tending:
            while not self._closed.is_set():
                began = time.monotonic()
                problem = self._connect(ctx)
                if self._closed.is_set():
                    break
                if problem.code == "cannot_share" and self._can_share:
                    self._can_share = False
                    continue
                is_steady = self._is_up and time.monotonic() - began >= _STEADY_SECONDS
                pause, self._is_up = _FIRST_PAUSE_SECONDS if is_steady else pause, False
                ssh.hang_up(name)
                records.set_state(ctx, name, "lost", _cause_of(problem))
                self._closed.wait(pause)
                pause = min(pause * 2, _LONGEST_PAUSE_SECONDS)
            if self._is_up:
                records.set_state(ctx, name, "connecting")

    def _connect(self, ctx: Context) -> Problem:
        """Follows the machine for as long as that works, and returns why it no longer does."""
        machine, folder = self.machine, elsewhere.folder_of(ctx.ville)
        # A new name each time: the ssh of a keeper that was killed removes its own socket when it ends.
        socket = f"{machine.name}.{os.urandom(3).hex()}.ssh" if self._can_share else ""
        sharing = ("-oControlMaster=yes", f"-oControlPath={socket or 'none'}")
        command = ssh.command_for(machine, ["log", "--json", "--stdin-json"], needs_login=False)
        try:
            since, mark = records.cursor(ctx, machine.name)
            link = wire.introduction(ctx, machine.name) | {"mark": mark, "beat": machine.patience // 3}
            request = as_json({"follow": True, "since": since, "link": as_json(link)})
            with ssh.talking(machine, command, request, folder, *sharing) as talk:
                while True:
                    self._take_batch(ctx, talk, socket)
        except Problem as problem:
            return problem
        finally:
            for stale in folder.glob(f"{machine.name}.*.ssh*"):
                stale.unlink(missing_ok=True)

    def _take_batch(self, ctx: Context, talk: ssh.Talk, socket: str) -> None:
        machine, began = self.machine, time.thread_time()
        events: list[dict[str, Any]] = []
        while (line := self._next_line(talk)).get("type") != wire.CHECKPOINT:
            events.append(forms.event(line))
            if len(events) > wire.MOST_EVENTS:
                raise failures.nonsense(machine, "events without end")
        if line.get("letters"):
            with suppress(Problem):
                ctx.refresh_settings()
        self._post.owe(self._intake.take(ctx, events, line))
        if is_news := not self._is_up:
            # Its store may have been restored, even to a moment that the cursor does not show up.
            crossing.offer_again(ctx, machine.name)
            records.set_state(ctx, machine.name, "linked", socket=socket)
            self._is_up = True
        if is_news or events or line.get("status") or line.get("letters"):
            self.wake()
        self._closed.wait(max((time.thread_time() - began) * _REST_FACTOR, 0.01))

    def _next_line(self, talk: ssh.Talk) -> dict[str, Any]:
        line = talk.line(time.monotonic() + self.machine.patience)
        if line is None or self._closed.is_set():
            raise talk.failure()
        if not isinstance(parsed := calls.parsed(self.machine, line, talk), dict):
            raise failures.nonsense(self.machine, "something other than an event")
        return parsed

    def _run_errands(self, ctx: Context) -> None:
        """Each that fails backs off alone, so that it holds up no other."""
        retries: dict[Errand, _Retry] = {}
        while not self._closed.is_set():
            self._bell.wait(min((each.due - time.monotonic() for each in retries.values()), default=None))
            self._bell.clear()
            with suppress(Problem, OSError):
                ctx.refresh_settings()
            for errand in self._errands:
                pause, due = retries.get(errand, (0, 0))
                if self._is_working and time.monotonic() < due:
                    continue
                retries.pop(errand, None)
                if self._is_working and not self._has_run(ctx, errand):
                    pause = min(pause * 2 or _FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS)
                    retries[errand] = _Retry(pause, time.monotonic() + pause)
        # Nobody else would take these back.
        for errand in self._errands:
            troubles.report(ctx.store, self._work_of(errand), "")

    @property
    def _is_working(self) -> bool:
        return self._is_up and not self._closed.is_set()

    def _work_of(self, errand: Errand) -> str:
        return f"{errand.__name__} with {self.machine.name}"

    def _has_run(self, ctx: Context, errand: Errand) -> bool:
        """A connection that fails shows as a lost link, and anything else as a problem in `status`."""
        with reporting_trouble(ctx, self._work_of(errand)):
            try:
                errand(ctx, self.machine)
                return True
            except failures.NoAnswer as failure:
                if self._is_working and failure.code not in failures.PASSING:
                    raise
        return False


def _cause_of(problem: Problem) -> str:
    return problem.cause if isinstance(problem, failures.NoAnswer) else problem.message.rstrip(".")
