import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from tests.tui.viewer import Viewer
from tomville.demo.projects import PROJECTS
from tomville.runtimes.asking import Asked
from tomville.tui.sheets.reader import INPUT_MARK, Paragraph, Reader

COMMAND, EDIT, FORM, PLAN, OTHER_COMMAND = (project.asked for project in PROJECTS)
LINES = [f"echo line-{number}-end" for number in range(60)]
LONG = Asked("permission", "Bash", {"command": "\n".join(LINES)}, "/shop")


@pytest.fixture
def ville(ville_of):
    return ville_of(boss="working", ann="working")


def test_a_command_is_shown_with_its_folder_and_allowed_with_two_keys(ville):
    hook = ville.asks("ann", COMMAND)
    viewer = Viewer(ville).open_next()
    for text in ("Folder   ~/shop", "│ npm install bcrypt", "│ Hash the passwords", " left "):
        assert text in viewer.screen
    viewer.press("a")
    assert hook.request["state"] == "pending"
    viewer.press("enter")
    assert hook.decision() == {"behavior": "allow"}
    assert hook.request["outcome"] == "Allowed in the office."
    assert "✓ allowed" in viewer.screen


def test_an_edit_is_a_diff_and_is_denied_with_a_reason(ville):
    hook = ville.asks("ann", EDIT)
    viewer = Viewer(ville).open_next()
    assert "│ -    rows = db.titles()" in viewer.screen
    assert "│ +@lru_cache(maxsize=512)" in viewer.screen
    viewer.press("d", *"No cache", "enter")
    assert hook.decision() == {"behavior": "deny", "message": "The owner said no: No cache"}
    assert "× denied" in viewer.screen


@pytest.mark.parametrize("size", [(80, 24), (40, 20), (40, 21), (30, 23), (140, 40)])
def test_allow_is_offered_only_once_every_line_has_been_on_the_screen(ville, size):
    hook = ville.asks("ann", LONG)
    viewer = Viewer(ville, size).open_next()
    seen = viewer.screen
    while "Allow once" not in viewer.screen:
        viewer.pause().press("a", "enter").pause().tap("Read it all").press("end")
        seen += viewer.screen
    assert hook.request["state"] == "pending"
    assert all(line in seen for line in LINES)
    viewer.pause().tap("Allow once")
    assert hook.decision() == {"behavior": "allow"}


def test_a_window_too_small_to_show_it_allows_nothing_and_a_tap_closes_it(ville):
    hook = ville.asks("ann", COMMAND)
    viewer = Viewer(ville, (60, 6)).open_next().press("a", "enter").tap("too small")
    assert (viewer.office.sheet, hook.request["state"]) == (None, "pending")


@pytest.mark.parametrize("asked", [COMMAND, FORM, Asked("question", "", {"message": "Shall I?"})])
@pytest.mark.parametrize("typed", ["a\n", "d\n", "1\n1\n", "tinue\ntoo\n", "aaaaaaaaaaaa\n\n"])
def test_words_that_were_being_typed_as_it_opened_decide_nothing(ville, asked, typed):
    hook = ville.asks("ann", asked)
    Viewer(ville).open_next(pause=False).press(*("enter" if key == "\n" else key for key in typed))
    assert hook.request["state"] == "pending"


def test_any_key_between_a_and_enter_calls_the_allow_off(ville):
    hook = ville.asks("ann", COMMAND)
    viewer = Viewer(ville).open_next().press("a", "x").pause().press("enter", "a", "enter")
    viewer.pause().press("a").office.sheet.paste("text")
    viewer.press("enter")
    assert hook.request["state"] == "pending"


def test_a_second_tap_does_not_allow_the_request_that_took_the_first_ones_place(ville):
    first, second = ville.asks("ann", COMMAND), ville.asks("boss", OTHER_COMMAND)
    viewer = Viewer(ville).open_next()
    allow = viewer.where("Allow once")
    viewer.press("n")
    assert "git push" in viewer.screen.split("╭")[1]
    assert viewer.where("Allow once") == allow
    viewer.tap(allow)
    assert [first.request["state"], second.request["state"]] == ["pending", "pending"]
    viewer.pause().tap(allow)
    assert [first.request["state"], second.request["state"]] == ["pending", "allowed"]


def test_a_tap_just_after_the_buttons_moved_does_not_allow(ville):
    hook = ville.asks("ann", COMMAND)
    viewer = Viewer(ville).open_next()
    viewer.office.resize(80, 18)
    viewer.tap("Allow once").pause()
    ville["boss"].tell(ville["owner"], "This adds a button")
    viewer.tap("Allow once")
    assert hook.request["state"] == "pending"


def test_one_settled_elsewhere_says_so_and_its_successor_gets_none_of_its_keys(ville):
    first = ville.asks("ann", COMMAND)
    viewer = Viewer(ville).open_next().press("a")
    ville["owner"].do("request deny", id=first.id)
    second = ville.asks("ann", OTHER_COMMAND)
    assert "Denied from the shell." in viewer.screen
    assert "Allow once" not in viewer.screen
    viewer.press("enter").pause().press("a", "enter")
    assert second.request["state"] == "pending"


def test_an_answer_that_comes_a_moment_too_late_is_told_the_true_outcome(ville):
    hook = ville.asks("ann", COMMAND)
    viewer = Viewer(ville).open_next().press("a")
    ville["owner"].do("request deny", id=hook.id)
    assert "Denied from the shell." in viewer.press("enter").screen
    assert hook.decision()["behavior"] == "deny"


def test_a_reason_that_is_half_typed_when_it_settles_is_not_taken_for_keys(ville):
    hook, _ = ville.asks("ann", COMMAND), ville.asks("boss", OTHER_COMMAND)
    viewer = Viewer(ville).open_next().press("d", *"Not ")
    ville["owner"].do("request allow", id=hook.id)
    assert "Allowed from the shell." in viewer.screen
    assert "> Not now" in viewer.press(*"now", "enter").screen


def test_a_form_takes_single_multiple_and_typed_answers(ville):
    hook = ville.asks("ann", FORM)
    viewer = Viewer(ville).open_next().press("enter")
    assert "1 of 2" in viewer.screen
    viewer.press("1", "3", "enter", "b").tap("As it is today").tap("Next question")
    viewer.press("1", "2", "3", "2", "t", *"Menu 2", "enter")
    assert list(hook.decision()["updatedInput"]["answers"].values()) == ["Light", "Header, Footer, Menu 2"]


def test_a_typed_answer_replaces_a_single_choice(ville):
    hook = ville.asks("ann", FORM._replace(input={"questions": FORM.input["questions"][:1]}))
    Viewer(ville).open_next().press("2", "t", *"Sepia", "enter")
    assert list(hook.decision()["updatedInput"]["answers"].values()) == ["Sepia"]


def test_a_question_in_words_is_answered_with_a_message(ville):
    ville.asks("ann", Asked("question", "", {"message": "It works.\nShall I tag it?"}), mode="notify")
    viewer = Viewer(ville).open_next()
    assert "│ It works." in viewer.screen
    viewer.press(*"Yes, as v2", "enter")
    assert [(each["text"], each["via"]) for each in ville["ann"].do("inbox")] == [("Yes, as v2", "office")]


def test_a_plan_is_sent_back_or_approved(ville):
    first = ville.asks("ann", PLAN)
    viewer = Viewer(ville).open_next()
    assert "│ # Store exports as files" in viewer.screen
    viewer.tap("Send back").press(*"Use S3").tap("Send back")
    assert first.decision()["message"] == "The owner sent the plan back: Use S3"
    second = ville.asks("ann", PLAN)
    viewer.open_next().tap("Approve")
    assert second.decision()["behavior"] == "allow"


def test_a_safety_block_gives_its_cause_and_can_be_retried(ville):
    hook = ville.asks("ann", COMMAND._replace(kind="safety", reason="It installs code"), mode="notify")
    viewer = Viewer(ville).open_next()
    assert "│ It installs code" in viewer.screen
    assert "Leave it" in viewer.screen
    viewer.tap("Approve, retry")
    assert hook.request["outcome"] == "Approved for a retry in the office."


def test_a_sub_agents_request_is_handed_back(ville):
    hook = ville.asks("ann", COMMAND._replace(subagent="a1", subagent_type="Explore"), mode="all")
    viewer = Viewer(ville).open_next()
    assert "Asked by Explore" in viewer.screen
    viewer.tap("Answer at the terminal instead")
    assert (hook.decision(), hook.request["state"]) == (None, "handed_back")


def test_one_that_is_not_held_offers_its_pane_and_no_allow(ville):
    hook = ville.asks("ann", COMMAND, mode="notify")
    viewer = Viewer(ville).open_next().press("a", "enter", "d", "enter")
    assert "Allow" not in viewer.screen
    viewer.press("o")
    assert (viewer.opened, viewer.office.sheet, hook.request["state"]) == (["ann"], None, "pending")


def test_an_input_stays_text_and_hides_nothing(ville):
    command = "[red]ls[/] \x1b[2J\u202e\u200b\tx\nAllowed in the office."
    ville.asks("ann", Asked("permission", "Bash", {"command": command}, "/a\x1b]0;t\x07"))
    screen = Viewer(ville).open_next().screen
    for text in (r"│ [red]ls[/] \x1b[2J\u202e\u200b⇥   x", "│ Allowed in the office.", r"/a\x1b]0;t\x07"):
        assert text in screen
    assert "\x1b" not in screen


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text(st.sampled_from("ab \n日"), max_size=300), st.integers(20, 60), st.integers(1, 8))
def test_paging_through_an_input_shows_each_character_in_order(text, columns, rows):
    reader, shown = Reader([Paragraph(text, mark=INPUT_MARK, exact=True)]), {}
    while not reader.all_shown:
        shown |= {line.reached: line for line in reader.show(columns, rows)}
        reader.scroll(10**6)
    assert all(cell_len(line.mark + line.text) <= columns for line in shown.values())
    assert "".join("\n" * (not line.continues) + line.text for line in shown.values()) == "\n" + text


@settings(
    derandomize=True,
    deadline=None,
    max_examples=30,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    st.tuples(st.integers(0, 150), st.integers(0, 45)),
    st.text(max_size=80),
    st.lists(st.sampled_from([*"1tbd 日n", "down", "pageup", "left", "backspace", "ctrl+j", "ctrl+w"])),
)
def test_dialogs_keep_the_screens_width_at_any_size(ville, size, text, keys):
    if not ville["owner"].do("request list"):
        ville.asks("ann", FORM), ville.asks("boss", LONG)
    viewer = Viewer(ville, size).open_next()
    for key in keys:
        viewer.press(key).office.sheet.paste(text)
        viewer.office.changes()
        assert [cell_len(line) for line in viewer.office.canvas.lines()] == [size[0]] * size[1]
