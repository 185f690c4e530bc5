import threading
from contextlib import closing

import pytest

from tomville.actions.context import scratch
from tomville.actions.perform import perform
from tomville.demo.asking import PATIENCE_SECONDS
from tomville.demo.script import play, story, ville_toml
from tomville.store import journal
from tomville.tui.office import Office
from tomville.world.scene import scene


@pytest.fixture
def ctx(tmp_path):
    with closing(scratch(tmp_path, ville_toml("lead"))) as made:
        yield made


def frames(ctx, seconds):
    """The office twice a second, with no waiting."""
    office = Office(ctx, 140, 40)
    with closing(ctx.reopened()) as player, closing(story(player)) as pauses:
        due = 0
        while office.world.now < seconds:
            while due <= office.world.now:
                due += next(pauses)
            office.tick(0.5)
            yield office


def test_the_first_minute_tells_the_whole_story(ctx):
    said, poses, waited = set(), set(), 0
    for office in frames(ctx, 60):
        now = scene(office.world)
        said |= {figure.words for figure in now.figures}
        said |= {phone.words for phone in now.phones}
        poses |= {figure.pose for figure in now.figures}
        waited += "codex2" in now.mail
    handover = {"new card: T1", "T1 is yours", "checking the board…", "on it: T1", "T1 ready for review"}
    assert said >= {"you: Add a login page, with tests", *handover, "T1 merged ✓", "T3 merged ✓"}
    assert "→ you: All 3 merged, tests pass" in said
    assert poses >= {"standing", "walking", "typing", "jumping", "sleeping"}
    assert waited >= 10
    assert {figure.pose for figure in now.figures} == {"sleeping"}
    assert perform(ctx, "status")["columns"] == {"todo": 0, "doing": 0, "review": 0, "done": 3}


def test_left_alone_the_request_waits_to_be_answered_and_then_goes(ctx):
    held = sum(
        any(need.get("held") for need in office.feed.status["needs_you"]) for office in frames(ctx, 45)
    )
    assert held / 2 == pytest.approx(PATIENCE_SECONDS, abs=1)
    assert [each["state"] for each in perform(ctx, "request list", all=True)] == ["answered_in_terminal"]


@pytest.mark.parametrize(("choice", "words"), [("allow", "allowed"), ("deny", "That was a no")])
def test_the_viewers_answer_is_acted_on_and_the_story_goes_on(ctx, choice, words):
    said = ""
    with closing(ctx.reopened()) as viewer:
        for office in frames(ctx, 55):
            said += "".join(figure.words for figure in scene(office.world).figures)
            for request in perform(viewer, "request list"):
                perform(viewer, f"request {choice}", id=request["id"])
    assert words in said
    assert perform(ctx, "status")["columns"]["done"] == 3


def test_later_rounds_bring_a_guest_rework_and_a_crash(ctx):
    most_pets = max(len(office.world.pets) for office in frames(ctx, 280))
    events = journal.since(ctx.store, 0)
    assert most_pets == 5
    assert any(event.get("previous") == "review" and event["column"] == "doing" for event in events)
    assert any(event.get("reason") == "crashed" for event in events)


def test_playing_ends_when_it_is_told_to(ctx):
    stop = threading.Event()
    stop.set()
    play(ctx.reopened(), stop)
    assert [agent["presence"] for agent in perform(ctx, "status")["agents"]] == ["running"] + ["stopped"] * 3
