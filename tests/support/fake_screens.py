"""The rows that the fake agent draws, after the screens in `captures/claude`."""

import re

_SPINNER = "·✢✳✶✻✽"
_GREY, _DIM, _REVERSE, _PLAIN = "\x1b[38;5;244m", "\x1b[2m", "\x1b[7m", "\x1b[0m"

# Claude Code's trust question is not among the captures, and the menu is no program's on purpose.
_DIALOGS = {
    "permission": """\
 Bash command
 Run a test command
 touch a.txt
 Do you want to proceed?
 ❯ 1. Yes
   2. No

 Esc to cancel · Tab to amend""",
    "menu": """\
 Pick a flavour for this release

 ❯ Vanilla
   Pistachio""",
    "trust": """\
 Accessing workspace:

 Quick safety check: Is this a project you created or one you trust?

 ❯ 1. Yes, I trust this folder
   2. No, exit

 Enter to confirm · Esc to cancel""",
}


def dialog_rows(kind: str, width: int) -> list[str]:
    return [_rule(width), *_DIALOGS[kind].splitlines()]


def prompt_rows(draft: str, suggestion: str, spin: int | None, width: int) -> list[str]:
    """The input box and the footer. `spin` is the spinner's frame while the agent works."""
    cursor = f"{_REVERSE} {_PLAIN}"
    # Long lines wrap, leaving room for the prompt mark and the cursor.
    draft = re.sub(f"(.{{{max(width - 3, 1)}}})(?=.)", r"\1\n", draft)
    content = f"{_DIM}{suggestion}{_PLAIN}" if suggestion and not draft else draft + cursor
    # The real CLI puts a no-break space after its prompt mark.
    box = [_rule(width), *f"❯\xa0{content}".replace("\n", "\n  ").split("\n"), _rule(width)]
    if spin is None:
        return [*box, "  ⏸ manual mode on" + ("" if draft else " · ? for shortcuts")]
    spinner = f"{_SPINNER[spin % len(_SPINNER)]} Thinking…"
    return [spinner, "", *box, "  ⏸ manual mode on · esc to interrupt"]


def frame(transcript: list[str], bottom: list[str], height: int) -> str:
    """Escape codes that repaint the terminal, with `bottom` on its last rows."""
    room = max(height - len(bottom), 0)
    above = transcript[max(len(transcript) - room, 0) :]
    rows = [*above, *[""] * (room - len(above)), *bottom][-height:]
    return "".join(f"\x1b[{number};1H\x1b[2K{row}" for number, row in enumerate(rows, 1))


def _rule(width: int) -> str:
    return f"{_GREY}{'─' * width}{_PLAIN}"
