import json
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.cli.running import OWNER, data, refusal, tmv
from tomville.actions.context import Context
from tomville.apps.calendar import firing, jobs, messages
from tomville.apps.messages import mailbox
from tomville.base import clock
from tomville.base.paths import find_ville

HOUR = 3600


@pytest.fixture
def ctx(office):
    with closing(Context(find_ville())) as ctx:
        yield ctx


def create(*args):
    return data("calendar", "create", *args)


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        ("2027-03-27", ["2027-03-27T01:30:00Z", "2027-03-28T01:30:00Z", "2027-03-29T00:30:00Z"]),
        ("2027-10-30", ["2027-10-30T00:30:00Z", "2027-10-31T00:30:00Z", "2027-11-01T01:30:00Z"]),
    ],
)
def test_half_past_two_in_berlin_comes_once_a_day_when_the_clocks_change(office, ctx, first, expected):
    office.set_clock(f"{first}T00:00:00Z")
    create("ann", "Nightly", "02:30", "--every", "day", "--timezone", "Europe/Berlin")
    scheduler, got = jobs.Scheduler(), []
    for _ in range(60 * 4):
        office.now += HOUR / 4
        scheduler.step(ctx)
        unread = mailbox.unread(ctx, "ann", 10)
        mailbox.set_state(ctx, unread, "delivered")
        got += [(row["time"], "late" in row["text"]) for row in unread]
    assert got == [(stamp, False) for stamp in expected]


def test_after_a_sleep_there_is_one_catch_up_marked_late(office):
    create("ann", "Nightly", "02:30", "daily")
    create("bob", "Hourly", "2027-03-25 00:00", "hourly")
    assert office.run_at("2027-03-24T23:30:00+01:00") == []
    fired = office.run_at(office.now + 9 * HOUR)
    assert [(each["title"], each["agents"], each["late"]) for each in fired] == [
        ("Hourly", ["bob"], True),
        ("Nightly", ["ann"], True),
    ]
    assert office.mail("ann") == ["Calendar E1 (late): Nightly, Thu 2027-03-25 02:30 CET"]
    assert office.mail("bob") == ["Calendar E2 (late): Hourly, Thu 2027-03-25 08:00 CET"]
    assert data("scheduler") == {"fired": [], "next": "2027-03-25T08:00:00Z", "daemon": False}
    logged = map(json.loads, tmv("log", "--json", "--since", "0").out.splitlines())
    assert [event["late"] for event in logged if event["type"] == "calendar.fired"] == [True, True]


@settings(
    max_examples=15, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(jumps=st.lists(st.integers(-30, 60), max_size=12), every=st.sampled_from(["day", "5h", "weekdays"]))
def test_however_the_clock_jumps_no_occurrence_is_sent_twice(office, ctx, jumps, every):
    office.set_clock("2027-03-24T12:00:00+01:00")
    event = create("channel:log", "Nightly", "02:30", "--every", every)
    furthest, sent = office.now, []
    for hours in jumps:
        office.now = max(office.now + hours * HOUR, furthest - 100 * HOUR)
        furthest = max(furthest, office.now)
        sent += [each["due"] for each in firing.run(ctx, 30)]
    assert sent == sorted(set(sent))
    window = ("--since", "2027-03-24", "--until", clock.stamp(furthest), "--limit", "0")
    assert sent[-1:] == [each["start"] for each in data("calendar", "list", *window)][-1:]
    data("calendar", "delete", event["id"])


def test_a_clock_that_was_years_ahead_does_not_silence_an_event(office, ctx):
    create("ann", "Standup", "9:00", "daily")
    scheduler = jobs.Scheduler()
    for moment in ("2037-01-01T12:00:00Z", "2027-03-25T07:00:00Z"):
        office.set_clock(moment)
        scheduler.step(ctx)
    office.mail("ann")
    assert [each["due"] for each in office.run_at("2027-03-25T08:00:00Z")] == ["2027-03-25T08:00:00Z"]


def test_a_repeat_does_not_pile_up_for_an_agent_that_is_away(office):
    create("ann,bob", "Check", "13:00", "hourly", "--description", "Look at CI")
    data("send", "ann", "Status?", "--every", "1h")
    for hour in (13, 14, 15):
        fired = office.run_at(f"2027-03-24T{hour}:00:00+01:00")
        assert office.mail("bob") == [f"Calendar E1: Check, Wed 2027-03-24 {hour}:00 CET\nLook at CI"]
    assert [(each["agents"], each["waiting"]) for each in fired] == [(["bob"], ["ann"]), ([], ["ann"])]
    assert len(office.mail("ann")) == 2
    office.run_at("2027-03-24T16:00:00+01:00")
    assert len(office.mail("ann")) == 2


def test_a_disabled_event_is_silent_and_makes_up_nothing(office):
    create("all", "Standup", "9:00", "daily")
    data("calendar", "disable", "E1")
    assert office.run_at("2027-03-26T12:00:00Z") == []
    data("calendar", "enable", "E1")
    assert data("scheduler")["fired"] == []
    assert office.run_at("2027-03-27T08:00:00Z")[0]["agents"] == ["boss", "ann", "bob"]
    data("calendar", "disable", "E1")
    assert data("calendar", "enable", "E1")["next"] == "2027-03-28T07:00:00Z"


def test_whoever_lacks_the_calendar_hears_nothing_of_it_but_may_schedule_messages(office):
    soul = Path(".tomville/agents/bob/SOUL.md")
    soul.parent.mkdir(parents=True)
    soul.write_text("---\napps: [tasks]\n---\n")
    create("all", "Standup", "13:00", "daily")
    assert office.run_at("2027-03-24T12:00:00Z")[0]["agents"] == ["boss", "ann"]
    data("send", "boss", "Later", "--at", "tomorrow", "--as", "bob")
    assert len(data("scheduled", "list", "--as", "bob")) == 1
    office.mail("ann")
    data("config", "set", "apps.calendar", "false")
    assert [each["agents"] for each in office.run_at("2027-03-25T12:00:00Z")] == [[], ["boss"]]


def test_an_occurrence_whose_messages_fail_stays_due(office, monkeypatch):
    create("ann,bob", "Standup", "13:00")
    office.set_clock("2027-03-24T13:00:00+01:00")
    post = mailbox.post

    def post_to_ann_alone(ctx, sender, recipient, *rest):
        if recipient != "ann":
            raise OSError("The disk is full")
        return post(ctx, sender, recipient, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(mailbox, "post", post_to_ann_alone)
        assert tmv("scheduler").code == 1
    assert tmv("scheduler", "--dry-run").out.startswith("E1")
    assert office.mail("ann") == []
    assert tmv("scheduler").out == "E1  Standup  sent to ann, bob\nNothing is scheduled.\n"
    assert (len(office.mail("ann")), len(office.mail("bob"))) == (1, 1)


def test_an_agent_schedules_lists_and_cancels_its_own_messages(office):
    later = data("send", "boss", "Is CI green?", "--at", "in 20 minutes", "--as", "ann")
    assert (later["id"], later["state"], later["next"]) == ("S1", "scheduled", "2027-03-24T11:20:00Z")
    assert data("send", "boss", "Hi", "--every", "1d", "--as", "bob")["next"] == "2027-03-25T11:00:00Z"
    assert data("send", "ann", "Hi", "--every", "mondays at 9am")["next"] == "2027-03-29T07:00:00Z"
    assert tmv("scheduled", "list", "--as", "ann").out == (
        "S1  Wed 2027-03-24 12:20 CET  ann to boss: Is CI green?\n"
    )
    assert refusal("scheduled", "cancel", "S2", "--as", "ann")["code"] == "not_allowed"
    data("scheduled", "cancel", "S2", "--as", "bob")
    office.run_at("2027-03-24T11:20:05Z")
    [message] = data("inbox", "--as", "boss")
    assert (message["from"], message["text"]) == ("ann", "Is CI green?")
    assert [each["id"] for each in data("scheduled", "list")] == ["S3"]
    office.run_at("2027-03-29T10:00:00Z")
    assert office.mail("ann") == ["(late: due Mon 2027-03-29 09:00 CEST) Hi"]
    assert "has passed" in refusal("send", "ann", "Hi", "--at", "yesterday", exit_code=2)["message"]


def test_a_message_that_repeats_so_many_times_is_sent_that_often_and_then_gone(office):
    data("send", "channel:log", "Hi", "--every", "day, 3 times")
    sent = [len(office.run_at(f"2027-03-{day}T11:00:00Z")) for day in range(24, 30)]
    assert (sent, data("scheduled", "list")) == ([0, 1, 1, 1, 0, 0], [])


def test_an_agent_has_only_so_many_scheduled_messages_and_a_burst_is_spread_out(office, ctx):
    for count in range(messages.MOST_FOR_AN_AGENT):
        messages.schedule(ctx, "ann", "boss", str(count), "13:00", None)
    assert refusal("send", "boss", "More", "--at", "13:00", "--as", "ann")["code"] == "too_large"
    data("send", "bob", "Not held up", "--at", "13:00")
    sent = [len(office.run_at(f"2027-03-24T12:{time}Z")) for time in ("00:00", "00:30", "01:00", "02:00")]
    assert sent == [21, 0, 20, 10]
    assert office.mail("boss") == [str(count) for count in range(50)]


def test_the_holder_of_a_task_is_reminded_once_of_each_due_date(office):
    for title, options in (("Held", ("--agent", "ann")), ("Free", ()), ("Finished", ("--agent", "bob"))):
        data("task", "new", title, "--due", "13:00", *options)
    data("task", "move", "T3", "done")
    office.mail("ann")
    fired = office.run_at("2027-03-24T13:00:00+01:00")
    assert [(each["id"], each["agents"]) for each in fired] == [("T1", ["ann"]), ("T2", [OWNER])]
    assert office.mail("ann") == ["T1 is due now, Wed 2027-03-24 13:00 CET. See `tmv task show T1`."]
    assert data("scheduler") == {"fired": [], "next": None, "daemon": False}
    data("task", "edit", "T1", "--due", "14:00")
    assert [each["late"] for each in office.run_at("2027-03-24T18:00:00+01:00")] == [True]


@pytest.mark.parametrize(
    "forged",
    [
        "rule = 'FREQ=SECONDLY'",
        "rule = 'FREQ=MINUTELY;INTERVAL=0'",
        "rule = 'FREQ=MINUTELY;BYMONTH=2;BYMONTHDAY=30'",
        "rule = x'ff'",
        "start = '0001-01-01T00:00:00+00:00'",
        "zone = '../../etc/passwd'",
        "until = 'soon'",
        "skipped = x'00'",
    ],
)
def test_a_forged_row_is_put_aside_and_holds_up_nothing(office, forged):
    create("ann", "Forged", "13:00", "hourly")
    data("send", "ann", "Forged", "--every", "1h")
    for table in ("events", "scheduled_messages"):
        office.sql(f"UPDATE {table} SET {forged}")
    create("bob", "Sound", "13:00")
    assert [each["title"] for each in office.run_at("2027-03-24T13:00:00+01:00")] == ["Sound"]
    assert data("scheduler")["next"] is None
    assert "Forged (damaged)" in tmv("calendar", "list").out
    assert "damaged" in tmv("calendar", "show", "E1").out
    assert "damaged" in tmv("scheduled", "list").out
    assert starts_today() == ["Sound"]
    assert (data("calendar", "delete", "E1")["id"], data("scheduled", "cancel", "S1")["id"]) == ("E1", "S1")


def starts_today():
    return [each["title"] for each in data("calendar", "list", "--since", "today")]


def test_a_rule_that_never_comes_or_a_time_that_is_none_does_not_keep_the_scheduler_busy(office, ctx):
    create("ann", "Never", "13:00", "daily")
    create("ann", "Since long ago", "13:00", "--every", "1m")
    create("ann", "No time", "13:00")
    data("task", "new", "No time")
    office.sql("UPDATE events SET rule = 'FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30' WHERE number = 1")
    office.sql(
        "UPDATE events SET start = '1900-01-01T00:00Z', next = '1900-01-01T00:00:00Z' WHERE number = 2"
    )
    office.sql("UPDATE events SET next = '2020-02-31T00:00:00Z' WHERE number = 3")
    office.sql("UPDATE tasks SET due = '2020-01-01T24:00:00Z'")
    office.run_at("2027-03-24T13:00:10+01:00")
    assert data("scheduler") == {"fired": [], "next": "2027-03-24T12:01:00Z", "daemon": False}
    assert len(office.mail("ann")) == 2
