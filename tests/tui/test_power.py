import sys
from types import SimpleNamespace

import pytest

from tests.support.counterparts import require
from tests.support.herdr import FakeHerdr
from tests.support.waiting import wait_for
from tests.tui.test_office import screen
from tests.tui.test_terminal import VIEWER
from tomville.hosts.visibility import own_visibility
from tomville.staging import lookout
from tomville.tui.office import Office


def frames_in_ten_seconds(office):
    """Ticks as the app does: only when the office asks to."""
    frames, end = 0, office.world.now + 10
    while office.world.now < end:
        office.tick(office.seconds_to_next_tick())
        frames += bool(office.changes())
    return frames


def attach(sandbox, pane):
    socket = sandbox.tmux("display-message", "-p", "#{socket_path}")
    sandbox.open_pane("env", "-u", "TMUX", "tmux", "-S", socket, "attach", "-t", pane)
    sandbox.wait_for(lambda: sandbox.tmux("list-clients"), what="a client")


def cover(sandbox, pane):
    """Puts another window in front."""
    sandbox.tmux(
        "new-window", "-t", sandbox.tmux("display-message", "-p", "-t", pane, "#{session_id}:"), "cat"
    )


@pytest.mark.usefixtures("stopped_clock")
def test_a_hidden_office_draws_nothing_and_is_up_to_date_as_soon_as_it_is_seen(ville_of):
    ville = ville_of(boss="working", ann="working")
    office = Office(ville.ctx, 140, 40)
    screen(office)
    office.be_seen("hidden")
    ville["ann"].become("blocked", "may I?")
    ville["boss"].become("idle")
    assert frames_in_ten_seconds(office) == 0
    assert not office.is_at_rest
    office.be_seen("seen")
    assert "may I?" in "\n".join(office.changes() and office.canvas.lines())
    assert frames_in_ten_seconds(office) >= 20


@pytest.mark.parametrize(("visibility", "frames"), [("unsure", range(10, 23)), ("unattended", range(1, 3))])
@pytest.mark.usefixtures("stopped_clock")
def test_an_office_that_may_be_unseen_slows_down_but_shows_news_at_once(ville_of, visibility, frames):
    ville = ville_of(boss="working", ann="working")
    office = Office(ville.ctx, 140, 40)
    office.be_seen(visibility)
    ville["boss"].become("idle")
    assert frames_in_ten_seconds(office) in frames
    ville["ann"].become("blocked", "may I?")
    assert "may I?" in screen(office)


def test_tmux_hides_a_pane_behind_another_window_or_a_zoom_but_not_in_a_split(sandbox, monkeypatch):
    require("tmux")
    pane = sandbox.open_pane("cat")
    monkeypatch.setenv("TMUX", sandbox.tmux("display-message", "-p", "#{socket_path},#{pid},0"))
    monkeypatch.setenv("TMUX_PANE", pane)
    assert own_visibility() == "unsure"
    cover(sandbox, pane)
    assert own_visibility() == "unattended"
    sandbox.tmux("select-window", "-t", pane)
    attach(sandbox, pane)
    assert own_visibility() == "seen"
    other = sandbox.tmux("split-window", "-t", pane, "-PF", "#{pane_id}", "cat")
    assert own_visibility() == "seen"
    sandbox.tmux("resize-pane", "-Z", "-t", other)
    assert own_visibility() == "hidden"
    sandbox.tmux("select-pane", "-t", pane)
    cover(sandbox, pane)
    assert own_visibility() == "hidden"


def test_herdrs_word_on_another_tab_is_only_a_hint(sandbox, monkeypatch):
    with FakeHerdr(sandbox) as herdr:
        pane, other = herdr.open_pane(), herdr.open_pane()
        for name, value in herdr.env_of(pane).items():
            monkeypatch.setenv(name, value)
        herdr.call("pane.focus", pane_id=pane)
        assert own_visibility() == "seen"
        herdr.call("pane.focus", pane_id=other)
        assert own_visibility() == "unsure"


def test_in_tmux_the_office_catches_up_when_its_window_comes_back(sandbox, ville_of):
    require("tmux")
    ville = ville_of(boss="working")
    pane = sandbox.open_pane(sys.executable, "-c", VIEWER, ville.ctx.ville.root)
    sandbox.wait_for_screen(pane, "LOUNGE")
    attach(sandbox, pane)
    cover(sandbox, pane)
    made = []

    def has_stopped_drawing():
        made.append(ville["owner"].do("task new", title="More"))
        return int(sandbox.screen(pane).partition("TODO ")[2].split()[0]) < len(made) - 6

    sandbox.wait_for(has_stopped_drawing)
    sandbox.tmux("select-window", "-t", pane)
    sandbox.wait_for_screen(pane, f"TODO {len(made)}")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it never dozes")
def test_a_write_wakes_the_lookout_from_its_doze(ville_of, monkeypatch):
    monkeypatch.setattr(lookout, "_ALERT_SECONDS", 1)
    monkeypatch.setattr(lookout, "_DOZE_SECONDS", 3600)
    timeouts, select = [], lookout.select.select
    monkeypatch.setattr(
        lookout, "select", SimpleNamespace(select=lambda *given: timeouts.append(given[3]) or select(*given))
    )
    ville, news = ville_of(boss="idle"), []
    with lookout.looking_out(ville.ctx, lambda: news.append(1)):
        wait_for(lambda: timeouts.count(3600), what="a doze")
        news.clear()
        ville["boss"].become("working")
        assert wait_for(lambda: news, what="the change")
