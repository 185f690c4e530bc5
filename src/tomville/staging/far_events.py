"""Another machine's events, retold as if they were this ville's own."""

from tomville.staging.look import Record

_NAMES = ("agent", "from", "to", "by")
_WORDS = ("id", "task", "status", "state", "text", "title", "summary", "detail", "previous", "reason")


def retold(wrapped: Record) -> Record:
    """From a `machine.event`. Its names end in @MACHINE, and whatever the office reads is there as text."""
    machine, event = wrapped["machine"], wrapped["event"]
    facts = {key: str(event.get(key) or "") for key in (*_NAMES, *_WORDS)}
    for key in _NAMES:
        if facts[key] and "@" not in facts[key] and not facts[key].startswith("channel:"):
            facts[key] += f"@{machine}"
    if event["type"].startswith("message."):
        # Each ville numbers its own, and mail from here lies on the same desks.
        facts["id"] += f"@{machine}"
    return {**event, **facts, "column": str(event.get("column") or "doing"), "crosses": False}
