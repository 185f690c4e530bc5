import errno
import json
from pathlib import Path
from unittest import mock

import pytest

from tests.cli.running import TEAM, data, tmv, write_settings, write_ville
from tomville.apps.tasks import file_mirror

FILE = Path("TASKS.md")
HEAD = "# Plan\n\n| id | title | status | agent | size |\n| --- | --- | --- | --- | --- |\n"
ROWS = "| T1 | Fix it | In Progress | ann | 3 |\n| T2 | Docs | todo | - | 1 |\n"
TAIL = "\nKeep this.\n"
BOTH = [("T1", "Fix it", "doing", "ann"), ("T2", "Docs", "todo", None)]


@pytest.fixture(autouse=True)
def _ville_on_a_file(sandbox, monkeypatch):
    monkeypatch.setattr(file_mirror, "_SETTLING_SECONDS", 0)
    use("tasks-md")
    FILE.write_text(HEAD + ROWS + TAIL)


def use(source):
    write_ville(f'{TEAM}[board]\nsource = "{source}"\n')


def cards():
    return [(card["id"], card["title"], card["column"], card["agent"]) for card in data("task", "list")]


def edit(old, new):
    FILE.write_text(FILE.read_text().replace(old, new))


def events(kind):
    return [each for each in map(json.loads, tmv("log", "--json").out.splitlines()) if each["type"] == kind]


def test_commands_change_only_their_cells_and_edits_reach_the_board():
    data("task", "take", "T2", "--as", "bob")
    data("task", "edit", "T1", "--title", "Fix a | b")
    assert data("task", "new", "More")["id"] == "T3"
    rows = "| T1 | Fix a \\| b | In Progress | ann | 3 |\n| T2 | Docs | doing | bob | 1 |\n"
    rows += "| T3 | More | todo | - |  |\n"
    assert FILE.read_text() == HEAD + rows + TAIL
    edit("doing | bob", "Done | bob")
    assert cards()[1] == ("T2", "Docs", "done", "bob")
    assert [(each["task"], each["by"]) for each in events("task.moved")] == [("T2", "TASKS.md")]


def test_reading_writes_nothing_and_neither_does_a_dry_run():
    before = FILE.stat().st_ino
    assert data("task", "move", "T1", "done", "--dry-run")["column"] == "done"
    assert (cards(), FILE.stat().st_ino) == (BOTH, before)


def test_rows_keep_their_own_ids_and_get_one_if_they_have_none():
    FILE.write_text(HEAD + "| | Bare | | | |\n| BUG-7 | Named | todo | | |\n| 1 | Numbered | todo | | |\n")
    assert [card[:2] for card in cards()] == [("T1", "Numbered"), ("BUG-7", "Named"), ("T3", "Bare")]
    data("task", "move", "bug-7", "review")
    assert FILE.read_text().endswith(
        "| T3 | Bare | | | |\n| BUG-7 | Named | review | | |\n| 1 | Numbered | todo | | |\n"
    )


def test_a_row_that_loses_its_id_is_still_the_same_task():
    for _ in range(2):
        FILE.write_text(f"{HEAD}{ROWS}| | Typed | todo | | |\n")
        assert (cards()[2:], FILE.read_text().count("| T3 | Typed")) == ([("T3", "Typed", "todo", None)], 1)
    edit("| T3 | Typed | todo", "| T30 | Typed | review")
    assert "T30 is the task T3" in tmv("task", "list").err
    assert cards()[2:] == [("T3", "Typed", "review", None)]
    data("task", "move", "T3", "done")
    edit("| T3 | Typed | done", "| | Typed | todo")
    assert cards()[2:] == [("T3", "Typed", "done", None), ("T4", "Typed", "todo", None)]


def test_renumbered_rows_keep_their_tasks():
    data("task", "note", "T2", "About the docs")
    FILE.write_text(f"{HEAD}| T1 | First | todo | - | |\n" + ROWS.replace("T2", "T3").replace("T1", "T2"))
    assert cards() == [*BOTH, ("T3", "First", "todo", None)]
    assert FILE.read_text() == f"{HEAD}| T3 | First | todo | - | |\n{ROWS}"


def test_a_priority_column_and_the_word_blocked_work_both_ways():
    FILE.write_text(
        "| id | title | status | priority |\n|-|-|-|-|\n| T1 | A | blocked | P1 |\n| T2 | B | todo | XL |\n"
    )
    first, second = data("task", "list")
    assert (first["priority"], bool(first["blocked"]), second["priority"]) == ("high", True, "normal")
    data("task", "unblock", "T1")
    data("task", "edit", "T1", "--priority", "low")
    data("task", "take", "T2", "--as", "ann")
    assert FILE.read_text().endswith("| T1 | A | todo | low |\n| T2 | B | doing | XL |\n")
    assert cards()[1][3] == "ann"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("| T9 | Odd | someday | - | |", "`someday` is no status"),
        ("| T9 | a | b | todo | - | 1 |", "more cells"),
        ("| T9 | | todo | - | |", "no title"),
        (f"| T9 | {'x' * 1001} | todo | - | |", "1,000 characters"),
        ("| t2 | A copy | done | - | |", "line 7 has the id t2 too"),
    ],
    ids=["status", "pipe", "title", "long", "repeat"],
)
def test_a_bad_row_is_reported_with_its_line_and_the_rest_stays(row, cause):
    cards()
    FILE.write_text(f"{HEAD}{row}\n{ROWS}")
    assert cards() == BOTH
    said = tmv("task", "move", "T1", "review").err
    assert "TASKS.md, line 5 " in said
    assert cause in said
    assert FILE.read_text() == f"{HEAD}{row}\n{ROWS.replace('In Progress', 'review')}"
    edit(f"{row}\n", "")
    assert tmv("task", "list").err == ""


def test_a_file_cut_off_at_any_byte_changes_no_card_and_is_left_alone():
    cards()
    whole = FILE.read_bytes()
    for length in range(len(whole)):
        FILE.write_bytes(whole[:length])
        assert (cards(), FILE.read_bytes()) == (BOTH, whole[:length])


def test_a_save_that_is_under_way_is_waited_for(monkeypatch):
    cards()
    monkeypatch.setattr(file_mirror, "_SETTLING_SECONDS", 60)
    FILE.write_text(HEAD)
    with mock.patch("time.sleep", side_effect=lambda _: FILE.write_text(HEAD + ROWS + "\nEdited.\n")):
        data("task", "move", "T2", "review")
    assert FILE.read_text() == HEAD + ROWS.replace("todo", "review") + "\nEdited.\n"


def test_a_save_that_comes_while_the_file_is_written_is_kept():
    cards()
    saves = [lambda: edit("Docs", "Manual")]
    with mock.patch("os.fsync", side_effect=lambda _: saves and saves.pop()()):
        data("task", "move", "T2", "review")
    assert "| T2 | Manual | review |" in FILE.read_text()
    assert not list(Path().glob("*.tmp"))


def test_a_deleted_row_keeps_its_card_and_comes_back_with_its_next_change():
    cards()
    FILE.write_text(HEAD)
    assert "no row for T2, which stays on the board" in tmv("task", "list").err
    data("task", "move", "T1", "done")
    assert tmv("task", "move", "T2", "review").err == ""
    assert FILE.read_text() == HEAD + "| T2 | Docs | review | - |  |\n"


def test_a_missing_file_is_made_and_an_emptied_one_is_filled_at_the_next_change():
    cards()
    FILE.unlink()
    cards()
    made = FILE.read_text()
    assert made.endswith("| T1 | Fix it | doing | ann |\n| T2 | Docs | todo | - |\n")
    FILE.write_text("")
    assert "lost its table" in tmv("task", "list").err
    data("task", "note", "T1", "Still here")
    assert FILE.read_text() == made


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ((HEAD + ROWS).encode("utf-16"), "Save it as UTF-8"),
        ((HEAD.replace("title", "titel") + ROWS).encode(), "line 3: the table has no `title` column"),
        (b"\n" * (8 * 2**20 + 1), "8 MiB"),
    ],
    ids=["utf-16", "header", "size"],
)
def test_a_file_that_cannot_be_read_is_left_alone_and_gets_the_change_later(content, cause):
    cards()
    FILE.write_bytes(content)
    ran = tmv("task", "move", "T2", "review")
    assert (ran.code, cause in ran.err, FILE.read_bytes() == content) == (0, True, True)
    FILE.write_text(HEAD + ROWS)
    assert data("board", "check")["errors"] == []
    assert "| Docs | review |" in FILE.read_text()


def test_an_agent_that_cannot_write_the_file_leaves_it_to_whoever_can_and_edits_merge():
    with mock.patch("tomville.boards.tasks_md.file.replace", side_effect=OSError(errno.EROFS, "Read-only")):
        assert tmv("task", "take", "T2", "--as", "bob").err == ""
        assert data("task", "new", "Bob's", "--as", "bob")["id"] == "T3"
    edit("| Docs | todo | - | 1 |\n", "| Manual | todo | ann | 1 |\n| T3 | Typed | todo | - | 2 |\n")
    assert cards()[1:] == [
        ("T2", "Manual", "doing", "bob"),
        ("T3", "Bob's", "todo", None),
        ("T4", "Typed", "todo", None),
    ]
    assert (
        "| T2 | Manual | doing | bob | 1 |\n| T4 | Typed | todo | - | 2 |\n| T3 | Bob's |" in FILE.read_text()
    )
    assert [(each["field"], each["lost"]) for each in events("task.clash")] == [
        ("agent", "ann"),
        ("id", "T3"),
    ]


def test_commands_at_once_lose_no_row(sandbox):
    makers = [sandbox.spawn("tmv", "task", "new", f"Racer {number}") for number in range(6)]
    assert [maker.wait() for maker in makers] == [0] * 6
    assert FILE.read_text().count("| Racer") == 6


def test_changing_the_source_loses_no_task_from_either_side():
    use("local")
    data("task", "new", "Fix it")
    data("task", "new", "Only local")
    use("tasks-md")
    assert "T2 is another task, so that row is T3 now" in tmv("task", "list").err
    titles = [("T1", "Fix it"), ("T2", "Only local"), ("T3", "Docs")]
    assert [card[:2] for card in cards()] == titles
    data("config", "set", "board.source", "plans/Next.md")
    data("task", "move", "T3", "done")
    assert Path("plans/Next.md").read_text().count("\n| T") == 3
    use("tasks-md")
    assert [card[:2] for card in cards()] == titles
    assert "| T3 | Docs | done | - | 1 |" in FILE.read_text()


@pytest.mark.parametrize("source", ["../out.md", "~/out.md", ".claude/out.md", "docs/CLAUDE.md"])
def test_a_cloned_ville_toml_chooses_no_file_outside_the_project_or_that_agents_obey(source):
    use(source)
    assert "tmv config confirm" in tmv("task", "new", "A").err
    assert not Path(source).expanduser().exists()
    data("config", "confirm", "--yes")
    cards()
    assert "| T1 | A |" in Path(source).expanduser().read_text()


def test_neither_a_link_nor_another_settings_file_chooses_the_file(sandbox):
    outside = sandbox.home / "notes.md"
    FILE.unlink()
    FILE.symlink_to(outside)
    assert "is a link to" in tmv("task", "new", "A").err
    write_ville()
    settings = write_settings(f'[board]\nsource = "{outside}"\n')
    assert "not mirrored" in tmv("task", "new", "B", "--config", settings, "--as", "ann").err
    assert not outside.exists()


@pytest.mark.parametrize("planted", ["notes", "notes/board.md"])
def test_a_link_that_is_planted_after_the_path_was_checked_is_not_followed(sandbox, planted):
    def plant(_seconds):
        Path(planted).rename("moved")
        Path(planted).symlink_to(sandbox.home / planted)

    outside = sandbox.home / "notes/board.md"
    outside.parent.mkdir()
    outside.write_text("")
    use("notes/board.md")
    data("task", "new", "A")
    Path("notes/board.md").write_text("")
    with mock.patch.object(file_mirror, "_SETTLING_SECONDS", 60), mock.patch("time.sleep", side_effect=plant):
        data("task", "move", "T1", "review")
    assert (Path(planted).is_symlink(), outside.read_text()) == (True, "")


def test_with_the_app_off_the_file_is_neither_read_nor_made():
    FILE.unlink()
    data("config", "set", "apps.tasks", "false")
    assert (data("status")["errors"], FILE.exists()) == ([], False)
