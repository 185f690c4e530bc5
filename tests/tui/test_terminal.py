"""The office in a real tmux, which alone sees the bytes that are sent between full repaints."""

import re
import sys
from functools import partial

import pytest

from tests.support.counterparts import require
from tests.support.script import say, shell
from tests.support.ville import Ville
from tomville.art.themes import load_theme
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
    for text in ("┌" + "─" * 40, "claude2 came in", "quit"):
        sandbox.wait_for_screen(pane, text)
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


def wait_for_allow(sandbox, pane):
    """Until the button is lit, and gives its place."""
    lit = "48;2;" + ";".join(map(str, bytes.fromhex(load_theme("night")["working"][1:])))
    sandbox.wait_for(
        lambda: sandbox.screen(pane, styles=True),
        what="a lit Allow button",
        until=lambda shown: any("Allow once" in line and lit in line for line in shown.split("\n")),
    )
    lines = enumerate(sandbox.screen(pane).split("\n"))
    return next((line.index("Allow once"), y) for y, line in lines if "Allow once" in line)


def test_the_real_claude_is_denied_and_allowed_with_keys_and_a_tap(sandbox, real_agents):
    sandbox.init_git()
    real_agents.trust(sandbox.project)
    ville = Ville(sandbox, "dev=claude")
    ville.up("--no-office")
    pane = sandbox.open_pane("tmv", size=(80, 24))
    sandbox.wait_for_screen(pane, "LOUNGE")
    sandbox.type(pane, "m3")
    sandbox.wait_for_screen(pane, "(•) full")
    sandbox.press(pane, "C-c")

    def ask(word):
        ville.wait_until_settled("dev")
        real_agents.model.on(f"job {word}", shell(f"touch {word}"), say("That is all."))
        sandbox.type(pane, f"pjob {word}\r")
        sandbox.wait_for_screen(pane, f"dev · Bash: touch {word}")
        # In one burst, as when the wrong window has the keys.
        sandbox.type(pane, "na\r")
        return wait_for_allow(sandbox, pane)

    ask("denied")
    sandbox.type(pane, "dUse the makefile\r")
    real_agents.model.wait_for_text("Use the makefile")
    ask("keyed")
    sandbox.type(pane, "a\r")
    sandbox.wait_for((sandbox.project / "keyed").exists)
    x, y = ask("tapped")
    sandbox.type(pane, f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")
    sandbox.wait_for((sandbox.project / "tapped").exists)
    assert not (sandbox.project / "denied").exists()


def test_the_dialogs_are_not_loaded_with_the_office(sandbox):
    loaded = sandbox.run(sys.executable, "-c", "import sys, tomville.tui.app; print(*sys.modules)").stdout
    assert "tomville.tui.office" in loaded
    assert "tomville.tui.sheets" not in loaded


def test_emoji_from_an_option_get_the_ruler_until_the_owner_says_that_they_fit(sandbox, ville_of):
    root = ville_of(boss="working").ctx.ville.root
    command, question = ("tmv", "-C", root, "--style", "emoji"), "Do the bars line up?"
    for key in ("Escape", "Enter"):
        pane = sandbox.open_pane(*command)
        sandbox.wait_for_screen(pane, question)
        sandbox.press(pane, key)
        sandbox.wait_for(partial(sandbox.screen, pane), until=lambda shown: question not in shown)
    assert question not in sandbox.wait_for_screen(sandbox.open_pane(*command), "quit")
