"""The keeper's mail round. Each agent has its own thread, so a slow pane holds up nobody else."""

import threading
from contextlib import closing

from tomville.actions.context import Context
from tomville.actions.providers import Job, reporting_trouble
from tomville.apps.agents import presence
from tomville.apps.messages import keyless, mailbox
from tomville.apps.messages.delivery import Courier, reads_inbox_only
from tomville.apps.messages.guess import Guesser

_RETRY_SECONDS = 1
_INBOX_ONLY_SECONDS = 10
_REST_SECONDS = 60


class MailRound:
    def __init__(self) -> None:
        self._couriers: dict[str, Courier] = {}
        self._threads: dict[str, threading.Thread] = {}

    def step(self, ctx: Context) -> float:
        self._threads = {name: thread for name, thread in self._threads.items() if thread.is_alive()}
        due = {
            agent["name"]: agent["kind"]
            for agent in presence.everyone_present(ctx)
            if keyless.may_take_mail(agent) and mailbox.oldest(ctx, agent["name"], "queued", 1)
        }
        for name in set(due) - set(self._threads):
            courier = self._couriers.setdefault(name, Courier(name))
            # Not a daemon: a keeper that is told to stop first finishes the message that it is typing.
            self._threads[name] = threading.Thread(
                target=_serve, args=(ctx.reopened(), courier), daemon=False
            )
            self._threads[name].start()
        if not due:
            return _REST_SECONDS
        is_out_of_our_hands = all(reads_inbox_only(ctx, name, kind) for name, kind in due.items())
        return _INBOX_ONLY_SECONDS if is_out_of_our_hands else _RETRY_SECONDS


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
