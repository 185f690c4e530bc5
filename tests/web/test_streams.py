"""The journal and the page's news, as server-sent events."""

from itertools import islice

import pytest

from tests.cli.running import data
from tests.web.serving import as_browser
from tomville.base import clock
from tomville.base.errors import Problem
from tomville.staging.feed import Feed
from tomville.web import chronicle, streams

EVENTS, PAGE = "/api/v1/events", "/page/stream"


def seqs(stream, count):
    heard = list(islice(stream, count))
    assert [event.id for event in heard] == [str(event.data["seq"]) for event in heard]
    return [event.data["seq"] for event in heard]


def latest(heard):
    return {event.name: event.data for event in heard}


def test_events_start_from_now_and_give_a_place_to_resume_from(api):
    api.record(2)
    with api.stream(EVENTS) as stream:
        assert stream.response.headers.get_content_type() == "text/event-stream"
        assert stream.response.read(7) == b"id: 2\n\n"
        data("task", "new", "From a command")
        assert next(iter(stream)).data["title"] == "From a command"


def test_events_that_resume_in_a_pruned_stretch_say_so_and_give_what_is_kept(api, monkeypatch):
    monkeypatch.setattr(streams, "KEPT_WHOLE", 2)
    api.record(7)
    api.ctx.store.run("DELETE FROM journal WHERE seq IN (2, 3, 5)")
    with api.stream(f"{EVENTS}?since=1") as stream:
        notice, *events = islice(stream, 4)
        assert (notice.name, notice.data) == ("pruned", {"seq": 5})
        assert [event.data["seq"] for event in events] == [4, 6, 7]


def test_events_resume_from_since_and_the_header_comes_first(api):
    api.record(5)
    with (
        api.stream(f"{EVENTS}?since=1") as first,
        api.stream(f"{EVENTS}?since=1", {"Last-Event-ID": "3"}) as second,
    ):
        api.record(1)
        assert (seqs(first, 5), seqs(second, 3)) == ([2, 3, 4, 5, 6], [4, 5, 6])


def test_a_backlog_and_bursts_of_any_size_come_whole_and_in_order(api):
    bursts = [1, chronicle.KEPT, chronicle.KEPT + 1, 3, 5 * chronicle.KEPT, 1]
    api.record(1000)
    with api.stream(f"{EVENTS}?since=0") as behind, api.stream(f"{EVENTS}?since=1000") as abreast:
        heard = []
        for size in bursts:
            api.record(size)
            heard += seqs(abreast, size)
        assert heard == list(range(1001, 1001 + sum(bursts)))
        assert seqs(behind, heard[-1]) == list(range(1, heard[-1] + 1))


@pytest.mark.parametrize("since", ["-1", "x", "1.5", "9" * 19, "²"])
def test_a_place_that_is_no_seq_is_refused(api, since):
    assert api.get("events", since=since).refusal == (400, "usage")
    assert api.get("events", {"Last-Event-ID": since}).refusal == (400, "usage")


def test_a_place_beyond_the_journal_is_reset(api):
    api.record(2)
    for path in (EVENTS, PAGE):
        with api.stream(f"{path}?since=99") as stream:
            assert stream.until("reset")[-1].data == {"seq": 2}
    with api.stream(f"{EVENTS}?since=2") as stream:
        api.ctx.store.run("DELETE FROM journal")
        assert stream.until("reset")[-1].id == "0"


def test_what_an_agent_writes_in_the_journal_cannot_forge_an_event(api):
    forged = "x\n\nid: 99\nevent: reset\ndata: {}\n\n\u2028\r"
    with api.stream(f"{EVENTS}?since=0") as stream:
        api.ctx.store.insert("journal", time=clock.stamp(), type=forged, data="{}")
        api.ctx.store.insert("journal", time=clock.stamp(), type=b"\xff", data="not JSON")
        first, second = islice(stream, 2)
    assert (first.name, first.id, first.data["type"], second.data["type"]) == (
        "message",
        "1",
        forged,
        "unreadable",
    )


def test_a_quiet_stream_is_pinged(api, monkeypatch):
    monkeypatch.setattr(streams, "PING_SECONDS", 0.05)
    with api.stream(f"{EVENTS}?since=0") as stream:
        assert stream.response.read(16) == b": ping\n\n" * 2


def test_a_head_request_ends(api):
    assert api.request("HEAD", EVENTS).status == 200


def test_revoking_ends_open_streams_before_another_event(api):
    with api.stream(f"{EVENTS}?since=0") as events, api.stream(PAGE, as_browser(api)) as page:
        page.until("state")
        assert data("web", "--revoke") == {"revoked": 1}
        assert list(events) == []
        assert "journal" not in latest(page)
    assert api.get("state").refusal == (401, "bad_token")


def test_expiry_ends_an_open_stream(api, monkeypatch):
    with api.stream(f"{EVENTS}?since=0") as stream:
        monkeypatch.setattr(clock, "now", lambda: api.link.expires + 1)
        api.record(1)
        assert list(stream) == []


def test_the_page_gets_everything_first_and_then_only_what_changed(api):
    with api.stream(f"{PAGE}?columns=52&rows=38&still=true") as page:
        heard = page.until("state")
        assert heard[0].name == "hello"
        assert latest(heard).keys() >= {"faces", "room", "scene", "entries", "trouble"}
        assert latest(heard)["state"] == data("status")
        data("task", "new", "A")
        news = latest(page.until("journal", type="task.created"))
        news |= {} if "state" in news else latest(page.until("state"))
    assert news["state"]["cards"][0]["title"] == "A"
    assert news["entries"][-1]["text"] == "test added T1: A"
    assert not news.keys() & {"hello", "faces", "room"}


def test_a_page_with_no_picture_is_sent_no_room(api):
    with api.stream(PAGE) as page:
        assert latest(page.until("state")).keys() == {"hello", "faces", "trouble", "entries", "state"}


def test_the_page_catches_up_or_if_far_behind_starts_afresh(api):
    api.record(3)
    with api.stream(f"{PAGE}?since=1") as page:
        assert [each.data["seq"] for each in page.until("journal", seq=3) if each.name == "journal"] == [2, 3]
    api.record(chronicle.KEPT)
    with api.stream(f"{PAGE}?since=1") as page:
        assert "journal" not in latest(page.until("reset", seq=chronicle.KEPT + 3))


def test_hello_offers_what_the_link_may_call(api):
    def hello(client, headers=None):
        with client.stream(PAGE, headers) as page:
            return page.until("hello")[-1].data

    acting, watching = hello(api), hello(api.other(read_only=True))
    assert {"task new": "POST", "inbox": "POST", "screen": "GET"}.items() <= acting["actions"].items()
    assert (acting["read_only"], watching["read_only"]) == (False, True)
    assert set(watching["actions"].values()) == {"GET"}
    assert "screen" not in watching["actions"]
    assert hello(api, as_browser(api) | {"X-Tomville-Key": None}) == watching


def test_hello_comes_again_with_another_theme_or_other_apps(api):
    with api.stream(PAGE) as page:
        first = page.until("hello")[-1].data
        api.do("config set", key="theme", value="day")
        assert page.until("hello")[-1].data["colours"] != first["colours"]
        data("config", "set", "apps.tasks", "false")
        api.record(1)
        assert "task list" not in page.until("hello")[-1].data["actions"]


def test_the_page_is_told_of_trouble_and_of_its_end_while_the_journal_goes_on(api, monkeypatch):
    def fail(_):
        raise Problem("store_busy", "Another program is holding it.")

    with api.stream(PAGE) as page, api.stream(f"{EVENTS}?since=0") as events:
        page.until("state")
        with monkeypatch.context() as broken:
            broken.setattr(Feed, "read", fail)
            api.record(1)
            page.until("trouble", message="Another program is holding it.")
            assert seqs(events, 1) == [1]
        api.record(1)
        page.until("trouble", message="")


def test_nothing_is_read_for_nobody_and_no_status_for_a_script(api, monkeypatch):
    readings = []
    monkeypatch.setattr(Feed, "read", readings.append)
    api.do("task new", title="A")
    with api.stream(f"{EVENTS}?since=0") as events:
        api.do("task new", title="B")
        events.until("message", title="B")
    assert readings == []
