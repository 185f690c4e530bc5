"""Opens the ville's panes: one for each agent, in its place, and one for the office."""

from contextlib import suppress

from tomville.actions.context import Context
from tomville.actions.dialogue import Program
from tomville.apps.team import launching
from tomville.base import background
from tomville.base.files import read_record, write_record
from tomville.hosts import seats
from tomville.hosts.choice import default_host, host_of, look_at
from tomville.hosts.panes import Pane, PaneRefused, current_pane
from tomville.runtimes.launch import tmv_argv


def open_for_agent(ctx: Context, name: str, program: Program) -> Pane:
    if ctx.settings[f"agents.{name}.place"] != "pane":
        return _open_tab(ctx, name, program)
    living = _living_panes(ctx)
    # They stack beside the lead: the first to its right, and each later one below the last.
    stacked = [
        living[other]
        for other in ctx.settings.agents
        if other in living and other != ctx.lead and ctx.settings[f"agents.{other}.place"] == "pane"
    ]
    anchor = stacked[-1] if stacked else living.get(ctx.lead)
    if anchor:
        # A window that has no room for another pane refuses, and the agent gets a tab instead.
        with suppress(PaneRefused), launching.as_script(ctx, name, program) as script:
            return host_of(anchor).split(anchor, below=bool(stacked), script=script)
    return _open_tab(ctx, name, program)


def office_pane(ctx: Context) -> Pane | None:
    """The pane that `tmv up` opened for the office, if it is still there."""
    address = read_record(ctx.ville.private / "office.json").get("pane")
    pane = Pane(*address) if address else None
    return pane if pane and look_at([pane]) else None


def open_office(ctx: Context) -> tuple[str, Pane | None]:
    """Returns `running` or `opened`, and the pane unless the owner opened that office themselves."""
    pane = office_pane(ctx)
    if background.has_viewer(ctx.ville) or (pane and not look_at([pane])[pane].has_exited):
        return "running", pane
    close_office(ctx)
    argv = [*tmv_argv(), "-C", str(ctx.ville.root)]
    pane = _open_tab(ctx, "office", Program(argv, launching.ville_environment(ctx), str(ctx.ville.root)))
    write_record(ctx.ville.private / "office.json", {"pane": pane})
    return "opened", pane


def close_office(ctx: Context) -> bool:
    pane = office_pane(ctx)
    if pane and not ctx.dry_run:
        host_of(pane).close(pane)
    return pane is not None


def _open_tab(ctx: Context, label: str, program: Program) -> Pane:
    near = next(iter(_living_panes(ctx).values()), None) or current_pane()
    host = host_of(near) if near else default_host(ctx.settings["host"])
    with launching.as_script(ctx, label, program) as script:
        return host.open_tab(f"tmv-{ctx.ville.key}", label, script, near)


def _living_panes(ctx: Context) -> dict[str, Pane]:
    """By agent, the lead's first."""
    everyone = sorted(seats.all_seats(ctx.ville), key=lambda seat: seat.name != ctx.lead)
    panes = {seat.name: seat.pane for seat in everyone if seat.pane and seat.is_alive()}
    views = look_at(panes.values())
    return {name: pane for name, pane in panes.items() if pane in views}
