"""Subscriptions, and the events that wait to be sent on them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from tests.support.herdr.protocol import Json, Refusal

STATUS_CHANGED = "pane.agent_status_changed"
GLOBAL_EVENTS = frozenset(
    f"{subject}.{change}"
    for subject, changes in {
        "workspace": "created updated metadata_updated renamed moved reordered closed focused",
        "worktree": "created opened removed",
        "tab": "created closed focused renamed moved",
        "pane": "created closed updated focused moved exited agent_detected",
        "layout": "updated",
    }.items()
    for change in changes.split()
)

_BUFFER_SIZE = 512


@dataclass(eq=False)
class Stream:
    entries: list[Json]
    waiting: list[tuple[str, Json]] = field(default_factory=list)
    lost: bool = False
    dropped: bool = False

    def take(self) -> list[Json]:
        """Entry by entry, so that order holds within one entry only."""
        if self.lost or len(self.waiting) > _BUFFER_SIZE:
            raise Refusal("events_lost", "the subscriber fell behind; subscribe again and resynchronise")
        waiting, self.waiting = self.waiting, []
        return [
            on_the_wire(name, data)
            for entry in self.entries
            for name, data in waiting
            if matches(entry, name, data)
        ]


class Events:
    def __init__(self) -> None:
        self.streams: list[Stream] = []
        self.refusing = False

    def emit(self, name: str, /, **data: object) -> None:
        for stream in self.streams:
            stream.waiting.append((name, data))

    def follow(self, entries: list[Json], opening: list[Json]) -> Iterator[Json | None]:
        stream = Stream(entries)
        self.streams.append(stream)
        try:
            yield {"type": "subscription_started"}
            yield from opening
            while True:
                yield None
                if stream.dropped:
                    return
                yield from stream.take()
        finally:
            self.streams.remove(stream)


def matches(entry: Json, name: str, data: Json) -> bool:
    if entry["type"] != name:
        return False
    return name != STATUS_CHANGED or (
        entry["pane_id"] == data["pane_id"] and entry.get("agent_status") in (None, data["agent_status"])
    )


def on_the_wire(name: str, data: Json) -> Json:
    if name == STATUS_CHANGED:
        return {"event": name, "data": data}
    underscored = name.replace(".", "_")
    return {"event": underscored, "data": {"type": underscored, **data}}
