"""The screen rules, against what the real CLIs showed."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import captures, fake_screens
from tomville.runtimes import screens
from tomville.runtimes.screens import Reading

READY, WORKING, UNKNOWN = Reading("ready", ""), Reading("working", ""), Reading("unknown")


def dialog(detail):
    return Reading("dialog", detail=detail)


CAPTURED = {
    "claude": {
        READY: "after-dialog-esc after-esc-tool after-terminal-no api-error idle-after-hook-allow idle-fresh "
        "stop-additional-context stop-block subagent-bg-hook-blocking",
        Reading("ready", "RUN:think"): "after-esc-model",
        Reading("ready", "half typed"): "async-rewake",
        Reading("ready", "my half typed"): "half-typed",
        WORKING: "after-hook-deny api-retrying queued-message working-model working-tool",
        dialog(
            "needs approval"
        ): "auto-mode-fallback-dialog permission-bash permission-edit permission-write "
        "subagent-bg-dialog subagent-fg-dialog subagent-fg-hook-blocking",
        dialog("has a plan to approve"): "permission-plan",
        dialog("has a question"): "question-multi question-single",
        dialog("is waiting at a dialog"): "auto-mode",
        UNKNOWN: "exited first-run-offline-exit",
    },
    "codex": {
        READY: "after-paste-enter-in-dialog api-error dialog-declined hook-denied idle-after-turn idle-fresh",
        WORKING: "hook-blocking hook-blocking-status-message paste-while-hook-blocks working",
        dialog("needs approval"): "approval-dialog approval-dialog-edit hook-timeout",
        dialog("has a question"): "question-dialog",
        dialog("asks whether to trust the folder"): "folder-trust folder-trust-worktree",
        dialog("asks whether to trust Tomville's hooks"): "hooks-review",
    },
}


def claude_screen(box, above=""):
    rule = "─" * 40
    return f"{above}\n{rule}\n❯\xa0{box}\n{rule}\n  ⏸ manual mode on\n"


@pytest.mark.parametrize("kind", CAPTURED)
def test_every_captured_screen_reads_as_what_it_is(kind):
    wanted = {name: reading for reading, names in CAPTURED[kind].items() for name in names.split()}

    assert {
        name: screens.read(kind, captures.screen(kind, name)) for name in captures.screen_names(kind)
    } == wanted


@pytest.mark.parametrize("kind", CAPTURED)
def test_no_dialog_passes_for_an_empty_box_when_it_is_cut_or_reworded(kind):
    names = " ".join(names for reading, names in CAPTURED[kind].items() if reading.state == "dialog")
    for name in names.split():
        screen = captures.screen(kind, name).rstrip()
        lines = screen.split("\n")
        variants = [
            *("\n".join(lines[-height:]) for height in range(1, len(lines))),
            *("\n".join(line[:width] for line in lines) for width in (20, 36, 60)),
            screen.translate(str.maketrans("aeiou", "uoiea")),
        ]
        assert "" not in {screens.read(kind, variant).draft for variant in variants}, name


@pytest.mark.parametrize(
    ("box", "draft"),
    [
        ("\x1b[2mship it now\x1b[0m", ""),
        ("\x1b[7ms\x1b[0;2mhip it now\x1b[0m", ""),
        ("ship \x1b[2mit now\x1b[22m", "ship"),
        ("\x1b[38;5;2mship\x1b[38;2;2;2;2m it\x1b[0m", "ship it"),
        ("\x1b]8;;file:///a\x1b\\ship\x1b]8;;\x1b\\", "ship"),
    ],
)
def test_dim_text_is_a_suggestion_and_any_other_is_a_draft(box, draft):
    assert screens.read("claude", claude_screen(box)) == Reading("ready", draft)


def test_what_the_conversation_quotes_is_neither_a_dialog_nor_a_box():
    asked = "● It said:\n  Do you want to proceed?\n  ❯ 1. Yes"
    quoted_box = "● It showed:" + claude_screen("").replace("\n", "\n  ")
    menu = "\n".join(fake_screens.dialog_rows("menu", 40))

    assert screens.read("claude", claude_screen("", asked)) == READY
    assert screens.read("claude", f"{quoted_box}\n{menu}") == UNKNOWN


@pytest.mark.parametrize("kind", CAPTURED)
def test_a_box_that_was_left_above_a_shells_prompt_is_none(kind):
    assert screens.read(kind, captures.screen(kind, "idle-fresh").rstrip() + "\nuser@box:~$ ") == UNKNOWN


def test_another_cli_is_unknown_unless_it_plainly_asks():
    assert screens.read("gemini", "> ") == UNKNOWN
    assert screens.read("gemini", "Overwrite? [y/N] ").state == "dialog"
    assert screens.read("gemini", "│ ● 1. Allow once\n│   2. No").state == "dialog"


@pytest.mark.parametrize(
    ("draft", "is_ours"),
    [
        ("[tmv m1 from ann] fix the\n  login test", True),
        ("login test", False),
        ("[Pasted Content 900 chars]", True),
        ("[tmv m1 from ann] fix the", False),
        ("rm [tmv m1 from ann] fix the login test", False),
        ("[tmv m1 from ann] fix the login test 日本", False),
        ("", False),
    ],
)
def test_the_box_counts_as_ours_only_with_our_text_to_its_end_and_nothing_else(draft, is_ours):
    assert screens.is_only(Reading("ready", draft), "[tmv m1 from ann] fix the login test") is is_ours


@pytest.mark.parametrize(
    ("kind", "screen"),
    [
        ("claude", "─── ↑ 2 more ───\n  2. test\n  3. ship\n────────\n  ? for shortcuts"),
        ("codex", "• Noted.\n\n› 2. test          ↑\n  3. ship"),
    ],
)
def test_a_numbered_list_that_scrolls_in_the_box_is_no_menu(kind, screen):
    reading = screens.read(kind, screen)
    assert reading.state == "ready"
    assert screens.is_only(reading, "[tmv m1 from ann] 1. fix\n2. test\n3. ship")


SCREENS = [(kind, captures.screen(kind, name)) for kind in CAPTURED for name in captures.screen_names(kind)]
# None of these makes text dim, though some hold a 2.
STYLES = [
    *(
        f"\x1b[{codes}m"
        for codes in ("", "0", "1;7", "22", "38;5;2", "48;2;2;2;2", "38:2::2:2:2", "4:2", "2;22")
    ),
    "\x1b]8;;https://example.com\x1b\\",
]
PROPERTY = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def with_pieces(screen, pieces):
    for place, piece in sorted(((place % len(screen), piece) for place, piece in pieces), reverse=True):
        screen = screen[:place] + piece + screen[place:]
    return screen


def pieces_of(choices):
    return st.lists(st.tuples(st.integers(0, 5000), st.sampled_from(choices)), max_size=30)


@PROPERTY
@given(st.sampled_from(SCREENS), pieces_of(STYLES))
def test_colours_and_links_never_change_a_reading(captured, styles):
    kind, screen = captured
    assert screens.read(kind, with_pieces(screen, styles) + "\x1b[m") == screens.read(kind, screen + "\x1b[m")


@PROPERTY
@given(
    st.sampled_from(SCREENS), pieces_of([*"\n \x1b─❯›↑", "\x1b[2m", "\x1b[7m", "\x1b[", "\x1b]", "\x1b[;:m"])
)
def test_a_garbled_screen_is_read_without_an_escape_code_getting_through(captured, pieces):
    kind, screen = captured[0], with_pieces(captured[1], pieces)
    texts = [
        screens.read(kind, screen).draft or "",
        screens.above_box(kind, screen),
        screens.dialog_text(screen),
    ]
    assert "\x1b" not in "".join(texts)
