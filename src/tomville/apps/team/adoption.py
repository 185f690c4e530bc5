"""Makes the agent that ran `tmv up` the lead."""

import os

from tomville.actions.context import Context
from tomville.apps.agents import arrivals, presence, whereabouts
from tomville.apps.team.outcomes import Outcome
from tomville.apps.team.starting import greet
from tomville.base import environment
from tomville.base.errors import Problem
from tomville.base.processes import identify
from tomville.hosts import seats
from tomville.hosts.herdr import Herdr
from tomville.hosts.panes import current_pane
from tomville.hosts.seats import Seat
from tomville.runtimes import commands
from tomville.runtimes.events import as_conversation


def adopt_caller(ctx: Context) -> Outcome:
    name, guest = ctx.lead, seats.load(ctx.ville, ctx.caller)
    kind = guest.kind if guest else environment.surrounding_kind()
    if not kind or presence.of(ctx, name) or os.environ.get(environment.AGENT):
        raise Problem(
            "not_allowed",
            f"This agent is not on the team, and cannot be its lead: that is {name}. Run `tmv up` yourself.",
        )
    as_guest = presence.of(ctx, guest.name) if guest else None
    has_hooks = bool(as_guest and as_guest["hooks"])
    if not ctx.dry_run:
        _take_seat(ctx, kind, guest, has_hooks=has_hooks)
    ctx.caller = name
    return Outcome(
        "adopted", "" if has_hooks else f"no hooks; to get them, quit it and run `tmv run {name} --resume`"
    )


def _take_seat(ctx: Context, kind: str, guest: Seat | None, *, has_hooks: bool) -> None:
    pid = environment.claude_pid() if kind == "claude" else None
    cli = identify(pid) if pid else None
    seat, view = whereabouts.confirmed(
        Seat(
            ctx.lead,
            kind,
            os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd(),
            current_pane() or (guest.pane if guest else None),
            process=cli,
            cli=cli,
            was_ready=True,
            conversation=as_conversation(environment.surrounding_conversation()),
            program_env=commands.locating_environment(),
        )
    )
    with ctx.store.transaction():
        if guest and guest.name != seat.name:
            presence.leave(ctx, guest.name, "stopped")
            seats.save(ctx.ville, Seat(guest.name, guest.kind))
        arrivals.take_seat(ctx, seat)
        arrivals.announce(ctx, seat, "running", hooks=has_hooks, view=view)
        presence.set_status(ctx, seat.name, "working", "process")
    greet(ctx, seat.name, has_rules=False)
    if seat.pane and view and seat.pane.host == "herdr":
        Herdr(seat.pane.server).rename(view.handle, seats.names_in_host(ctx.ville, seat.name))
