"""Events in the form that the office relies on, whoever wrote them."""

from tomville.staging.look import Record

_NAMES = ("agent", "from", "to", "by")
_WORDS = ("id", "task", "status", "state", "text", "title", "summary", "detail", "previous", "reason")


def completed(event: Record) -> Record:
    """Whatever the office reads is there, as text. An agent or a machine can write any event."""
    facts = {key: str(event.get(key) or "") for key in (*_NAMES, *_WORDS)}
    return {**event, **facts, "column": str(event.get("column") or "doing")}


def retold(wrapped: Record) -> Record:
    """What a `machine.event` holds, as if it were this ville's own: its names end in @MACHINE."""
    machine, event = wrapped["machine"], {**completed(wrapped["event"]), "crosses": False}
    for key in _NAMES:
        if event[key] and "@" not in event[key] and not event[key].startswith("channel:"):
            event[key] += f"@{machine}"
    if event["type"].startswith("message."):
        # Each ville numbers its own, and mail from here lies on the same desks.
        event["id"] += f"@{machine}"
    return event
