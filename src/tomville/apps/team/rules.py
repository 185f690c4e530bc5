"""What agents are told: the team's rules, their own part in them, and their first message."""

from pathlib import Path

from tomville.actions.context import Context
from tomville.apps.agents import shapes

_TEXTS = Path(__file__).parent / "rules_text"


def team_rules(ctx: Context) -> str:
    is_open = ctx.settings["team.open_messaging"]
    of_shape = _text(ctx.settings["team.shape"]).format(
        messaging="It may write to anyone."
        if is_open
        else "It writes only to the lead, the owner and channels.",
        stages=" → ".join(shapes.stages_of(ctx)),
    )
    return _text("shared").format(shape=of_shape)


def instructions(ctx: Context, name: str, branch: str) -> str:
    """Passed at launch, because a worktree lacks the files that are not committed yet."""
    place = f" You work in a git worktree of your own, on the branch {branch}." if branch else ""
    return f"{_introduction(ctx, name)}{place}\n\n{team_rules(ctx)}"


def first_message(ctx: Context, name: str, *, has_rules: bool) -> str:
    read_rules = "" if has_rules else ' Read "Tomville team rules" in AGENTS.md.'
    wait = f"Say in one line that you are ready, and end your turn. Work will come from {_giver(ctx, name)}."
    return f"{_introduction(ctx, name)}{read_rules} {wait}"


def _text(name: str) -> str:
    return (_TEXTS / f"{name}.md").read_text("utf-8")


def _giver(ctx: Context, name: str) -> str:
    stages, role = shapes.stages_of(ctx), shapes.role_of(ctx, name)
    if name in stages[1:]:
        return stages[stages.index(name) - 1]
    if role == "reviewer":
        return shapes.partner_of(ctx, name)
    return "the owner" if role == "lead" else shapes.lead_of(ctx) or "the owner"


def _introduction(ctx: Context, name: str) -> str:
    role, partner = shapes.role_of(ctx, name), shapes.partner_of(ctx, name)
    article = "a" if role in ("worker", "stage", "peer") else f"{partner}'s" if partner else "the"
    others = [f"{other} ({shapes.role_of(ctx, other)})" for other in ctx.settings.agents if other != name]
    team = f" Your team: {', '.join(others)}." if others else ""
    return f"You are {name}, {article} {role} in {ctx.owner}'s Tomville team.{team}"
