"""The routes that are made from the actions."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPResponse

import pytest

from tests.cli.running import data, tmv, write_ville
from tests.support.waiting import PATIENCE_SECONDS
from tests.web.serving import as_browser, serving
from tomville.actions.context import Context, scratch
from tomville.apps.web import repeats
from tomville.base import clock
from tomville.base.errors import Problem
from tomville.base.paths import find_ville
from tomville.demo.playing import playing
from tomville.store import journal
from tomville.web import calls, limits

ONCE = {"Idempotency-Key": "one"}


class Hold:
    """Stops each call of one action until it is let go."""

    def __init__(self, monkeypatch, name):
        self.reached, self._go = threading.Semaphore(0), threading.Event()
        self.let_go = self._go.set
        perform = calls.perform_action

        def held(ctx, action, given):
            if action.name == name:
                self.reached.release()
                self._go.wait(PATIENCE_SECONDS)
            return perform(ctx, action, given)

        monkeypatch.setattr(calls, "perform_action", held)

    def await_call(self):
        assert self.reached.acquire(timeout=PATIENCE_SECONDS)


def titles(api):
    return [card["title"] for card in api.read("task list")]


def test_a_route_gives_what_its_command_prints(api):
    card = api.do("task new", title="<b>Größe</b> 🦊", priority="high")
    assert card["title"] == "<b>Größe</b> 🦊"
    assert api.read("task show", id="T1") == data("task", "show", "T1")
    assert api.read("task list", priority="high", ready="true", limit=1) == [card]
    assert api.read("state") == api.read("status") == data("status")
    assert api.read("log", since=0) == list(map(json.loads, tmv("log", "--json").out.splitlines()))


def test_a_write_is_journalled_with_its_surface_and_link(api):
    api.do("task new", title="A")
    api.post("send", as_browser(api), target="ann", text="Hello")
    api.post("task move", id="T9", column="done")
    api.read("task list")
    noted = [(event["action"], event["surface"], event["link"]) for event in api.journalled("web.called")]
    assert noted == [("task new", "api", api.link.id), ("send", "web", api.link.id)]
    assert api.journalled("message.sent")[0]["via"] == "web"


def test_a_write_that_cannot_be_journalled_is_still_called_done(api, monkeypatch):
    record = journal.record

    def fail(store, kind, facts):
        if kind == "web.called":
            raise Problem("store_unwritable", "The disk is full.")
        record(store, kind, facts)

    monkeypatch.setattr(journal, "record", fail)
    answer = api.post("task new", title="A")
    assert (answer.status, titles(api)) == (200, ["A"])
    assert "not journalled" in answer.headers["X-Tomville-Notices"]


def test_a_dry_run_changes_nothing_and_a_misspelt_one_does_not_run(api):
    before, body = api.dump(), '{"title": "A"}'
    assert api.request("POST", "/api/v1/task/new?dry_run=true", body, ONCE).json["dry_run"] is True
    assert api.request("POST", "/api/v1/mode?dry_run", '{"mode": "all"}').json["mode"] == "all"
    for query in ("dryrun=true", "dry-run=1", "dry_run=yes", "dry_run=true&dry_run=false"):
        assert api.request("POST", f"/api/v1/task/new?{query}", body).refusal == (400, "usage")
    assert api.post("task new", title="A", dry_run=True).refusal == (400, "usage")
    assert (api.dump(), api.read("mode")["mode"]) == (before, "notify")
    assert "dry_run" not in api.post("task new", ONCE, title="A").json


def test_a_get_marks_nothing_as_read_and_a_post_does(api):
    data("send", "human:default", "Done", "--as", "ann")
    before = api.dump()
    for client in (api, api.other(read_only=True)):
        assert [letter["text"] for letter in client.read("inbox")] == ["Done"]
        assert client.read("inbox", id="m1", peek="true")[0]["state"] == "queued"
        assert client.read("recap")["messages"] == 1
        assert client.get("inbox", peek="false").refusal == (400, "usage")
        assert client.get("mode", mode="all").refusal == (400, "usage")
    assert api.dump() == before
    assert api.do("inbox")[0]["state"] == "delivered"


@pytest.mark.parametrize(
    "body", ["{", "[]", "null", b"\xff", "[" * 100_000, '{"title": 1.5}', '{"titel": "A"}', ""]
)
def test_a_bad_body_is_wrong_usage(api, body):
    assert api.request("POST", "/api/v1/task/new", body).refusal == (400, "usage")


def test_what_could_be_read_in_two_ways_or_would_be_ignored_is_wrong_usage(api):
    def cause(*request):
        answer = api.request(*request)
        assert answer.refusal == (400, "usage")
        return answer.json["error"]["message"]

    assert "`id` is given more" in cause("POST", "/api/v1/request/allow", '{"id": "a", "\\u0069d": "b"}')
    assert "`id` is given more" in cause("GET", "/api/v1/request/show?id=a&id=b")
    assert "UTF-8" in cause("GET", "/api/v1/task/list?search=caf%E9")
    assert "in the query" in cause("GET", "/api/v1/task/list", '{"column": "done"}')
    assert api.request("GET", "/api/v1/task/list?search=caf%C3%A9", "{}").json == []


def test_a_body_of_any_depth_is_wrong_usage_with_a_key_too(api):
    for depth in range(900, 1001, 4):
        body = f'{{"title": {"[" * depth}{"]" * depth}}}'
        assert api.request("POST", "/api/v1/task/new", body, ONCE).refusal == (400, "usage"), depth


def test_a_request_that_is_not_http_is_refused_in_json_with_its_cause(api):
    with api.connect() as connection:
        connection.sendall(api.head("GET /api/v1/task/list?search=café"))
        with closing(HTTPResponse(connection)) as response:
            response.begin()
            assert response.status == 400
            assert "Percent-encode" in json.load(response)["error"]["message"]


def test_a_draft_is_sent_by_the_version_that_was_read(api):
    api.do("email draft new", to=["a@example.com"], subject="A", body="B")
    version = api.read("email draft show", id="d1")["version"]
    assert "`seen`" in api.post("email draft send", id="d1").json["error"]["message"]
    assert api.post("email draft send", id="d1", seen="other").refusal == (409, "draft_changed")
    assert "no mail account" in api.post("email draft send", id="d1", seen=version).json["result"]["problem"]


def test_refusals_have_the_commands_code_and_a_fitting_status(api):
    api.do("task new", title="A")
    data("task", "take", "T1", "--as", "ann")
    assert api.post("task take", id="T1").status == 409
    assert api.get("task show", id="T9").status == 404
    assert (
        api.get("task list", limit="-1").refusal == api.get("task list", limit="x").refusal == (400, "usage")
    )
    assert api.post("send", target="ann", text="x" * 300_000).status == 413
    wrong = api.get("task new")
    assert (wrong.refusal, wrong.headers["Allow"]) == ((405, "wrong_method"), "POST")
    for typed, meant in (("tasks list", "task/list"), ("message", "send"), ("task claim", "task/take")):
        assert f"mean `{meant}`" in api.get(typed).json["error"]["message"]


def test_a_write_that_exits_1_is_refused_with_its_result(api):
    for _ in range(2):
        answer = api.post("email send", ONCE, to="ann@example.com", subject="Hi", body="Hello")
        assert answer.refusal == (422, "failed")
        assert (answer.json["result"]["id"], answer.json["result"]["state"]) == ("d1", "waiting")


def test_a_cut_list_says_so_in_a_header(api, monkeypatch):
    monkeypatch.setattr(limits, "ITEMS", 3)
    api.record(4)
    for answer, count in ((api.get("log", limit=2), 2), (api.get("log", since=0), 3)):
        assert len(answer.json) == count
        assert json.loads(answer.headers["X-Tomville-Notices"])[0].startswith("Cut to")


def test_an_app_that_is_turned_off_loses_its_routes_at_once(api):
    data("config", "set", "apps.tasks", "false")
    assert api.get("task list").refusal == api.post("task new", title="A").refusal == (403, "app_off")
    assert "/api/v1/task/list" not in api.read("openapi.json")["paths"]


def test_settings_that_are_being_edited_leave_the_last_sound_ones(api):
    api.read("state")
    write_ville("[agents")
    assert [agent["name"] for agent in api.read("state")["agents"]] == ["boss", "ann", "bob"]


def test_the_owner_is_still_the_caller_under_a_new_name(api):
    api.do("mode", mode="off")
    data("config", "set", "owner", "kim")
    assert api.do("mode", mode="full")["mode"] == "full"


def test_the_demos_link_does_not_reach_the_users_mail(sandbox):
    with closing(scratch(sandbox.root / "demo", "")) as ctx, serving(ctx) as demo:
        assert "demo" in demo.get("email inbox").json["error"]["message"]
        assert (
            "demo"
            in demo.post("email send", to="a@example.com", subject="A", body="B").json["result"]["problem"]
        )


def test_the_demos_cards_do_not_reach_a_board_that_the_environment_names(sandbox, monkeypatch):
    (board := sandbox.home / "TASKS.md").write_text("## Todo\n\n- [ ] A real task\n")
    before = board.read_text()
    monkeypatch.setenv("TOMVILLE_BOARD_SOURCE", str(board))
    with playing(Context(find_ville()), "lead") as ctx, serving(ctx) as demo:
        demo.do("task new", title="A demo's")
        assert demo.do("board check")["source"] == "local"
    assert board.read_text() == before


def test_a_slow_action_delays_no_other_call_and_no_stream(api, monkeypatch):
    hold = Hold(monkeypatch, "board branches")
    with ThreadPoolExecutor(50) as pool, api.stream("/api/v1/events") as events:
        slow = [pool.submit(api.get, "board branches") for _ in range(50)]
        for _ in slow:
            hold.await_call()
        api.do("task new", title="A")
        events.until("message", type="task.created")
        assert not any(call.done() for call in slow)
        hold.let_go()


def test_a_link_has_only_so_many_calls_under_way(serve, monkeypatch):
    monkeypatch.setattr(limits, "CALLS_UNDER_WAY", 1)
    api, hold = serve(), Hold(monkeypatch, "task list")
    with ThreadPoolExecutor() as pool:
        pool.submit(api.get, "task list")
        hold.await_call()
        assert api.get("state").refusal == (429, "too_many")
        assert api.other().get("state").status == 200
        hold.let_go()
    assert api.get("state").status == 200


def test_a_repeated_write_counts_once_on_any_link_and_after_a_restart(serve):
    api = serve()
    first = api.post("task new", ONCE, title="A", body="B").json
    for client in (api, api.other(), serve()):
        assert client.post("task new", ONCE, body="B", title="A").json == first
    assert (titles(api), len(api.journalled("web.called"))) == (["A"], 1)
    assert api.post("task new", ONCE, title="Other").refusal == (422, "key_reused")
    assert api.post("task new", {"Idempotency-Key": ""}, title="A").refusal == (400, "usage")


def test_a_repeat_waits_for_the_first_try(api, monkeypatch):
    hold = Hold(monkeypatch, "task new")
    with ThreadPoolExecutor() as pool:
        tries = [pool.submit(api.post, "task new", ONCE, title="A") for _ in range(4)]
        hold.await_call()
        hold.let_go()
    assert {each.result().json["id"] for each in tries} == {"T1"}


def test_a_refused_write_leaves_its_key_unused(api):
    assert api.post("task note", ONCE, id="T1", text="Hi").status == 404
    api.do("task new", title="A")
    assert api.post("task note", ONCE, id="T1", text="Hi").status == 200


def test_a_write_that_was_cut_off_is_not_tried_again_and_its_fault_is_printed_once(api, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(calls, "_note", lambda *_: 1 / 0)
        assert api.post("task new", ONCE, title="A").refusal == (500, "internal")
        api.post("task move", id="T1", column="review")
        api.post("task move", id="T1", column="todo")
    assert api.post("task new", ONCE, title="A").refusal == (409, "outcome_unknown")
    assert titles(api) == ["A"]
    # One for each way that led there.
    assert ["ZeroDivisionError" in text for text in api.terminal.said] == [True, True]
    api.terminal.said.clear()


def test_old_keys_are_forgotten(api, monkeypatch):
    api.post("task new", ONCE, title="A")
    later = clock.now() + repeats.KEPT_DAYS * 86400 + 60
    monkeypatch.setattr(clock, "now", lambda: later)
    assert api.post("task new", ONCE, title="A").json["id"] == "T2"
