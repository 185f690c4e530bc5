"""Showing and changing the mode."""

from typing import Annotated, Any

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.requests import ladder, ledger
from tomville.apps.requests.ladder import Mode
from tomville.base.errors import Problem
from tomville.base.text import aligned, counted
from tomville.store import journal

# The bot hears no other tap while it waits for a machine.
_PHONE_SECONDS = 8


def _ladder_text(report: dict[str, Any]) -> str:
    rows = [["●" if rung["current"] else "○", rung["name"], rung["meaning"]] for rung in report["rungs"]]
    others = [
        f"On {each['name']} it is {each['mode']}: tmv mode --machine {each['name']}"
        for each in report["machines"]
    ]
    heading = [f"On {report['machine']}:"] if report["machine"] else []
    return "\n".join([*heading, *aligned(rows), *filter(None, [report["notice"]]), *others])


@action(
    "mode",
    remote=True,
    looks_with={"mode": None},
    writes="outside",
    informs=True,
    text=_ladder_text,
    examples=("tmv mode", "tmv mode full", "tmv mode all --machine server"),
)
def mode(
    ctx: Context,
    mode: Annotated[Mode | None, "off, notify, full or all"] = None,
    *,
    machine: Annotated[str | None, "That machine's, which decides what is held there"] = None,
) -> dict[str, Any]:
    """Show or choose how much of what agents ask can be answered away from their terminal.

    Only the owner may change it. A change applies from the next request on.
    """
    if machine is not None:
        return _far_mode(ctx, machine, mode)
    with ctx.store.transaction(writes=mode is not None and not ctx.dry_run):
        previous = ladder.current(ctx.ville)
        if mode:
            callers.check_allowed(ctx, "owner", "change the mode")
        if mode and mode != previous:
            _check_may_hold(ctx, mode)
            if not ctx.dry_run:
                journal.record(ctx.store, "mode.changed", {"mode": mode, "previous": previous})
                ladder.choose(ctx.ville, mode)
    now = mode or previous
    notice = _still_held(ctx) if previous == "all" and now != "all" else ""
    machines = [{"name": name, "mode": ladder.of_machine(ctx, name)} for name in ctx.settings.machines]
    return _report(now, previous, notice) | {"machines": machines}


def _far_mode(ctx: Context, name: str, mode: Mode | None) -> dict[str, Any]:
    """A change is never queued: hours later it would be a surprise."""
    from tomville.apps.agents import elsewhere
    from tomville.apps.machines import calls, forms

    machine, previous = calls.machine_named(ctx, name), ladder.of_machine(ctx, name)
    outage = elsewhere.outage(elsewhere.link(ctx, name))
    if not mode:
        return _report(previous, previous, outage and f"As last heard; {outage}.") | {"machine": name}
    callers.check_allowed(ctx, "owner", "change the mode")
    _check_may_hold(ctx, mode)
    if elsewhere.is_cut_off(ctx, name):
        raise Problem("no_link", f"The mode was not changed: {outage}.")
    form = forms.record({"previous": forms.STATUS["mode"], "notice": forms.line(300)})
    timeout = min(machine.patience, _PHONE_SECONDS) if ctx.dialogue.surface == "telegram" else None
    changed = calls.call(ctx, machine, "mode", {"mode": mode}, timeout=timeout)
    return _report(mode, **form(changed)) | {"machine": name}


def _check_may_hold(ctx: Context, mode: Mode) -> None:
    if ladder.holds_any(mode):
        ladder.check_may_answer(ctx)


def _report(now: str, previous: str, notice: str) -> dict[str, Any]:
    return {
        "mode": now,
        "previous": previous,
        "rungs": [rung._asdict() | {"current": rung.name == now} for rung in ladder.RUNGS],
        "notice": notice,
        "machine": None,
        "machines": [],
    }


def _still_held(ctx: Context) -> str:
    count = sum(map(ledger.hides_dialog, ledger.pending(ctx)))
    if not count:
        return ""
    verb, which = ("is", "it") if count == 1 else ("are", "each")
    return (
        f"{counted(count, 'request')} {verb} still held, with no dialog at the terminal. "
        f'Answer {which}, or choose "Answer at the terminal instead".'
    )
