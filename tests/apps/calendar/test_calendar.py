import pytest

from tests.cli.running import data, refusal, tmv, write_ville
from tomville.actions import registry
from tomville.actions.context import Context
from tomville.apps.calendar import events, rules
from tomville.apps.calendar.briefing import coming_events
from tomville.base.paths import find_ville

pytestmark = pytest.mark.usefixtures("office")


def create(*args):
    return data("calendar", "create", *args)


def starts(*options):
    return [each["start"] for each in data("calendar", "list", "--limit", "0", *options)]


def test_the_owner_makes_a_daily_standup_that_its_agent_can_see_but_not_change():
    write_ville('[agents.tl-alice]\nkind = "claude"\n[agents.bob]\nkind = "codex"\n')
    create("tl-alice", "Daily Standup", "2026-03-02T09:00:00Z", "2026-03-02T09:30:00Z", "daily")
    line = "E1  Thu 2027-03-25 09:00-09:30 UTC  tl-alice  Daily Standup (every day)\n"
    assert tmv("calendar", "list", "--as", "tl-alice").out == line
    assert tmv("calendar", "list", "--agent", "tl-alice").out == line
    assert data("calendar", "list", "--as", "bob") == []
    assert len(data("calendar", "list", "--agent", "all", "--as", "bob")) == 1
    assert "Repeats  every day" in tmv("calendar", "show", "evt-001", "--as", "tl-alice").out
    assert refusal("calendar", "show", "event-789")["code"] == "unknown_event"
    assert data("calendar", "edit", "evt-001", "--title", "Team Standup")["title"] == "Team Standup"
    assert data("calendar", "disable", "evt-001")["next"] is None
    assert data("calendar", "enable", "evt-001")["next"] == "2027-03-25T09:00:00Z"
    for verb in ("edit", "enable", "disable", "delete", "import", "export"):
        assert refusal("calendar", verb, "E1", "--as", "tl-alice")["code"] == "not_allowed"
    assert refusal("calendar", "create", "bob", "Nap", "now", "--as", "bob")["code"] == "not_allowed"
    data("calendar", "delete", "E1")
    assert tmv("calendar", "list").out == "Nothing is on the calendar.\n"


def test_what_agents_may_run_unasked_only_reads():
    assert [registry.find(f"calendar {verb}").writes for verb in ("list", "show")] == ["", ""]


@pytest.mark.parametrize(
    ("typed", "rule"),
    [
        ("90m", "FREQ=MINUTELY;INTERVAL=90"),
        ("24h", "FREQ=HOURLY;INTERVAL=24"),
        ("Every Day", "FREQ=DAILY"),
        ("every other day", "FREQ=DAILY;INTERVAL=2"),
        ("1w", "FREQ=WEEKLY"),
        ("mon-fri", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"),
        ("Mondays and thu", "FREQ=WEEKLY;BYDAY=MO,TH"),
        ("other friday", "FREQ=WEEKLY;INTERVAL=2;BYDAY=FR"),
        ("3 months, 4 times", "FREQ=MONTHLY;INTERVAL=3;COUNT=4"),
        ("last friday of the month", "FREQ=MONTHLY;BYDAY=-1FR"),
        ("monthly on the 2nd Tuesday", "FREQ=MONTHLY;BYDAY=2TU"),
        ("every month on the 15th", "FREQ=MONTHLY;BYMONTHDAY=15"),
        ("the 1st of each month", "FREQ=MONTHLY;BYMONTHDAY=1"),
        ("last day of every month", "FREQ=MONTHLY;BYMONTHDAY=-1"),
        ("every half hour", "FREQ=MINUTELY;INTERVAL=30"),
        ("rrule:bymonthday=1,15;freq=monthly", "FREQ=MONTHLY;BYMONTHDAY=1,15"),
    ],
)
def test_a_repeat_is_read_as_people_say_it_and_shown_so_that_it_can_be_typed_again(typed, rule):
    assert rules.read(typed).rule == rule
    assert rules.read(rules.described(rule)).rule == rule


def test_what_is_wrong_is_refused_with_its_cause_and_nothing_is_kept():
    for args, cause in (
        (("ann", "X", "01/02/2028"), "1 February 2028"),
        (("ann", "X", "friday 9:00", "2027-03-25 09:00"), "ends before it starts"),
        (("ann", "X", "9:00", "--every", "10s"), "once a minute"),
        (("ann", "X", "9:00", "--every", "biweekly"), "twice a week"),
        (("ann", "X", "9:00", "--every", "blue moon"), "not a way to repeat"),
        (("ann", "X", "9:00", "--every", "FREQ=DAILY;BYHOUR=1,2"), "BYHOUR=1,2"),
        (("ann", "X", "9:00", "--every", "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30"), "never happens"),
        (("ann", "X", "9:00", "--every", "day until yesterday"), "never happens"),
        (("ann", "X", "9:00", "--timezone", "Berlin"), "Europe/Berlin"),
        (("ann", " ", "9:00"), "title is empty"),
        (("ann", "X" * 1001, "9:00"), "1,000 characters"),
        (("ann,zed", "X", "9:00"), "zed"),
    ):
        ran = tmv("calendar", "create", *args)
        assert ran.code in (1, 2)
        assert cause in ran.err, args
    assert data("calendar", "create", "ann", "X", "9:00", "--dry-run")["id"] == "E1"
    assert data("calendar", "list") == []


def test_a_full_calendar_refuses_more(monkeypatch):
    monkeypatch.setattr(events, "MOST_REPEATING", 1)
    create("ann", "One", "9:00", "daily")
    create("ann", "Two", "9:00")
    assert refusal("calendar", "create", "ann", "Three", "9:00", "daily")["code"] == "too_large"
    assert refusal("calendar", "edit", "E2", "--every", "day")["code"] == "too_large"
    assert len(data("calendar", "list")) == 2


def test_a_window_lists_each_occurrence_that_touches_it():
    create("ann", "Standup", "saturday 9:00", "2027-03-27 09:15", "weekdays until 31 March")
    create("all", "Fair", "26 March", "28 March")
    create("bob", "Off", "sunday 10:00")
    data("calendar", "disable", "E3")
    assert tmv("calendar", "list", "--since", "sunday").out.splitlines() == [
        "E2  Fri 2027-03-26 to Sun 2027-03-28  everyone  Fair",
        *(
            f"E1  {day} 09:00-09:15 CEST   ann       Standup (every weekday until 2027-03-31)"
            for day in ("Mon 2027-03-29", "Tue 2027-03-30", "Wed 2027-03-31")
        ),
    ]
    assert starts("--until", "monday", "--agent", "bob") == ["2027-03-25T23:00:00Z"]
    assert starts("--since", "sunday", "--agent", "bob", "--disabled")[1:] == ["2027-03-28T08:00:00Z"]
    assert len(starts("--since", "monday", "--until", "wednesday")) == 3
    assert starts("--since", "2027-04-01") == []


def test_a_series_that_began_years_ago_keeps_its_rhythm():
    create("ann", "Retro", "2019-01-04 16:00", "--every", "2 weeks on mon, fri")
    create("bob", "Rotate", "2019-01-01 08:00", "--every", "10 days")
    assert [start[:10] for start in starts("--until", "12 April")] == [
        *("2027-03-29", "2027-03-30", "2027-04-02", "2027-04-09", "2027-04-12")
    ]


def test_an_event_of_every_minute_is_thinned_out_or_refused():
    create("ann", "Tick", "now", "--every", "1m")
    listed = data("calendar", "list", "--since", "saturday", "--until", "sunday", "--per-day", "2")
    assert [each["more"] for each in listed] == [0, 24 * 60 - 2, 0, 23 * 60 - 2]
    assert refusal("calendar", "list", "--until", "2100-01-01", "--limit", "0")["code"] == "too_large"


def test_an_edit_changes_only_what_it_names():
    create("ann", "Review", "monday 9:00", "45m", "weekly")
    data("calendar", "edit", "E1", "--skip", "5 April")
    edited = data("calendar", "edit", "E1", "--start", "10:00", "--agents", "ann, bob")
    assert (edited["start"], edited["end"]) == ("2027-03-29T08:00:00Z", "2027-03-29T08:45:00Z")
    data("calendar", "edit", "E1", "--timezone", "America/New_York")
    shown = data("calendar", "show", "E1")
    assert (shown["agents"], shown["coming"][:2]) == (
        ["ann", "bob"],
        ["2027-03-29T14:00:00Z", "2027-04-12T14:00:00Z"],
    )
    moved = data("calendar", "edit", "E1", "--start", "tuesday", "--every", "none")
    assert (moved["next"], moved["every"]) == ("2027-03-30T14:00:00Z", None)
    assert "no repeat" in refusal("calendar", "edit", "E1", "--skip", "tuesday", exit_code=2)["message"]


def test_an_event_in_the_past_or_on_a_day_that_months_lack_says_so():
    assert "in the past" in tmv("calendar", "create", "ann", "Gone", "yesterday 9:00").err
    assert "last day of the month" in tmv("calendar", "create", "ann", "Rent", "31 March", "monthly").err


def test_the_brief_gets_an_agents_own_events_soonest_first():
    create("ann,bob", "Later", "friday 9:00")
    create("all", "Sooner", "tomorrow")
    create("boss", "Soonest", "15:00")
    ctx = Context(find_ville())
    assert coming_events(ctx, "ann", 5) == [
        {"id": "E2", "title": "Sooner", "next": "2027-03-25T08:00:00Z"},
        {"id": "E1", "title": "Later", "next": "2027-03-26T08:00:00Z"},
    ]
    assert [event["id"] for event in coming_events(ctx, None, 2)] == ["E3", "E2"]
    ctx.close()
