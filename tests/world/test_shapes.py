import pytest

from tests.world.stories import card_event, change, figure, give, pin, send, until_it_says, world_of
from tomville.world.daylight import phase_at
from tomville.world.pet import Card
from tomville.world.scene import scene, seconds_unchanged


def pipeline(**more):
    """T1 waits at the first station."""
    world = world_of(shape="pipeline", plan="working", code="idle", test="idle", **more)
    pin(world, Card("T1", agent="plan"))
    return world


def parcels(world):
    """Each label, with the stage whose desk it lies before."""
    return {
        parcel.label: next(
            (name for name, desk in world.desks.items() if desk.furniture.area.middle[0] == parcel.x), None
        )
        for parcel in scene(world).exhibits.parcels
    }


def test_a_card_that_changes_hands_rides_the_belt():
    world = pipeline()
    assert parcels(world) == {"T1": "plan"}
    pin(world, Card("T1", agent="code"))
    give(world, "plan", "code", "doing")
    world.advance(0.5)
    assert (parcels(world), seconds_unchanged(world)) == ({"T1": None}, 0)
    assert (figure(world, "plan").words, figure(world, "plan").at_desk) == ("T1 → code", True)
    world.advance(5)
    assert parcels(world) == {"T1": "code"}


def test_a_message_to_the_next_stage_moves_the_card_that_it_names():
    world = pipeline()
    pin(world, Card("T1", agent="plan"), Card("T2", agent="plan"))
    assert parcels(world) == {"T1+1": "plan"}
    send(world, "plan", "code", "T2 is ready")
    send(world, "plan", "test", "T1 comes later", id="m2")
    world.advance(5)
    assert parcels(world) == {"T1": "plan", "T2": "code"}


def test_work_that_is_handed_on_with_no_card_rides_too():
    world = world_of(shape="pipeline", plan="working", code="idle")
    send(world, "plan", "code", "Over to you")
    world.advance(5)
    assert parcels(world) == {"···": "code"}


@pytest.mark.parametrize(("pause", "lies"), [(29, {"T1?": "code"}), (31, {"T1": "plan"})])
def test_a_stage_that_starts_soon_after_the_one_before_is_guessed_to_have_its_card(pause, lies):
    world = pipeline()
    change(world, "plan", status="done")
    world.advance(pause)
    change(world, "code", status="working")
    world.advance(5)
    assert parcels(world) == lies
    pin(world, Card("T1", agent="code"))
    world.advance(5)
    assert parcels(world) == {"T1": "code"}


def test_nothing_is_guessed_after_a_logged_handoff():
    world = pipeline()
    pin(world, Card("T1", agent="code"), Card("T2", agent="plan"))
    send(world, "plan", "code", "It is all yours")
    change(world, "plan", status="done")
    change(world, "code", status="working")
    world.advance(5)
    assert parcels(world) == {"T1": "code", "T2": "plan"}


def test_the_belt_stops_behind_a_blocked_stage_and_runs_on_ahead_of_it():
    world = pipeline()
    pin(world, Card("T1", agent="plan"), Card("T2", agent="code"))
    change(world, "code", status="blocked")
    pin(world, Card("T1", agent="code"), Card("T2", agent="test"))
    world.advance(60)
    assert parcels(world) == {"T1": "plan", "T2": "test"}
    assert [stretch.runs for stretch in scene(world).exhibits.belts] == [False, True]
    change(world, "code", status="working")
    world.advance(5)
    assert parcels(world) == {"T1": "code", "T2": "test"}
    assert [stretch.runs for stretch in scene(world).exhibits.belts] == [True]


@pytest.mark.parametrize("is_closed", [True, False])
def test_a_card_drops_into_the_crate_when_it_is_closed_or_the_last_stage_ends(is_closed):
    world = pipeline()
    pin(world, Card("T1", agent="test"))
    change(world, "test", status="working")
    world.advance(10)
    if is_closed:
        pin(world, finished=1)
    else:
        change(world, "test", status="done")
    world.advance(0.3)
    assert parcels(world) == {"T1": None}
    world.advance(10)
    assert (parcels(world), scene(world).exhibits.displays) == ({}, ((f"DONE {is_closed:d}",),))


def test_an_agent_that_is_no_stage_stays_in_the_lounge_even_to_work():
    world = pipeline()
    change(world, "guest", status="working")
    world.advance(20)
    guest = figure(world, "guest")
    assert (guest.pose, world.plan.lounge.rug.area.holds(guest.x, guest.y)) == ("typing", True)


def test_a_pair_face_each_other_and_their_rounds_are_counted():
    world = world_of(shape="pair", ann="working", bob="working", cy="working", di="working", odd="working")
    ann, bob = figure(world, "ann"), figure(world, "bob")
    assert (ann.y, ann.x < bob.x, ann.faces_left, bob.faces_left) == (bob.y, True, False, True)
    assert "odd" in world.desks
    pin(world, Card("T1", column="review", agent="di", rounds=2))
    give(world, "cy", "di", "review")
    assert ["".join(lines) for lines in scene(world).exhibits.displays] == ["round-", "T1round2", "round-"]
    assert until_it_says(world, "cy", "please review T1, round 2") == world.visit("di")
    give(world, "di", "cy", "doing")
    assert until_it_says(world, "di", "T1 needs another go") == world.visit("cy")


def test_in_a_fan_out_every_desk_has_a_line_to_the_merge_zone_where_the_lead_merges():
    world = world_of(shape="fanout", boss="working", api="working", ui="working")
    zone = world.plan.review.rug
    assert zone.sign == "MERGE"
    for desk, track in list(zip(world.plan.desks, world.plan.work.tracks, strict=True))[1:]:
        assert desk.furniture.area.holds(*track[0])
        assert zone.area.holds(*track[-1])
    card_event(world, "moved", "done", "api", "boss")
    assert zone.area.holds(*until_it_says(world, "boss", "T1 merged ✓"))


def test_peers_sit_on_every_side_of_one_table():
    world = world_of(shape="peers", a="working", b="working", c="working", d="working")
    (table,) = (each.area for each in world.plan.furniture() if each.prop.name == "round-table")
    (_, far), (right, _), (_, near), (left, _) = (desk.seat for desk in world.desks.values())
    assert (far < table.y, right >= table.right, near >= table.bottom, left < table.x) == (True,) * 4


def test_the_day_has_four_parts():
    assert [phase_at(hour) for hour in (0, 5, 8, 16, 17, 20)] == [
        "night",
        "dawn",
        "day",
        "day",
        "dusk",
        "night",
    ]
