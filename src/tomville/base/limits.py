"""The sizes past which Tomville refuses."""

from tomville.base.errors import Problem

AGENTS = 64
MACHINES = 16
TITLE_CHARACTERS = 1000
TEXT_BYTES = 256 * 1024
HOOK_PAYLOAD_BYTES = 32 * 1024 * 1024
SETTINGS_FILE_BYTES = 1024 * 1024
# Room for the longest text with every byte of it written as a JSON escape.
STDIN_BYTES = 2 * 1024 * 1024


def check_text(text: str, what: str) -> None:
    if len(text.encode("utf-8", "replace")) > TEXT_BYTES:
        raise Problem(
            "too_large",
            f"The {what} is over the limit of {TEXT_BYTES // 1024} KiB. Put it in a file and give the path.",
        )


def check_team_size(count: int) -> None:
    if count > AGENTS:
        raise Problem("too_large", f"A ville holds at most {AGENTS} agents, and this would be {count}.")
