"""Time as Tomville stores and shows it."""

import time
from datetime import UTC, datetime


def now() -> float:
    return time.time()


def since(moment: float) -> float:
    """For a wait. A moment ahead means that the clock was set back, and nobody waits for it to catch up."""
    return abs(now() - moment)


def stamp(seconds: float | None = None) -> str:
    """UTC in ISO 8601, to the second."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(now() if seconds is None else seconds))


def seconds_of(stamped: str) -> float:
    return datetime.fromisoformat(stamped).astimezone(UTC).timestamp()


def local(stamped: str) -> str:
    """The local time of day, with the date unless it is today's."""
    moment = time.localtime(seconds_of(stamped))
    today = moment[:3] == time.localtime(now())[:3]
    return time.strftime("%H:%M" if today else "%Y-%m-%d %H:%M", moment)


def time_of_day(stamped: str) -> str:
    return time.strftime("%H:%M", time.localtime(seconds_of(stamped)))


def age(stamped: str, *, under_a_minute: str | None = None) -> str:
    """How long ago, in its largest unit: `40s`, `5m`, `3h`, `2d`.

    `under_a_minute` stands in for the seconds, on a screen that is not drawn again for each.
    """
    elapsed = max(0, int(now() - seconds_of(stamped)))
    for unit, length in (("d", 86400), ("h", 3600), ("m", 60)):
        if elapsed >= length:
            return f"{elapsed // length}{unit}"
    return f"{elapsed}s" if under_a_minute is None else under_a_minute
