"""Other machines' rooms, as the browser is sent them."""

import math

import pytest

from tests.web.picture.house import House, Viewer


@pytest.fixture
def ville(ville_of):
    return ville_of(boss="working")


@pytest.fixture
def server(ville):
    return ville.machine("server", chief="working", ann="working")


@pytest.fixture
def house(ville, server):
    return House(ville.ctx)


def watching(house, rooms):
    return Viewer(house.theatre.enter(40, 30, rooms=rooms))


def test_a_viewer_is_sent_only_the_rooms_that_it_asks_for(house, server):
    server["chief"].do("task new", title="Far")
    server.report()
    house.follow()
    near, far = watching(house, "here,@nowhere"), watching(house, "@server")
    assert [name for name in near if "@" in name] == []
    assert set(far) == {"faces", "room@server", "cast@server", "fittings@server", "scene@server"}
    assert list(far["cast@server"]) == ["chief@server", "ann@server"]
    assert far.texts("fittings@server", "plate") == ["★ chief", "ann"]
    assert (near.texts("fittings", "note"), far.texts("fittings@server", "note")[0]) == ([], "T1 Far")


def test_a_room_that_nobody_watches_takes_no_steps(house, server):
    watching(house, "here")
    house.theatre.leave(watching(house, "@server").seat)
    server["ann"].become("done")
    server.report()
    house.follow()
    assert house.theatre.seconds_to_next_step() == math.inf


def test_an_envelope_comes_in_once_it_has_left_the_other_room_and_the_link_is_up(house, ville, server):
    viewer = watching(house, "here,@server")

    def journey():
        house.follow()
        seen = []
        for _ in house.steps(8):
            viewer.news()
            seen += ["carried"] * len(viewer.texts("scene", "envelope"))
            seen += ["flying"] * len(viewer["scene@server"]["travellers"])
        return [stop for at, stop in enumerate(seen) if seen[at - 1 : at] != [stop]]

    ville["boss"].do("send", target="ann@server", text="One")
    assert journey() == ["carried", "flying"]
    server.link("lost", "no route")
    ville["boss"].do("send", target="ann@server", text="Two")
    assert journey() == ["carried"]
    assert viewer["room@server"]["still"]
    server.link("linked")
    assert journey() == ["flying"]
    assert not viewer["room@server"]["still"]


def test_a_machine_can_be_removed_while_its_room_is_watched(house, ville):
    viewer = watching(house, "here,@server")
    ville["owner"].do("config unset", key="machines.server.destination")
    house.follow()
    house.play(1)
    assert list(viewer.news()["faces"]) == ["boss"]
    assert list(viewer.seat.showings) == [""]
