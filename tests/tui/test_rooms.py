"""Other machines' rooms, from written link records and events."""

import re
from itertools import combinations

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.tui.page_viewer import PageViewer
from tests.tui.viewer import Viewer
from tomville.art.widths import cut_name
from tomville.base import clock
from tomville.staging.rooms import rooms_of
from tomville.store import journal
from tomville.tui.arrangement import side_by_side
from tomville.world.geometry import Rect
from tomville.world.scene import scene

WIDE, SMALL, PHONE = (140, 40), (80, 24), (50, 40)


@pytest.fixture
def ville(ville_of):
    return ville_of(boss="working", ann="working")


@pytest.fixture
def server(ville):
    return ville.machine("server", chief="working", ann="working", bob="idle")


def strip_of(viewer):
    return viewer.screen.splitlines()[1]


def play(viewer, seconds):
    """For each frame, where an envelope is to be seen."""
    for _ in range(seconds * 10):
        viewer.office.tick(0.1)
        places = set()
        for machine, view in viewer.office.floor.views.items():
            now, room = scene(view.world), machine or "here"
            places |= {f"{each.name} carries" for each in now.figures if each.has_letter}
            places |= {f"flies {room}" for _ in now.flying_letters} | {f"lies {name}" for name in now.mail}
        yield places


def journey(viewer, seconds=10):
    stops = []
    for places in play(viewer, seconds):
        if places and stops[-1:] != [", ".join(sorted(places))]:
            stops.append(", ".join(sorted(places)))
    return stops


def test_with_no_machine_there_is_no_strip_and_no_key_for_rooms(ville):
    viewer = Viewer(ville)
    assert "here" not in strip_of(viewer)
    assert not {"R", "Z"} & {key.shown for key in viewer.office.keys}


def test_each_room_has_its_own_shape_team_and_board(ville):
    server = ville.machine("server", '[team]\nshape = "fanout"', chief="working", ann="working")
    server["chief"].do("task new", title="Far")
    server["ann"].do("task take", id="T1")
    server.report()
    viewer = Viewer(ville, WIDE)
    here, there = viewer.office.floor.views.values()
    assert (list(here.world.pets), list(there.world.pets)) == (
        ["boss", "ann"],
        ["chief@server", "ann@server"],
    )
    assert [card.agent for card in there.world.board.cards] == ["ann@server"]
    assert not here.world.board.cards
    assert viewer.where("MERGE")[0] >= there.area.x
    assert viewer.where("T1 Far")[0] >= there.area.x
    assert "ann@server took T1" in viewer.screen


def test_the_strip_counts_who_works_and_who_needs_you(ville, server):
    viewer = Viewer(ville, WIDE)
    server["bob"].become("blocked", "Bash: make")
    server.report()
    assert re.search(r"▸here ● 2 working +│ @server ● 2 working ! 1 needs you", strip_of(viewer))
    assert re.search(r"bob@server +! BLOCKED", viewer.screen)


def test_a_small_window_shows_one_room_and_keeps_no_world_for_the_others(ville, server):
    viewer = Viewer(ville, SMALL)
    assert list(viewer.office.floor.views) == [""]
    viewer.office.walk(1)
    assert list(viewer.office.floor.views) == ["server"]
    assert "★ chief" in viewer.screen
    assert "▸@server" in strip_of(viewer)
    assert viewer.office.target_at(*viewer.where("here")).action == "enter_room('')"


def test_zooming_gives_one_room_all_the_space_and_back(ville, server):
    office = Viewer(ville, WIDE).office
    office.walk(1)
    office.zoom()
    assert [(machine, view.area.width) for machine, view in office.floor.views.items()] == [("server", 104)]
    office.zoom()
    assert list(office.floor.views) == ["", "server"]


def test_a_tap_finds_a_pet_in_a_room_that_is_not_in_the_corner(ville, server):
    viewer = Viewer(ville, WIDE)
    x, y = viewer.where("★ chief")
    assert viewer.office.target_at(x + 4, y - 2).agent == "chief@server"
    area = viewer.office.floor.views["server"].area
    assert viewer.office.target_at(area.right - 12, area.y + 3).action == "enter_room('server')"


def test_selecting_a_far_agent_or_need_shows_its_room(ville, server):
    viewer = Viewer(ville, SMALL)
    for _ in range(3):
        viewer.office.select_next(1)
    assert (viewer.office.selected, viewer.office.floor.current) == ("chief@server", "server")
    viewer.office.walk(1)
    assert (viewer.office.selected, viewer.office.floor.current) == ("", "")
    server.writes("chief", "human:default", "The build is red")
    viewer.open_next()
    assert viewer.office.floor.current == "server"


def test_an_envelope_leaves_by_one_door_before_it_comes_in_at_the_other(ville, server):
    viewer = Viewer(ville, WIDE)
    ville["boss"].do("send", target="ann@server", text="Run the suite")
    assert journey(viewer)[:2] == ["boss carries", "flies server"]
    server.writes("chief", "boss", "It is green")
    assert journey(viewer) == ["chief@server carries", "flies here", "lies boss"]


def test_a_sender_with_its_hands_full_lets_the_envelope_fly_to_the_door(ville, server):
    viewer = Viewer(ville, WIDE)
    ville["boss"].do("send", target="ann@server", text="Run the suite")
    ville["boss"].become("blocked")
    assert journey(viewer) == ["flies here", "flies server"]


def test_an_envelope_from_a_room_that_is_not_shown_comes_in_at_once(ville, server):
    viewer = Viewer(ville, SMALL)
    server.writes("chief", "boss", "It is green")
    assert journey(viewer) == ["flies here", "lies boss"]


def test_a_lost_room_is_grey_says_since_when_and_lets_no_envelope_in(ville, server):
    viewer = Viewer(ville, WIDE)
    server.link("lost", "the connection ended")
    server.link("lost", "the connection timed out")
    ville["boss"].do("send", target="ann@server", text="Run the suite")
    assert journey(viewer) == ["boss carries"]
    since = clock.local(viewer.office.feed.status["machines"][0]["since"])
    assert f"No link to server since {since}." in viewer.screen
    assert "1 message queued · the connection timed out" in viewer.screen
    assert f"@server × lost since {since} 1 queued" in strip_of(viewer)
    assert viewer.screen.count("@server is lost") == 1

    def is_grey(machine):
        x, y, columns, _ = viewer.office.floor.views[machine].area
        cells = (cell for row in viewer.office.canvas.rows[y : y + 20] for cell in row[x : x + columns])
        return all(ink.ground[1:] == ink.ground[1:3] * 3 for _, ink in cells)

    assert (is_grey(""), is_grey("server")) == (False, True)
    server.link("linked")
    assert journey(viewer) == ["flies server"]
    assert "No link" not in viewer.screen
    assert not is_grey("server")


def test_an_answer_that_waits_for_the_link_is_queued_and_no_longer_needs_you(ville, server):
    server.link("lost", "no route")
    ville["boss"].do("send", target="ann@server", text="Run the suite")
    needs = [{"agent": "ann@server"}, {"agent": "bob@server", "queued": "allow"}]
    status = ville["owner"].do("status") | {"needs_you": needs}
    status["machines"][0]["queued_decisions"] = 1
    room = rooms_of(status)["server"]
    assert (room.needs, room.queued, room.outage()[1]) == (1, 2, "1 message and 1 answer queued · no route")


def test_a_lost_room_draws_no_frames(ville, server, stopped_clock):
    server.link("lost", "no route")
    office = Viewer(ville, SMALL).office
    office.walk(1)
    assert office.seconds_to_next_tick() > 10


def test_a_machine_that_is_removed_takes_its_room_and_the_strip_along(ville, server):
    viewer = Viewer(ville, SMALL)
    viewer.office.select("chief@server")
    ville["owner"].do("config unset", key="machines.server.destination")
    viewer.office.recheck()
    assert "★ boss" in viewer.screen
    assert "here" not in strip_of(viewer)
    assert viewer.office.selected == ""


@pytest.mark.parametrize("size", [(200, 60), SMALL, PHONE, (40, 12)], ids=str)
def test_every_one_of_many_rooms_can_be_reached_by_taps(ville, size):
    machines = [f"build-europe-{number}" for number in range(8)]
    for name in machines:
        ville.machine(name, chief="working")
    office, reached = Viewer(ville, size).office, {""}
    for _ in machines:
        taps = (office.target_at(x, y) for y in (1, 2) for x in range(size[0]))
        offered = [tap.action[12:-2] for tap in taps if tap and tap.action.startswith("enter_room")]
        office.enter(next(name for name in offered if name not in reached))
        reached.add(office.floor.current)
    assert reached == {"", *machines}


@pytest.mark.usefixtures("stopped_clock")
def test_a_far_change_shows_in_a_team_list_that_is_too_short_for_everyone(ville, monkeypatch):
    team = {f"worker{number}": "idle" for number in range(10)}
    last = [ville.machine(f"m{number}", **team) for number in range(5)][-1]
    viewer, later = Viewer(ville, WIDE), clock.now() + 5
    assert "worker9@m4" not in viewer.screen
    monkeypatch.setattr(clock, "now", lambda: later)
    last["worker9"].become("working")
    last.report()
    assert re.search(r"worker9@m4 +● working", viewer.screen)


def test_the_message_box_writes_to_the_lead_of_the_room_that_you_are_in(ville, server):
    viewer = Viewer(ville, SMALL)
    viewer.office.walk(1)
    viewer.reception.open_prompt()
    assert "To chief@server" in viewer.screen
    viewer.press("tab", *"hi", "enter")
    assert [each["text"] for each in ville["owner"].do("conversation", target="ann@server")] == ["hi"]


def test_the_org_chart_and_the_conversations_follow_a_far_agent(ville, server):
    viewer = PageViewer(ville, "org", (200, 60))
    viewer.office.select("ann@server")
    server["chief"].do("task new", title="Far away")
    server["ann"].do("task take", id="T1")
    server.report()
    assert "T1 Far away" in viewer.screen
    assert "chief@server ★" in viewer.screen
    viewer.open("chats").press("enter", *"hi", "enter")
    server.link("lost", "no route")
    assert re.search(r"No link to server since \S+ 1 message queued", viewer.screen)


def test_no_far_event_passes_for_one_of_this_ville(ville, server):
    viewer = Viewer(ville, (200, 60))
    server.report(
        {"type": "agent.left", "agent": "boss", "reason": "crashed"},
        {"type": "agent.arrived", "agent": "x@other"},
        {"type": "mode.changed", "mode": "all"},
    )
    assert "boss@server crashed" in viewer.screen
    assert "@server x@other came in" in viewer.screen
    assert "@server The mode is now all" in viewer.screen


def test_a_forged_event_about_a_machine_stops_no_office(ville, server):
    viewer = Viewer(ville, WIDE)
    for facts in ({}, {"machine": "server"}, {"machine": "server", "event": 7}, {"machine": [], "event": {}}):
        for kind in ("machine.event", "machine.state", "machine.added"):
            journal.record(ville.other.store, kind, facts)
    viewer.office.tick(1)
    assert "@server" in strip_of(viewer)
    assert "@server" in strip_of(Viewer(ville, WIDE))


_TYPES = [
    *("agent.left", "agent.status", "doc.changed", "message.sent", "message.state", "pull.merged"),
    *("request.opened", "request.settled", "task.created", "task.given", "task.moved", "task.renamed"),
    *("task.taken", "task.clash"),
]
_KEYS = ["agent", "from", "to", "by", "id", "task", "column", "state", "text", "previous", "via", "crosses"]
_FACTS = st.sampled_from(
    [None, 7, True, ["x"], "", "chief", "ann", "T1", "done", "review", "reply", "channel:a"]
)
_EVENTS = st.fixed_dictionaries({"type": st.sampled_from(_TYPES)}, optional=dict.fromkeys(_KEYS, _FACTS))


@pytest.mark.parametrize("shape", ["lead", "pipeline", "pair", "fanout", "peers"])
def test_far_events_with_missing_or_odd_facts_stop_nothing(ville, shape):
    server = ville.machine("server", f'[team]\nshape = "{shape}"', chief="working", ann="working")
    viewer = Viewer(ville, SMALL)
    viewer.office.walk(1)

    @settings(max_examples=12, derandomize=True, deadline=None, database=None)
    @given(st.lists(_EVENTS, min_size=20, max_size=20))
    def survives(events):
        server.report(*events)
        viewer.office.tick(1)
        assert "▸@server" in strip_of(viewer)

    survives()


@pytest.mark.parametrize("shape", ["lead", "pipeline", "pair", "fanout", "peers"])
def test_forged_events_stop_neither_an_open_office_nor_a_later_one(ville_of, shape):
    ville = ville_of(f'[team]\nshape = "{shape}"', chief="working", ann="working")
    viewer = Viewer(ville, WIDE)

    @settings(max_examples=8, derandomize=True, deadline=None, database=None)
    @given(st.lists(_EVENTS, min_size=20, max_size=20))
    @example([{"type": "message.state"}])
    @example([{"type": "agent.left", "agent": 7}])
    @example([{"type": "task.moved", "task": "T1", "column": "done"}])
    def survives(events):
        with ville.other.store.transaction():
            for event in events:
                journal.record(ville.other.store, event["type"], event)
        viewer.office.tick(1)
        assert "LOUNGE" in viewer.screen

    survives()
    assert "LOUNGE" in Viewer(ville, WIDE).screen


@pytest.mark.parametrize(
    ("area", "rooms"), [(Rect(0, 2, 104, 37), 2), *((Rect(0, 2, 154, 57), n) for n in (2, 3, 5, 6))]
)
def test_rooms_side_by_side_stay_inside_and_apart(area, rooms):
    cells = [
        {(x, y) for x in range(place.x, place.right) for y in range(place.y - 1, place.bottom)}
        for place in side_by_side(area, [10] * rooms)
    ]
    assert len(cells) == rooms
    assert all(area.holds(*cell) for room in cells for cell in room)
    assert all(one.isdisjoint(other) for one, other in combinations(cells, 2))


def test_rooms_that_would_be_cramped_are_not_put_side_by_side():
    assert side_by_side(Rect(0, 2, 104, 37), [3, 3, 3]) == side_by_side(Rect(0, 2, 104, 37), [3, 30]) == []


@pytest.mark.parametrize(
    ("room", "shown"),
    [(15, "worker12@server"), (13, "worker12@se…r"), (12, "worker12@s…r"), (9, "wo…12@s…r")],
)
def test_a_far_name_is_cut_at_the_machine_first(room, shown):
    assert cut_name("worker12@server", room) == shown
