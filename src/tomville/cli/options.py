"""The options that belong to no one action."""

from typing import NamedTuple


class Option(NamedTuple):
    flags: tuple[str, ...]
    # What its value is called in help; empty for a switch.
    value: str
    meaning: str
    value_is_optional: bool = False


GLOBAL = (
    Option(("-C", "--project"), "DIR", "The project's folder, if not the current one"),
    Option(("--config",), "FILE", "Another settings file"),
    Option(("--as",), "NAME", "Act as this agent"),
    Option(("--json",), "", "Print JSON, for scripts and agents"),
    Option(("--params",), "JSON", "The command's parameters as one object"),
    Option(("--stdin-json",), "", "The same, read from stdin"),
    Option(("--dry-run",), "", "Show what would happen, and change nothing"),
    Option(("--no-color",), "", "No colours; the same as setting NO_COLOR"),
    Option(("-q", "--quiet"), "", "Print only data that was asked for, and errors"),
    Option(("-v", "--verbose"), "", "Also say which ville, settings and caller are used"),
    Option(("-h", "--help"), "", "Show help"),
    Option(("-V", "--version"), "", "Show the version"),
)

OFFICE = (
    Option(("--demo",), "", "A scripted team in a temporary ville"),
    Option(("--fps",), "N", "5, 10, 15 or 30 frames a second"),
    Option(("--style",), "STYLE", "How pets are drawn"),
    Option(("--theme",), "THEME", "The office's colours"),
    Option(("--layout",), "LAYOUT", "auto, landscape or portrait"),
    Option(("--pet",), "AGENT=PET", "One agent's pet; repeat it for more"),
    Option(("--team",), "SHAPE", "The team's shape"),
    Option(("--lead",), "AGENT", "Who sits at the lead's desk"),
    Option(("--board",), "SOURCE", "github, tasks-md, local or a .md file, while the office is open"),
    Option(("--board-check",), "SEC", "How often GitHub is checked"),
    Option(("--poll",), "SEC", "How often busy agents' panes are looked at"),
    Option(("--still",), "", "No animation"),
)

# The office's options that stand for a setting, for this one run.
SETTING_OF = {
    "fps": "fps",
    "style": "style",
    "theme": "theme",
    "layout": "layout",
    "team": "team.shape",
    "lead": "team.lead",
    "board": "board.source",
    "board_check": "board.check_seconds",
    "poll": "poll_seconds",
    "still": "still",
}
