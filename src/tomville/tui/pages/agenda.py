"""What the calendar holds for each day, by this machine's clock, and how an item is told."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from tomville.apps.calendar.briefing import EVERYONE
from tomville.apps.calendar.text import span_text
from tomville.base import clock, dates
from tomville.base.text import one_line
from tomville.staging.look import Look, Record


class Item(NamedTuple):
    """An event's occurrence on one of its days, or a scheduled message."""

    day: date
    # Empty if it takes the whole day.
    time: str
    title: str
    agents: Sequence[str]
    record: Record

    @property
    def id(self) -> str:
        return str(self.record["id"])

    @property
    def key(self) -> str:
        return f"{self.day} {self.time} {self.id}"

    @property
    def is_message(self) -> bool:
        return "text" in self.record

    @property
    def is_off(self) -> bool:
        return not self.record.get("enabled", True)

    @property
    def for_whom(self) -> str:
        return (
            one_line(", ".join("everyone" if name == EVERYONE else name for name in self.agents)) or "nobody"
        )

    @property
    def mark(self) -> str:
        return "○" if self.is_off else "◷" if self.is_message else "●"

    def colour(self, look: Look) -> str:
        if self.is_off:
            return look.theme["dim"]
        return look.colour(self.agents[0] if len(self.agents) == 1 else None, "accent")


def today() -> date:
    return dates.in_zone(clock.now(), "").date()


def midnight(day: date) -> float:
    return datetime(day.year, day.month, day.day).timestamp()


def by_day(
    days: Sequence[date], events: Iterable[Record], messages: Iterable[Record]
) -> dict[date, list[Item]]:
    found = defaultdict(list)
    for event in events:
        # A whole day is that day wherever it is seen from.
        zone = event["timezone"] if event["all_day"] else ""
        start, end = (dates.in_zone(clock.seconds_of(event[edge]), zone) for edge in ("start", "end"))
        last = max(start, end - timedelta(seconds=1)).date()
        for day in (day for day in days if start.date() <= day <= last):
            time = f"{start:%H:%M}" if day == start.date() and not event["all_day"] else ""
            found[day].append(Item(day, time, event["title"], event["agents"], event))
    for message in messages:
        if message["next"] and (due := dates.in_zone(clock.seconds_of(message["next"]), "")).date() in days:
            title = one_line(message["text"][:400])
            found[due.date()].append(Item(due.date(), f"{due:%H:%M}", title, [message["to"]], message))
    return {day: sorted(found[day], key=lambda item: item.time) for day in days if day in found}


def facts_of(item: Item) -> Iterable[tuple[str, str]]:
    record, zone = item.record, item.record["timezone"]
    if item.is_message:
        yield "When", dates.shown(clock.seconds_of(record["next"]), zone)
        yield "From", record["from"]
    else:
        start, end = clock.seconds_of(record["start"]), clock.seconds_of(record["end"])
        yield "When", span_text(start, end, zone, all_day=record["all_day"])
        yield "Place", record["location"]
    yield "For", item.for_whom
    yield "Repeats", f"every {record['every']}" if record["every"] else ""
    yield "State", "disabled: nobody is told of it" * item.is_off
