"""Every key, once: the bindings, the bar at the bottom and the help all come from here."""

from collections.abc import Container
from typing import NamedTuple


class Key(NamedTuple):
    # As Textual names them.
    names: str
    shown: str
    action: str
    meaning: str
    # Its word in the bar. With none, it is only in the help.
    word: str = ""
    # In a narrow bar, the higher this is, the sooner it gives way. Those with 0 always stay.
    minor: int = 0
    # What the office must have, such as an app or a source of the board, for the key to be offered.
    requires: str = ""
    # For a key that opens a page, its class. See `Reception.open_page`.
    maker: str = ""


def page(letter: str, word: str, meaning: str, maker: str, requires: str = "") -> Key:
    """A key that opens a whole screen, which loads only then."""
    names, action = f"{letter.lower()},{letter}", f"open_page({maker!r})"
    return Key(names, letter, action, meaning, word, minor=1, requires=requires, maker=maker)


KEYS = (
    Key("n,N", "N", "open_need(0)", "Read and answer what needs you", "answer"),
    Key("p,P", "P", "open_prompt", "Message the selected agent or lead", "message"),
    Key("m,M", "M", "open_ladder", "Choose the mode for requests", "mode", minor=3),
    page("B", "board", "The whole board", "tomville.tui.kanban.page:Board", "tasks"),
    page("C", "chats", "Conversations", "tomville.tui.pages.conversations:Conversations"),
    page("O", "org", "The org chart", "tomville.tui.pages.org_chart:OrgChart"),
    page("D", "docs", "The docs", "tomville.tui.pages.docs:Docs", "docs"),
    page("L", "calendar", "The calendar", "tomville.tui.pages.calendar:Calendar", "calendar"),
    Key("tab,down", "Tab", "select(1)", "Select the next agent, or tap one", "next", minor=4),
    Key("shift+tab,up", "⇧Tab", "select(-1)", "Select the one before"),
    Key("enter", "Enter", "open_pane", "Jump to the selected agent's pane", "open", minor=4),
    Key("r,R,right", "R", "walk(1)", "Go to the next machine's room", "room", requires="machines"),
    Key("left", "←", "walk(-1)", "Go to the room before", requires="machines"),
    Key(
        "z,Z", "Z", "zoom", "This room alone, or all of them", "zoom", minor=2, requires="rooms side by side"
    ),
    Key("u,U", "U", "start_team", "Start the agents that are stopped", "start"),
    Key("f,F", "F", "cycle('fps')", "Next frame rate", "{fps} fps", minor=2),
    Key("s,S", "S", "cycle('style')", "Next style of pets", "{style}", minor=2),
    Key("t,T", "T", "cycle('theme')", "Next theme", "{theme}", minor=2),
    Key(
        "g,G",
        "G",
        "cycle_board_check",
        "Next pace for checking GitHub",
        "check {check_seconds:g}s",
        minor=3,
        requires="github",
    ),
    Key("escape", "Esc", "dismiss_all", "Close this, or select nobody"),
    Key("question_mark", "?", "toggle_help", "This help", "help"),
    Key("q,Q,ctrl+c", "Q", "quit", "Quit; the agents keep working", "quit"),
)


def keys_for(available: Container[str]) -> list[Key]:
    return [key for key in KEYS if not key.requires or key.requires in available]
