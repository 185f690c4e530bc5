"""Each agent's part in the team's shape."""

from tomville.actions.context import Context

_WITH_A_LEAD = ("lead", "fanout")
_HALVES = ("author", "reviewer")


def lead_of(ctx: Context) -> str:
    """Empty in a shape that has none. Its first agent may still start and stop the team."""
    return ctx.lead if ctx.settings["team.shape"] in _WITH_A_LEAD else ""


def stages_of(ctx: Context) -> list[str]:
    if ctx.settings["team.shape"] != "pipeline":
        return []
    return list(dict.fromkeys(ctx.settings["team.stages"])) or _hands(ctx)


def first_contact(ctx: Context) -> str:
    """Who takes the owner's requests. Empty where that is anyone."""
    return lead_of(ctx) or next(iter(stages_of(ctx)), "")


def role_of(ctx: Context, name: str) -> str:
    if name == lead_of(ctx):
        return "lead"
    if _is_secretary(ctx, name):
        return "secretary"
    if name in stages_of(ctx):
        return "stage"
    if partner_of(ctx, name):
        return _HALVES[_hands(ctx).index(name) % 2]
    return "peer" if ctx.settings["team.shape"] == "peers" else "worker"


def partner_of(ctx: Context, name: str) -> str:
    """Pairs are made in the order of ville.toml. An odd one out has no partner."""
    hands = _hands(ctx) if ctx.settings["team.shape"] == "pair" else []
    pairs = list(zip(hands[::2], hands[1::2], strict=False))
    return (dict(pairs) | {reviewer: author for author, reviewer in pairs}).get(name, "")


def secretary_of(ctx: Context) -> str:
    """Empty if the team has none."""
    return next((name for name in ctx.settings.agents if role_of(ctx, name) == "secretary"), "")


def _hands(ctx: Context) -> list[str]:
    return [name for name in ctx.settings.agents if not _is_secretary(ctx, name)]


def _is_secretary(ctx: Context, name: str) -> bool:
    return bool(ctx.settings[f"agents.{name}.role"] == "secretary")
