import asyncio
import functools
import threading
from unittest import mock

from rich.cells import cell_len
from textual.app import App

from tomville.base.errors import Problem
from tomville.demo.projects import PROJECTS
from tomville.tui import slow_actions
from tomville.tui.app import OfficeApp
from tomville.tui.canvas import Canvas, Span
from tomville.tui.view import CanvasView

SIZE = (140, 40)


def in_a_loop(test):
    @functools.wraps(test)
    def run(**fixtures):
        asyncio.run(test(**fixtures))

    return run


def lines(app):
    return [strip.text for strip in app.screen._compositor.render_strips()]


async def sees(pilot, text):
    """Waits for the text, and gives its place."""
    async with asyncio.timeout(30):
        while True:
            await pilot.pause()
            for y, line in enumerate(lines(pilot.app)):
                if text in line:
                    return cell_len(line[: line.index(text)]), y


@in_a_loop
async def test_no_cells_are_sent_ahead_of_the_whole_picture_that_they_belong_to():
    first, second = Canvas(*SIZE, [], []), Canvas(*SIZE, [], [])
    app, view = App(), CanvasView(first, None)

    def sends_cells(canvas):
        with mock.patch.object(app, "_driver", is_headless=False) as terminal:
            view.show(canvas, [Span(0, 0, 1)])
        return terminal.write.called

    async with app.run_test(size=SIZE) as pilot, asyncio.timeout(30):
        app.mount(view)
        for canvas in (first, second):
            assert [sends_cells(canvas), sends_cells(canvas)] == [False, False]
            while not sends_cells(canvas):
                await pilot.pause()


@in_a_loop
async def test_tab_goes_first_to_a_blocked_agent_and_then_round_the_team(ville_of):
    app = OfficeApp(ville_of(boss="working", ann="blocked", bob=None).ctx)
    async with app.run_test(size=SIZE) as pilot:
        visited = []
        for key in ("tab", "tab", "tab", "shift+tab", "escape"):
            await pilot.press(key)
            visited.append(app.office.selected)
        assert visited == ["ann", "bob", "boss", "bob", ""]


@in_a_loop
async def test_a_tap_selects_a_pet_or_a_row_and_the_floor_selects_nobody(ville_of):
    app = OfficeApp(ville_of(boss="working", ann="working").ctx)
    async with app.run_test(size=SIZE) as pilot:
        await sees(pilot, "LOUNGE")
        x, y = app.office.world.desks["ann"].seat
        for place, selected in (((2 * x, y), "ann"), (await sees(pilot, "boss ★"), "boss"), ((2, 30), "")):
            await pilot.click(offset=place)
            assert app.office.selected == selected


@in_a_loop
async def test_f_s_and_t_change_the_picture_and_are_saved(ville_of):
    ville = ville_of(boss="working")
    async with OfficeApp(ville.ctx).run_test(size=SIZE) as pilot:
        await pilot.press("f", "S")
        await sees(pilot, "|..|..|..|")
        await sees(pilot, "|🐱|🐶|🐑|")
        await pilot.click(offset=await sees(pilot, "No, use ASCII"))
        await pilot.click(offset=await sees(pilot, "night"))
        for text in ("15 fps", "ascii", "game-boy"):
            await sees(pilot, text)
    ville.other.refresh_settings()
    assert [ville.other.settings[key] for key in ("fps", "style", "theme")] == [15, "ascii", "game-boy"]


@in_a_loop
async def test_emoji_are_kept_if_the_bars_line_up_and_the_question_is_not_asked_again(ville_of):
    ville = ville_of(boss="working")
    app = OfficeApp(ville.ctx)
    async with app.run_test(size=(50, 40)) as pilot:
        await pilot.press("s")
        await sees(pilot, "Do the bars line up?")
        await pilot.press("enter", "s", "s", "s")
        await sees(pilot, "🐱")
        assert app.office.sheet is None
    ville.other.refresh_settings()
    assert ville.other.settings["style"] == "emoji"


@in_a_loop
async def test_g_changes_how_often_github_is_checked_and_is_offered_only_for_it(ville_of):
    ville = ville_of(boss="working")
    app = OfficeApp(ville.ctx)
    async with app.run_test(size=(200, 40)) as pilot:
        await pilot.press("g")
        assert "GitHub" not in "".join(lines(app))
        ville.ctx.ville.settings_file.write_text(
            ville.ctx.ville.settings_file.read_text() + '[board]\nsource = "github"\n'
        )
        app.office.recheck()
        await pilot.click(offset=await sees(pilot, "check 60s"))
        await sees(pilot, "check 120s")


@in_a_loop
async def test_help_opens_and_closes_and_q_quits(ville_of):
    app = OfficeApp(ville_of(boss="working").ctx)
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.press("question_mark")
        await sees(pilot, "Next frame rate")
        await pilot.press("escape")
        assert "Next frame rate" not in "".join(lines(app))
        await pilot.press("q")
    assert app.return_code == 0


@in_a_loop
async def test_a_change_in_the_ville_reaches_the_screen(ville_of):
    ville = ville_of(boss="working")
    app = OfficeApp(ville.ctx)
    async with app.run_test(size=SIZE) as pilot:
        ville["boss"].become("blocked", "may I push?")
        await sees(pilot, "may I push?")
        await pilot.resize_terminal(80, 50)
        await sees(pilot, "LOUNGE")
        assert [cell_len(line) for line in lines(app)] == [80] * 50


@in_a_loop
async def test_keys_answer_while_the_jump_to_a_pane_hangs(ville_of, monkeypatch):
    asked, release = [], threading.Event()

    def slow_host(ctx, action, **values):
        asked.append((action, values))
        release.wait()
        raise Problem("no_pane", "The pane is gone.")

    monkeypatch.setattr(slow_actions, "perform", slow_host)
    app = OfficeApp(ville_of(boss="working", ann="working").ctx)
    async with app.run_test(size=SIZE) as pilot:
        await pilot.press("tab", "enter", "enter", "tab")
        assert app.office.selected == "ann"
        release.set()
        await sees(pilot, "The pane is gone.")
    assert asked == [("open", {"name": "boss"})]


@in_a_loop
async def test_keys_and_taps_walk_between_rooms_and_start_a_far_team(ville_of, monkeypatch):
    ville = ville_of(boss="working")
    ville.machine("server", chief=None)

    def start(ctx, action, **values):
        return {"agents": [{"name": action, "state": "failed", "detail": values["machine"]}]}

    monkeypatch.setattr(slow_actions, "perform", start)
    app = OfficeApp(ville.ctx)
    async with app.run_test(size=(140, 40)) as pilot:
        await pilot.press("left", "z")
        await sees(pilot, "Press  U  to start the team")
        assert list(app.office.floor.views) == ["server"]
        await pilot.click(offset=await sees(pilot, "here ●"))
        await pilot.click(offset=await sees(pilot, "▸here"))
        await pilot.click(offset=await sees(pilot, "Tap here to start the team"))
        await sees(pilot, "up: server.")
        await sees(pilot, "▸@server")


@in_a_loop
async def test_a_machine_that_is_slow_to_start_does_not_hold_up_this_team(ville_of, monkeypatch):
    ville, release = ville_of(boss=None), threading.Event()
    ville.machine("server", chief=None)

    def start(ctx, action, machine, **values):
        if machine:
            release.wait()
        return {"agents": [{"name": action, "state": "failed", "detail": machine or "here"}]}

    monkeypatch.setattr(slow_actions, "perform", start)
    app = OfficeApp(ville.ctx)
    async with app.run_test(size=SIZE) as pilot:
        await pilot.press("r", "u", "u")
        await sees(pilot, "Agents are still starting")
        await pilot.press("r", "u")
        await sees(pilot, "up: here.")
        release.set()
        await sees(pilot, "up: server.")


@in_a_loop
async def test_an_empty_office_offers_u_which_starts_the_team(ville_of, monkeypatch):
    ville = ville_of(boss=None)

    def start(ctx, action, **values):
        assert (action, values) == ("up", {"name": None, "machine": None, "no_office": True})
        assert threading.current_thread() is not threading.main_thread()
        ville["boss"].arrive("working")
        return {"agents": [{"name": "ann", "state": "failed", "detail": "codex is not installed"}]}

    monkeypatch.setattr(slow_actions, "perform", start)
    app = OfficeApp(ville.ctx)
    async with app.run_test(size=SIZE) as pilot:
        await sees(pilot, "Press  U  to start the team")
        await pilot.press("u")
        await sees(pilot, "● working")
        await sees(pilot, "ann: codex is not installed.")
        assert "Nobody is in" not in "".join(lines(app))


@in_a_loop
async def test_enter_says_why_it_cannot_jump(ville_of):
    async with OfficeApp(ville_of(boss="working").ctx).run_test(size=SIZE) as pilot:
        await pilot.press("enter")
        await sees(pilot, "Select an agent first")
        await pilot.press("tab", "enter")
        assert await sees(pilot, "boss is scripted")


@in_a_loop
async def test_a_dialog_takes_the_keys_and_the_taps_from_the_office(ville_of):
    ville = ville_of(boss="working", ann="working")
    hook = ville.asks("ann", PROJECTS[0].asked)
    app = OfficeApp(ville.ctx)
    async with app.run_test(size=SIZE) as pilot:
        await pilot.press("p", *"quit", "tab", "enter")
        await sees(pilot, "owner → ann: quit")
        await pilot.press("m")
        await sees(pilot, "(•) full")
        await pilot.press("ctrl+c")
        await pilot.click(offset=await sees(pilot, "ann asks"))
        allow = await sees(pilot, "Allow once")
        while not app.office.sheet.hands.are_still:
            await pilot.pause()
        await pilot.click(offset=allow)
        await sees(pilot, "✓ allowed")
    assert hook.decision() == {"behavior": "allow"}


@in_a_loop
async def test_quitting_while_agents_start_waits_for_them(ville_of, monkeypatch):
    release = threading.Event()

    def start(ctx, action, **values):
        release.wait()
        return {"agents": [{"name": "boss", "state": "failed", "detail": "codex is not installed"}]}

    monkeypatch.setattr(slow_actions, "perform", start)
    app = OfficeApp(ville_of(boss=None).ctx)
    async with app.run_test(size=SIZE) as pilot:
        await pilot.press("u", "q")
        await sees(pilot, "Agents are still starting")
        release.set()
        while app.return_value is None:
            await asyncio.sleep(0.01)
    assert app.return_value == "boss: codex is not installed."
