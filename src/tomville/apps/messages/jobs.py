"""The keeper's mail round. Each agent has its own thread, so a slow pane holds up nobody else."""

import threading
import time
from contextlib import closing
from typing import NamedTuple

from tomville.actions.context import Context
from tomville.actions.providers import Job, reporting_trouble
from tomville.apps.agents import presence
from tomville.apps.messages import keyless, mailbox
from tomville.apps.messages.delivery import Courier
from tomville.apps.messages.guess import Guesser

_RETRY_SECONDS = 1
_SLOWEST_RETRY_SECONDS = 10
_REST_SECONDS = 60


class _Wait(NamedTuple):
    """A new first message, or a new report from its agent, begins a new wait."""

    name: str
    number: int
    reported: float


class MailRound:
    def __init__(self) -> None:
        self._couriers: dict[str, Courier] = {}
        self._threads: dict[str, threading.Thread] = {}
        # For each wait: when it began, and when to try again.
        self._waits: dict[_Wait, tuple[float, float]] = {}

    def step(self, ctx: Context) -> float:
        self._threads = {name: thread for name, thread in self._threads.items() if thread.is_alive()}
        now = time.monotonic()
        self._waits = {wait: self._waits.get(wait, (now, now)) for wait in _waits(ctx)}
        for wait, (began, due) in self._waits.items():
            if due <= now and wait.name not in self._threads:
                # Each try runs the host's program, so a draft that is left for hours is looked at less often.
                self._waits[wait] = began, now + min((now - began) / 10, _SLOWEST_RETRY_SECONDS)
                self._start(ctx, wait.name)
        return _RETRY_SECONDS if self._waits or self._threads else _REST_SECONDS

    def _start(self, ctx: Context, name: str) -> None:
        courier = self._couriers.setdefault(name, Courier(name))
        # Not a daemon: a keeper that is told to stop first finishes the message that it is typing.
        self._threads[name] = threading.Thread(target=_serve, args=(ctx.reopened(), courier), daemon=False)
        self._threads[name].start()


def _waits(ctx: Context) -> list[_Wait]:
    return [
        _Wait(agent["name"], row["number"], agent["reported"])
        for agent in presence.everyone_present(ctx)
        if keyless.may_take_mail(agent)
        for row in mailbox.oldest(ctx, agent["name"], "queued", 1)
    ]


def _serve(ctx: Context, courier: Courier) -> None:
    with closing(ctx), reporting_trouble(ctx, f"mail for {courier.name}"):
        courier.attempt(ctx)


def _write_copy(ctx: Context) -> float:
    mailbox.write_copy(ctx)
    return _REST_SECONDS


JOBS = [
    Job(
        "mail",
        MailRound().step,
        wakes_on=("message.sent", "agent.arrived", "agent.status", "agent.background"),
    ),
    # Apart, so that a copy that cannot be made holds up no mail.
    Job("mail copy", _write_copy, wakes_on=("message.sent",)),
    Job("timing guess", Guesser().step, wakes_on=("agent.status",)),
]
