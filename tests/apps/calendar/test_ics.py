from pathlib import Path

import icalendar
import pytest

from tests.cli.running import data, refusal, tmv

pytestmark = pytest.mark.usefixtures("office")

EXPORTS = Path(__file__).parent / "exports"
GOOGLE = (EXPORTS / "google.ics").read_bytes()
GOOGLE_AGENDA = [
    ("2027-03-26T23:00:00Z", "2027-03-28T22:00:00Z", "Freeze"),
    ("2027-03-29T13:30:00Z", "2027-03-29T13:45:00Z", "Standup, café side"),
    ("2027-04-13T15:00:00Z", "2027-04-13T15:15:00Z", "Standup, moved"),
    ("2027-04-19T13:30:00Z", "2027-04-19T13:45:00Z", "Standup, café side"),
]


def agenda():
    listed = data("calendar", "list", "--until", "2027-12-31", "--limit", "0")
    return [(each["start"], each["end"], each["title"]) for each in listed]


def saved(content):
    Path("in.ics").write_bytes(content if isinstance(content, bytes) else content.encode())
    return "in.ics"


def file_of(*events):
    """Each event is its lines, with spaces between them."""
    lines = [line for event in events for line in ("BEGIN:VEVENT", *event.split(), "END:VEVENT")]
    return saved("\r\n".join(["BEGIN:VCALENDAR", *lines, "END:VCALENDAR", ""]))


def counts(report):
    return [report[what] for what in ("added", "changed", "unchanged", "removed")]


def test_a_google_export_keeps_its_zone_exceptions_and_text_however_it_was_saved(office):
    report = data("calendar", "import", saved(GOOGLE), "--agents", "ann")
    assert (counts(report), report["notes"]) == ([4, 0, 0, 0], ["Not kept: alarms, of 1 event."])
    assert agenda() == GOOGLE_AGENDA
    for content in (
        GOOGLE.replace(b"\n", b"\r\n"),
        b"\xef\xbb\xbf" + GOOGLE,
        GOOGLE.replace(b"\xc3\xa9", b"\xc3\r\n \xa9"),
        GOOGLE.replace(b"\n", b"\r"),
        GOOGLE + GOOGLE,
        GOOGLE.replace(b"=MO\n", b"=MO  \n\n"),
    ):
        assert counts(data("calendar", "import", saved(content))) == [0, 0, 4, 0]
    office.run_at("2027-03-27T08:00:00Z")
    office.run_at("2027-03-29T13:30:00Z")
    assert office.mail("ann") == [
        "Calendar E3: Freeze, Sat 2027-03-27 to Sun 2027-03-28",
        "Calendar E1: Standup, café side, Mon 2027-03-29 09:30-09:45 EDT\n"
        "Say what blocks you.\nKeep it short; the long talks come afterwards.",
    ]


def test_an_outlook_export_keeps_its_own_zones_and_a_moved_day():
    assert "Nobody is told of 4 events" in tmv("calendar", "import", EXPORTS / "outlook.ics").out
    assert [(start, title) for start, _, title in agenda()] == [
        ("2027-03-27T07:00:00Z", "Backup"),
        ("2027-03-28T06:00:00Z", "Backup"),
        ("2027-03-31T17:00:00Z", "Invoices"),
        ("2027-04-01T22:00:00Z", "On call"),
        ("2027-04-07T22:00:00Z", "On call"),
        ("2027-04-30T17:00:00Z", "Invoices"),
    ]


def test_a_later_export_updates_what_came_from_the_earlier_one():
    data("calendar", "import", saved(GOOGLE), "--agents", "ann")
    data("calendar", "disable", "E3")
    head, standup, _, *rest = GOOGLE.split(b"BEGIN:VEVENT")
    later = b"BEGIN:VEVENT".join([head, standup, *rest])
    assert counts(data("calendar", "import", saved(later))) == [0, 1, 2, 1]
    assert [start[:10] for start, _, _ in agenda()] == ["2027-03-29", "2027-04-12", "2027-04-19"]
    update = file_of("UID:standup@example.com RECURRENCE-ID:20270419T133000Z DTSTART:20270420T133000Z")
    assert counts(data("calendar", "import", update)) == [1, 0, 0, 0]
    assert [start[:10] for start, _, _ in agenda()] == ["2027-03-29", "2027-04-12", "2027-04-20"]
    assert {tuple(each["agents"]) for each in data("calendar", "list")} == {("ann",)}


def test_an_invitation_and_its_updates_in_one_file_count_in_their_order():
    invitation, moved, cancelled = (
        Path(file_of(f"UID:a SUMMARY:Sync {lines}")).read_bytes()
        for lines in (
            "DTSTART:20270401T090000Z RRULE:FREQ=DAILY;COUNT=3",
            "RECURRENCE-ID:20270402T090000Z DTSTART:20270402T150000Z",
            "RECURRENCE-ID:20270403T090000Z DTSTART:20270403T090000Z STATUS:CANCELLED",
        )
    )
    for content, starts in (
        (invitation + moved + cancelled, ["04-01T09", "04-02T15"]),
        (moved + invitation, ["04-01T09", "04-02T09", "04-03T09"]),
    ):
        data("calendar", "import", saved(content))
        assert [start[5:13] for start, _, _ in agenda()] == starts
        again = data("calendar", "import", saved(content))
        assert (again["added"], again["changed"], again["removed"]) == (0, 0, 0)


def test_added_dates_a_start_outside_its_rule_and_a_deleted_change_are_followed():
    file = file_of(
        "SUMMARY:A DTSTART:20270401T090000 RRULE:FREQ=WEEKLY;BYDAY=MO;COUNT=2 RDATE:20270410T100000",
        "UID:b DTSTART:20270501T090000Z RRULE:FREQ=DAILY;COUNT=2 EXDATE:20270502T090000Z SEQUENCE:2",
        "UID:b DTSTART:20270503T090000Z RECURRENCE-ID:20270502T090000Z SEQUENCE:1",
    )
    data("calendar", "import", file)
    assert counts(data("calendar", "import", file)) == [0, 0, 4, 0]
    assert [start[5:16] for start, _, _ in agenda()] == [
        "04-01T07:00",
        "04-05T07:00",
        "04-10T08:00",
        "05-01T09:00",
    ]


def test_what_cannot_be_represented_is_named_and_the_rest_comes_in():
    start = "DTSTART:20270401T090000Z"
    causes = {
        "DTSTART;TZID=Atlantis:20270401T090000": "does not define its time zone, `Atlantis`",
        "DTSTART:soon": "DTSTART cannot be read",
        f"{start} RRULE:FREQ=SECONDLY": "once a minute",
        f"{start} RRULE:FREQ=DAILY;BYHOUR=9,17": "BYHOUR=9,17",
        f"{start} RRULE:FREQ=DAILY EXRULE:FREQ=WEEKLY": "EXRULE",
        f"{start} RECURRENCE-ID;RANGE=THISANDFUTURE:20270401T090000Z": "all later",
        f"{start} DTEND:20270301T090000Z": "ends before it starts",
    }
    file = file_of(*(f"SUMMARY:Odd{at} {lines}" for at, lines in enumerate(causes)), f"SUMMARY:Fine {start}")
    ran = tmv("calendar", "import", file)
    first, *lines = ran.out.splitlines()
    assert (ran.code, first) == (1, f"1 added, {len(causes)} left out")
    for at, cause in enumerate(causes.values()):
        assert lines[at].startswith(f"Left out: Odd{at}: ")
        assert cause in lines[at]


def test_a_file_that_is_cut_short_or_no_calendar_changes_nothing():
    for content, cause in (
        (GOOGLE[:-40], "cut short"),
        (GOOGLE + GOOGLE[:-40], "cut short"),
        (b"", "is empty"),
        (b"Subject,Start Date\nLunch,3/2/2027\n", "not an .ics file"),
        (GOOGLE.decode().encode("utf-16"), "not UTF-8"),
        (b" " * (8 * 2**20 + 1), "8 MiB"),
    ):
        assert cause in refusal("calendar", "import", saved(content))["message"]
    assert data("calendar", "list") == []


def test_an_export_comes_back_unchanged_here_and_in_an_empty_calendar():
    data("calendar", "import", saved(GOOGLE), "--agents", "ann,bob")
    data("calendar", "create", "all", "A; b,\nc", "monday 9:00", "15m", "weekdays until 30 April")
    data(
        "calendar",
        "create",
        "boss",
        "Away",
        "friday",
        "--every",
        "week until 1 May",
        "--timezone",
        "Asia/Tokyo",
    )
    data("calendar", "edit", "E6", "--skip", "2 April", "--description", "END:VEVENT\nü" * 30)
    data("calendar", "disable", "E5")
    before = [data("calendar", "show", f"E{number}") | {"id": ""} for number in range(1, 7)]
    assert tmv("calendar", "export", "out.ics").out == "Wrote 6 events to out.ics.\n"
    content = Path("out.ics").read_bytes()
    assert max(map(len, content.split(b"\r\n"))) <= 75
    assert not icalendar.Calendar.from_ical(content).get_missing_tzids()
    assert counts(data("calendar", "import", "out.ics")) == [0, 0, 6, 0]
    for number in range(1, 7):
        data("calendar", "delete", f"E{number}")
    data("calendar", "import", "out.ics")
    assert [data("calendar", "show", f"E{number}") | {"id": ""} for number in range(7, 13)] == before
    assert tmv("calendar", "export", "--agent", "boss").out.count("BEGIN:VEVENT") == 2
    Path("notes.md").write_text("Mine")
    assert refusal("calendar", "export", "notes.md")["code"] == "exists"
