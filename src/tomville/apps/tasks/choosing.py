"""Chooses the board's source: for a new ville, or for as long as one office is open."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tomville.actions.context import Context
from tomville.actions.perform import perform
from tomville.apps.tasks import mirroring, source
from tomville.base import locks
from tomville.base.errors import Problem
from tomville.base.files import read_record, write_record

_CHECK_SECONDS = (15, 30, 60, 120)


def suggested_source(ctx: Context) -> str:
    """GitHub if the project is there and `gh` can reach its issues, else an existing TASKS.md, else local."""
    from tomville.boards.github import api, remotes

    if repo := remotes.repo_of(ctx.ville.root):
        with suppress(Problem):
            about = api.GitHub(repo).get("").data
            # In somebody else's repository that was merely cloned, tasks are not to become issues.
            if about.get("has_issues", True) and about.get("permissions", {}).get("push", True):
                return source.GITHUB
    return source.FILE if (ctx.ville.root / source.USUAL_FILE).is_file() else source.LOCAL


@contextmanager
def options_in_force(ctx: Context) -> Iterator[None]:
    """Makes an office's `--board` and `--board-check` hold for the keeper and every command too."""
    options = {key: value for key, value in ctx.options.items() if key.startswith("board.")}
    if not options:
        yield
        return
    if options.get("board.source", source.LOCAL).lower() not in (source.LOCAL, source.GITHUB, source.FILE):
        options["board.source"] = os.path.abspath(os.path.expanduser(options["board.source"]))
    ctx.ville.private.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (lock := locks.acquire(source.run_lock(ctx.ville), wait=1)):
        raise Problem("busy", "Another office is open with --board or --board-check. Close it first.")
    with lock:
        write_record(source.run_record(ctx.ville), options)
        mirroring.ask_for_check(ctx)
        try:
            yield
        finally:
            source.run_record(ctx.ville).unlink(missing_ok=True)
            mirroring.ask_for_check(ctx)


def cycle_check_seconds(ctx: Context) -> str:
    """Saves the next interval, and returns what to tell the owner."""
    now = source.setting(ctx, "board.check_seconds")
    seconds = next((each for each in _CHECK_SECONDS if each > now), _CHECK_SECONDS[0])
    perform(ctx, "config set", key="board.check_seconds", value=str(seconds))
    if "board.check_seconds" in ctx.options:
        record = source.run_record(ctx.ville)
        write_record(record, read_record(record) | {"board.check_seconds": seconds})
        ctx.options = {**ctx.options, "board.check_seconds": seconds}
    unused = "" if source.kind(ctx) == source.GITHUB else ", once the board is on it"
    return f"GitHub is checked every {seconds} s{unused}."
