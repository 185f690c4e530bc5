"""Who each agent is, by its SOUL.md and by what holds without one."""

from typing import Any

from tomville.actions.context import Context
from tomville.apps.agents import shapes
from tomville.art.pets import dna_of
from tomville.base.errors import Problem
from tomville.config.souls import Soul, read_soul

Identity = dict[str, Any]


def of_team(ctx: Context, names: list[str]) -> tuple[dict[str, Identity], list[str]]:
    """By name, in their sort order; and what is wrong with the files that could not be read."""
    souls, errors = dict.fromkeys(names, Soul()), []
    for name in names:
        try:
            souls[name] = read_soul(ctx.ville, name, remember=not ctx.dry_run)
        except Problem as problem:
            errors.append(problem.message)
    managers = _managers(ctx, souls)
    return {
        name: {
            "display_name": soul.name or name,
            "dna": soul.dna or dna_of(name),
            "job_title": soul.title,
            "short_title": soul.title_short,
            "duties": soul.role,
            "reports_to": managers[name],
        }
        for name, soul in sorted(souls.items(), key=lambda item: item[1].sort_order)
    }, errors


def names_the_owner(ctx: Context, address: str) -> bool:
    return address in (ctx.owner, f"human:{ctx.owner}", "human:default", "human", "owner")


def _managers(ctx: Context, souls: dict[str, Soul]) -> dict[str, str]:
    """Always a tree under the owner: whoever would close a circle reports to the owner instead."""
    lead, managers = shapes.lead_of(ctx), dict.fromkeys(souls, ctx.owner)
    # What is written down goes before what is assumed.
    for name, soul in sorted(souls.items(), key=lambda item: not item[1].reports_to):
        wanted = above = soul.reports_to or lead
        while above in managers and above != name:
            above = managers[above]
        if wanted in souls and above != name:
            managers[name] = wanted
    return managers
