"""The agents that a new ville is to have: the defaults, those named by --agent, and their settings."""

from typing import Any, NamedTuple

from tomville.actions.context import Context
from tomville.apps.team import worktrees
from tomville.art.pets import default_pet
from tomville.base import limits
from tomville.base.errors import WrongUsage
from tomville.base.names import TOMVILLE, check_name
from tomville.config.declared import PLACES
from tomville.runtimes.commands import is_installed
from tomville.runtimes.kinds import KINDS, kind_in_name


class Member(NamedTuple):
    name: str
    kind: str
    place: str
    model: str = ""
    role: str = ""
    email: str = ""
    pet: str = ""


def default_team(ctx: Context) -> list[Member]:
    """A lead and two workers. With both CLIs installed, or neither, Claude leads and Codex works."""
    installed = [kind for kind in KINDS if is_installed(kind)] or ["claude", "codex"]
    lead_kind = installed[0]
    worker_kind = "codex" if "codex" in installed else lead_kind
    lead_name = "lead" if lead_kind == ctx.owner else lead_kind
    workers = [Member(f"{worker_kind}{number}", worker_kind, default_place(ctx, 1)) for number in (1, 2)]
    return [Member(lead_name, lead_kind, default_place(ctx, 0)), *workers]


def default_place(ctx: Context, position: int) -> str:
    if position == 0:
        return "here"
    return "worktree" if worktrees.is_possible(ctx.ville) else "tab"


def named_team(ctx: Context, specs: list[str]) -> list[Member]:
    limits.check_team_size(len(specs))
    team: list[Member] = []
    for spec in specs:
        name, _, rest = spec.partition("=")
        kind, _, place = rest.partition(":")
        check_member_name(ctx, name, team)
        member = Member(name, kind or kind_in_name(name), place or default_place(ctx, len(team)))
        check_kind(member.kind)
        check_place(member.place, len(team))
        team.append(member)
    return team


def check_member_name(ctx: Context, name: str, team: list[Member]) -> None:
    check_name(name, "an agent")
    if name in (ctx.owner, TOMVILLE):
        raise WrongUsage(
            f"`{name}` is {'your' if name == ctx.owner else 'our'} name, so no agent may have it."
        )
    if any(member.name == name for member in team):
        raise WrongUsage(f"Two agents cannot both be called `{name}`.")


def check_kind(kind: str) -> None:
    if kind not in KINDS:
        raise WrongUsage(
            f"An agent is NAME=KIND[:PLACE], and `{kind}` is not a kind. The kinds: {', '.join(KINDS)}."
        )


def check_place(place: str, position: int) -> None:
    if place not in PLACES:
        raise WrongUsage(f"`{place}` is not a place. The places: {', '.join(PLACES)}.")
    if place == "here" and position:
        raise WrongUsage("Only the lead, who is the first agent, can have the place `here`.")


def settings_of(team: list[Member]) -> dict[str, Any]:
    values = {"team.shape": "lead", "team.lead": team[0].name}
    for member in team:
        fields = {"kind": member.kind, "model": member.model, "place": member.place}
        fields |= {key: value for key, value in (("role", member.role), ("email", member.email)) if value}
        values |= {f"agents.{member.name}.{key}": value for key, value in fields.items()}
    return values | {
        f"pets.{member.name}.sprite": member.pet or default_pet(at) for at, member in enumerate(team)
    }
