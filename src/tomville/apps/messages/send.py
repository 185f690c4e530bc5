"""Sending a message."""

import time
from importlib import import_module
from typing import Annotated, Literal

from tomville.actions import registry
from tomville.actions.context import Context
from tomville.actions.declare import LOCAL, WORDS, action
from tomville.apps.agents import presence
from tomville.apps.messages import addresses, mailbox
from tomville.apps.messages.mailbox import Message
from tomville.base import clock, limits
from tomville.base.errors import Problem, WrongUsage
from tomville.store import journal

Until = Literal["delivered", "finished"]

_DEFAULT_TIMEOUT_MS = 600_000


def _sent_text(message: Message) -> str:
    line = f"{message['id']} to {message['to']}: {message['state']}"
    if message["state"] == "scheduled":
        again = f", then every {message['every']}" if message["every"] else ""
        return f"{line} for {clock.local(message['next'])}{again}"
    if message.get("agent_status"):
        return f"{line}, and {message['to']} is {message['agent_status']}"
    return f"{line} ({message['reason']})" if message["reason"] else line


@action(
    "send",
    remote=True,
    writes="store",
    text=_sent_text,
    examples=(
        'tmv send codex1 "T7 is yours"',
        'tmv send codex1@server "Pull and rebuild"',
        'tmv send human:default "Which database shall we use?"',
        'tmv send codex1 "Run the tests" --wait --timeout 120000',
        'tmv send codex1 "Is the build green?" --at 17:00 --every weekday',
    ),
)
def send(
    ctx: Context,
    target: Annotated[
        str, "An agent, AGENT@MACHINE, a session id, human:default (the owner) or channel:NAME"
    ],
    text: Annotated[str, "The message", WORDS],
    *,
    wait: Annotated[bool, "Wait until the agent has got it and ended its turn, or is blocked", LOCAL] = False,
    until: Annotated[Until | None, "What to wait for; implies --wait", LOCAL] = None,
    timeout: Annotated[int | None, "Milliseconds to wait, 600000 unless given; implies --wait", LOCAL] = None,
    at: Annotated[str | None, "Send it then, such as 17:00 or 'tomorrow 9am'"] = None,
    every: Annotated[str | None, "Send it again and again, such as 30m or weekday"] = None,
) -> Message:
    """Send a message to an agent, the owner or a channel.

    An agent gets it when it is between turns, and never while a dialog is open. Mail for a stopped agent
    waits for its return.
    """
    limits.check_text(text, "message")
    if not text.strip():
        raise WrongUsage("The message is empty.")
    ctx.require_ville()
    recipient = addresses.resolve(ctx, target)
    addresses.check_may_write(ctx, recipient)
    waits = wait or until or timeout is not None
    if at is not None or every is not None:
        if waits:
            raise WrongUsage("A message for later cannot be waited for.")
        schedule = import_module(registry.SCHEDULED_MESSAGES).schedule
        return dict(schedule(ctx, addresses.own_address(ctx), recipient, text, at, every))
    message = mailbox.post(ctx, addresses.own_address(ctx), recipient, text, mailbox.via_of(ctx))
    if ctx.by_owner and (presence.of(ctx, recipient) or recipient.partition("@")[2] in ctx.settings.machines):
        ctx.start_keeper()
    if ctx.dry_run or message["state"] == "posted" or not waits:
        return message
    return _wait(ctx, message, until or "finished", _DEFAULT_TIMEOUT_MS if timeout is None else timeout)


def _wait(ctx: Context, message: Message, until: Until, timeout_ms: int) -> Message:
    deadline = time.monotonic() + timeout_ms / 1000
    seq, has_reacted = None, False
    while True:
        with ctx.store.transaction(writes=False):
            message = mailbox.find(ctx, mailbox.number_of(message["id"]))
            agent = mailbox.reader_at(ctx, message["to"])
            status = agent["status"] if agent else None
            if message["state"] == "unconfirmed":
                seq = seq or journal.last_seq(ctx.store)
                is_busy = status is not None and status not in presence.BETWEEN_TURNS
                has_reacted = has_reacted or is_busy or _has_worked_since(ctx, message["to"], seq)
        if message["state"] == "returned":
            raise Problem("returned", f"{message['id']} to {message['to']} came back. `tmv inbox` says why.")
        # An agent with no hooks confirms nothing, so the turn that it then takes has to do.
        has_it = message["state"] == "delivered" or (has_reacted and agent and not agent["hooks"])
        # Across a lost link, nobody knows whether its turn has ended.
        is_at_work = status == "working" or bool(agent and agent["source"] == "link")
        if has_it and (until == "delivered" or not is_at_work):
            return message | {"agent_status": status}
        if time.monotonic() >= deadline:
            still = f", and {message['to']} is still working" if has_it else ""
            raise Problem(
                "timeout",
                f"Stopped waiting after {timeout_ms} ms. {_sent_text(message)}{still}. Do not send it again.",
            )
        time.sleep(0.1)


def _has_worked_since(ctx: Context, name: str, seq: int) -> bool:
    """By the journal, since a short turn can come and go between two looks at the status."""
    name, _, machine = name.partition("@")
    events = journal.since(ctx.store, seq)
    if machine:
        events = [each["event"] for each in events if each.get("machine") == machine and "event" in each]
    return any(
        (event["type"], event.get("agent"), event.get("status")) == ("agent.status", name, "working")
        for event in events
    )
