import math

import pytest

from tests.world.stories import (
    SHAPES,
    card_event,
    change,
    deliver,
    figure,
    give,
    place,
    send,
    until_it_says,
    world_of,
)
from tomville.world.scene import scene, seconds_unchanged


def test_a_working_pet_types_at_its_desk_and_thinks_of_its_task():
    world = world_of(boss="idle", ann="idle")
    change(world, "ann", status="working", task="T1", tool="Edit")
    assert figure(world, "ann").pose == "walking"
    world.advance(15)
    assert place(world, "ann") == world.desks["ann"].seat
    assert (figure(world, "ann").pose, figure(world, "ann").thoughts) == ("typing", ("T1 · editing", "T1"))


@pytest.mark.parametrize(("status", "pose"), [("blocked", "jumping"), ("unknown", "standing")])
def test_a_blocked_or_unknown_pet_stays_where_it_is(status, pose):
    world = world_of(boss="working", ann="done")
    before = place(world, "ann")
    change(world, "ann", status=status)
    world.advance(100)
    assert (place(world, "ann"), figure(world, "ann").pose) == (before, pose)


def test_a_done_pet_takes_its_card_to_the_review_zone():
    world = world_of(boss="working", ann="working")
    change(world, "ann", status="done", task="T1")
    world.advance(15)
    assert world.plan.review.rug.area.holds(*place(world, "ann"))
    assert figure(world, "ann").card == "T1"


def test_an_idle_pet_strolls_in_the_lounge_and_then_sleeps():
    world = world_of(boss="idle")
    seen = set()
    for _ in range(59):
        world.advance(1)
        assert figure(world, "boss").pose != "sleeping"
        seen.add(place(world, "boss"))
    world.advance(15)
    assert len(seen & set(world.plan.lounge.spots)) > 1
    assert figure(world, "boss").pose == "sleeping"


def test_a_sleeping_office_needs_one_frame_in_two_seconds_and_wakes_at_once():
    world = world_of(boss="idle", ann="idle")
    world.advance(100)
    assert seconds_unchanged(world) == 2
    change(world, "ann", status="working")
    assert seconds_unchanged(world) == 0


def test_a_pet_comes_and_goes_by_the_door_and_its_desk_stays():
    world = world_of(boss="working")
    change(world, "ann", status="working")
    assert (place(world, "ann"), scene(world).door_open) == (world.plan.doormat, True)
    world.advance(15)
    change(world, "ann", present=False)
    world.advance(world.pets["ann"].walk.end - world.now - 0.01)
    assert scene(world).door_open
    world.advance(1)
    assert figure(world, "ann") is None
    assert "ann" in world.desks


def test_the_handover_has_its_six_steps():
    world = world_of(boss="working", ann="working")
    card_event(world, "created", "todo", "ann", "boss")
    assert figure(world, "boss").words == "new card: T1"
    send(world, "boss", "ann", "Please take T1 now")
    assert until_it_says(world, "boss", "T1 is yours") == world.visit("ann")
    deliver(world, "ann")
    until_it_says(world, "ann", "checking the board…")
    card_event(world, "taken", "doing", "ann", "ann")
    assert until_it_says(world, "ann", "on it: T1") == world.desks["ann"].seat
    card_event(world, "moved", "review", "ann", "ann")
    assert until_it_says(world, "ann", "T1 ready for review") == world.visit("boss")
    card_event(world, "moved", "done", "ann", "boss")
    assert until_it_says(world, "boss", "T1 merged ✓") == world.desks["boss"].seat


def test_a_message_about_somebody_elses_card_is_only_quoted():
    world = world_of(boss="working", ann="working", bob="working")
    card_event(world, "created", "todo", "bob", "boss")
    send(world, "boss", "ann", "Leave T1 alone")
    assert until_it_says(world, "boss", "Leave T1 alone") == world.visit("ann")


def test_an_envelope_is_carried_and_lies_on_the_desk_until_it_is_delivered():
    world = world_of(boss="working", ann="working")
    send(world, "boss", "ann")
    assert (figure(world, "boss").has_letter, scene(world).mail) == (True, {})
    world.advance(600)
    assert (figure(world, "boss").has_letter, scene(world).mail) == (False, {"ann": 1})
    deliver(world, "ann")
    assert scene(world).mail == {}


def test_the_owners_mail_comes_in_at_the_door():
    world = world_of(boss="working")
    send(world, "owner", "boss")
    assert scene(world).flying_letters == [world.plan.doormat]
    world.advance(10)
    assert (scene(world).flying_letters, scene(world).mail) == ([], {"boss": 1})


def test_mail_for_the_owner_is_taken_to_the_door():
    world = world_of(boss="working")
    send(world, "boss", "owner", "All done")
    assert until_it_says(world, "boss", "owner: All done") == world.plan.doormat


def test_a_flood_of_messages_does_not_keep_the_sender_walking():
    world = world_of(boss="working", ann="working")
    for number in range(300):
        send(world, "boss", "ann", id=f"m{number}")
    world.advance(20)
    assert (figure(world, "boss").pose, scene(world).mail) == ("typing", {"ann": 300})


def test_a_blocked_pet_runs_no_errands_and_its_letter_still_arrives():
    world = world_of(boss="blocked", ann="working")
    send(world, "boss", "ann")
    world.advance(1)
    assert figure(world, "boss").pose == "jumping"
    world.advance(10)
    assert scene(world).mail == {"ann": 1}


def test_a_still_pet_is_at_its_place_at_once_and_never_changes_frame():
    world = world_of(still=True, boss="idle")
    change(world, "boss", status="working")
    first = scene(world)
    world.advance(0.5)
    assert place(world, "boss") == world.desks["boss"].seat
    assert scene(world) == first


def test_running_agents_get_the_desks_when_there_are_too_few():
    world = world_of(**{f"agent{number}": "working" for number in range(30)})
    assert len(world.pets) == len(world.desks) == 24
    change(world, "agent1", present=False)
    assert "agent24" in world.pets
    assert "agent1" not in world.desks


def test_an_event_of_an_unknown_type_changes_nothing():
    world = world_of(boss="working")
    before = scene(world)
    world.hear({"type": "weather.changed"})
    assert scene(world) == before


def test_a_phone_walks_from_the_door_to_the_desk_and_leaves_an_envelope():
    world = world_of(boss="working", ann="working")
    send(world, "tom", "ann", "Add a logout button", via="telegram")
    route = []
    while phones := scene(world).phones:
        assert (phones[0].words, scene(world).mail) == ("tom: Add a logout button", {})
        route.append(phones[0][:2])
        world.advance(0.1)
    assert (route[0], route[-1]) == (world.plan.doormat, world.visit("ann"))
    assert scene(world).mail == {"ann": 1}


def test_a_reply_to_the_phone_is_said_at_the_desk():
    world = world_of(boss="working")
    send(world, "boss", "tom", "Merged", via="reply")
    boss = figure(world, "boss")
    assert (boss.sign, boss.words, boss.pose) == ("phone", "→ tom: Merged", "typing")


@pytest.mark.parametrize(
    ("state", "sign"),
    [
        ("allowed", "tick"),
        ("answered", "tick"),
        ("denied", "cross"),
        ("timed_out", "cross"),
        ("cancelled", ""),
    ],
)
def test_a_decision_shows_over_the_agent(state, sign):
    world = world_of(boss="working")
    world.hear({"type": "request.settled", "agent": "boss", "state": state})
    assert figure(world, "boss").sign == sign


@pytest.mark.parametrize("sender", ["boss", "?"])
def test_a_prompt_that_was_only_logged_travels_and_never_lies_on_the_desk(sender):
    world = world_of(boss="working", ann="working")
    world.hear(
        {"type": "message.sent", "id": "m1", "from": sender, "to": "ann", "text": "hi", "state": "logged"}
    )
    assert scene(world).flying_letters or figure(world, "boss").has_letter
    for _ in range(200):
        world.advance(0.1)
        assert scene(world).mail == {}
    assert world.post.letters == {}


@pytest.mark.parametrize(
    ("tool", "pose", "thought"),
    [
        ("Grep", "reading", "reading"),
        ("apply_patch", "typing", "editing"),
        ("Bash", "running", "running"),
        ("mcp__maps__route", "typing", "using maps"),
        ("Agent", "typing", "delegating"),
        ("update_plan", "typing", "planning"),
        ("Telescope", "typing", "using Telescope"),
    ],
)
def test_a_pet_acts_out_its_agents_tool(tool, pose, thought):
    world = world_of(boss="working")
    change(world, "boss", tool=tool, helpers=2)
    boss = figure(world, "boss")
    assert (boss.pose, boss.thoughts, boss.helpers) == (pose, (thought,), 2)


@pytest.mark.parametrize("writer", ["ann", "tom (editor)"])
def test_a_changed_doc_slides_to_the_shelf_from_the_desk_or_the_door(writer):
    world = world_of(boss="working", ann="working")
    world.hear({"type": "doc.changed", "by": writer})
    route = []
    while pages := scene(world).pages:
        route += pages
        world.advance(0.05)
    assert route[0] == (world.desks["ann"].seat if writer == "ann" else world.plan.doormat)
    assert math.dist(route[-1], world.plan.shelf.area.middle) < 2


def test_a_card_and_the_message_that_goes_with_it_take_one_walk():
    world = world_of(boss="working", ann="working")
    give(world, "boss", "ann", "doing")
    send(world, "boss", "ann", "T1 is yours.")
    assert [(errand.card, errand.letter) for errand in world.pets["boss"].errands] == [("T1", "m1")]


@pytest.mark.parametrize("shape", SHAPES)
def test_with_room_to_spare_no_pet_walks_in_front_of_the_board(shape):
    names = ["boss", "ann", "bob", "eve"]
    world = world_of(shape=shape, **dict.fromkeys(names, "working"))
    plan = world.plan
    for name in names:
        send(world, name, "eve" if name == "boss" else "boss", id=name)
    for status in ("working", "idle", "done", "working"):
        for name in names:
            change(world, name, status=status)
        for _ in range(150):
            world.advance(0.1)
            for each in scene(world).figures:
                assert not plan.pet.at((round(each.x), round(each.y))).overlaps(plan.board)
