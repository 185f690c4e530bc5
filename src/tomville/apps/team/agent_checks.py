"""What the doctor says of each agent."""

from collections.abc import Iterator

from tomville.actions.context import Context
from tomville.actions.providers import Finding
from tomville.apps.agents import departures, presence, roster
from tomville.apps.agents.roster import Agent
from tomville.apps.pets import shelf
from tomville.apps.team import codex_sandbox
from tomville.apps.team.diagnosis import Diagnosis, explain
from tomville.art.pets import AVATAR, default_pet
from tomville.base import clock
from tomville.base.errors import Problem
from tomville.hosts import seats
from tomville.hosts.looking import view_of
from tomville.runtimes import commands
from tomville.runtimes.kinds import HOOKED_KINDS

_SECTION = "Agents"


def check(ctx: Context) -> Iterator[Finding]:
    if ctx.by_owner and not ctx.dry_run:
        departures.sweep(ctx)
    if not ctx.settings.agents:
        yield Finding(_SECTION, "warning", "ville.toml has no agents", "tmv new --force")
    elif ctx.lead not in ctx.settings.agents:
        fix = f"tmv config set team.lead {ctx.settings.agents[0]}"
        yield Finding(_SECTION, "warning", f"team.lead is `{ctx.lead}`, who is not in ville.toml", fix)
    for position, agent in enumerate(roster.team(ctx)):
        name = agent["name"]
        pet = ctx.settings[f"pets.{name}.sprite"] or default_pet(position)
        traits = filter(None, (agent["kind"], pet, ctx.settings[f"pets.{name}.color"]))
        state, fix = _state(ctx, agent)
        yield Finding(_SECTION, "warning" if fix else "ok", f"{name} ({', '.join(traits)}) {state}", fix)
        yield from _pet(ctx, name, pet, position)
        if name in ctx.settings.agents:
            yield from _sandbox(ctx, name)


def _state(ctx: Context, agent: Agent) -> tuple[str, str]:
    """How it is, and the fix if that is not well."""
    name = agent["name"]
    if agent["status"] == "blocked":
        return agent["detail"] or "is waiting for an answer", f"tmv open {name}"
    if failure := _failed_start(ctx, agent):
        return f"failed to start: {failure.text}", failure.fix
    if agent["presence"] in ("stopped", "crashed"):
        return _why_absent(ctx, agent)
    if agent["kind"] in HOOKED_KINDS and not agent["hooks"]:
        seat = seats.load(ctx.ville, name)
        # With no hook, nothing may have told us which conversation it has.
        resuming = " --resume" if seat and seat.conversation else ", and type /resume in it"
        return (
            "has no hooks, so its status comes from its screen and its mail is never confirmed",
            f"quit it, then: tmv run {name}{resuming}",
        )
    return f"is {agent['status']}" if agent["status"] != "unknown" else f"is {agent['presence']}", ""


def _failed_start(ctx: Context, agent: Agent) -> Diagnosis | None:
    is_overdue = (
        agent["presence"] == "starting"
        and clock.since(clock.seconds_of(agent["since"])) > ctx.settings["start_timeout"]
    )
    seat = seats.load(ctx.ville, agent["name"])
    if seat and seat.owned and not seat.was_ready and (is_overdue or not presence.of(ctx, seat.name)):
        view = view_of(seat.pane)
        return explain(seat, view) if view else None
    return None


def _why_absent(ctx: Context, agent: Agent) -> tuple[str, str]:
    name = agent["name"]
    if name not in ctx.settings.agents:
        return "has crashed", f"tmv down {name}"
    try:
        kind = roster.kind_to_launch(ctx, name)
    except Problem as problem:
        return f"cannot start: {problem.message}", f"tmv config set agents.{name}.kind claude"
    if not commands.is_installed(kind):
        return f"cannot start without {kind}", f"install it, then: tmv up {name}"
    return "has crashed" if agent["presence"] == "crashed" else "is not running", f"tmv up {name}"


def _pet(ctx: Context, name: str, pet: str, position: int) -> Iterator[Finding]:
    wardrobe = shelf.wardrobe()
    # What is wrong with a pet's own files is said of its folder.
    if pet != AVATAR and not (wardrobe.folder / pet).is_dir():
        wardrobe.sprite(pet, ctx.settings["style"])
    for complaint in wardrobe.complaints[:1]:
        yield Finding(
            _SECTION, "warning", complaint, f"tmv config set pets.{name}.sprite {default_pet(position)}"
        )


def _sandbox(ctx: Context, name: str) -> Iterator[Finding]:
    kind, sandbox = roster.configured_kind(ctx, name), ctx.settings[f"agents.{name}.sandbox"]
    if codex_sandbox.is_in_the_way(kind, sandbox):
        yield Finding(
            _SECTION, "warning", f"{name}: {codex_sandbox.FAULT}", codex_sandbox.command_to_turn_off(name)
        )
    elif kind == "codex" and sandbox == codex_sandbox.OFF:
        yield Finding(_SECTION, "ok", f"{name} runs without Codex's sandbox, as you chose")
