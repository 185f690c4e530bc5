"""Draws the board of a made-up shop as a PNG: `python scripts/board_screenshot.py docs/images/board.png`.

Needs git, and what screenshot.py needs.
"""

import os
import queue
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from unittest import mock

from screenshot import picture

from tomville.actions.context import Context, scratch
from tomville.actions.perform import perform
from tomville.apps.team import worktrees
from tomville.base.programs import git
from tomville.tui.office import Office
from tomville.tui.sheets.reception import Reception
from tomville.tui.slow_actions import SlowActions

TEAM = '[agents.claude]\nkind = "claude"\n[agents.codex1]\nkind = "codex"\n[agents.codex2]\nkind = "codex"\n'
# Each with its column, its agent, and whatever else `task new` is told.
TASKS: list[tuple[str, str, str | None, dict[str, object]]] = [
    ("Set up the test database", "done", "codex1", {}),
    ("Add the product list", "done", "codex2", {}),
    ("Show prices with tax included", "done", "codex1", {}),
    ("Keep the basket between visits", "review", "codex2", {"body": "Store it with the account."}),
    ("Take card payments", "doing", "codex1", {}),
    ("Send a receipt by email", "todo", None, {"depends": ["T5"]}),
    ("Fix the flaky login test", "doing", "codex1", {"priority": "urgent"}),
    ("Write the guide for shop owners", "todo", "codex2", {}),
    ("Translate the checkout", "todo", None, {"depends": ["T4"]}),
    ("Search by product name", "todo", None, {"priority": "high"}),
    ("Speed up the image gallery", "todo", None, {}),
]


def fill_board(ctx: Context) -> None:
    lead = ctx.acting_as("claude")
    for title, column, agent, more in TASKS:
        card = perform(lead, "task new", title=title, agent=agent, **more)
        perform(lead, "task move", id=card["id"], column=column)
    perform(ctx.acting_as("codex1"), "task block", id="T5", reason="needs a test API key")
    for text in (
        "A guest's basket lived in a cookie.",
        "Tests pass. The merge at login is the part to read.",
    ):
        perform(ctx.acting_as("codex2"), "task note", id="T4", text=text)


def commit(folder: Path, **lines: int) -> None:
    for name, count in lines.items():
        (folder / f"{name}.py").write_text(f"# {folder.name}\n" * count)
    git(folder, "add", "--", "*.py")
    git(folder, "-c", "user.name=Shop", "-c", "user.email=shop@example.com", "commit", "--message", "Work")


def draw(ctx: Context, output: Path) -> None:
    outcomes: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
    office = Office(ctx, 140, 40)
    reception = Reception(ctx, office, SlowActions(ctx, outcomes.put), open_pane=print, start_agent=print)
    reception.open_page("tomville.tui.kanban.page:Board")
    office.tick(0)
    # The branches are read in the background.
    outcomes.get(timeout=30)()
    office.tick(0)
    office.changes()
    picture(office.canvas.rows).save(output, optimize=True)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        # Where the worktrees go.
        mock.patch.dict(os.environ, XDG_DATA_HOME=folder),
        closing(scratch(Path(folder, "shop"), TEAM)) as ctx,
    ):
        git(ctx.ville.root, "init")
        commit(ctx.ville.root, cart=8)
        commit(worktrees.ensure(ctx.ville, "codex1"), cart=12)
        commit(worktrees.ensure(ctx.ville, "codex2"), cart=40, test_cart=56)
        fill_board(ctx)
        draw(ctx, Path(sys.argv[1]))


if __name__ == "__main__":
    main()
