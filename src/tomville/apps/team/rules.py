"""What agents are told: the team's rules, their own part in them, and their first message."""

from pathlib import Path

from tomville.actions import gating
from tomville.actions.context import Context
from tomville.apps.agents import shapes
from tomville.base.errors import Problem
from tomville.config.souls import read_soul

_TEXTS = Path(__file__).parent / "rules_text"


def team_rules(ctx: Context) -> str:
    """For the files that every agent reads: with the board only if everyone has it, and no other app."""
    everyone = [ctx.owner, *ctx.settings.agents]
    try:
        all_have_tasks = all("tasks" in gating.apps_of(ctx, name) for name in everyone)
    except Problem:
        all_have_tasks = False
    return _rules(ctx, ["tasks"] * all_have_tasks)


def instructions(ctx: Context, name: str, branch: str) -> str:
    """Passed at launch, because a worktree lacks the files that are not committed yet."""
    place = f" You work in a git worktree of your own, on the branch {branch}." if branch else ""
    parts = [_introduction(ctx, name) + place, _soul(ctx, name), _rules(ctx, gating.apps_of(ctx, name))]
    return "\n\n".join(filter(None, parts))


def first_message(ctx: Context, name: str, *, has_rules: bool) -> str:
    read_rules = "" if has_rules else " Run `tmv brief --full` for your part and the team rules."
    wait = f"Say in one line that you are ready, and end your turn. Work will come from {_giver(ctx, name)}."
    return f"{_introduction(ctx, name)}{read_rules} {wait}"


def _rules(ctx: Context, apps: list[str]) -> str:
    is_open = ctx.settings["team.open_messaging"] or not shapes.lead_of(ctx)
    # Every shape's way of working is told in cards.
    of_shape = _text(ctx.settings["team.shape"]) + "\n" if "tasks" in apps else ""
    rules = _text("shared").format(
        apps="".join(_text(app) + (_board_rules(ctx) if app == "tasks" else "") for app in apps),
        messaging="Anyone may write to anyone."
        if is_open
        else "Workers write only to the lead, the owner and channels.",
        shape=of_shape.format(stages=" → ".join(shapes.stages_of(ctx))),
        secretary=_secretary_rules(ctx) if "tasks" in apps else "",
    )
    return rules.rstrip() + "\n"


def _secretary_rules(ctx: Context) -> str:
    name, asker = shapes.secretary_of(ctx), "The lead" if shapes.lead_of(ctx) else "Whoever has the card"
    return _text("secretary").format(name=name, asker=asker) if name else ""


def _board_rules(ctx: Context) -> str:
    github = _text("github") if ctx.settings["board.source"].lower() == "github" else ""
    return github + (_text("watch").format(watcher=ctx.lead) if ctx.settings["board.watch"] else "")


def _soul(ctx: Context, name: str) -> str:
    soul = read_soul(ctx.ville, name, remember=not ctx.dry_run)
    facts = {
        "Name": soul.name,
        "Title": soul.title,
        "Responsible for": soul.role,
        "Reports to": soul.reports_to,
    }
    said = "\n".join(f"- {label}: {fact}" for label, fact in facts.items() if fact)
    return "\n\n".join(filter(None, ["## Who you are", said, soul.text])) if said or soul.text else ""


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
