"""The room on a frozen clock, against `snapshots/`. After a wanted change, run with UPDATE_SNAPSHOTS=1."""

import os
import time
from collections import Counter
from pathlib import Path

import pytest

from tests.world.stories import SHAPES
from tomville.art.themes import BUILT_IN_THEMES
from tomville.base import clock
from tomville.tui.office import Office

FOLDER = Path(__file__).parent / "snapshots"
IS_UPDATING = bool(os.environ.get("UPDATE_SNAPSHOTS"))
STATUSES = ("working", "blocked", "done", "idle")


@pytest.fixture
def room_of(ville_of, monkeypatch):
    """Gives the room's cells. The panels beside it have tests of their own."""

    def draw(*, shape="lead", size=(140, 40), agents=4, hour=21, colourless=False, **settings):
        moment = time.mktime((2026, 10, 16, hour, 41, 0, 0, 0, -1))
        monkeypatch.setattr(clock, "now", lambda: moment)
        team = {f"agent{at}": STATUSES[at % 4] for at in range(agents)}
        lines = [f'{key} = "{value}"' for key, value in ({"style": "blocks"} | settings).items()]
        ville = ville_of("\n".join([*lines, f'[team]\nshape = "{shape}"']), **team)
        for name in list(team)[:3]:
            ville[name].do("task take", id=ville[name].do("task new", title="Login form")["id"])
        ville["agent2"].do("task move", id="T3", column="review")
        office = Office(ville.ctx, *size, colourless=colourless)
        office.changes()
        plan = office.world.plan
        return [row[: 2 * plan.width] for row in office.canvas.rows[1 : 1 + plan.height]]

    return draw


def as_text(rows):
    return "\n".join("".join(character for character, _ in row).rstrip() for row in rows)


def commonest_colours(rows):
    counts = Counter(ink.ground for row in rows for _, ink in row)
    return " ".join(f"{colour}×{count}" for colour, count in counts.most_common(8))


def check(name, text):
    file = FOLDER / f"{name}.txt"
    if IS_UPDATING:
        file.write_text(text + "\n", "utf-8")
    assert text + "\n" == file.read_text("utf-8")


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape(room_of, shape):
    check(shape, as_text(room_of(shape=shape, colourless=True, style="ascii")))


@pytest.mark.parametrize("style", ["emoji", "ascii", "blocks"])
def test_each_style(room_of, style):
    check(style, as_text(room_of(size=(80, 24), style=style)))


@pytest.mark.parametrize("agents", [3, 20])
@pytest.mark.parametrize("size", [(200, 60), (80, 24), (50, 40)], ids="{0[0]}x{0[1]}".format)
def test_each_size(room_of, size, agents):
    rows = room_of(size=size, agents=agents, colourless=True, style="ascii")
    check(f"{size[0]}x{size[1]}-{agents}", as_text(rows))


def test_each_theme(room_of):
    check(
        "themes", "\n".join(f"{name}: {commonest_colours(room_of(theme=name))}" for name in BUILT_IN_THEMES)
    )


def test_the_window_at_each_time_of_day(room_of):
    windows = {hour: [row[88:102] for row in room_of(hour=hour)[2:8]] for hour in (6, 12, 18, 23)}
    check("windows", "\n".join(f"{hour}:41 {commonest_colours(rows)}" for hour, rows in windows.items()))
