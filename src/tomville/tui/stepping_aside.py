"""Lends the office's terminal to a program that shows an agent's pane."""

import signal
import subprocess
from contextlib import suppress

from tomville.base.errors import describe


def run_attached(argv: list[str], agent: str) -> None:
    """Returns when the owner detaches, gives up with Ctrl-C, or has read why it failed."""
    # asyncio's own handler would close the office.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt, EOFError):
            print(f"Going to {agent} ... (Ctrl-C gives up)", flush=True)
            if not _has_run(argv):
                input("\nPress Enter to go back to the office. ")
    finally:
        signal.signal(signal.SIGINT, previous)


def _has_run(argv: list[str]) -> bool:
    try:
        return subprocess.run(argv, check=False).returncode == 0
    except OSError as error:
        print(describe(error))
        return False
