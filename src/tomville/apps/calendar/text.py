"""Events in words."""

from tomville.apps.calendar.briefing import EVERYONE
from tomville.apps.calendar.events import Entry
from tomville.base import clock, dates
from tomville.base.text import aligned, one_line


def span_text(start: float, end: float, zone: str, *, all_day: bool) -> str:
    """Like `Tue 2027-03-02 09:00-09:30 CET`."""
    first, last = dates.in_zone(start, zone), dates.in_zone(end - all_day, zone)
    if all_day:
        rest = ", all day" if first.date() == last.date() else f" to {last:%a %Y-%m-%d}"
        return f"{first:%a %Y-%m-%d}{rest}"
    if first.date() != last.date():
        return f"{first:%a %Y-%m-%d %H:%M} to {dates.shown(end, zone)}"
    return dates.shown(start, zone) if start == end else f"{first:%a %Y-%m-%d %H:%M}-{last:%H:%M %Z}"


def listing(entries: list[Entry]) -> str:
    return "\n".join(aligned([_row(entry) for entry in entries])) or "Nothing is on the calendar."


def line(entry: Entry) -> str:
    return listing([entry])


def details(entry: Entry) -> str:
    def times(stamps: list[str]) -> str:
        return ", ".join(dates.shown(clock.seconds_of(stamp), entry["timezone"]) for stamp in stamps)

    rows = [
        ["For", _agents(entry)],
        ["First" if entry["every"] else "When", _span(entry, entry["start"])],
        ["Repeats", f"every {entry['every']}" if entry["every"] else ""],
        ["Zone", entry["timezone"] or "this machine's"],
        ["Place", entry["location"]],
        ["Next", times(entry["coming"][:3]) if entry["every"] else ""],
        ["Left out", times(entry["skipped"][-3:]) + (", and earlier" if entry["skipped"][3:] else "")],
        ["Last sent", times([entry["last"]] if entry["last"] else [])],
        ["State", entry["state"]],
    ]
    lines = [f"{entry['id']}  {entry['title']}", *aligned([row for row in rows if row[1]], "  ")]
    return "\n".join([*lines, "", entry["description"]]).rstrip()


def import_report(report: Entry) -> str:
    counts = {what: report[what] for what in ("added", "changed", "unchanged", "removed")}
    counts["left out"] = len(report["left_out"])
    lines = [", ".join(f"{count} {what}" for what, count in counts.items() if count) or "It has no events."]
    lines += [f"Left out: {each['title']}: {each['reason']}" for each in report["left_out"]]
    return "\n".join([*lines, *(f"Note: {note}" for note in report["notes"])])


def _row(entry: Entry) -> list[str]:
    is_occurrence = "more" in entry
    when = _span(entry, entry["start"] if is_occurrence else entry["next"] or entry["start"])
    remarks = [f"every {entry['every']}" if entry["every"] else ""]
    remarks.append(f"{entry['more']} more that day" if entry.get("more") else "")
    is_plain = entry["state"] == "scheduled" or (is_occurrence and entry["enabled"])
    remarks.append("" if is_plain else entry["state"])
    remark = ", ".join(filter(None, remarks))
    return [entry["id"], when, _agents(entry), one_line(entry["title"], 80) + (remark and f" ({remark})")]


def _span(entry: Entry, stamp: str | None) -> str:
    """The occurrence at that stamp."""
    if not stamp:
        return ""
    start, length = clock.seconds_of(stamp), clock.seconds_of(entry["end"]) - clock.seconds_of(entry["start"])
    if entry["all_day"]:
        # To the middle of its last day, whether the stamp is its midnight or its morning.
        length = (round(length / dates.DAY_SECONDS) - 0.5) * dates.DAY_SECONDS
    return span_text(start, start + length, entry["timezone"], all_day=entry["all_day"])


def _agents(entry: Entry) -> str:
    names = ("everyone" if name == EVERYONE else name for name in entry["agents"])
    return one_line(", ".join(names), 60) or "nobody"
