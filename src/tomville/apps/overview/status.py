"""The whole ville at a glance."""

import time
import zlib
from collections.abc import Iterator
from typing import Annotated, Any

from tomville.actions import callers, gating
from tomville.actions.context import Context
from tomville.actions.declare import LOCAL, Bare, action
from tomville.apps.agents import identities, presence, roster, shapes
from tomville.apps.messages import addresses, mailbox
from tomville.apps.overview import needs
from tomville.apps.overview.status_text import open_tasks, status_text
from tomville.apps.requests import ladder
from tomville.apps.tasks import board, mirroring, source
from tomville.art.pets import AVATAR, PETS, default_pet
from tomville.base import environment
from tomville.base.errors import Problem
from tomville.base.names import branch_of
from tomville.store import journal, troubles

Snapshot = dict[str, Any]

_MOST_CARDS = 200
_LONGEST_PAUSE = 86400


@action(
    "status",
    remote=True,
    text=status_text,
    examples=("tmv status", "tmv status --json", "tmv status --watch 5"),
)
def status(
    ctx: Context,
    *,
    agent: Annotated[str | None, "Only this agent and its cards"] = None,
    watch: Annotated[
        float | None, "Print it again every so many seconds (2 if bare)", Bare(2.0), LOCAL
    ] = None,
) -> Snapshot | Iterator[Snapshot]:
    """Show the team, the board and what needs you."""
    if agent and "@" in agent:
        agent = addresses.resolve(ctx, agent)
    elif agent:
        agent = callers.name_in(ctx, agent)
        callers.check_member(ctx, agent)
    if watch is not None:
        return _snapshots(ctx, agent or None, min(max(watch, 0.1), _LONGEST_PAUSE))
    snapshot = _snapshot(ctx, agent or None)
    is_cut = len(snapshot["cards"]) == _MOST_CARDS and open_tasks(snapshot) > _MOST_CARDS
    if ctx.dialogue.as_json and is_cut:
        ctx.dialogue.tell(f"Cut to {_MOST_CARDS} cards; `tmv task list --limit 0` gives all.")
    return snapshot


def _snapshots(ctx: Context, only: str | None, interval: float) -> Iterator[Snapshot]:
    yield _snapshot(ctx, only)
    while True:
        time.sleep(interval)
        errors = []
        # A file that is being edited is broken for a while, and the watch goes on.
        try:
            ctx.refresh_settings()
        except Problem as problem:
            errors.append(problem.message)
        snapshot = _snapshot(ctx, only)
        yield snapshot | {"errors": list(dict.fromkeys(snapshot["errors"] + errors))}


def _snapshot(ctx: Context, only: str | None) -> Snapshot:
    _catch_up(ctx)
    mirroring.catch_up(ctx)
    store = ctx.store
    machines, far_agents = _elsewhere(ctx)
    with store.transaction(writes=False):
        health = mirroring.health(ctx)
        unread = mailbox.unread_counts(ctx)
        team = {agent["name"]: agent for agent in roster.team(ctx)}
        known, broken_souls = identities.of_team(ctx, list(team))
        agents = [
            team[name]
            | identity
            | _extras(ctx, name, identity["dna"])
            | {"unread": unread.get(name, 0), "machine": None}
            for name, identity in known.items()
            if only in (None, name)
        ]
        return {
            "project": ctx.ville.root.name,
            "name": ctx.settings["name"] or ctx.ville.root.name,
            "owner": ctx.owner,
            "shape": ctx.settings["team.shape"],
            "lead": shapes.lead_of(ctx),
            "stages": shapes.stages_of(ctx),
            "apps": gating.apps_of_ville(ctx),
            "seq": journal.last_seq(store),
            "agents": agents + [agent for agent in far_agents if only in (None, agent["name"])],
            "machines": machines,
            "cards": board.open_cards(store, _MOST_CARDS, only),
            "columns": board.column_sizes(store),
            "mode": ladder.current(ctx.ville),
            "needs_you": [need for need in needs.waiting(ctx, agents) if only in (None, need["agent"])],
            "board": source.kind(ctx),
            "board_tag": mirror["tag"] if (mirror := mirroring.current(ctx)) else None,
            "check_seconds": source.setting(ctx, "board.check_seconds"),
            "offline_since": health.offline_since,
            "errors": troubles.current(store) + health.errors + broken_souls,
        }


def _elsewhere(ctx: Context) -> tuple[list[dict[str, Any]], list[roster.Agent]]:
    """The machines, and their agents."""
    if not ctx.settings.machines:
        return [], []
    from tomville.apps.agents import elsewhere
    from tomville.apps.machines import listing

    if ctx.by_owner:
        ctx.start_keeper()
    links = elsewhere.links(ctx)
    team = [agent for link in links for agent in elsewhere.team_of(link)]
    return [listing.entry(ctx, link) for link in links], team


def _catch_up(ctx: Context) -> None:
    """With no keeper, the store may list agents that are long gone, and lack those started by hand."""
    in_pane = environment.is_in_pane()
    if ctx.is_scratch or ctx.dry_run or not (presence.everyone_present(ctx) or in_pane) or not ctx.by_owner:
        return
    from tomville.base.background import keeper_runs

    if keeper_runs(ctx.ville):
        return
    from tomville.apps.agents.departures import sweep

    if in_pane:
        from tomville.apps.agents.discovery import look_around

        look_around(ctx)
    if sweep(ctx):
        ctx.start_keeper()


def _extras(ctx: Context, name: str, dna: str) -> dict[str, Any]:
    card = board.card_in_hand(ctx.store, name)
    return {
        "task": card["id"] if card else None,
        "partner": shapes.partner_of(ctx, name),
        "branch": branch_of(name) if ctx.settings[f"agents.{name}.place"] == "worktree" else "",
        "sprite": dna if (pet := _pet_of(ctx, name)) == AVATAR else pet,
        "color": ctx.settings[f"pets.{name}.color"],
    }


def _pet_of(ctx: Context, name: str) -> str:
    members = ctx.settings.agents
    if chosen := ctx.settings[f"pets.{name}.sprite"]:
        return str(chosen)
    if name in members:
        return default_pet(members.index(name))
    # By its name, so that a guest keeps its pet when another one leaves.
    taken = {_pet_of(ctx, member) for member in members}
    free = [pet for pet in PETS if pet not in taken] or list(PETS)
    return free[zlib.crc32(name.encode()) % len(free)]
