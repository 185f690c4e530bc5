"""Shows, replaces and closes one notification. Where there is no service for it, nothing happens."""

import os
import shutil
import sys
from contextlib import suppress

from tomville.base.errors import Problem
from tomville.base.programs import run

_TIMEOUT = 10
# The words are arguments of the script, never a part of it.
_APPLESCRIPT = ("on run argv", "display notification (item 3 of argv) with title (item 2 of argv)", "end run")


def service() -> str:
    """The name of what would show a notification here, or ""."""
    programs = ("terminal-notifier", "osascript") if sys.platform == "darwin" else ("termux-notification",)
    found = next(filter(shutil.which, programs), "")
    return found or ("D-Bus" if os.environ.get("DBUS_SESSION_BUS_ADDRESS") else "")


def show(group: str, title: str, body: str, handle: str) -> str:
    """Replaces the group's notification. Returns the handle for the next call, or "" if none was shown."""
    with suppress(Problem):
        match service():
            case "D-Bus":
                from tomville.desktop import freedesktop

                return freedesktop.show(title, body, handle)
            case "termux-notification":
                run(
                    ["termux-notification", f"--id={group}", f"--title={title}", f"--content={body}"],
                    timeout=_TIMEOUT,
                )
            case "terminal-notifier":
                # It reads a value as a property list unless a backslash comes first.
                run(
                    ["terminal-notifier", "-group", group, "-title", f"\\{title}", "-message", f"\\{body}"],
                    timeout=_TIMEOUT,
                )
            case "osascript":
                script = [word for line in _APPLESCRIPT for word in ("-e", line)]
                run(["osascript", *script, "tomville", title, body], timeout=_TIMEOUT)
            case _:
                return ""
        return group
    return ""


def close(group: str, handle: str) -> None:
    """One that osascript showed cannot be closed, and leaves by itself."""
    with suppress(Problem):
        match service():
            case "D-Bus":
                from tomville.desktop import freedesktop

                freedesktop.close(handle)
            case "termux-notification":
                run(["termux-notification-remove", group], timeout=_TIMEOUT)
            case "terminal-notifier":
                run(["terminal-notifier", "-remove", group], timeout=_TIMEOUT)
