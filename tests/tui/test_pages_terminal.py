"""The full screens in a real tmux, with the keys and the taps that a terminal sends."""

from tests.support.counterparts import require


def test_the_demos_screens_are_walked_through_and_a_message_is_sent(sandbox):
    require("tmux")
    pane = sandbox.open_pane("tmv", "--demo", size=(100, 30))

    def tap(text):
        lines = enumerate(sandbox.wait_for_screen(pane, text).split("\n"), 1)
        x, y = next((line.index(text) + 1, y) for y, line in lines if text in line)
        sandbox.type(pane, f"\x1b[<0;{x};{y}M\x1b[<0;{x};{y}m")

    sandbox.wait_for_screen(pane, "LOUNGE")
    sandbox.press(pane, "o")
    sandbox.wait_for_screen(pane, "Org chart")
    sandbox.press(pane, "Down", "Enter")
    sandbox.type(pane, "Quit old docs")
    sandbox.press(pane, "C-j")
    sandbox.type(pane, "now")
    sandbox.press(pane, "Enter")
    for text in ("▌ Quit old docs", "▌ now", "Write to claude2"):
        sandbox.wait_for_screen(pane, text)

    tap("Docs")
    sandbox.wait_for_screen(pane, "for two days")
    sandbox.press(pane, "h")
    sandbox.wait_for_screen(pane, "- 3. Watch the error rate for a day")
    sandbox.press(pane, "l")
    sandbox.wait_for_screen(pane, "Standup")
    tap("office")
    sandbox.wait_for_screen(pane, "LOUNGE")
