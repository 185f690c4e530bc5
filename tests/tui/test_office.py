import re
import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from tomville.base import clock
from tomville.base.paths import config_dir
from tomville.tui.office import Office
from tomville.world.scene import scene

AWKWARD = "[bold red]x[/] \x1b[2J\x1b]0;t\x07 \u26a0\ufe0f \U0001f6cb 🧑\u200d💻 日本語 \u202e\t\n"
STATUSES = ("working", "blocked", "done", "idle", "unknown")


def screen(office, seconds=0):
    office.tick(0)
    office.tick(seconds)
    office.changes()
    return "\n".join(office.canvas.lines())


def where(office, text):
    lines = screen(office).splitlines()
    return next((cell_len(line[: line.index(text)]), y) for y, line in enumerate(lines) if text in line)


def crowd(count):
    return {f"agent{number}": STATUSES[number % 5] for number in range(count)}


@settings(
    derandomize=True,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    st.tuples(st.integers(0, 200), st.integers(0, 60)),
    st.sampled_from(["auto", "landscape", "portrait"]),
    st.integers(1, 8),
    st.text(max_size=40),
    st.booleans(),
)
def test_every_row_has_the_screens_width_whatever_it_holds(ville_of, size, layout, count, text, colourless):
    ville = ville_of(f'layout = "{layout}"', **{"a" * 32: "working"}, **crowd(count))
    office = Office(ville.ctx, *size, colourless=colourless)
    lead, words = ville["a" * 32], text + AWKWARD
    lead.do("task new", title=words)
    lead.tell(ville["agent0"], words)
    ville["agent0"].become("blocked", words.encode(errors="replace").decode())
    office.tell(words)
    office.select_next(1)
    for seconds in (0, 1, 2, 2):
        office.show_help(seconds == 1)
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", screen(office, seconds))
        assert [cell_len(line) for line in office.canvas.lines()] == [size[0]] * size[1]


def test_markup_in_a_title_is_shown_as_it_was_written(ville_of):
    ville = ville_of(boss="working")
    ville["boss"].do("task new", title="[b]x[/b]")
    assert "T1 [b]x[/b]" in screen(Office(ville.ctx, 200, 60))


def test_every_state_is_told_in_words(ville_of):
    ville = ville_of(**crowd(5), gone=None, broken="working")
    ville["broken"].leave(crashed=True)
    shown = screen(Office(ville.ctx, 140, 40, colourless=True))
    words = ("working", "BLOCKED", "done", "idle", "unknown", "stopped", "CRASHED")
    for name, word in zip([*crowd(5), "gone", "broken"], words, strict=True):
        assert re.search(rf"{name} .*\W {word}", shown)
    assert "2 need you" in shown


def test_a_card_is_in_its_agents_colour_and_moves_with_its_column(ville_of):
    ville = ville_of('[pets.ann]\ncolor = "#ff8800"', boss="working", ann="working")
    office = Office(ville.ctx, 140, 40)
    ville["boss"].do("task new", title="Paint", agent="ann")
    for column in ("todo", "doing", "review", "done"):
        ville["ann"].do("task move", id="T1", column=column)
        x, y = where(office, f"{column.upper()} 1")
        assert where(office, "T1 Paint") == (x + 1, y + 1)
        assert "#ff8800" in office.canvas.rows[y + 1][x + 1][1]


@pytest.mark.parametrize("size", [(80, 24), (140, 40), (200, 60)])
def test_all_24_desks_keep_their_names_among_the_bubbles(ville_of, size):
    ville = ville_of(**crowd(24))
    office = Office(ville.ctx, *size)
    for name in crowd(24):
        ville[name].do("task take", id=ville[name].do("task new", title="Job")["id"])
    screen(office, 0.5)
    room = "\n".join(
        "".join(text for text, _ in row[: office.world.plan.width * 2]) for row in office.canvas.rows
    )
    assert "new card" in room
    assert [name for name in crowd(24) if name not in room] == []


def test_agents_without_a_row_are_counted_and_the_blocked_keep_theirs(ville_of):
    ville = ville_of(**{f"agent{number}": "working" for number in range(39)}, last="blocked")
    office = Office(ville.ctx, 80, 24)
    assert re.search(r"last .*BLOCKED", screen(office))
    assert re.search(r"\+\d+ more", screen(office))
    office.select("agent38")
    assert re.search(r"▸.* agent38", screen(office))


def test_the_sidebar_moves_under_the_room_when_the_screen_turns(ville_of):
    office = Office(ville_of(boss="working").ctx, 140, 40)
    assert where(office, "Team")[0] > where(office, "LOUNGE")[0]
    office.resize(80, 60)
    assert where(office, "Team")[1] > where(office, "LOUNGE")[1]


def test_a_screen_too_small_for_the_room_still_lists_the_team(ville_of):
    shown = screen(Office(ville_of(boss="blocked").ctx, 36, 12))
    assert "BLOCKED" in shown
    assert "LOUNGE" not in shown


@pytest.mark.usefixtures("stopped_clock")
def test_a_sleeping_office_changes_every_two_seconds_and_shows_news_on_the_next_tick(ville_of):
    ville = ville_of("idle_sleep_seconds = 0", boss="idle", ann="idle")
    office = Office(ville.ctx, 140, 40)
    screen(office)
    changed = 0
    for _ in range(80):
        office.tick(0.125)
        changed += bool(office.changes())
    assert changed == 5
    ville["ann"].become("blocked", "may I?")
    assert "may I?" in screen(office)


def test_the_past_is_listed_but_not_acted_out(ville_of):
    ville = ville_of(boss="working", ann="working")
    ville["boss"].tell(ville["ann"], "old news")
    office = Office(ville.ctx, 140, 40)
    assert "boss → ann: old news" in screen(office)
    assert "╲╱" in screen(office)
    assert not office.world.pets["boss"].errands


def test_an_agent_added_to_the_settings_gets_a_desk(ville_of):
    ville = ville_of(boss="working")
    office = Office(ville.ctx, 140, 40)
    ville["owner"].do("config set", key="agents.newcomer.kind", value="codex")
    assert screen(office, 31).count("newcomer") == 2


def test_a_change_of_shape_lays_the_room_out_again(ville_of):
    ville = ville_of(boss="working", ann="working")
    office = Office(ville.ctx, 140, 40)
    ville["owner"].do("config set", key="team.shape", value="pipeline")
    assert "stage 2" in screen(office, 31)


def test_a_card_that_a_stage_lets_go_of_leaves_the_belt_and_does_not_ride_to_the_crate(ville_of):
    ville = ville_of('[team]\nshape = "pipeline"', plan="working", code="working")
    ville["plan"].do("task take", id=ville["plan"].do("task new", title="Job")["id"])
    office = Office(ville.ctx, 140, 40)
    assert [parcel.label for parcel in scene(office.world).exhibits.parcels] == ["T1"]
    ville["plan"].do("task release", id="T1")
    screen(office, 0.2)
    assert scene(office.world).exhibits.parcels == ()


def test_the_windows_and_the_clock_follow_the_time_with_no_event(ville_of, monkeypatch):
    morning = time.mktime((2026, 10, 16, 7, 59, 50, 0, 0, -1))
    monkeypatch.setattr(clock, "now", lambda: morning)
    office = Office(ville_of(boss="idle").ctx, 140, 40, colourless=True)
    assert ("07:59" in screen(office), "-O-" in screen(office)) == (True, False)
    morning += 11
    assert (" 08:00 " in screen(office, 11), "-O-" in screen(office)) == (True, True)


def test_a_large_pet_of_the_users_is_drawn_whole_where_there_is_room(ville_of):
    (folder := config_dir() / "sprites/whale").mkdir(parents=True)
    (folder / "blocks.txt").write_text("\n".join(["W" * 20] * 9))
    office = Office(ville_of('[pets.boss]\nsprite = "whale"', boss="blocked", ann="idle").ctx, 200, 60)
    assert screen(office).count("W" * 20) == 9
    office.resize(80, 24)
    assert "WWW" not in screen(office)
    assert len(office.stage.pets) == 2


def test_broken_settings_are_reported_and_the_office_goes_on(ville_of):
    ville = ville_of(boss="working")
    office = Office(ville.ctx, 140, 40)
    ville.ctx.ville.settings_file.write_text("[[[")
    ville["boss"].become("blocked")
    assert "BLOCKED" in screen(office)
    assert any("ville.toml" in entry.text for entry in office.feed.entries)


def test_a_pet_that_fails_the_width_check_is_drawn_in_ascii_with_a_note(ville_of):
    (folder := config_dir() / "sprites/coder").mkdir(parents=True)
    (folder / "emoji.txt").write_text("🧑\u200d💻\n")
    (folder / "ascii.txt").write_text("<oo>\n")
    shown = screen(
        Office(ville_of('style = "emoji"\n[pets.boss]\nsprite = "coder"', boss="working").ctx, 140, 40)
    )
    assert "<oo>" in shown
    assert "Skipped coder/emoji.txt" in shown


def test_each_kind_of_pet_has_its_own_mark_in_the_team_panel(ville_of):
    ville = ville_of(boss="working", ann="working", bob="working")
    narrow = screen(Office(ville.ctx, 80, 24))
    assert all(mark in narrow for mark in ("^^ boss", "UU ann", "@@ bob"))
    wide = Office(ville.ctx, 140, 40)
    x, y = where(wide, "boss ★")
    faces = {
        tuple(cell for row in wide.canvas.rows[top : top + 2] for cell in row[x - 5 : x - 1])
        for top in (y, y + 3, y + 6)
    }
    assert len(faces) == 3
    assert all(len({ink for _, ink in face}) > 2 for face in faces)
