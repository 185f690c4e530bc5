import pytest

from tests.tui.viewer import Viewer
from tomville.apps.team import worktrees
from tomville.base.programs import git

WIDE, PHONE = (140, 40), (40, 20)


@pytest.fixture
def ville(ville_of):
    ville = ville_of(boss="idle", ann="working", bob="idle")
    ville["boss"].do("task new", title="Fix the login test", body="The cookie expires early.")
    ville["boss"].do("task new", title="Write the guide", depends=["T1"], priority="high")
    ville["boss"].do("task new", title="Tidy [b]up\x1b[2J 猫")
    ville["ann"].do("task take", id="T1")
    ville["ann"].do("task note", id="T1", text="Found the cause")
    return ville


def board_of(ville, size=WIDE):
    viewer = Viewer(ville, size)
    viewer.reception.open_page("tomville.tui.kanban.page:Board")
    return viewer


def card(ville, task_id, *fields):
    shown = ville["owner"].do("task show", id=task_id)
    return tuple(shown[field] for field in fields)


def test_it_shows_the_columns_and_the_selected_cards_details_notes_and_dependencies(ville):
    viewer = board_of(ville)
    for text in (
        "TODO 2",
        "DOING 1",
        "waits on T1",
        "Tidy [b]up[2J 猫",
        "The cookie expires",
        "Found the cause",
    ):
        assert text in viewer.screen
    assert "Holds up T2 (todo) Write the guide" in viewer.screen
    assert "Needs    T1 (doing) Fix the login test" in viewer.press("left").screen
    assert viewer.press("escape").office.sheet is None


def test_keys_move_assign_rank_annotate_block_and_add(ville):
    viewer = board_of(ville).press("left", "down", "a", "3")
    assert card(ville, "T3", "agent") == ("bob",)
    assert [message["text"][:11] for message in ville["bob"].do("inbox")] == ["T3 is yours"]
    viewer.press(
        "m", "enter", "shift+right", "p", "up", "enter", "w", *"Good", "enter", "x", *"No key", "enter"
    )
    assert card(ville, "T3", "column", "priority", "blocked") == ("review", "high", "No key")
    assert [note["text"] for note in card(ville, "T3", "notes")[0]] == ["Good", "Blocked: No key"]
    viewer.press("x", "a", "5", "plus", *"Brand new", "enter", "shift+right")
    assert card(ville, "T3", "agent", "blocked") == (None, None)
    assert card(ville, "T4", "title", "column") == ("Brand new", "doing")


def test_taps_do_the_same_on_a_phone(ville):
    viewer = board_of(ville, PHONE)
    assert "Write the guide" not in viewer.screen
    viewer.tap("TODO").tap("Tidy").tap("Tidy")
    assert "by boss" in viewer.screen
    viewer.tap("M  move").tap("review")
    assert card(ville, "T3", "column") == ("review",)


def test_the_cursor_stays_on_its_card_when_others_change_the_board(ville):
    viewer = board_of(ville).press("left", "down")
    ville["boss"].do("task new", title="Jumps the queue", priority="urgent")
    ville["bob"].do("task take", id="T3")
    assert "Jumps the queue" in viewer.screen
    viewer.press("shift+right")
    assert [card(ville, each, "column")[0] for each in ("T2", "T3", "T4")] == ["todo", "review", "todo"]


def test_a_refusal_keeps_what_was_typed(ville):
    viewer = board_of(ville).press("x", *"Too late")
    ville["boss"].do("task move", id="T1", column="done")
    screen = viewer.press("enter").screen
    assert "T1 is done" in screen
    assert "Too late" in screen


def test_a_long_column_pages_and_can_be_searched(ville):
    with ville.other.store.transaction():
        for number in range(300):
            ville["boss"].do("task new", title=f"Chore {number:03}")
    viewer = board_of(ville).press("left", "end")
    assert "▲ 296 more" in viewer.screen
    assert "Chore 290" in viewer.tap("▲ 296 more").screen
    screen = viewer.press("slash", *"ore 17", "enter").screen
    assert ("TODO 10" in screen, "Chore 170" in screen, "login" in screen) == (True, True, False)
    assert "TODO 302" in viewer.press("escape").screen


def test_a_card_in_review_shows_its_branch_its_size_and_what_another_has_changed_too(ville):
    root = ville.ctx.ville.root
    (root / "shared.py").write_text("one\ntwo\n")
    for command in (("init",), ("add", "shared.py"), ("commit", "-m", "Start")):
        git(root, *command)
    anns, bobs = (worktrees.ensure(ville.ctx.ville, name) for name in ("ann", "bob"))
    for folder in (anns, bobs):
        (folder / "shared.py").write_text(f"one\n{folder.name}\n")
        (folder / "new file.py").write_text("a\nb\n")
    (anns / "logo.png").write_bytes(b"\0")
    git(anns, "add", ".")
    git(anns, "commit", "-m", "Work")
    ville["ann"].do("task give", id="T1", agent="boss", column="review")
    viewer = board_of(ville)
    viewer.office.tick(0)
    viewer.hear_outcome()
    for text in ("+3 −1 2 shared", "/ann: +3 −1 in 3 files, 1 commit", "new file.py is also changed by bob"):
        assert text in viewer.screen
    assert "shared.py is also changed by bob" in viewer.screen


def test_it_draws_at_any_size_whatever_the_store_holds(ville):
    ville.other.store.run(
        "UPDATE tasks SET created = 'x', due = 'x', priority = ?, agent = ?", "\x1b[2J", "a\nb" * 40
    )
    for size in ((10, 5), (30, 14), (47, 16), (80, 24), (100, 30), (250, 70)):
        viewer = board_of(ville, size)
        for key in ("left", "enter", "a", "escape", "right", "right", "enter", "m"):
            assert "\x1b" not in viewer.press(key).screen
