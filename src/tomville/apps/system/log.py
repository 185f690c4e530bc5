"""The journal as a command."""

import time
from collections.abc import Iterator
from typing import Annotated

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.actions.declare import LOCAL, action
from tomville.actions.listing import limited
from tomville.base import clock
from tomville.base.text import one_line
from tomville.store import journal
from tomville.store.journal import Event

_RECENT = 50
_POLL_SECONDS = 0.1


def _event_text(event: Event) -> str:
    if event["type"] == "machine.event" and isinstance(far := event.get("event"), dict):
        kind = one_line(f"{far.get('type')}@{event.get('machine')}", 80)
        event = far | {"seq": event["seq"], "time": event["time"], "type": kind}
    facts = {
        key: value
        for key, value in event.items()
        if key not in ("seq", "time", "type") and value not in ("", None)
    }
    details = " ".join(f"{key}={one_line(str(value), 80)}" for key, value in facts.items())
    return f"{event['seq']:>5} {clock.local(event['time'])} {event['type']:<16} {details}"


@action(
    "log",
    remote=True,
    text=_event_text,
    examples=("tmv log", "tmv log --follow --json", "tmv log --since 120"),
)
def log(
    ctx: Context,
    *,
    follow: Annotated[bool, "Keep printing events as they happen", LOCAL] = False,
    since: Annotated[int | None, "Every event after this seq"] = None,
    limit: Annotated[int | None, f"The most to show; {_RECENT} unless --since is given; 0 for all"] = None,
    link: Annotated[str, "For a ville that follows this one: who it is, as JSON", LOCAL] = "",
) -> Iterator[Event]:
    """Print what has happened, one event a line.

    With --link it follows, and after each batch of events comes a line with the status and the mail.
    """
    if link:
        from tomville.apps.machines import streaming, wire

        callers.check_allowed(ctx, "owner", "link a ville to this one")
        return streaming.Stream(ctx, wire.request_in(link), since).lines()
    if since is not None and since < (whole := journal.whole_after(ctx.store)):
        ctx.dialogue.tell(f"Up to seq {whole}, routine events such as an agent's status are no longer kept.")
    if since is None and limit != 0:
        recent = limited(
            ctx, limit or _RECENT, lambda count: journal.tail(ctx.store, count)[::-1], "events, the newest"
        )
        since = recent[-1]["seq"] - 1 if recent else 0
    elif limit and not follow:
        start = since or 0
        return iter(
            limited(ctx, limit, lambda count: journal.since(ctx.store, start, count), "events, the oldest")
        )
    return _events(ctx, since or 0, follow)


def _events(ctx: Context, seq: int, follow: bool) -> Iterator[Event]:
    while True:
        while events := journal.since(ctx.store, seq):
            yield from events
            seq = events[-1]["seq"]
        if not follow:
            return
        while not ctx.store.changed():
            time.sleep(_POLL_SECONDS)
