"""The office in a real tmux, which alone sees the bytes that are sent between full repaints."""

import re
import sys

import pytest

from tests.support.counterparts import require
from tomville.tui.office import Office

VIEWER = """
import sys
from pathlib import Path
from tomville.actions.context import Context
from tomville.base.paths import Ville
from tomville.tui.app import run_office

ctx = Context(Ville(Path(sys.argv[1])))
ctx.is_scratch = True
run_office(ctx)
"""


@pytest.fixture(autouse=True)
def tmux():
    require("tmux")


def test_after_many_small_updates_the_terminal_shows_what_a_fresh_drawing_would(sandbox, ville_of):
    ville = ville_of("still = true", boss="working", ann="working", bob="working")
    pane = sandbox.open_pane(sys.executable, "-c", VIEWER, ville.ctx.ville.root)
    sandbox.wait_for_screen(pane, "LOUNGE")
    for number, title in enumerate(
        ["\u26a0\ufe0f \U0001f6cb 🧑\u200d💻 end", "x日本語日本語日本語日本語", "[b]\x1b[2J"], 1
    ):
        ville["owner"].do("task new", title=title)
        ville["ann"].become(("done", "blocked", "working")[number - 1], title)
        sandbox.wait_for_screen(pane, f"TODO {number}")

    def agrees(shown):
        fresh = Office(ville.ctx, 140, 40)
        fresh.changes()
        return shown.split("\n") == [line.rstrip() for line in fresh.canvas.lines()]

    assert sandbox.wait_for(lambda: sandbox.screen(pane), what="the same picture", until=agrees)


def test_with_no_color_the_room_is_drawn_in_lines_and_no_colour_is_sent(sandbox):
    pane = sandbox.open_pane("tmv", "--demo", env={"NO_COLOR": "1"})
    assert "╠═══" in sandbox.wait_for_screen(pane, "claude2 came in")
    codes = set(re.findall(r"\d+", "".join(re.findall(r"\x1b\[[\d;]*m", sandbox.screen(pane, styles=True)))))
    # Reset, bold, reverse, their ends, and the default colours.
    assert codes <= {"0", "1", "7", "22", "27", "39", "49"}


def test_the_demo_leaves_nothing_behind(sandbox):
    pane = sandbox.open_pane("sh", "-c", "tmv --demo; echo ended with $?; exec cat")
    sandbox.wait_for_screen(pane, "claude2 came in")
    sandbox.press(pane, "f")
    sandbox.wait_for_screen(pane, "15 fps")
    sandbox.press(pane, "q")
    assert sandbox.wait_for_screen(pane, "ended with").strip() == "ended with 0"
    assert [
        *(sandbox.root / "tmp").iterdir(),
        *sandbox.project.iterdir(),
        *sandbox.home.glob("**/tomville"),
    ] == []
