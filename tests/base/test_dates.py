import time
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tomville.base import clock, dates
from tomville.base.errors import Problem

BERLIN = "Europe/Berlin"


@pytest.fixture(autouse=True)
def _on_a_wednesday_afternoon(monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: clock.seconds_of("2027-01-13T14:20:30+01:00"))


def read(text):
    return dates.in_zone(dates.moment_of(text, BERLIN), BERLIN).strftime("%Y-%m-%d %H:%M")


def refusal(text, zone=BERLIN):
    with pytest.raises(Problem) as refused:
        dates.moment_of(text, zone)
    return refused.value.message


READINGS = {
    "2027-03-02 09:00": (
        *("2027-03-02 09:00", "2027-03-02T08:00:00Z", "2027-03-02T08:00:00.000Z", "20270302T080000Z"),
        *("2027-03-02T03:00-05:00", "2027-03-02", "2027/3/2 9:00", "2.3.2027", "02.03.27 9:00", "2.3. 9am"),
        *("March 2", "2 March 9am", "Mar 2nd, 2027 at 9 AM", "the 2nd of March", "2-Mar-2027 09:00"),
        *("Tue, 2 Mar 2027 08:00:00 +0000", "Tue 2027-03-02 09:00 CET", "March 2 3am America/New_York"),
        *("2 march 8:00 UTC", "2 march 10am GMT+2", "  March\u00a02   9:00\u202fa.m. ", "tuesday 2/3/2027"),
        *("Tue Mar  2 08:00:00 UTC 2027", "2 March."),
    ),
    "2027-03-25 17:30": (
        "25/03/2027 17:30",
        "03/25/2027 5:30pm",
        "5.30 pm on 3/25",
        "25/03/27 17:30",
        "25/3 17:30",
        "25-03 17:30",
    ),
    "2027-01-13 14:20": ("now", "14:20"),
    "2027-01-13 15:50": ("in 90 minutes", "+1h30m", "1.5h", "an hour and 30 minutes from now", "3:50pm"),
    "2027-01-13 12:20": ("2 hours ago", "today 12:20"),
    "2027-01-13 20:00": ("tonight at 8", "tonight 8pm", "8:00 in the evening", "this evening at 20:00"),
    "2027-01-14 00:00": ("midnight", "12am"),
    "2027-01-14 09:00": ("tomorrow", "9:00", "9am", "Thursday", "thurs at 9:00", "tomorrow morning"),
    "2027-01-15 12:00": ("friday noon", "this Friday at 12", "in 2 days at 12pm"),
    "2027-01-15 17:00": ("friday 17", "Fri. 5pm", "by friday at 17.00"),
    "2027-01-16 09:00": ("sat", "9am sat"),
    "2027-01-18 09:00": ("next monday", "mon"),
    "2027-01-20 09:00": ("wednesday 9:00", "next wednesday", "next week"),
    "2027-02-13 09:00": ("in a month", "next month"),
    "2027-01-14 21:00": ("tomorrow night at 9", "tomorrow at 9 at night"),
    "2027-01-31 09:00": ("the 31st", "31/1"),
    "2027-02-01 09:00": ("on the 1st at 9am",),
    "2027-08-01 09:00": ("1 August", "1 Aug"),
    "2027-09-01 09:00": ("1 sept",),
    "2027-10-31 02:30": ("2027-10-31 02:30 CEST", "2027-10-31 02:30+01:00"),
    "2028-01-05 09:00": ("5 January",),
}


def test_dates_are_read_as_people_type_them():
    expected = {text: moment for moment, texts in READINGS.items() for text in texts}
    assert {text: read(text) for text in expected} == expected


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("01/02/2027", "1 February 2027", "2 January 2027"),
        ("27-03-02", "27 March 2002", "2 March 2027"),
        ("3/4 9am", "3 April 2027", "4 March 2027"),
        ("next friday", "15 January 2027", "22 January 2027"),
        ("tomorrow at 9", "09:00", "21:00"),
        ("5:30", "05:30", "17:30"),
        *((f"tonight at {hour}", "early on that day", "next day") for hour in ("1", "12:30", "1am", "00:30")),
        ("friday midnight", "00:00", "23:59"),
        ("2027-10-31 02:30", "02:30+02:00", "02:30+01:00"),
        ("2027-03-28 02:30", "01:30", "03:30"),
    ],
)
def test_an_ambiguous_date_is_refused_with_both_readings(text, one, other):
    assert one in refusal(text)
    assert other in refusal(text)


def test_what_is_no_date_is_refused_with_its_cause():
    for text in (
        *(
            "",
            "soon",
            "12.11",
            "tonight",
            "March",
            "2027",
            "31/02/2027",
            "2027-13-01",
            "25:00",
            "13pm",
            "mon fri",
            "in 3 parsecs",
        ),
        *("9" * 5000, "in 99999999999999 weeks", "9:00-10", "2 March 9", "2 March 2027 9", "9:00-10:00"),
    ):
        assert "is not a date or time" in refusal(text) or "is not in the years" in refusal(text), text
    assert "is a Tuesday" in refusal("Monday 2 March 2027")
    assert "EST is not" in refusal("tomorrow 9am EST")
    assert "1900 to 2199" in refusal("9000-01-01")
    assert "Did you mean `Europe/Berlin`?" in refusal("tomorrow", "Berlin")
    assert "no time zone" in refusal("tomorrow", "../../etc/passwd")


def test_an_empty_zone_name_is_the_zone_of_this_machine(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "America/New_York")
        time.tzset()
        moment, name = dates.moment_of("2027-07-01 09:00", ""), dates.full_zone_name("")
    time.tzset()
    assert (clock.stamp(moment), name) == ("2027-07-01T13:00:00Z", "America/New_York")


def test_a_day_with_no_time_is_meant_at_the_hour_that_the_caller_names():
    moment = dates.moment_of("today", "utc", day_at=datetime.min.time())
    assert clock.stamp(moment) == "2027-01-13T00:00:00Z"


PIECES = (
    "2027",
    "3",
    "31",
    "00",
    ":",
    "/",
    ".",
    "-",
    "+",
    " ",
    "t",
    "z",
    "pm",
    "mar",
    "fri",
    "in ",
    "h",
    "utc",
)


@settings(max_examples=400, derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=12))
def test_any_text_gives_a_moment_or_a_refusal_in_words(text):
    try:
        assert dates.read(text, BERLIN).moment.year in dates.YEARS
    except Problem as problem:
        assert "`" in problem.message  # noqa: PT017
