"""The agents that a new ville is to have: the defaults, those named by --agent, and their settings."""

from typing import Any, NamedTuple

from tomville.actions.context import Context
from tomville.apps.team import codex_sandbox, worktrees
from tomville.art.pets import default_pet
from tomville.base import limits
from tomville.base.errors import Problem, WrongUsage
from tomville.base.names import TOMVILLE, check_name, is_name
from tomville.base.programs import git
from tomville.config.declared import PLACES
from tomville.runtimes.commands import is_installed, program_of
from tomville.runtimes.kinds import KINDS, kind_in_name


class Member(NamedTuple):
    name: str
    kind: str
    place: str
    model: str = ""
    role: str = ""
    email: str = ""
    pet: str = ""
    sandbox: str = ""


def own_choice(ctx: Context, key: str) -> Any:
    """What the user's settings.toml says, which a default written into ville.toml would bury."""
    return ctx.settings.user.values.get(key)


def default_team(ctx: Context, shape: str) -> list[Member]:
    """With both CLIs installed, or neither, Claude leads, plans and reviews, and Codex writes the code."""
    installed = [kind for kind in KINDS if is_installed(kind)] or ["claude", "codex"]
    lead_kind = installed[0]
    worker_kind = "codex" if "codex" in installed else lead_kind
    lead_name = "lead" if lead_kind == ctx.owner else lead_kind
    led = [(lead_name, lead_kind), *((f"{worker_kind}{number}", worker_kind) for number in (1, 2, 3))]
    stages = dict.fromkeys(own_choice(ctx, "team.stages") or ())
    first, *later = [name for name in stages if _may_be_member(ctx, name)] or ["planner", "coder", "tester"]
    lineup = {
        "fanout": led,
        "pipeline": [
            (first, kind_in_name(first) or lead_kind),
            *((name, kind_in_name(name) or worker_kind) for name in later[: limits.AGENTS - 1]),
        ],
        "pair": [("author", worker_kind), ("reviewer", lead_kind)],
    }.get(shape, led[:3])
    return [Member(name, kind, default_place(ctx, shape, at)) for at, (name, kind) in enumerate(lineup)]


def _may_be_member(ctx: Context, name: str) -> bool:
    return is_name(name) and name not in (ctx.owner, TOMVILLE)


def default_place(ctx: Context, shape: str, position: int) -> str:
    """Whoever plans or merges stays in the main checkout."""
    if shape == "pair" and position % 2:
        return "tab"
    if position == 0 and shape not in ("pair", "peers"):
        return "here"
    return "worktree" if worktrees.is_possible(ctx.ville) else "tab"


def named_team(ctx: Context, shape: str, specs: list[str]) -> list[Member]:
    limits.check_team_size(len(specs))
    check_size(shape, len(specs))
    team: list[Member] = []
    for spec in specs:
        name, _, rest = spec.partition("=")
        kind, _, place = rest.lower().partition(":")
        check_member_name(ctx, name, team)
        member = Member(name, kind or kind_in_name(name), place or default_place(ctx, shape, len(team)))
        if not member.kind:
            raise WrongUsage(f"`{spec}` names no kind. An agent is NAME=KIND[:PLACE], such as {name}=claude.")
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
        raise WrongUsage(f"`{kind}` is not a kind of agent. The kinds: {', '.join(KINDS)}.")


def check_place(place: str, position: int) -> None:
    if place not in PLACES:
        raise WrongUsage(f"`{place}` is not a place. The places: {', '.join(PLACES)}.")
    if place == "here" and position:
        raise WrongUsage("Only the first agent can have the place `here`.")


def obstacles(ctx: Context, team: list[Member]) -> list[str]:
    """What would keep this team from working, each with its fix."""
    found = []
    for kind in dict.fromkeys(member.kind for member in team):
        try:
            program_of(kind)
        except Problem as problem:
            found.append(problem.message)
    in_worktrees = [member.name for member in team if member.place == "worktree"]
    if in_worktrees and not _has_commit(ctx):
        found.append(
            f"{', '.join(in_worktrees)} can have no worktree until the project is a git repository with a "
            "commit. Make one before `tmv up`."
        )
    if sandboxed := [each.name for each in team if codex_sandbox.is_in_the_way(each.kind, each.sandbox)]:
        commands = "".join(f"\n  {codex_sandbox.command_to_turn_off(name)}" for name in sandboxed)
        found.append(f"{codex_sandbox.FAULT}. To turn it off:{commands}")
    return found


def _has_commit(ctx: Context) -> bool:
    try:
        git(ctx.ville.root, "rev-parse", "--verify", "--quiet", "HEAD")
    except Problem:
        return False
    return True


def check_size(shape: str, count: int) -> None:
    if shape == "pair" and count % 2:
        raise WrongUsage("Pairs need an even number of agents: an author, then its reviewer.")


def settings_of(ctx: Context, shape: str, team: list[Member]) -> dict[str, Any]:
    values: dict[str, Any] = {"team.shape": shape, "team.lead": team[0].name}
    if shape == "pipeline":
        values["team.stages"] = [member.name for member in team if not member.role]
    for member in team:
        fields = {"kind": member.kind, "model": member.model, "place": member.place}
        optional = {"role": member.role, "email": member.email, "sandbox": member.sandbox}
        fields |= {key: value for key, value in optional.items() if value}
        values |= {f"agents.{member.name}.{key}": value for key, value in fields.items()}
    for at, member in enumerate(team):
        key = f"pets.{member.name}.sprite"
        pet = member.pet or own_choice(ctx, key) or default_pet(at)
        # One that the user's own file gives stays there, so that changing it there goes on working.
        if pet != own_choice(ctx, key):
            values[key] = pet
    return values
