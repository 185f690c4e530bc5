"""The whole ville at a glance."""

import time
from collections.abc import Iterator
from typing import Annotated, Any

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.actions.declare import Bare, action
from tomville.apps.agents import presence, roster
from tomville.apps.messages import mailbox
from tomville.apps.overview import needs
from tomville.apps.overview.status_text import status_text
from tomville.apps.requests import ladder
from tomville.apps.tasks import board
from tomville.art.pets import default_pet
from tomville.store import journal, troubles

Snapshot = dict[str, Any]

MOST_CARDS = 200

# Tomville 0.2.0 gave these for each agent, and scripts may still read them.
_HOST_KEYS = {"workspace_id": "", "focused": False, "title": ""}


@action("status", text=status_text, examples=("tmv status", "tmv status --json", "tmv status --watch 5"))
def status(
    ctx: Context,
    *,
    agent: Annotated[str | None, "Only this agent and its cards"] = None,
    watch: Annotated[float | None, "Print it again every so many seconds (2 if bare)", Bare(2.0)] = None,
) -> Snapshot | Iterator[Snapshot]:
    """Show the team, the board and what needs you."""
    if agent:
        callers.check_member(ctx, agent)
    return _snapshot(ctx, agent) if watch is None else _snapshots(ctx, agent, max(watch, 0.1))


def _snapshots(ctx: Context, only: str | None, interval: float) -> Iterator[Snapshot]:
    while True:
        ctx.refresh_settings()
        yield _snapshot(ctx, only)
        time.sleep(interval)


def _snapshot(ctx: Context, only: str | None) -> Snapshot:
    _catch_up(ctx)
    store = ctx.store
    with store.transaction(writes=False):
        unread = mailbox.unread_counts(ctx)
        agents = [
            agent | _extras(ctx, agent["name"], position) | {"unread": unread.get(agent["name"], 0)}
            for position, agent in enumerate(roster.team(ctx))
            if only in (None, agent["name"])
        ]
        return {
            "project": ctx.ville.root.name,
            "name": ctx.settings["name"] or ctx.ville.root.name,
            "owner": ctx.owner,
            "shape": ctx.settings["team.shape"],
            "lead": ctx.lead,
            "seq": journal.last_seq(store),
            "agents": agents,
            "cards": board.open_cards(store, MOST_CARDS, only),
            "columns": board.column_sizes(store),
            "mode": ladder.current(ctx.ville),
            "needs_you": [need for need in needs.waiting(ctx, agents) if only in (None, need["agent"])],
            "offline_since": None,
            "errors": troubles.current(store),
        }


def _catch_up(ctx: Context) -> None:
    """With no keeper, as after a reboot, the store may list agents that are long gone."""
    if ctx.is_scratch or not presence.everyone_present(ctx) or not ctx.by_owner:
        return
    from tomville.base.background import keeper_runs

    if not keeper_runs(ctx.ville):
        from tomville.apps.agents.departures import sweep

        if sweep(ctx):
            ctx.start_keeper()


def _extras(ctx: Context, name: str, position: int) -> dict[str, Any]:
    card = board.card_in_hand(ctx.store, name)
    return _HOST_KEYS | {
        "task": card["id"] if card else None,
        "sprite": ctx.settings[f"pets.{name}.sprite"] or default_pet(position),
        "color": ctx.settings[f"pets.{name}.color"],
    }
