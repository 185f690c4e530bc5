"""Dates and times as people type them. One that can be read two ways is refused with both readings."""

import os
import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple, NoReturn
from zoneinfo import ZoneInfo, available_timezones

from tomville.base import clock
from tomville.base.errors import Problem, WrongUsage
from tomville.base.text import one_line, suggestion

YEARS = range(1900, 2200)
MORNING = time(9)
DAY_SECONDS = 86400
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_LONGEST = 100
_DAYS_AHEAD = {"yesterday": -1, "today": 0, "tomorrow": 1, "day after tomorrow": 2, "next week": 7}
_UNITS = {
    name: seconds
    for names, seconds in (
        ("s sec secs second seconds", 1),
        ("m min mins minute minutes", 60),
        ("h hr hrs hour hours", 3600),
        ("d day days", DAY_SECONDS),
        ("w wk wks week weeks", 7 * DAY_SECONDS),
    )
    for name in names.split()
}
_AMOUNT = r"(\d+(?:\.\d+)?|an? ) ?([a-z]+)(?:,? (?:and )?)?"
_ZONE = r"\b(?:[a-z_]+/[a-z_/-]+(?:[+-]\d+)?|utc|gmt|(?!sat|oct)[a-z]{1,3}[sde]t)\)?$|(?<=\d)z$"
_OFFSET = r"(?:(?:utc|gmt) ?|(?<=:\d\d) ?|(?<=[ap]m) ?)([+-]\d\d?)(?::?(\d\d))?$"
_FROM_NOW = r"\b(now|today|tonight|tomorrow|yesterday|this|next|in|ago)\b"
_TIMES = (
    r"(?<![\d/.:-])(\d\d?)(?:[:.](\d\d)(?::(\d\d))?)? ?([ap])\.?m\b\.?",
    r"(?<![\d/.:-])(\d\d?):(\d\d)(?::(\d\d))?()(?![\d:])",
    # A bare hour is one only after "at" or a day's name.
    r"(?:(?<=at )|(?<=day )|(?<=tomorrow )|^(?!.*\.))(\d\d?)(?:\.(\d\d))?()()(?: o'clock)?$",
)


class Reading(NamedTuple):
    # With its offset from UTC.
    moment: datetime
    has_day: bool
    has_time: bool
    # The zone that the text itself names, if any.
    zone_name: str


def moment_of(text: str, zone_name: str, *, day_at: time = MORNING) -> float:
    """An empty zone name is this machine's zone. A day that is typed with no time is meant at `day_at`."""
    return read(text, zone_name, day_at=day_at).moment.timestamp()


def read(text: str, zone_name: str, *, day_at: time = MORNING, after: float | None = None) -> Reading:
    """`friday`, `9:30` or `2h` counts from `after`, if that is given. `tomorrow` or `in 2h` never does."""
    typed = one_line(text, _LONGEST + 1)
    now = clock.now() if after is None or re.search(_FROM_NOW, typed.lower()) else after
    try:
        if len(typed) <= _LONGEST:
            reading = _read(typed, zone_name, day_at, now)
            if reading.moment.year in YEARS:
                return reading
            raise WrongUsage(f"`{typed}` is not in the years {YEARS[0]} to {YEARS[-1]}.")
    except (ValueError, OverflowError, OSError):
        pass
    raise WrongUsage(
        f"`{typed}` is not a date or time. Type one like `2027-03-02 09:00`, `2 March 9am`, `friday 17:00`, "
        "`tomorrow` or `in 2 hours`."
    )


def seconds_in(text: str) -> float | None:
    """The length of a span such as `90m`, `1h 30m` or `an hour`; None if the text is not one."""
    span = text.lower().replace("half an hour", "30m")
    if len(span) > _LONGEST or not span or re.sub(_AMOUNT, "", span):
        return None
    amounts = re.findall(_AMOUNT, span)
    if any(unit not in _UNITS for _, unit in amounts):
        return None
    return sum((1 if count[0] == "a" else float(count)) * _UNITS[unit] for count, unit in amounts)


def weekday_named(word: str) -> int | None:
    """From 0 for `monday`, `mondays` or `mon`."""
    stem = word.rstrip(".").removesuffix("s")
    return next((at for at, name in enumerate(WEEKDAYS) if len(stem) > 2 and name.startswith(stem)), None)


def zone_of(zone_name: str) -> ZoneInfo | None:
    """None stands for this machine's zone, as it does for `datetime`."""
    if not zone_name:
        return None
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(zone_name)
    known = {name.lower(): name for name in available_timezones()}
    if name := known.get(zone_name.lower().replace(" ", "_")):
        return ZoneInfo(name)
    cities = [name for name in known.values() if name.lower().endswith(f"/{zone_name.lower()}")]
    hint = f" Did you mean `{min(cities)}`?" if cities else suggestion(zone_name[:60], list(known.values()))
    raise Problem(
        "unknown_timezone",
        f"There is no time zone `{one_line(zone_name, 60)}`.{hint or ' Name one like Europe/Berlin.'}",
    )


def full_zone_name(zone_name: str) -> str:
    """The name to keep with a schedule. It stays empty on a machine whose own zone has none."""
    if zone := zone_of(zone_name):
        return zone.key
    here = os.environ.get("TZ", "").lstrip(":") or os.path.realpath("/etc/localtime")
    with suppress(KeyError, ValueError, OSError):
        name = ZoneInfo(re.sub(r".*zoneinfo[^/]*/", "", here)).key
        return "UTC" if name == "Etc/UTC" else name
    return ""


def in_zone(seconds: float, zone_name: str) -> datetime:
    return datetime.fromtimestamp(seconds, UTC).astimezone(zone_of(zone_name))


def shown(seconds: float, zone_name: str) -> str:
    """Like `Fri 2027-03-05 17:00 CET`, which `read` takes back in the same zone."""
    return in_zone(seconds, zone_name).strftime("%a %Y-%m-%d %H:%M %Z")


def _read(typed: str, zone_name: str, day_at: time, now: float) -> Reading:
    words = re.sub(r"(?<=[a-z])\.$", "", typed.lower()).removesuffix(" from now")
    span = 0 if words == "now" else seconds_in(re.sub(r"^(in |\+)| ago$", "", words))
    if span is not None:
        moment = in_zone(int(now - span if words.endswith(" ago") else now + span), zone_name)
        return Reading(moment, True, True, "")
    words = re.sub(r"^(\d{4})-?(\d\d)-?(\d\d)t(\d\d):?(\d\d)(?::?(\d\d))?", _spaced, words)
    words = re.sub(r"(?<=:\d\d:\d\d)[.,]\d+", "", words)
    # As `date` prints it, the year comes last.
    words = re.sub(r"( \d\d:\d\d:\d\d \S+)( \d{4})$", r"\2\1", words)
    words, mark = _take_zone(words)
    named = full_zone_name(mark.upper() if mark == "utc" else mark) if "/" in mark or mark == "utc" else ""
    zone_name = named or zone_name
    offset = datetime.strptime(mark, "%z").tzinfo if mark[:1] in ("+", "-") else None
    here = datetime.fromtimestamp(now, offset or zone_of(zone_name))
    words, at = _take_time(typed, words)
    parts = [part for part in words.replace(",", " ").split() if part not in ("at", "on", "the", "by", "@")]
    wall = datetime.combine(_day(typed, parts, at, here), day_at if at is None else at)
    moment = wall.replace(tzinfo=offset) if offset else _placed(typed, wall, zone_name, "" if named else mark)
    return Reading(moment, bool(parts), at is not None, named)


def _spaced(iso: re.Match[str]) -> str:
    return "{}-{}-{} {}:{}:{}".format(*iso.groups("00"))


def _take_zone(words: str) -> tuple[str, str]:
    """The rest, and the zone at the end: a name, an abbreviation, or an offset as `+0100`."""
    # With no date before it, `9:00-10:00` is a span and not an offset.
    if (offset := re.search(_OFFSET, words)) and (offset[0][0] != "-" or words[:4].isdigit()):
        return words[: offset.start()], f"{offset[1][0]}{offset[1][1:]:0>2}{offset[2] or '00'}"
    if (zone := re.search(_ZONE, words)) and zone.start():
        mark = zone[0].rstrip(")")
        return words[: zone.start()].rstrip(" ("), "utc" if mark in ("z", "gmt") else mark
    return words, ""


def _take_time(typed: str, words: str) -> tuple[str, time | None]:
    words = re.sub(r"\b(12 )?(noon|midday)\b", "12:00", words.strip())
    words = _with_half_of_day(typed, words)
    if "midnight" in words and words.removeprefix("at ") != "midnight":
        _refuse(typed, "the start of that day (type `00:00`)", "its end (type `23:59`)")
    words = words.replace("midnight", "00:00")
    found = next(filter(None, (re.search(form, words) for form in _TIMES)), None)
    if not found:
        return words, None
    hour, minute, second = (int(part or 0) for part in found.groups()[:3])
    if found[4]:
        if not 1 <= hour <= 12:
            raise ValueError(hour)
        hour = hour % 12 + (12 if found[4] == "p" else 0)
    # Few who type `9:30` mean the evening, but many who type `5:30` do.
    elif found[1][0] != "0" and hour < (7 if found[2] else 12):
        _refuse(typed, f"`{hour:02}:{minute:02}`", f"`{hour + 12}:{minute:02}`")
    return words[: found.start()] + words[found.end() :], time(hour, minute, second)


def _with_half_of_day(typed: str, words: str) -> str:
    """`tonight at 8` is `today at 8pm`. Only the morning has an hour without one being named."""
    words = re.sub(r"\b(at )?night\b", "evening", words.replace("tonight", "this evening"))
    words = re.sub(r"\bthis (?=morning|afternoon|evening)", "today ", words)
    if not (half := re.search(r" ?(?:in the )?\b(morning|afternoon|evening)\b", words)):
        return words
    rest, is_morning = words.replace(half[0], ""), half[1] == "morning"
    if half[1] == "evening" and re.search(r"(?<![\d:/.-])(0?[0-4]|12)(:\d\d)? ?$|\d ?a\.?m\b", rest):
        _refuse(typed, "early on that day", "after the midnight that ends it, which has the next day's date")
    if re.search(r"(^|at |day |tomorrow )([1-9]|1[01])(:\d\d)?$", rest):
        return rest + ("am" if is_morning else "pm")
    if re.search(r"\d:\d|[ap]m\b", rest):
        return rest
    if not is_morning:
        raise ValueError(words)
    return f"{rest} {MORNING}"


def _day(typed: str, parts: list[str], at: time | None, here: datetime) -> date:
    """With no year, no date or no day at all, it is the next such one."""
    today, words = here.date(), " ".join(parts)
    # The minute that has just begun has not passed.
    is_past = at is not None and at < here.time().replace(second=0, microsecond=0)
    if not parts and at is not None:
        return today + timedelta(days=is_past)
    if words in _DAYS_AHEAD:
        return today + timedelta(days=_DAYS_AHEAD[words])
    if (span := seconds_in(words.removeprefix("in "))) and span % DAY_SECONDS == 0:
        return today + timedelta(seconds=span)
    if months := re.fullmatch(r"in (\d+|a) (month|year)s?", re.sub("^next ", "in a ", words)):
        from dateutil.relativedelta import relativedelta

        count = 1 if months[1] == "a" else int(months[1])
        return today + relativedelta(months=count * (12 if months[2] == "year" else 1))
    weekdays = [weekday for part in parts if (weekday := weekday_named(part)) is not None]
    rest = " ".join(part for part in parts if weekday_named(part) is None)
    if len(weekdays) > 1:
        raise ValueError(words)
    if weekdays and rest in ("", "this", "next"):
        ahead = (weekdays[0] - today.weekday()) % 7 or (7 if is_past or rest == "next" else 0)
        day = today + timedelta(days=ahead)
        if rest == "next" and weekdays[0] > today.weekday():
            _refuse(typed, _spelt(day), _spelt(day + timedelta(days=7)))
        return day
    days = _dates(rest, today)
    fitting = [day for day in days if not weekdays or day.weekday() == weekdays[0]]
    if not fitting:
        raise WrongUsage(f"`{typed}` does not agree with itself: {_spelt(days[0])} is a {days[0]:%A}.")
    if len(fitting) > 1:
        _refuse(typed, *map(_spelt, fitting))
    return fitting[0]


def _dates(words: str, today: date) -> list[date]:
    """Each way to read a date. Only dots say by themselves that the day comes first."""
    with suppress(ValueError):
        return [date.fromisoformat(words)]
    if nth := re.fullmatch(r"([1-9]|[12]\d|3[01])(st|nd|rd|th)", words):
        coming = (today + timedelta(days=ahead) for ahead in range(62))
        return [next(day for day in coming if day.day == int(nth[1]))]
    from dateutil.parser import parse

    # Anything else, dateutil would take for a time or a zone.
    if not re.fullmatch(r"(?:\d{1,4}(?!\d)(?:st|nd|rd|th)?|[a-z]{3,9}\b|of|[ ./-])+", words):
        raise ValueError(words)
    # In `2 March 17`, the last number is as likely an hour as a year.
    if re.search(r"\d.* \d\d?$", words) and not re.fullmatch(r"\d{4} \S+ \d+", words):
        raise ValueError(words)
    is_year_first, is_dotted = re.match(r"\d{4}", words), re.match(r"\d\d?\.\d\d?\.", words)
    words = words.rstrip(".").replace(".", "/") if is_dotted else words
    # Told that the month comes first, dateutil takes the 25 of `25/12` for a year.
    is_day_first = is_dotted or re.fullmatch(r"(1[3-9]|[23]\d)[/-]\d\d?", words)
    days = set()
    for day_first in (False,) if is_year_first else (True,) if is_day_first else (True, False):
        # What differs between two defaults was not typed. Both years are leap years.
        one, other = (
            parse(words, default=default, dayfirst=day_first, ignoretz=True)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
        if (one.month, one.day) != (other.month, other.day) or one.time() != time():
            raise ValueError(words)
        if is_year_first and (numbers := re.findall(r"\d+", words))[2:] and int(numbers[1]) != one.month:
            raise ValueError(words)
        year = one.year if one == other else today.year + ((one.month, one.day) < (today.month, today.day))
        days.add(date(year, one.month, one.day))
    if re.fullmatch(r"\d\d-\d\d-\d\d", words):
        with suppress(ValueError):
            days.add(date.fromisoformat(f"20{words}"))
    return sorted(days)


def _placed(typed: str, wall: datetime, zone_name: str, abbreviation: str) -> datetime:
    """When the clocks change, a time of day comes twice or never."""
    both = {wall.replace(tzinfo=zone_of(zone_name), fold=fold).timestamp() for fold in (0, 1)}
    moments = [in_zone(seconds, zone_name) for seconds in sorted(both)]
    if moments[0].replace(tzinfo=None) != wall:
        raise WrongUsage(
            f"`{typed}` does not exist, because the clocks go forward then. "
            f"Type {' or '.join(f'`{moment:%Y-%m-%d %H:%M}`' for moment in moments)}."
        )
    moments = [moment for moment in moments if abbreviation in ("", str(moment.tzname()).lower())]
    if not moments:
        raise WrongUsage(
            f"In `{typed}`, {abbreviation.upper()} is not what the clocks here show on that day. "
            "Name the zone like America/New_York, or give an offset like -05:00."
        )
    if len(moments) > 1:
        _refuse(typed, *(f"`{moment.isoformat(' ', 'minutes')}`" for moment in moments))
    return moments[0]


def _spelt(day: date) -> str:
    return f"{day.day} {day:%B %Y} (`{day}`)"


def _refuse(typed: str, *readings: str) -> NoReturn:
    raise WrongUsage(f"`{typed}` can mean {' or '.join(readings)}. Type the one that you mean.")
