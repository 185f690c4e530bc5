import pytest

from tests.tui.viewer import Viewer
from tomville.apps.messages import needs
from tomville.demo.projects import PROJECTS
from tomville.store import journal
from tomville.tui.sheets.field import Field

COMMAND = PROJECTS[0].asked


@pytest.fixture
def ville(ville_of):
    return ville_of(boss="working", ann="working", bob="working")


def mail_of(actor):
    return [(message["from"], message["text"], message["via"]) for message in actor.do("inbox")]


@pytest.mark.parametrize("size", [(140, 40), (80, 24), (80, 50), (46, 44)])
def test_the_panel_lists_the_queue_in_its_order_and_a_tap_opens_that_row(ville, size):
    viewer = Viewer(ville, size)
    assert "Needs you" not in viewer.screen
    ville["boss"].tell(ville["owner"], "Done")
    ville["ann"].do("task take", id=ville["owner"].do("task new", title="Login")["id"])
    ville.asks("ann", COMMAND)
    assert "Needs you 2" in viewer.screen
    taps = [viewer.office.target_at(*viewer.where(row)).action for row in ("▸ ann asks", "▸ boss wrote")]
    assert taps == ["open_need(0)", "open_need(1)"]


def test_with_an_empty_queue_the_key_says_so(ville):
    assert "Nothing needs you." in Viewer(ville).open_next().screen


def test_a_message_is_read_whole_and_replied_to(ville):
    ville["boss"].tell(ville["owner"], "word " * 60 + "\n[b]the end[/b]")
    viewer = Viewer(ville).open_next()
    viewer.hear_outcome()
    assert "[b]the end[/b]" in viewer.screen
    assert "Needs you" not in viewer.screen
    viewer.tap("Reply").press(*"Good", "ctrl+j", *"Ship", "enter")
    assert mail_of(ville["boss"]) == [("owner", "Good\nShip", "office")]


def test_a_blocked_agent_offers_its_pane_until_it_works_again(ville):
    ville["ann"].become("blocked", "trust this folder?")
    viewer = Viewer(ville).open_next()
    assert "ann is blocked: trust this folder?" in viewer.screen
    assert viewer.tap("Open its pane").opened == ["ann"]
    viewer.open_next()
    ville["ann"].become("working")
    assert "This no longer needs you." in viewer.screen
    assert "Open its pane" not in viewer.screen


def test_a_block_that_turns_out_to_be_a_request_is_shown_and_listed_as_that(ville):
    ville["owner"].do("mode", mode="full")
    ville["ann"].become("blocked", "needs approval")
    viewer = Viewer(ville).open_next()
    hook = ville.asks("ann", COMMAND)
    ville.asks("bob", COMMAND)
    assert "│ npm install bcrypt" in viewer.screen
    viewer.press("a", "enter")
    assert hook.request["state"] == "pending"
    assert [entry.text for entry in viewer.office.feed.entries if entry.colour == "blocked"] == [
        "ann asks: Bash: npm install bcrypt",
        "bob asks: Bash: npm install bcrypt",
    ]


def test_a_crashed_agent_is_restarted(ville):
    ville["ann"].leave(crashed=True)
    viewer = Viewer(ville).open_next()
    assert "ann has crashed" in viewer.screen
    assert viewer.tap("Restart").started == ["ann"]


def test_mail_that_an_idle_agent_is_not_getting_is_explained(ville, monkeypatch):
    monkeypatch.setattr(needs, "STUCK_SECONDS", 0)
    ville["ann"].become("idle")
    ville["boss"].tell(ville["ann"], "T1 is yours")
    viewer = Viewer(ville).open_next()
    assert "ann has not got m1" in viewer.screen
    assert viewer.press("o").opened == ["ann"]


def test_next_goes_round_the_queue(ville):
    ville["ann"].become("blocked")
    ville["bob"].become("blocked")
    viewer = Viewer(ville).open_next()
    assert [viewer.press("n").office.sheet.title for _ in range(2)] == ["bob · blocked", "ann · blocked"]


def test_the_prompt_goes_to_the_lead_or_the_selected_agent_and_keeps_a_draft(ville):
    viewer = Viewer(ville)
    viewer.reception.open_prompt()
    viewer.press("enter", *"Plan it", "enter")
    viewer.office.select("ann")
    viewer.reception.open_prompt()
    viewer.press(*"quit ", "escape").reception.open_prompt()
    viewer.office.sheet.paste("now\x1b\r\nplease")
    viewer.tap("Someone else").tap("Send")
    assert mail_of(ville["boss"]) == [("owner", "Plan it", "office")]
    assert mail_of(ville["bob"]) == [("owner", "quit now\nplease", "office")]


def test_a_message_that_is_refused_stays_in_the_box(ville):
    viewer = Viewer(ville)
    viewer.reception.open_prompt()
    viewer.office.sheet.paste("x" * 300_000)
    assert "256 KiB" in viewer.press("enter").screen
    assert len(viewer.office.sheet.field.text) == 300_000


def test_a_box_that_is_opened_again_during_a_send_keeps_only_what_was_typed_since(ville):
    viewer = Viewer(ville)
    viewer.reception.open_prompt()
    viewer.press(*"one").office.sheet.press("enter", None)
    viewer.office.sheet.close()
    viewer.reception.open_prompt()
    viewer.office.sheet.paste("two")
    viewer.hear_outcome()
    viewer.press("enter")
    assert [text for _, text, _ in mail_of(ville["boss"])] == ["one", "two"]


def test_each_request_of_a_blocked_agent_keeps_its_line_in_the_events(ville):
    viewer = Viewer(ville)
    for kind, facts in (
        ("request.opened", {"summary": "first"}),
        ("agent.status", {"status": "blocked", "detail": ""}),
        ("request.opened", {"summary": "second"}),
    ):
        journal.record(ville.other.store, kind, {"agent": "ann", **facts})
    viewer.office.tick(0)
    assert [entry.text for entry in viewer.office.feed.entries][-2:] == [
        "ann asks: first",
        "ann asks: second",
    ]


def test_the_box_is_edited_as_a_shells_line_is():
    field = Field("")
    field.insert("one two three")
    for key in ("ctrl+w", "backspace", "home", "delete", "O", "right", "right", ",", "end", "left", "!"):
        field.press(key, key if len(key) == 1 else None)
    assert field.text == "One, tw!o"


def test_the_mode_is_chosen_from_the_shared_ladder(ville):
    ville.asks("ann", COMMAND._replace(subagent="a1"), mode="all")
    viewer = Viewer(ville, (140, 40))
    viewer.reception.open_ladder()
    assert all(rung["meaning"][:60] in viewer.screen for rung in ville["owner"].do("mode")["rungs"])
    assert "1 request is still held" in viewer.press("3").screen
    viewer.tap("( ) off")
    assert ville["owner"].do("mode")["mode"] == "off"
    ville["owner"].do("mode", mode="notify")
    assert "(•) notify" in viewer.screen


@pytest.mark.parametrize("size", [(140, 40), (80, 24), (46, 44), (30, 20)])
def test_every_key_can_be_tapped_in_the_bar_or_the_help(ville, size):
    office = Viewer(ville, size).office

    def actions(rows):
        return {target.action for y in rows for x in range(size[0]) if (target := office.target_at(x, y))}

    assert actions([size[1] - 1]) >= {"open_need(0)", "open_prompt", "toggle_help", "quit"}
    office.show_help(True)
    assert actions(range(1, size[1] - 1)) >= {key.action for key in office.keys}
