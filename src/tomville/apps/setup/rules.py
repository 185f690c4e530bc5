"""The team rules in AGENTS.md and CLAUDE.md."""

from functools import partial

from tomville.actions.context import Context
from tomville.apps.setup.changes import Change, Wishes
from tomville.apps.team import rule_files
from tomville.apps.team.rules import team_rules

_BOTH = " and ".join(rule_files.FILES)


def install(ctx: Context, _: Wishes) -> list[Change]:
    ctx.require_ville()
    return [
        Change("written", str(path), partial(rule_files.write, ctx.ville, {path: content}))
        for path, content in rule_files.with_rules(ctx.ville, team_rules(ctx)).items()
    ] or [Change("unchanged", _BOTH)]


def remove(ctx: Context, _: Wishes) -> list[Change]:
    return [
        Change("removed", str(path), partial(rule_files.write, ctx.ville, {path: content}))
        for path, content in rule_files.without_rules(ctx.ville).items()
    ] or [Change("unchanged", f"{_BOTH} have none")]
