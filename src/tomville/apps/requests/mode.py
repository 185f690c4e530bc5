"""Showing and changing the mode."""

from typing import Annotated, Any

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.requests import ladder, ledger
from tomville.apps.requests.ladder import Mode
from tomville.base.text import aligned, counted
from tomville.store import journal


def _ladder_text(report: dict[str, Any]) -> str:
    rows = [["●" if rung["current"] else "○", rung["name"], rung["meaning"]] for rung in report["rungs"]]
    return "\n".join([*aligned(rows), *filter(None, [report["notice"]])])


@action(
    "mode",
    remote=True,
    looks_with={"mode": None},
    writes="outside",
    informs=True,
    text=_ladder_text,
    examples=("tmv mode", "tmv mode full"),
)
def mode(ctx: Context, mode: Annotated[Mode | None, "off, notify, full or all"] = None) -> dict[str, Any]:
    """Show or choose how much of what agents ask can be answered away from their terminal.

    Only the owner may change it. A change applies from the next request on.
    """
    with ctx.store.transaction(writes=mode is not None and not ctx.dry_run):
        previous = ladder.current(ctx.ville)
        if mode:
            callers.check_allowed(ctx, "owner", "change the mode")
        if mode and mode != previous and ladder.holds(mode, hides_dialog=False):
            ladder.check_may_answer(ctx)
        if mode and mode != previous and not ctx.dry_run:
            journal.record(ctx.store, "mode.changed", {"mode": mode, "previous": previous})
            ladder.choose(ctx.ville, mode)
    now = mode or previous
    return {
        "mode": now,
        "previous": previous,
        "rungs": [rung._asdict() | {"current": rung.name == now} for rung in ladder.RUNGS],
        "notice": _still_held(ctx) if previous == "all" != now else "",
    }


def _still_held(ctx: Context) -> str:
    count = sum(request["held"] and request["withheld"] for request in ledger.pending(ctx))
    if not count:
        return ""
    verb, which = ("is", "it") if count == 1 else ("are", "each")
    return (
        f"{counted(count, 'request')} {verb} still held, with no dialog at the terminal. "
        f'Answer {which}, or choose "Answer at the terminal instead".'
    )
