"""Seats the agents that were started by hand, in a pane, in this project or one of its worktrees."""

import os
import time
from contextlib import suppress

from tomville.actions.context import Context
from tomville.apps.agents import arrivals, presence, whereabouts
from tomville.base.errors import Problem
from tomville.base.names import TOMVILLE, is_name
from tomville.base.paths import find_ville
from tomville.base.processes import command_of
from tomville.hosts import seats
from tomville.hosts.choice import hosts_to_search
from tomville.hosts.host import Occupant
from tomville.hosts.looking import view_of
from tomville.hosts.seats import Seat
from tomville.runtimes import screens
from tomville.runtimes.events import as_conversation
from tomville.runtimes.kinds import kind_of_command, will_show_prompt

_LINGER_LOOKS = 50


def look_around(ctx: Context) -> None:
    with suppress(Problem):
        admit(ctx, _all_occupants(ctx))


def pane_with(ctx: Context, conversation: str) -> str:
    """The pane in which herdr lists this conversation, as it does while it resumes it by itself; or ""."""
    for _ in range(_LINGER_LOOKS):
        holder = next((each for each in _all_occupants(ctx) if each.conversation == conversation), None)
        # It also lists one that has just ended, for some seconds.
        if not holder or not (view := view_of(holder.pane)) or not view.has_exited:
            break
        time.sleep(0.2)
    return holder.handle if holder else ""


def _all_occupants(ctx: Context) -> list[Occupant]:
    """A host that does not answer is passed over."""
    occupants = []
    for host in hosts_to_search(ctx.settings["host"], servers_in_use(ctx)):
        with suppress(Problem):
            occupants += host.occupants()
    return occupants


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
    if not view or view.has_exited:
        return False
    process = whereabouts.process_in(view, kind)
    command = command_of(process.pid) if process else ()
    has_prompt = not screens.can_read(kind) or screens.read(kind, view.screen).state != "unknown"
    # `claude -p` and `codex exec` have the name, but no prompt. herdr also sees through a wrapper, but it
    # names an agent that is suspended, or that it has yet to resume, while another program runs there.
    if not ((process and will_show_prompt(command)) or (has_prompt and (process or occupant.kind))):
        return False
    # Under the store's lock, so that its own first hook cannot seat it a second time.
    with ctx.store.transaction():
        others = _occupied(ctx)
        if any(seat.pane == occupant.pane or (process and seat.process == process) for seat in others):
            return True
        if any(_is_being_launched(ctx, seat) for seat in others):
            return False
        conversation = as_conversation(occupant.conversation) or _resumed_by(ctx, command)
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


def _resumed_by(ctx: Context, command: tuple[str, ...]) -> str:
    """The conversation of ours that the command line names, as `claude --resume ID` does."""
    known = (seat.conversation for seat in seats.all_seats(ctx.ville))
    return next((each for each in known if each and each in command), "")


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
