"""Works out which agent a hook speaks for, and seats one that is new."""

import os
from contextlib import suppress
from typing import TYPE_CHECKING

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.apps.agents import presence
from tomville.base import environment, limits
from tomville.base.paths import state_home
from tomville.base.processes import Process, identify
from tomville.hosts import seats
from tomville.hosts.panes import current_pane
from tomville.hosts.seats import Seat
from tomville.runtimes.events import HookEvent

if TYPE_CHECKING:
    from tomville.hosts.host import PaneView


def speaker(ctx: Context, kind: str, event: HookEvent) -> str:
    """The agent's name; empty if the event is to be ignored."""
    pid = environment.claude_pid() if kind == "claude" else None
    cli = identify(pid) if pid else None
    name = callers.named_by_environment(ctx)
    seat = seats.load(ctx.ville, name) if name else _seat_of(ctx, cli, event)
    if seat and _is_nested(seat, kind, cli, event):
        return ""
    if not seat or not presence.of(ctx, seat.name) or (seat.process and not seat.is_alive()):
        # The last hooks of an agent that we launched can arrive after it has gone.
        is_echo = environment.SEAT in os.environ and not (seat and seat.is_alive())
        if event.name == "SessionEnd" or is_echo:
            return ""
        seat = _arrive(ctx, seat, name, kind, cli, event)
    names_conversation = event.name in ("SessionStart", "UserPromptSubmit") and not event.subagent
    conversation = event.conversation if names_conversation or not seat.conversation else ""
    latest = seat._replace(
        cli=cli or seat.cli, conversation=conversation or seat.conversation, was_ready=True
    )
    if latest != seat:
        seats.update(ctx.ville, seat.name, cli=latest.cli, conversation=latest.conversation, was_ready=True)
    if cli and environment.SEAT not in os.environ:
        _link_seat(ctx, seat.name, cli)
    # Codex ends a conversation that was left by /clear only later, and that is not the agent's leaving.
    is_stale_end = event.name == "SessionEnd" and event.conversation != latest.conversation and not cli
    return "" if is_stale_end and latest.is_alive() else seat.name


def announce(ctx: Context, seat: Seat, state: str, *, hooks: bool, view: "PaneView | None" = None) -> None:
    """Begins the seated agent's session. `view` is of its pane."""
    where = {"pane_id": view.handle, "tab_id": view.tab} if view else {}
    presence.arrive(ctx, seat.name, seat.kind, presence=state, hooks=hooks, cwd=seat.folder, **where)


def take_seat(ctx: Context, seat: Seat) -> None:
    """For an agent that turns out to be this one. It may have walked in as a guest before that was known."""
    for other in seats.all_seats(ctx.ville):
        is_same = seat.process and other.process == seat.process
        is_unheard = not other.cli and not other.program and other.kind == seat.kind
        if other.name != seat.name and (is_same or (is_unheard and seat.pane and other.pane == seat.pane)):
            presence.leave(ctx, other.name, "stopped")
            seats.vacate(ctx.ville, other.name)
    seats.save(ctx.ville, seat)


def guest_name(ctx: Context, kind: str) -> str:
    """A name for an agent that is not in ville.toml. That of a guest who has left is used again."""
    taken = {*ctx.settings.agents, ctx.owner, *(agent["name"] for agent in presence.everyone_present(ctx))}
    limits.check_team_size(len(taken))
    names = (kind, *(f"{kind}{number}" for number in range(2, limits.AGENTS + 2)))
    return next(name for name in names if name not in taken)


def _link_seat(ctx: Context, name: str, cli: Process) -> None:
    """Lets the hook script that all hand-started Claudes share find this one's seat without Python."""
    links, folder = state_home() / "by-hand/seats", seats.folder_of(ctx.ville, name)
    if os.path.realpath(links / str(cli.pid)) == os.path.realpath(folder):
        return
    links.mkdir(parents=True, exist_ok=True)
    for link in links.iterdir():
        if link.name == str(cli.pid) or (link.name.isdecimal() and not identify(int(link.name)).is_alive()):
            link.unlink(missing_ok=True)
    # Two hooks of one session may run at once.
    with suppress(FileExistsError):
        (links / str(cli.pid)).symlink_to(folder)


def _seat_of(ctx: Context, cli: Process | None, event: HookEvent) -> Seat | None:
    by_process = (seat for seat in seats.all_seats(ctx.ville) if cli and seat.cli == cli)
    return next(by_process, None) or seats.surrounding(ctx.ville, event.conversation)


def _is_nested(seat: Seat, kind: str, cli: Process | None, event: HookEvent) -> bool:
    """An agent CLI that an agent starts inherits its pane and name, but is somebody else."""
    if seat.is_alive() and seat.kind != kind:
        return True
    if cli and seat.cli and cli != seat.cli and seat.cli.is_alive():
        return True
    # Compacting keeps the conversation's id, so another id here is another process's.
    is_compaction = event.name == "SessionStart" and event.variant == "compact"
    return is_compaction and seat.conversation not in ("", event.conversation)


def _arrive(
    ctx: Context, seat: Seat | None, name: str, kind: str, cli: Process | None, event: HookEvent
) -> Seat:
    newcomer, view = Seat("", kind, event.folder, current_pane(), process=cli), None
    if newcomer.pane:
        from tomville.apps.agents.whereabouts import confirmed

        newcomer, view = confirmed(newcomer)
    # Under the store's lock, so that two newcomers cannot be given one name, nor one two.
    with ctx.store.transaction():
        if not seat and not name and (seat := _seat_of(ctx, cli, event)) and presence.of(ctx, seat.name):
            return seat
        name = seat.name if seat else name or guest_name(ctx, kind)
        if not seat or not seat.is_alive():
            seat = newcomer._replace(name=name)
            take_seat(ctx, seat)
        announce(ctx, seat, "running", hooks=True, view=view)
    return seat
