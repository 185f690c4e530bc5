"""Whether a setting's new value fits this machine and this ville, which its declaration cannot know."""

from typing import Any

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.art.pets import AVATAR, is_dna
from tomville.base import limits
from tomville.base.errors import Problem, WrongUsage
from tomville.base.names import TOMVILLE
from tomville.base.text import one_line, suggestion
from tomville.runtimes.kinds import KINDS


def check(ctx: Context, key: str, value: Any) -> None:
    match key.split("."):
        case ["theme"]:
            from tomville.art.themes import load_theme, theme_names

            _check_among("theme", value, theme_names())
            load_theme(value)
        case ["pets", _, "sprite"] if value and not is_dna(value):
            from tomville.apps.pets.shelf import wardrobe

            _check_among("pet", value, [*wardrobe().names(), AVATAR])
        case ["owner"] if value == TOMVILLE or value in callers.members(ctx):
            raise WrongUsage(f"`{value}` is taken in this ville, so it cannot be your name.")
        case ["team", "lead"] if value:
            callers.check_member(ctx, value)
        case ["agents", name, "kind"]:
            if value:
                _check_among("kind", value, list(KINDS))
            if name not in ctx.settings.agents:
                _check_newcomer(ctx, name)
        case ["agents", name, _]:
            check_configured(ctx, name)


def check_configured(ctx: Context, name: str) -> None:
    if name not in ctx.settings.agents:
        raise Problem(
            "unknown_agent",
            f"There is no agent `{name}` in ville.toml. To add it: tmv config set agents.{name}.kind codex",
        )


def _check_newcomer(ctx: Context, name: str) -> None:
    if name in (ctx.owner, TOMVILLE):
        raise WrongUsage(f"`{name}` is taken in this ville, so no agent may have that name.")
    limits.check_team_size(len(ctx.settings.agents) + 1)


def _check_among(what: str, value: str, known: list[str]) -> None:
    if value not in known:
        raise WrongUsage(
            f"There is no {what} `{one_line(value, 60)}`.{suggestion(value, known)} "
            f"Choose from: {', '.join(known)}."
        )
