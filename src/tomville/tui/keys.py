"""Every key, once: the bindings, the bar at the bottom and the help all come from here."""

from typing import NamedTuple


class Key(NamedTuple):
    # As Textual names them.
    names: str
    shown: str
    action: str
    meaning: str
    # Its word in the bar. With none, it is only in the help.
    word: str = ""


KEYS = (
    Key("tab,down", "Tab", "select(1)", "Select the next agent, or tap one", "next"),
    Key("shift+tab,up", "⇧Tab", "select(-1)", "Select the one before"),
    Key("enter", "Enter", "open_pane", "Jump to the selected agent's pane", "open"),
    Key("u,U", "U", "start_team", "Start the agents that are not running", "start"),
    Key("f,F", "F", "cycle('fps')", "Next frame rate", "{fps} fps"),
    Key("s,S", "S", "cycle('style')", "Next style of pets", "{style}"),
    Key("t,T", "T", "cycle('theme')", "Next theme", "{theme}"),
    Key("escape", "Esc", "dismiss_all", "Close this, or select nobody"),
    Key("question_mark", "?", "toggle_help", "This help", "help"),
    Key("q,Q,ctrl+c", "Q", "quit", "Close the office; agents keep working", "quit"),
)
