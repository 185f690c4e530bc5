"""How something repeats: as people say it, and as an iCalendar rule within the scheduler's limits."""

import re
from datetime import time
from typing import NamedTuple

from tomville.base import dates
from tomville.base.errors import WrongUsage
from tomville.base.text import counted, one_line

START_OF_DAY, END_OF_DAY = time(), time(23, 59, 59)
DAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")

_LONGEST = 200
_UNITS = {
    "MINUTELY": "minute",
    "HOURLY": "hour",
    "DAILY": "day",
    "WEEKLY": "week",
    "MONTHLY": "month",
    "YEARLY": "year",
}
_SECONDS = {"WEEKLY": 7 * dates.DAY_SECONDS, "DAILY": dates.DAY_SECONDS, "HOURLY": 3600, "MINUTELY": 60}
_WORKDAYS, _WEEKEND = ",".join(DAYS[:5]), ",".join(DAYS[5:])
_TIMES = r",? (\d+) times?\b"
_ONCE = ("", "none", "once", "never")
_NAMED = {
    **{name: f"FREQ={frequency}" for frequency, unit in _UNITS.items() for name in (unit, frequency.lower())},
    **dict.fromkeys(("weekday", "weekdays", "workday", "workdays"), f"FREQ=WEEKLY;BYDAY={_WORKDAYS}"),
    **dict.fromkeys(("weekend", "weekends"), f"FREQ=WEEKLY;BYDAY={_WEEKEND}"),
    **dict.fromkeys(("fortnight", "fortnightly"), "FREQ=WEEKLY;INTERVAL=2"),
    **dict.fromkeys(("quarter", "quarterly"), "FREQ=MONTHLY;INTERVAL=3"),
    "annually": "FREQ=YEARLY",
    "half hour": "FREQ=MINUTELY;INTERVAL=30",
    "first day of the month": "FREQ=MONTHLY;BYMONTHDAY=1",
    "last day of the month": "FREQ=MONTHLY;BYMONTHDAY=-1",
}
_PLACES = {"first": "1", "second": "2", "third": "3", "fourth": "4", "last": "-1"}
_PLACES |= {"1st": "1", "2nd": "2", "3rd": "3", "4th": "4"}
_ENDINGS = {"1": "st", "21": "st", "31": "st", "2": "nd", "22": "nd", "3": "rd", "23": "rd"}

_DAY = "|".join(DAYS)
_ANYWHERE = ("FREQ", "INTERVAL", "COUNT", "WKST")
# Each part that a rule may have: the form of its values, in the order in which parts are written.
_FORMS = {
    "FREQ": "|".join(_UNITS),
    "INTERVAL": r"[1-9]\d{0,4}",
    "COUNT": r"[1-9]\d{0,5}",
    "BYMONTH": r"[1-9]|1[0-2]",
    "BYWEEKNO": r"-?([1-9]|[1-4]\d|5[0-3])",
    "BYYEARDAY": r"-?([1-9]\d?|[12]\d\d|3[0-5]\d|36[0-6])",
    "BYMONTHDAY": r"-?([1-9]|[12]\d|3[01])",
    "BYDAY": rf"(-?[1-5])?({_DAY})",
    "BYSETPOS": r"-?([1-9]|[12]\d|3[01])",
    "WKST": _DAY,
}


class Repeat(NamedTuple):
    rule: str
    # As typed, from `weekdays at 9am until 1 June`.
    at: str = ""
    until: str = ""


def read(text: str) -> Repeat:
    """The rule is empty for something that happens once."""
    typed = one_line(text, _LONGEST + 1)
    if "FREQ=" in typed.upper():
        parts = parts_of(typed.upper().removeprefix("RRULE:").replace(" ", ""))
        until = parts.pop("UNTIL", "")
        return Repeat(checked(written(parts)), "", until)
    times = re.findall(_TIMES, typed.lower())
    words, _, until = re.sub(_TIMES, "", typed.lower(), count=1).partition(" until ")
    words, *at = re.split(r" at | (?=\d+(?::\d\d| ?[ap]m\b))", words, maxsplit=1)
    words = re.sub(r"^(every|each) ?", "", words)
    if words in _ONCE and not (at or until or times):
        return Repeat("")
    if not (rule := _spoken(typed, words)):
        raise WrongUsage(
            f"`{one_line(typed, 60)}` is not a way to repeat. Type one like `30m`, `daily`, `weekdays`, "
            "`mon,thu`, `2 weeks`, `last friday of the month`, or an iCalendar rule."
        )
    return Repeat(checked(f"{rule};COUNT={times[0]}" if times else rule), "".join(at), until)


def is_only_a_repeat(text: str) -> bool:
    """`daily` is. `30m` and `friday` are not, since they can also say when something ends."""
    first = text.lower().partition(" ")[0]
    return first in (*_NAMED, *_ONCE, "every", "each") or "freq=" in first


def checked(rule: str) -> str:
    """In its one written form. What is accepted comes at most once a minute, and is quick to work out."""
    if len(rule) > _LONGEST:
        raise WrongUsage(f"A rule has at most {_LONGEST} characters.")
    parts = parts_of(rule.replace("+", ""))
    frequency = parts.get("FREQ", "")
    if frequency == "SECONDLY":
        raise WrongUsage("Nothing may repeat more often than once a minute.")
    for name, value in ({"FREQ": ""} | parts).items():
        values = [value] if name in _ANYWHERE else value.split(",")
        fits = name in _FORMS and all(re.fullmatch(_FORMS[name], each, re.ASCII) for each in values)
        if frequency in ("MINUTELY", "HOURLY"):
            fits = fits and name in _ANYWHERE
        elif frequency in ("DAILY", "WEEKLY") and name not in (*_ANYWHERE, "BYMONTH"):
            fits = fits and name == "BYDAY" and set(values) <= set(DAYS)
        if not fits:
            raise WrongUsage(f"Tomville cannot follow `{name}={value}` in the rule `{rule}`.")
    usual = (("INTERVAL", "1"), ("WKST", "MO"))
    return written(
        {name: parts[name] for name in _FORMS if name in parts and (name, parts[name]) not in usual}
    )


def parts_of(rule: str) -> dict[str, str]:
    return {name: value for name, _, value in (part.partition("=") for part in rule.split(";") if part)}


def written(parts: dict[str, str]) -> str:
    return ";".join(f"{name}={value}" for name, value in parts.items())


def interval_seconds(rule: str) -> int:
    """0 unless it counts minutes or hours."""
    parts = parts_of(rule)
    is_short = parts.get("FREQ") in ("MINUTELY", "HOURLY")
    return _SECONDS[parts["FREQ"]] * int(parts.get("INTERVAL", 1)) if is_short else 0


def described(rule: str) -> str:
    """In words that `read` takes back. A rule that has none is shown as it is."""
    if not rule:
        return "once"
    parts = parts_of(rule)
    frequency, interval, times = parts.pop("FREQ"), int(parts.pop("INTERVAL", 1)), parts.pop("COUNT", "")
    words = _UNITS[frequency] if interval == 1 else counted(interval, _UNITS[frequency])
    parts.pop("WKST", "")
    days = parts.pop("BYDAY", "")
    if words == "month" and not days and re.fullmatch(r"-1|\d+", parts.get("BYMONTHDAY", "")):
        date = parts.pop("BYMONTHDAY")
        words = "last day of the month" if date == "-1" else f"month on the {date}{_ENDINGS.get(date, 'th')}"
    place = next((word for word, number in _PLACES.items() if number == days[:-2]), "")
    if parts or (days and frequency != "WEEKLY" and not (place and words == "month")):
        return rule
    if days:
        names = ", ".join(dates.WEEKDAYS[DAYS.index(day[-2:])].title() for day in days.split(","))
        names = {_WORKDAYS: "weekday", _WEEKEND: "weekend"}.get(days, names)
        if place:
            words = f"{place} {names} of the month"
        else:
            words = names if interval == 1 else f"{words} on {names}"
    return f"every {words}, {counted(int(times), 'time')}" if times else f"every {words}"


def _spoken(typed: str, words: str) -> str:
    if words in ("biweekly", "bimonthly"):
        unit = words.removeprefix("bi").removesuffix("ly")
        raise WrongUsage(
            f"`{typed}` can mean every `2 {unit}s` or twice a {unit}. Type the span or the days."
        )
    words = re.sub(r"^month(?:ly)? on (?:the )?(.+)", r"\1 of the month", words)
    words = re.sub(r" of (each|every) month$", " of the month", words.removeprefix("the "))
    if words in _NAMED:
        return _NAMED[words]
    if date := re.fullmatch(r"(\d\d?)(?:st|nd|rd|th)?(?: day)? of the month", words):
        return f"FREQ=MONTHLY;BYMONTHDAY={int(date[1])}"
    if nth := re.fullmatch(rf"({'|'.join(_PLACES)}) (\w+) of the month", words):
        return f"FREQ=MONTHLY;BYDAY={_PLACES[nth[1]]}{day}" if (day := _days(nth[2])) else ""
    if words.startswith("other "):
        rest = words.removeprefix("other ")
        words = f"2 weeks on {rest}" if _days(rest) else f"2 {rest}"
    span, on, days = words.partition(" on ")
    if on or _days(words):
        rule, days = (_spoken(typed, span), _days(days)) if on else ("FREQ=WEEKLY", _days(words))
        return f"{rule};BYDAY={days}" if days and rule.startswith("FREQ=WEEKLY") else ""
    if long := re.fullmatch(r"(\d+) ?(mo|month|y|year)s?", words):
        return f"FREQ={'MONTHLY' if long[2][0] == 'm' else 'YEARLY'};INTERVAL={long[1]}"
    if (seconds := dates.seconds_in(words)) is None:
        return ""
    if seconds < 60:
        return "FREQ=SECONDLY"
    # `24h` stays 24 hours when the clocks change, and `1d` keeps its time of day.
    fitting = [name for name, length in _SECONDS.items() if seconds % length == 0]
    fitting = [name for name in fitting if re.search(r"\d ?[dw]|^a [dw]", words) or _SECONDS[name] <= 3600]
    if not fitting:
        raise WrongUsage(f"`{typed}` is not a whole number of minutes.")
    return f"FREQ={fitting[0]};INTERVAL={int(seconds) // _SECONDS[fitting[0]]}"


def _days(words: str) -> str:
    """`MO,TH` for `mon and thu`; empty if these are not all days."""
    if "BYDAY" in _NAMED.get(words, ""):
        return parts_of(_NAMED[words])["BYDAY"]
    chosen: set[int] = set()
    for part in re.split(r"(?:,|/|&| and | )+", re.sub(r" ?(-| to ) ?", "-", words)):
        first, last = (dates.weekday_named(part.split("-")[end]) for end in (0, -1))
        if first is None or last is None:
            return ""
        chosen.update((first + ahead) % 7 for ahead in range((last - first) % 7 + 1))
    return ",".join(DAYS[day] for day in sorted(chosen))
