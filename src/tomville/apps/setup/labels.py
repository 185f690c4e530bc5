"""The labels of a board that is on GitHub."""

from functools import partial

from tomville.actions.context import Context
from tomville.actions.perform import perform
from tomville.apps.setup.changes import Change, Wishes
from tomville.apps.tasks import source
from tomville.base.errors import Problem


def install(ctx: Context, _: Wishes) -> list[Change]:
    if source.kind(ctx) != source.GITHUB:
        return [Change("skipped", "the board is not on GitHub")]
    trial = ctx.acting_as(ctx.caller)
    trial.dry_run = True
    try:
        lacking = perform(trial, "board labels")
    except Problem as problem:
        # Being offline must not hold up the other parts.
        advice = f"{problem.message.removesuffix('.')}. Then run `tmv setup labels`."
        return [Change("skipped", "GitHub", advice=advice)]
    if not lacking["made"]:
        return [Change("unchanged", lacking["repo"])]
    return [
        Change(
            "written",
            f"{lacking['repo']}: {', '.join(lacking['made'])}",
            partial(perform, ctx, "board labels"),
        )
    ]


def remove(ctx: Context, _: Wishes) -> list[Change]:
    if source.kind(ctx) != source.GITHUB:
        return [Change("skipped", "the board is not on GitHub")]
    # Deleting a label takes it off every issue, for everyone, and cannot be undone.
    advice = (
        "The `status:` and `agent:` labels hold the board, so they stay. `gh label delete NAME` deletes one."
    )
    return [Change("skipped", "GitHub", advice=advice)]
