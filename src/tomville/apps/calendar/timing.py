"""When an event or a scheduled message happens."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import count, takewhile
from typing import Any, NamedTuple

from tomville.apps.calendar import rules
from tomville.base import clock, dates
from tomville.base.errors import Problem, WrongUsage
from tomville.store.database import Row

MOST_SKIPPED = 2000
# A time that was typed as `now`, or in the minute that it names, has not passed.
GRACE_SECONDS = 60

# dateutil searches up to the year 9999 for a day that a rule never has. The calendar repeats every 400
# years, so the same search this much later is over in a moment.
_YEARS_LATER = 7600


class Timing(NamedTuple):
    # By the clocks of its zone, with their offset from UTC.
    start: datetime
    zone: str
    rule: str = ""
    until: float | None = None
    skipped: frozenset[float] = frozenset()

    def columns(self) -> dict[str, Any]:
        return {
            "start": self.start.isoformat(timespec="seconds"),
            "zone": self.zone,
            "rule": self.rule,
            "until": None if self.until is None else clock.stamp(self.until),
            "skipped": " ".join(map(clock.stamp, sorted(self.skipped))),
        }

    def since(self, earliest: float) -> Iterator[float]:
        """The occurrences from then on."""
        return (moment for moment in self._from_before(earliest) if moment >= earliest)

    def next_stamp(self, earliest: float) -> str | None:
        return next(map(clock.stamp, self.since(earliest)), None)

    def around(self, now: float) -> tuple[float | None, float | None]:
        """The latest occurrence that has come, and the first that has not."""
        latest = None
        for moment in self._from_before(now):
            if moment > now:
                return latest, moment
            latest = moment
        return latest, None

    def aligned(self) -> "Timing | None":
        """The same, starting on its first occurrence, as iCalendar wants. None if it has none."""
        if not self.rule or rules.interval_seconds(self.rule):
            return self
        wall = next(self._by_the_calendar(self.start.timestamp()), None)
        if wall is None or (self.until is not None and self._placed(wall) > self.until):
            return None
        return self.starting(wall)

    def starting(self, wall: datetime) -> "Timing":
        """The same, from when the clocks of its zone show that."""
        start = wall.replace(tzinfo=dates.zone_of(self.zone))
        return self._replace(start=start if start.tzinfo else start.astimezone())

    def on(self, day: date) -> float:
        """Its time of day, on that day."""
        return self._placed(datetime.combine(day, self.start.time()))

    def day_of(self, moment: float) -> date:
        return dates.in_zone(moment, self.zone).date()

    def _from_before(self, near: float) -> Iterator[float]:
        near = near if self.until is None else min(near, self.until)
        if not self.rule:
            moments = iter([self.start.timestamp()])
        elif step := rules.interval_seconds(self.rule):
            moments = self._by_the_stopwatch(step, near)
        else:
            moments = map(self._placed, self._by_the_calendar(near))
        end = datetime(dates.YEARS.stop, 1, 1).timestamp() if self.until is None else self.until
        return (moment for moment in takewhile(lambda at: at <= end, moments) if moment not in self.skipped)

    def _by_the_stopwatch(self, step: int, near: float) -> Iterator[float]:
        """Minutes and hours are time that has passed, whatever the clocks say."""
        first, times = self.start.timestamp(), int(rules.parts_of(self.rule).get("COUNT", 0))
        passed = max(0, int((near - first) // step))
        return (
            first + step * at for at in (range(min(passed, times - 1), times) if times else count(passed))
        )

    def _by_the_calendar(self, near: float) -> Iterator[datetime]:
        from dateutil.rrule import rrulestr

        start, parts = self.start.replace(tzinfo=None), rules.parts_of(self.rule)
        # Days and weeks are too many to go through from the first. Eight of them span any weekday.
        if parts["FREQ"] in ("DAILY", "WEEKLY") and "COUNT" not in parts:
            days = int(parts.get("INTERVAL", 1)) * (7 if parts["FREQ"] == "WEEKLY" else 1)
            passed = int(near - self.start.timestamp()) // (days * dates.DAY_SECONDS)
            start += timedelta(days=days * max(0, passed - 8))
        later = start.replace(year=start.year + _YEARS_LATER)
        return (wall.replace(year=wall.year - _YEARS_LATER) for wall in rrulestr(self.rule, dtstart=later))

    def _placed(self, wall: datetime) -> float:
        """Of a time that comes twice this is the first, and one that the clocks skip moves on with them."""
        return wall.replace(tzinfo=dates.zone_of(self.zone)).timestamp()


def stored(row: Row) -> Timing:
    """Checked anew, because an agent in a sandbox can write any row."""
    try:
        start, skipped = datetime.fromisoformat(row["start"]), row["skipped"].split(maxsplit=MOST_SKIPPED)
        until = None if row["until"] is None else clock.seconds_of(row["until"])
        if start.year not in dates.YEARS or not start.tzinfo:
            raise ValueError(start)
        zone = dates.zone_of(row["zone"][:100])
        rule = rules.checked(row["rule"]) if row["rule"] else ""
        return Timing(start, zone.key if zone else "", rule, until, frozenset(map(clock.seconds_of, skipped)))
    except (ValueError, TypeError, AttributeError, OverflowError):
        raise Problem("damaged", "Its times cannot be read.") from None


def typed(usual_zone: str, zone: str | None, at: str | None, every: str | None) -> tuple[Timing, bool]:
    """From what people type, with whether that has a time of day. `zone` outranks one that `at` names."""
    repeat = rules.read(every or "")
    if at and repeat.at and dates.read(at, zone or usual_zone).has_time:
        raise WrongUsage(f"There are two times here: `{at}`, and `{repeat.at}` in `{every}`. Give one.")
    reading = dates.read(f"{at or ''} {repeat.at}".strip() or "now", zone or usual_zone)
    zone = dates.full_zone_name(zone or reading.zone_name or usual_zone)
    start = reading.moment.timestamp()
    if not at and not repeat.at:
        # With only `every day`, the first is a day from now.
        endless = Timing(dates.in_zone(start, zone), zone, re.sub(r";COUNT=\d+", "", repeat.rule))
        start = next(endless.since(start + 1), start)
    timing = Timing(
        dates.in_zone(start, zone), zone, repeat.rule, until_of(repeat.until, zone, max(start, clock.now()))
    )
    return timing, reading.has_time


def until_of(text: str, zone: str, start: float) -> float | None:
    """A last day is included, and a weekday or a length counts from the start."""
    return dates.read(text, zone, day_at=rules.END_OF_DAY, after=start).moment.timestamp() if text else None


def require_occurrence(timing: Timing) -> Timing:
    aligned = timing.aligned()
    if not aligned or (timing.until is not None and timing.until < timing.start.timestamp()):
        start = dates.shown(timing.start.timestamp(), timing.zone)
        raise WrongUsage(f"From {start} on, {described(timing)} never happens.")
    return aligned


def described(timing: Timing) -> str:
    form = "%Y-%m-%d %H:%M" if rules.interval_seconds(timing.rule) else "%Y-%m-%d"
    until = "" if timing.until is None else f" until {dates.in_zone(timing.until, timing.zone):{form}}"
    return rules.described(timing.rule) + until


def every_of(timing: Timing) -> str | None:
    """What follows the word "every": `30 minutes`, `weekday`. None if it happens once."""
    return described(timing).removeprefix("every ") if timing.rule else None


def remark_on(timing: Timing) -> str:
    """What its maker may not expect."""
    if (
        re.fullmatch(r"FREQ=MONTHLY(;(INTERVAL|COUNT|BYMONTHDAY)=\d+)*", timing.rule)
        and timing.start.day > 28
    ):
        return f"A month with no day {timing.start.day} is passed over. `last day of the month` never is."
    return ""
