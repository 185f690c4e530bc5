"""Keeps a command and the board's mirror in step. On a local board it loads and does nothing more."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tomville.actions.context import Context
from tomville.apps.tasks import board, source
from tomville.base import clock
from tomville.base.errors import Problem
from tomville.store import journal
from tomville.store.database import Row, Store

ASKED = "board.asked"

_PATIENCE_SECONDS = 5
_MOST_REFUSALS_SHOWN = 5


class Health(NamedTuple):
    offline_since: str | None
    errors: list[str]


@contextmanager
def in_step(ctx: Context, *ids: str, writes: bool) -> Iterator[None]:
    """One transaction on the board. `ids` are the tasks that the caller has named."""
    if (kind := source.kind(ctx)) == source.LOCAL:
        with ctx.store.transaction(writes=writes):
            yield
        return
    try:
        # In a dry run only a writing action is undone, so only that one may take in the file's changes.
        catch_up(ctx, even_if_dry=writes)
        if kind == source.GITHUB:
            _hear_from_github(ctx, ids)
        with ctx.store.transaction(writes=writes):
            yield
        if writes and kind == source.FILE:
            catch_up(ctx)
        elif writes and ctx.by_owner:
            ctx.start_keeper()
    finally:
        for remark in remarks(ctx):
            ctx.dialogue.tell(remark)


def catch_up(ctx: Context, *, even_if_dry: bool = False) -> None:
    """Brings a Markdown board in step. GitHub is the keeper's job."""
    if source.kind(ctx) == source.FILE and (even_if_dry or not ctx.dry_run):
        from tomville.apps.tasks import file_mirror

        file_mirror.sync(ctx)


def health(ctx: Context) -> Health:
    if (kind := source.kind(ctx)) == source.LOCAL:
        return Health(None, [])
    if kind == source.FILE:
        try:
            source.file_of(ctx)
        except Problem as problem:
            return Health(None, [problem.message])
    if not (mirror := current(ctx)):
        return Health(None, [])
    query = "SELECT problem FROM task_links WHERE mirror = ? AND problem IS NOT NULL ORDER BY task LIMIT ?"
    refusals = [row["problem"] for row in ctx.store.rows(query, mirror["name"], _MOST_REFUSALS_SHOWN)]
    return Health(mirror["offline_since"], mirror["problems"].splitlines() + refusals)


def remarks(ctx: Context) -> list[str]:
    """What whoever looks at the cards should know of them."""
    since, errors = health(ctx)
    if since:
        return [f"The board is offline since {clock.local(since)}. Changes go to GitHub later.", *errors]
    if source.kind(ctx) == source.GITHUB and not ((mirror := current(ctx)) and mirror["since"]):
        return ["The keeper has yet to finish its first read of GitHub, so cards may be missing."]
    return errors


def current(ctx: Context) -> Row | None:
    """None until the source in force has been read once."""
    query = "SELECT * FROM mirrors WHERE is_current AND name LIKE ?"
    return ctx.store.row(query, f"{source.kind(ctx)}:%")


def ask_for_check(ctx: Context) -> float:
    """Wakes the keeper's job. Any check that begins after the time returned is the answer."""
    now = clock.now()
    with ctx.store.transaction():
        journal.move_cursor(ctx.store, ASKED, int(now * 1_000_000))
        journal.record(ctx.store, ASKED, {"by": ctx.caller})
    return now


def last_asked(store: Store) -> float:
    return journal.cursor(store, ASKED) / 1_000_000


def once_published(ctx: Context, task: Row) -> Row:
    """A new task, with its issue's number if that comes within a few seconds."""
    if not task["publish"] or not _may_wait(ctx):
        return task
    if (ctx.by_owner or _keeper_runs(ctx)) and not health(ctx).offline_since:
        _wait_for(ctx, lambda: not board.numbered(ctx.store, task["number"])["unsent"])
    task = board.numbered(ctx.store, task["number"])
    if not task["name"]:
        ctx.dialogue.tell(f"{task['id']} is not on GitHub yet. It keeps working as an id once it is.")
    return task


def _hear_from_github(ctx: Context, ids: tuple[str, ...]) -> None:
    """Waits for a check if the cards are stale for want of a keeper, or lack one that was named."""
    if not _may_wait(ctx):
        return
    mirror, has_keeper = current(ctx), _keeper_runs(ctx)
    is_stale = not mirror or clock.since(mirror["checked"]) > source.setting(ctx, "board.check_seconds")
    is_lacking = not all(board.look_up(ctx.store, each) for each in ids)
    if (has_keeper or ctx.by_owner) and (is_lacking or not mirror or (is_stale and not has_keeper)):
        asked = ask_for_check(ctx)
        if ctx.by_owner:
            ctx.start_keeper()
        if not (mirror and mirror["offline_since"]):
            _wait_for(ctx, lambda: bool((now := current(ctx)) and now["checked"] >= asked))


def _may_wait(ctx: Context) -> bool:
    return ctx.dialogue.surface == "cli" and not ctx.dry_run and not ctx.is_scratch


def _keeper_runs(ctx: Context) -> bool:
    from tomville.base.background import keeper_runs

    return keeper_runs(ctx.ville)


def _wait_for(ctx: Context, is_done: Callable[[], bool]) -> None:
    deadline, was_offline = time.monotonic() + _PATIENCE_SECONDS, health(ctx).offline_since
    while not is_done() and time.monotonic() < deadline and health(ctx).offline_since == was_offline:
        time.sleep(0.05)
