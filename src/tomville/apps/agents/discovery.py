"""Seats the agents that were started by hand, in a pane, in this project or one of its worktrees."""

import os
from contextlib import suppress

from tomville.actions.context import Context
from tomville.apps.agents import arrivals, presence
from tomville.base.errors import Problem
from tomville.base.names import TOMVILLE, is_name
from tomville.base.paths import find_ville
from tomville.base.processes import command_of
from tomville.hosts import seats
from tomville.hosts.choice import hosts_to_search, job_in, view_of
from tomville.hosts.panes import Occupant, PaneView
from tomville.hosts.seats import Seat
from tomville.runtimes import screens
from tomville.runtimes.events import as_conversation
from tomville.runtimes.kinds import kind_of_command


def look_around(ctx: Context) -> None:
    """One search of every host. One that does not answer is passed over."""
    for host in hosts_to_search(ctx.settings["host"], servers_in_use(ctx)):
        with suppress(Problem):
            admit(ctx, host.occupants())


def servers_in_use(ctx: Context) -> set[tuple[str, str]]:
    """The host and server of each pane that a living agent has."""
    panes = [seat.pane for seat in _occupied(ctx) if seat.pane]
    return {(pane.host, pane.server) for pane in panes}


def admit(ctx: Context, occupants: list[Occupant]) -> bool:
    """False if one of them cannot be judged yet, and is worth another look soon."""
    taken = {seat.pane for seat in _occupied(ctx)}
    is_decided = True
    for occupant in occupants:
        kind = occupant.kind or kind_of_command(occupant.command)
        if occupant.pane not in taken and is_name(kind) and _is_in_ville(ctx, occupant.folder):
            is_decided &= _admit(ctx, occupant, kind)
    return is_decided


def _admit(ctx: Context, occupant: Occupant, kind: str) -> bool:
    view = view_of(occupant.pane)
    if not view or not _is_there(occupant, kind, view):
        return False
    process = job_in(view)
    # Under the store's lock, so that its own first hook cannot seat it a second time.
    with ctx.store.transaction():
        others = _occupied(ctx)
        if any(seat.pane == occupant.pane or (process and seat.process == process) for seat in others):
            return True
        if any(_is_being_launched(ctx, seat) for seat in others):
            return False
        conversation = as_conversation(occupant.conversation)
        name = _name_for(ctx, occupant, kind, conversation)
        seat = Seat(
            name,
            kind,
            occupant.folder,
            occupant.pane,
            process=process,
            was_ready=True,
            conversation=conversation,
        )
        seats.save(ctx.ville, seat)
        arrivals.announce(ctx, seat, "running", hooks=False, view=view)
    return True


def _is_there(occupant: Occupant, kind: str, view: PaneView) -> bool:
    if occupant.kind:
        # herdr goes on listing an agent for a moment after its shell is back.
        return not view.pid or view.job != view.pid or kind_of_command(command_of(view.job)) == kind
    # `claude -p` and `codex exec` have the name, but no prompt.
    return not screens.can_read(kind) or screens.read(kind, view.screen).state != "unknown"


def _is_in_ville(ctx: Context, folder: str) -> bool:
    return os.path.isabs(folder) and os.path.isdir(folder) and find_ville(folder).root == ctx.ville.root


def _occupied(ctx: Context) -> list[Seat]:
    return [
        seat
        for seat in seats.all_seats(ctx.ville)
        if seat.is_alive() or (not seat.process and presence.of(ctx, seat.name))
    ]


def _is_being_launched(ctx: Context, seat: Seat) -> bool:
    """Its pane is not on record yet, and may be the very one in question."""
    agent = presence.of(ctx, seat.name)
    return bool(agent and seat.program and not seat.pane and not seat.process)


def _name_for(ctx: Context, occupant: Occupant, kind: str, conversation: str) -> str:
    """Who it is by its conversation, herdr's name for it or its worktree; else a new guest."""
    known = [seat for seat in seats.all_seats(ctx.ville) if seat.kind == kind]
    members = ctx.settings.agents
    names = [
        *(seat.name for seat in known if conversation and seat.conversation == conversation),
        *(name for name in members if occupant.name in seats.names_in_host(ctx.ville, name)),
        occupant.name,
        *(seat.name for seat in known if seat.name in members and _has_folder_to_itself(ctx, seat, occupant)),
    ]
    for name in names:
        if is_name(name) and name not in (ctx.owner, TOMVILLE) and not presence.of(ctx, name):
            return name
    return arrivals.guest_name(ctx, kind)


def _has_folder_to_itself(ctx: Context, seat: Seat, occupant: Occupant) -> bool:
    in_worktree = ctx.settings[f"agents.{seat.name}.place"] == "worktree"
    return in_worktree and seat.folder == occupant.folder != str(ctx.ville.root)
