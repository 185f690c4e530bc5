"""What the doctor says of the agents' souls."""

from collections.abc import Iterator

from tomville.actions import gating
from tomville.actions.context import Context
from tomville.actions.providers import Finding
from tomville.apps.agents import identities
from tomville.base.errors import Problem
from tomville.config.souls import Soul, read_soul, souls_folder

_SECTION = "Souls"


def check(ctx: Context) -> Iterator[Finding]:
    known = identities.of_team(ctx, ctx.settings.agents)[0]
    for path in sorted(souls_folder(ctx.ville).glob("*/SOUL.md")):
        name = path.parent.name
        if name not in known:
            yield Finding(
                _SECTION, "warning", f"{name} has a soul but is not in ville.toml", f"tmv create {name}"
            )
            continue
        try:
            flaws = list(_flaws(ctx, read_soul(ctx.ville, name, remember=False), known[name]["reports_to"]))
        except Problem as problem:
            yield Finding(_SECTION, "problem", problem.message)
            continue
        for flaw in flaws:
            yield Finding(_SECTION, "warning", f"{name} {flaw}", f"edit {path}")
        if not flaws:
            yield Finding(_SECTION, "ok", f"{name} has {', '.join(['messages', *gating.apps_of(ctx, name)])}")


def _flaws(ctx: Context, soul: Soul, manager: str) -> Iterator[str]:
    if soul.unknown_keys:
        yield f"has fields that this version does not use: {', '.join(soul.unknown_keys)}"
    if unknown := [app for app in soul.apps or [] if app not in (*gating.APPS, "messages")]:
        yield f"lists apps that do not exist: {', '.join(unknown)}"
    if soul.reports_to not in ("", manager) and not identities.names_the_owner(ctx, soul.reports_to):
        why = (
            "that would make a circle" if soul.reports_to in ctx.settings.agents else "there is no such agent"
        )
        yield f"cannot report to {soul.reports_to}: {why}"
