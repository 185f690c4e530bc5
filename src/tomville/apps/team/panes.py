"""Opens the ville's panes: one for each agent, in its place, and one for the office."""

from contextlib import suppress

from tomville.actions.context import Context
from tomville.actions.program import Program
from tomville.apps.team import launching, start_script
from tomville.base import background
from tomville.base.files import read_record, write_record
from tomville.base.processes import Process
from tomville.hosts import seats
from tomville.hosts.choice import default_host, host_of
from tomville.hosts.host import Host
from tomville.hosts.looking import launched_in, look_at
from tomville.hosts.panes import Pane, PaneRefused, current_pane
from tomville.hosts.seats import Seat
from tomville.runtimes.launch import tmv_argv


def open_for_agent(ctx: Context, seat: Seat, program: Program) -> Pane:
    name, kind = seat.name, seat.kind
    if ctx.settings[f"agents.{name}.place"] != "pane":
        return _open_tab(ctx, name, program, kind)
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
        with suppress(PaneRefused), start_script.written(ctx, name, program, kind) as start:
            return host_of(anchor).split(anchor, start, below=bool(stacked))
    return _open_tab(ctx, name, program, kind)


def host_and_neighbour(ctx: Context) -> tuple[Host, Pane | None]:
    """A new tab goes beside the team, or else the caller, unless the setting `host` names another host."""
    setting = ctx.settings["host"]
    candidates = [*_living_panes(ctx).values(), current_pane()]
    near = next((pane for pane in candidates if pane and setting in ("auto", pane.host)), None)
    return host_of(near) if near else default_host(setting), near


def office_pane(ctx: Context) -> Pane | None:
    """The pane that `tmv up` opened for the office, unless it is gone or now runs something else."""
    record = read_record(ctx.ville.private / "office.json")
    pane = Pane(*record["pane"]) if record else None
    if not pane or not (view := look_at([pane]).get(pane)):
        return None
    is_taken = record["process"] and not Process(*record["process"]).is_in_foreground_of(view.pid)
    return pane if view.has_exited or not is_taken else None


def open_office(ctx: Context) -> tuple[str, Pane | None]:
    """Returns `running` or `opened`, and the pane unless the owner opened that office themselves."""
    pane = office_pane(ctx)
    if background.has_viewer(ctx.ville) or (pane and not look_at([pane])[pane].has_exited):
        return "running", pane
    close_office(ctx)
    argv = [*tmv_argv(), "-C", str(ctx.ville.root)]
    pane = _open_tab(ctx, "office", Program(argv, launching.ville_environment(ctx), str(ctx.ville.root)))
    view = look_at([pane]).get(pane)
    write_record(
        ctx.ville.private / "office.json", {"pane": pane, "process": view and launched_in(pane, view)}
    )
    return "opened", pane


def close_office(ctx: Context) -> bool:
    pane = office_pane(ctx)
    if pane and not ctx.dry_run:
        host_of(pane).close(pane)
    return pane is not None


def close(pane: Pane) -> bool:
    """False if the host would close more than this pane with it."""
    with suppress(PaneRefused):
        host_of(pane).close(pane)
        return True
    return False


def _open_tab(ctx: Context, label: str, program: Program, kind: str = "") -> Pane:
    host, near = host_and_neighbour(ctx)
    with start_script.written(ctx, label, program, kind) as start:
        return host.open_tab(f"tmv-{ctx.ville.key}", start, near)


def _living_panes(ctx: Context) -> dict[str, Pane]:
    """By agent, the lead's first. Guests sit where their user put them, so they do not count."""
    names = sorted(ctx.settings.agents, key=lambda name: name != ctx.lead)
    everyone = filter(None, (seats.load(ctx.ville, name) for name in names))
    panes = {seat.name: seat.pane for seat in everyone if seat.pane and seat.is_alive()}
    views = look_at(panes.values())
    return {name: pane for name, pane in panes.items() if pane in views}
