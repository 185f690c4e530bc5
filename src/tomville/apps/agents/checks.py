"""What the doctor says of each agent."""

from collections.abc import Iterator

from tomville.actions.context import Context
from tomville.actions.providers import Finding
from tomville.apps.agents import departures, roster
from tomville.base.errors import Problem
from tomville.runtimes import commands
from tomville.runtimes.kinds import HOOKED_KINDS

_SECTION = "Agents"


def check(ctx: Context) -> Iterator[Finding]:
    if ctx.by_owner:
        departures.sweep(ctx)
    for agent in roster.team(ctx):
        name, kind = agent["name"], agent["kind"]
        if agent["presence"] in ("stopped", "crashed"):
            yield _why_absent(ctx, name, agent["presence"])
        elif agent["status"] == "blocked":
            yield Finding(_SECTION, "warning", f"{name} {agent['detail']}", f"tmv open {name}")
        elif kind in HOOKED_KINDS and not agent["hooks"]:
            text = f"{name} has no hooks, so its status comes from its screen and its mail is never confirmed"
            yield Finding(_SECTION, "warning", text, f"quit it, then: tmv run {name} --resume")
        else:
            yield Finding(_SECTION, "ok", f"{name} ({kind}) is {agent['status']}")


def _why_absent(ctx: Context, name: str, presence: str) -> Finding:
    try:
        if name in ctx.settings.agents:
            commands.program_of(roster.kind_to_launch(ctx, name))
    except Problem as problem:
        return Finding(_SECTION, "warning", f"{name} cannot start: {problem.message}")
    return Finding(
        _SECTION,
        "warning",
        f"{name} {'has crashed' if presence == 'crashed' else 'is not running'}",
        "tmv up",
    )
